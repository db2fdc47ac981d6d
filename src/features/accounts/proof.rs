//! Changes that could take an account over need more than a session, which may have been left open.

use std::time::Duration;

use entity::{MemberId, credential, sign_in};
use platform::clock::{self, millis};
use platform::error::{Error, Mistake, MistakeKind, Result};
use platform::rate_limit::Limit;
use sea_orm::EntityTrait;

use super::gate::{self, Caller};
use super::{credentials, passwords};
use crate::{Services, Transaction};

/// How lately an account with no password must have signed in.
const FRESH: Duration = Duration::from_secs(10 * 60);
const GUESSES: Limit = Limit { name: "proof", attempts: 10, per: Duration::from_secs(3600) };

#[derive(Clone, Copy)]
pub struct Proof {
    pub member: MemberId,
    pub(super) session: i64,
}

impl Proof {
    /// The account as it is now, unless the session was revoked while the password was checked.
    pub async fn credential(self, tx: &Transaction) -> Result<credential::Model> {
        sign_in::Entity::find_by_id(self.session).one(tx).await?.ok_or(Error::Unauthenticated)?;
        credentials::find(tx, self.member).await?.ok_or(Error::Unauthenticated)
    }
}

/// Passes the gate, and checks the account's password, or that one without has just signed in.
pub async fn demand(
    services: &Services,
    caller: &Caller,
    password: Option<String>,
) -> Result<Proof> {
    let session = gate::session(services, caller).await?;
    let proof = Proof { member: session.member(), session: session.row.id };
    let credential = credentials::find(&services.store.db.reader, proof.member).await?;
    let Some(stored) = credential.ok_or(Error::Unauthenticated)?.password_hash else {
        let is_fresh = session.row.proved_at + millis(FRESH) > clock::now();
        let stale = || Mistake::general(MistakeKind::SignInAgain, "Sign in again first.").into();
        return is_fresh.then_some(proof).ok_or_else(stale);
    };
    let password = password.ok_or(Mistake::invalid("password", "Type your password to go on."))?;
    let subject = proof.session.to_string();
    services.limiter.attempt(&GUESSES, &subject).await?;
    if !passwords::verify(&password, Some(stored)).await? {
        return Err(Mistake::invalid("password", "That is not your password.").into());
    }
    services.limiter.refund(&GUESSES, &subject).await;
    Ok(proof)
}

/// As [`demand`], for what adds a way in. Until an account is active, it may belong to someone other
/// than the owner of its address, who must be able to take it over whole.
pub(super) async fn demand_of_active(
    services: &Services,
    caller: &Caller,
    password: Option<String>,
) -> Result<Proof> {
    caller.require_activation()?;
    demand(services, caller, password).await
}
