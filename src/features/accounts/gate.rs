//! The one gate that every mutation passes, for scope, account state, role and rate.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use entity::MemberId;
use entity::member::Role;
use platform::clock;
use platform::error::{Error, Result};
use platform::rate_limit::Limit;

use super::sign_ins::SignIn;
use crate::Services;

/// One address may do as much as this many members, which leaves room for an office.
const MEMBERS_PER_ADDRESS: u32 = 10;
const ACCOUNT_CHANGES: Limit =
    Limit { name: "account", attempts: 60, per: Duration::from_secs(600) };

/// What a sign-in allows, as bits of `sign_in.scopes`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Read = 1,
    Write = 2,
    Moderate = 4,
}

/// The bit that only a session has: it may manage the account, and act as an administrator.
const SESSION: i32 = 8;
pub(super) const SESSION_SCOPES: i32 =
    Scope::Read as i32 | Scope::Write as i32 | Scope::Moderate as i32 | SESSION;

/// Who is asking.
#[derive(Clone)]
pub struct Caller {
    /// The client's address, or its /64 on IPv6, where one client holds that many.
    pub address: IpAddr,
    pub user_agent: Option<Arc<str>>,
    pub sign_in: Option<Arc<SignIn>>,
    /// Whether the site sends mail, and so holds new accounts to activation.
    pub site_activates: bool,
}

impl Caller {
    /// The member on whose behalf things are read.
    pub fn viewer(&self) -> Option<MemberId> {
        self.with_scope(Scope::Read as i32).ok().map(SignIn::member)
    }

    /// Whether the gate would admit them to write, rate limits aside.
    pub fn may_write(&self) -> bool {
        self.active(Scope::Write as i32).is_ok()
    }

    pub fn may_moderate(&self) -> bool {
        self.active(Scope::Moderate as i32).is_ok_and(|sign_in| sign_in.role >= Role::Moderator)
    }

    /// An API token never may.
    pub fn may_administer(&self) -> bool {
        self.active(SESSION).is_ok_and(|sign_in| sign_in.role == Role::Administrator)
    }

    /// The sign-in, unless it is an API token.
    pub fn session(&self) -> Result<&SignIn> {
        self.with_scope(SESSION)
    }

    /// Refuses an account that has yet to be activated.
    pub fn require_activation(&self) -> Result<()> {
        let is_waiting = self.sign_in.as_ref().is_some_and(|sign_in| sign_in.needs_activation);
        require_activation(self.site_activates && is_waiting)
    }

    fn active(&self, scope: i32) -> Result<&SignIn> {
        let sign_in = self.with_scope(scope)?;
        if sign_in.suspended_until > 0 && sign_in.suspended_until > clock::now() {
            return Err(Error::Forbidden("Your account is suspended."));
        }
        self.require_activation().map(|()| sign_in)
    }

    fn with_scope(&self, scope: i32) -> Result<&SignIn> {
        let sign_in = self.sign_in.as_ref().ok_or(Error::Unauthenticated)?;
        if sign_in.row.scopes & scope == 0 {
            return Err(Error::Forbidden("This token does not allow that."));
        }
        Ok(sign_in)
    }
}

pub(super) fn require_activation(is_inactive: bool) -> Result<()> {
    let message = "Activate your account first, with the link that was mailed to you.";
    if is_inactive { Err(Error::Forbidden(message)) } else { Ok(()) }
}

/// Admits anyone whose address is within `limit`.
pub async fn anyone(services: &Services, caller: &Caller, limit: &Limit) -> Result<()> {
    services.limiter.attempt(limit, &caller.address.to_string()).await
}

/// Admits an active member who may write and is within `limit`.
pub async fn member(services: &Services, caller: &Caller, limit: &Limit) -> Result<MemberId> {
    within(services, caller, caller.active(Scope::Write as i32)?, limit).await
}

/// As [`member`], and also one who is suspended: for tending one's inbox, and for blocking.
pub async fn recipient(services: &Services, caller: &Caller, limit: &Limit) -> Result<MemberId> {
    let sign_in = caller.with_scope(Scope::Write as i32)?;
    caller.require_activation()?;
    within(services, caller, sign_in, limit).await
}

/// As [`member`], and also a moderator whose token may only moderate.
pub async fn member_or_moderator(
    services: &Services,
    caller: &Caller,
    limit: &Limit,
) -> Result<MemberId> {
    let scope = if caller.may_moderate() { Scope::Moderate } else { Scope::Write };
    within(services, caller, caller.active(scope as i32)?, limit).await
}

/// Admits a member to their own account's settings, active or not, but never by an API token.
pub async fn session<'a>(services: &Services, caller: &'a Caller) -> Result<&'a SignIn> {
    let sign_in = caller.session()?;
    // By sign-in, so that a stolen one cannot use up what the owner needs to revoke it.
    services.limiter.attempt(&ACCOUNT_CHANGES, &sign_in.row.id.to_string()).await?;
    Ok(sign_in)
}

pub async fn moderator(services: &Services, caller: &Caller, limit: &Limit) -> Result<MemberId> {
    let sign_in = caller.active(Scope::Moderate as i32)?;
    if sign_in.role < Role::Moderator {
        return Err(Error::Forbidden("Only a moderator may do that."));
    }
    within(services, caller, sign_in, limit).await
}

pub async fn administrator(
    services: &Services,
    caller: &Caller,
    limit: &Limit,
) -> Result<MemberId> {
    let sign_in = caller.active(SESSION)?;
    if sign_in.role < Role::Administrator {
        return Err(Error::Forbidden("Only an administrator may do that."));
    }
    within(services, caller, sign_in, limit).await
}

async fn within(
    services: &Services,
    caller: &Caller,
    sign_in: &SignIn,
    limit: &Limit,
) -> Result<MemberId> {
    // The member first, so that one who is refused does not use up their neighbours' allowance.
    services.limiter.attempt(limit, &sign_in.member().0.to_string()).await?;
    let shared = Limit { attempts: limit.attempts * MEMBERS_PER_ADDRESS, ..*limit };
    anyone(services, caller, &shared).await?;
    Ok(sign_in.member())
}
