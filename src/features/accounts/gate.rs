//! The one gate that every mutation passes.

use std::net::IpAddr;
use std::sync::Arc;

use entity::{MemberId, sign_in};

use crate::features::Services;
use crate::platform::error::{Error, Result};
use crate::platform::rate_limit::Limit;

/// What a sign-in allows, as bits of `sign_in.scopes`.
#[derive(Clone, Copy)]
pub enum Scope {
    Read = 1,
    Write = 2,
}

/// Who is asking.
#[derive(Clone)]
pub struct Caller {
    /// The client's address, or its /64 on IPv6, where one client holds that many.
    pub address: IpAddr,
    pub sign_in: Option<Arc<sign_in::Model>>,
}

impl Caller {
    /// The member on whose behalf things are read.
    pub fn viewer(&self) -> Option<MemberId> {
        self.member_with(Scope::Read).ok()
    }

    /// Whether the gate would admit them to write, rate limits aside.
    pub fn may_write(&self) -> bool {
        self.member_with(Scope::Write).is_ok()
    }

    fn member_with(&self, scope: Scope) -> Result<MemberId> {
        let sign_in = self.sign_in.as_ref().ok_or(Error::Unauthenticated)?;
        if sign_in.scopes & scope as i32 == 0 {
            return Err(Error::Forbidden("This token does not allow that."));
        }
        Ok(sign_in.member_id)
    }
}

/// Admits a signed-in member who may write and is within `limit`.
pub async fn member(services: &Services, caller: &Caller, limit: &Limit) -> Result<MemberId> {
    let member = caller.member_with(Scope::Write)?;
    services.limiter.attempt(limit, &member.0.to_string()).await?;
    Ok(member)
}

/// Admits anyone whose address is within `limit`.
pub async fn anyone(services: &Services, caller: &Caller, limit: &Limit) -> Result<()> {
    services.limiter.attempt(limit, &caller.address.to_string()).await
}
