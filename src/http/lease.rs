//! Ties a long-lived connection to the sign-in that opened it.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::State;
use crate::graphql::Client;
use crate::graphql::live::{Mailbox, Registration};
use crate::platform::clock;
use crate::platform::error::{Error, Result};

/// While it is held, a logout closes the mailbox. The default is a visitor's, which never ends.
#[derive(Default)]
pub struct Lease {
    expires_at: Option<entity::Millis>,
    _registration: Option<Registration>,
}

impl Lease {
    /// Fails with [`Error::Unauthenticated`] if the token is unknown, revoked or expired.
    pub async fn take(state: &State, client: &Client, mailbox: &Arc<Mailbox>) -> Result<Self> {
        let Some(token_hash) = &client.token_hash else { return Ok(Self::default()) };
        let registration = state.hub.register(token_hash.clone(), mailbox.clone());
        let caller = state.executor.identify(client).await?;
        let sign_in = caller.sign_in.ok_or(Error::Unauthenticated)?;
        Ok(Self { expires_at: Some(sign_in.expires_at), _registration: Some(registration) })
    }

    pub fn has_expired(&self) -> bool {
        self.expires_at.is_some_and(|at| at <= clock::now())
    }

    /// Sooner than usual if the token expires first.
    pub fn next_ping(&self, interval: Duration) -> Instant {
        let left = self
            .expires_at
            .map(|at| Duration::from_millis((at - clock::now()).max(0).unsigned_abs()));
        Instant::now() + left.unwrap_or(Duration::MAX).min(interval)
    }
}
