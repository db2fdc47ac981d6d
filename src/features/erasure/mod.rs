//! Deleting an account. It closes in one commit; each feature then forgets the member in short steps.

pub(crate) mod feature;

use std::time::Duration;

use async_trait::async_trait;
use platform::error::Result;
use platform::store::{Action, ExternalJob};

use crate::accounts::proof::{self, Proof};
use crate::accounts::{Caller, closing};
use crate::events::Event;
use crate::registry::Erasure;
use crate::{REGISTRY, Services, Store, Transaction};

/// The request does the steps itself. The job does them again a little later, which finishes them
/// after a crash, and catches any write that was under way as the account closed.
impl ExternalJob for Erasure {
    const NAME: &'static str = "erasure";
    const IS_ESSENTIAL: bool = true;

    fn delay(&self) -> Duration {
        Duration::from_secs(60)
    }
}

pub async fn delete_account(
    services: &Services,
    caller: &Caller,
    password: Option<String>,
    purges_posts: bool,
) -> Result<()> {
    let proof = proof::demand(services, caller, password).await?;
    let (store, erasure) = (services.store.clone(), Erasure { member: proof.member, purges_posts });
    // In a task, since closing the account may close the connection that asked.
    let erasing = tokio::spawn(async move {
        store.write(Close { proof, erasure }).await?;
        if let Err(error) = finish(&store, erasure).await {
            tracing::warn!("an erasure is left to its job: {}", error.cause());
        }
        Ok(())
    });
    erasing.await?
}

pub async fn finish(store: &Store, erasure: Erasure) -> Result<()> {
    while store.write(erasure).await? {}
    for erase in &REGISTRY.after_erasure {
        erase(store, erasure.member).await?;
    }
    Ok(())
}

struct Close {
    proof: Proof,
    erasure: Erasure,
}

#[async_trait]
impl Action<Event> for Close {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        closing::close(tx, self.proof).await?;
        tx.defer(&self.erasure).await
    }
}

/// One step. Tells whether it found anything.
#[async_trait]
impl Action<Event> for Erasure {
    type Output = bool;

    async fn run(&self, tx: &Transaction) -> Result<bool> {
        for step in &REGISTRY.erasure_steps {
            if step(tx, *self).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
