//! Deleting an account. It closes in one commit; each feature then forgets the member in short steps.

use std::time::Duration;

use async_trait::async_trait;
use entity::MemberId;
use platform::error::Result;
use platform::store::{Action, Errand};
use serde::{Deserialize, Serialize};

use crate::accounts::proof::{self, Proof};
use crate::accounts::{Caller, closing};
use crate::events::Event;
use crate::posts::disowning;
use crate::{
    Services, Store, Transaction, blocks, bookmarks, follows, lifting, media, messages, moderation,
    notifications, ranking, search, timeline, votes,
};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Erasure {
    member: MemberId,
    purges_posts: bool,
}

/// The request does the steps itself. The errand does them again a little later, which finishes them
/// after a crash, and catches any write that was under way as the account closed.
impl Errand for Erasure {
    const NAME: &'static str = "erasure";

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
            tracing::warn!("an erasure is left to its errand: {}", error.cause());
        }
        Ok(())
    });
    erasing.await?
}

pub async fn finish(store: &Store, erasure: Erasure) -> Result<()> {
    while store.write(erasure).await? {}
    search::forget(store, erasure.member).await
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
        let Self { member, purges_posts } = *self;
        // Posts come first, since they change uploads and reputation as they go.
        if disowning::forget(tx, member, purges_posts).await?
            || follows::forget(tx, member).await?
            || blocks::forget(tx, member).await?
        {
            // These record no event for each row.
            tx.record(Event::Erased);
            return Ok(true);
        }
        Ok(timeline::clear(tx, member).await?
            || messages::forget(tx, member).await?
            || lifting::forget(tx, member).await?
            || media::removal::forget(tx, member).await?
            || moderation::cases::forget(tx, member).await?
            || ranking::forget(tx, member).await?
            || bookmarks::forget(tx, member).await?
            || notifications::forget(tx, member).await?
            || closing::forget(tx, member).await?
            || votes::withdrawal::forget(tx, member).await?)
    }
}
