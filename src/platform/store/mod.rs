//! The way that features read and write: cached lookups, atomic actions, and the events they record.

mod backlog;
mod dead_jobs;
mod event_log;
mod external_jobs;
mod journal;
mod lookup;
mod outbox;
mod pending_reads;
mod transaction;
mod writer;

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::{Notify, watch};

pub use self::dead_jobs::Fate;
pub use self::event_log::{JournalEnd, Recorded};
pub use self::external_jobs::ExternalJob;
pub use self::journal::{Amend, Journal, Listener};
pub use self::lookup::{AnyLookup, Lookup};
pub use self::outbox::{Handler, waiting_for};
use self::pending_reads::PendingReads;
use self::transaction::Alone;
pub use self::transaction::{Action, Batched, Transaction};
use self::writer::Writer;
use super::bus::Bus;
use super::cache::Cache;
use super::db::Db;
use super::error::Result;

/// Something that happened, committed with the rows that it changed.
pub trait Event: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The resumable stream that replays this event, if any.
    fn stream(&self) -> Option<String>;

    /// Outdates whatever the cache holds of the changed rows.
    fn invalidate(&self, cache: &Cache);
}

pub struct Store<E> {
    pub db: Db,
    pub cache: Arc<Cache>,
    pub journal: Journal<E>,
    pub bus: Bus,
    pending_reads: PendingReads,
    handlers: Vec<Handler<E>>,
    jobs_waiting: Notify,
    external_jobs_waiting: watch::Sender<()>,
    writer: Writer<E>,
}

impl<E: Event> Store<E> {
    pub async fn open(
        db: Db,
        cache: Cache,
        amend: Amend<E>,
        handlers: Vec<Handler<E>>,
    ) -> Result<Arc<Self>> {
        let cache = Arc::new(cache);
        let journal = Journal::open(db.follower.clone(), cache.clone(), amend).await?;
        Ok(Arc::new_cyclic(|store| Self {
            db,
            cache,
            journal,
            bus: Bus::default(),
            pending_reads: PendingReads::default(),
            handlers,
            jobs_waiting: Notify::new(),
            external_jobs_waiting: watch::Sender::new(()),
            writer: Writer::start(store.clone()),
        }))
    }

    /// Tells every node's subscribers, without storing anything. It may be lost.
    pub fn signal(&self, event: E) {
        serde_json::to_string(&event).into_iter().for_each(|json| self.bus.signal(json));
    }

    /// Runs an action atomically. Once it is queued, it commits even if the caller goes away.
    /// When this returns, the change is on disk and this node's cache reflects it.
    pub async fn write<A: Action<E>>(&self, action: A) -> Result<A::Output> {
        self.writer.submit(Alone(Box::new(action))).await
    }

    /// As [`Store::write`], together with the others of its type that are waiting.
    pub async fn write_batched<A: Batched<E>>(&self, action: A) -> Result<A::Output> {
        self.writer.submit(action).await
    }
}
