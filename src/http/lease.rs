//! Ties a long-lived connection to the sign-in that opened it.

use std::sync::Arc;
use std::time::Duration;

use entity::Millis;
use features::accounts::sign_ins;
use graphql::Client;
use graphql::live::{Closing, Mailbox, Registration};
use platform::clock;
use platform::error::{Error, Result};
use tokio::time::Instant;

use super::State;

/// While it is held, a revocation closes the mailbox. The default is a visitor's, which never ends.
#[derive(Default)]
pub struct Lease(Option<Held>);

struct Held {
    expires_at: Millis,
    registration: Registration,
}

impl Lease {
    /// Fails with [`Error::Unauthenticated`] if a bearer token is unknown, revoked or expired. Such a
    /// cookie makes a visitor, since a page cannot leave it out.
    pub async fn take(state: &State, client: &Client, mailbox: &Arc<Mailbox>) -> Result<Self> {
        let Some(token_hash) = &client.token_hash else { return Ok(Self::default()) };
        let registration = state.hub.register(token_hash.clone(), mailbox.clone());
        match state.executor.identify(client).await?.sign_in {
            Some(sign_in) => {
                Ok(Self(Some(Held { expires_at: sign_in.row.expires_at, registration })))
            }
            None if client.is_by_cookie => Ok(Self::default()),
            None => Err(Error::Unauthenticated),
        }
    }

    /// Other requests may have moved the expiry on. Being connected does not.
    pub async fn check(&mut self, state: &State) -> Result<(), Closing> {
        if let Some(held) = self.0.as_mut().filter(|held| held.expires_at <= clock::now()) {
            let sign_in =
                Box::pin(sign_ins::identify(&state.services.store, held.registration.token_hash()))
                    .await;
            held.expires_at = sign_in
                .map_err(|_| Closing::Interrupted)?
                .ok_or(Closing::SignedOut)?
                .row
                .expires_at;
        }
        Ok(())
    }

    /// Sooner than usual if the token expires first.
    pub fn next_ping(&self, interval: Duration) -> Instant {
        let left =
            self.0.as_ref().map(|held| (held.expires_at - clock::now()).max(0).unsigned_abs());
        Instant::now() + left.map_or(interval, |left| Duration::from_millis(left).min(interval))
    }
}
