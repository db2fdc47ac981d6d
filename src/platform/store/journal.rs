//! Following the log of committed events. Every node applies it in order, to its cache and its
//! subscribers.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use entity::Millis;
use entity::event::{Column, Entity, Model};
use sea_orm::{ColumnTrait, DatabaseConnection, EntityTrait, QueryFilter, QueryOrder, QuerySelect};
use tokio::sync::{Mutex, watch};

use super::event_log::end;
use super::{Event, Recorded};
use crate::cache::{Amended, Cache};
use crate::error::{Error, Result};

const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// Past this age, the cache is not used until the journal has been read again.
const MAX_STALENESS: Duration = Duration::from_millis(900);
const READ_CHUNK: u64 = 500;

/// The cached values that an event says enough to bring up to date, which spares reading them again.
pub type Amend<E> = fn(&E, &Cache) -> Vec<Amended>;

/// Hears each event once, in commit order, after the cache has dropped what it outdates.
pub trait Listener<E>: Send + Sync {
    fn hear(&self, recorded: &Recorded<E>);

    /// Events were missed for good, and the journal goes on from `position`.
    fn skip_to(&self, position: i64);
}

/// The last event applied. Its time tells it from another that took its number after a restore.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Mark {
    position: i64,
    at: Millis,
}

impl From<&Model> for Mark {
    fn from(row: &Model) -> Self {
        Self { position: row.id, at: row.created_at }
    }
}

pub struct Journal<E> {
    db: DatabaseConnection,
    cache: Arc<Cache>,
    amend: Amend<E>,
    applied: Mutex<Mark>,
    /// A copy of `applied` that requests read without waiting.
    position: AtomicI64,
    /// Everything committed before this moment has been applied.
    complete_at: parking_lot::Mutex<Option<Instant>>,
    listener: OnceLock<Weak<dyn Listener<E>>>,
}

impl<E: Event> Journal<E> {
    pub(super) async fn open(
        db: DatabaseConnection,
        cache: Arc<Cache>,
        amend: Amend<E>,
    ) -> Result<Self> {
        let mark = Mark::from(&end(&db).await?);
        let (applied, position) = (Mutex::new(mark), AtomicI64::new(mark.position));
        Ok(Self {
            db,
            cache,
            amend,
            applied,
            position,
            complete_at: None.into(),
            listener: OnceLock::new(),
        })
    }

    /// Whatever is read after this call, from the cache or from SQL, reflects every event up to here.
    pub fn position(&self) -> i64 {
        self.position.load(Ordering::SeqCst)
    }

    pub async fn listen(&self, listener: Arc<dyn Listener<E>>) {
        let applied = self.applied.lock().await;
        listener.skip_to(applied.position);
        let _ = self.listener.set(Arc::downgrade(&listener));
    }

    /// Applies other processes' events as they commit, until dropped.
    pub async fn follow(&self, mut announced: watch::Receiver<i64>) {
        let mut poll = tokio::time::interval(POLL_INTERVAL);
        poll.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        let mut was_failing = false;
        loop {
            let wanted = tokio::select! {
                _ = poll.tick() => i64::MAX,
                Ok(()) = announced.changed() => *announced.borrow_and_update(),
            };
            let mut applied = self.applied.lock().await;
            if applied.position < wanted {
                let failure = self.catch_up(&mut applied).await.err();
                if let Some(error) = failure.as_ref().filter(|_| !was_failing) {
                    tracing::warn!("cannot read the journal: {}", error.cause());
                }
                was_failing = failure.is_some();
            }
        }
    }

    /// Call before trusting the cache. It does nothing unless following has fallen behind.
    pub async fn ensure_current(&self) -> Result<()> {
        let is_current = || self.complete_at.lock().is_some_and(|at| at.elapsed() < MAX_STALENESS);
        if is_current() {
            return Ok(());
        }
        let refresh = async {
            let mut applied = self.applied.lock().await;
            if is_current() { Ok(()) } else { self.catch_up(&mut applied).await }
        };
        let outcome = Box::pin(tokio::time::timeout(Duration::from_secs(5), refresh)).await;
        outcome.map_err(|_| Error::unavailable("the journal cannot be read"))?
    }

    /// For work that another node's commit may have caused a moment ago.
    pub async fn read_to_the_end(&self) -> Result<()> {
        self.catch_up(&mut *self.applied.lock().await).await
    }

    /// Makes the next request read the journal first.
    pub(super) fn doubt(&self) {
        *self.complete_at.lock() = None;
    }

    /// Applies what this process has just committed, from memory if it comes next.
    pub(super) async fn apply_own(&self, events: Vec<Recorded<E>>) {
        let mut applied = self.applied.lock().await;
        if events.first().is_some_and(|first| first.follows == Some(applied.position)) {
            self.apply(&mut applied, &events);
        } else if self.catch_up(&mut applied).await.is_err() {
            self.cache.invalidate_all();
        }
    }

    async fn catch_up(&self, applied: &mut Mark) -> Result<()> {
        loop {
            let started = Instant::now();
            let rows = Entity::find()
                .filter(Column::Id.gte(applied.position))
                .order_by_asc(Column::Id)
                .limit(READ_CHUNK)
                .all(&self.db)
                .await?;
            // Otherwise the journal was pruned or rewound under this node, or holds events that
            // only a newer version knows.
            let events = rows
                .split_first()
                .filter(|(first, _)| Mark::from(*first) == *applied)
                .and_then(|(_, new)| {
                    new.iter().map(|row| Recorded::decode(row).ok()).collect::<Option<Vec<_>>>()
                });
            match events {
                Some(events) => self.apply(applied, &events),
                None => self.start_over(applied).await?,
            }
            if rows.len() < READ_CHUNK as usize {
                *self.complete_at.lock() = Some(started);
                return Ok(());
            }
        }
    }

    fn apply(&self, applied: &mut Mark, events: &[Recorded<E>]) {
        for recorded in events {
            let amended = (self.amend)(&recorded.event, &self.cache);
            recorded.event.invalidate(&self.cache);
            amended.into_iter().for_each(|entry| self.cache.keep(entry));
            *applied = Mark { position: recorded.position, at: recorded.at };
        }
        self.position.store(applied.position, Ordering::SeqCst);
        if let Some(listener) = self.listener() {
            events.iter().for_each(|recorded| listener.hear(recorded));
        }
    }

    async fn start_over(&self, applied: &mut Mark) -> Result<()> {
        *applied = Mark::from(&end(&self.db).await?);
        tracing::warn!("the journal cannot be followed; starting over at {}", applied.position);
        self.cache.invalidate_all();
        self.position.store(applied.position, Ordering::SeqCst);
        if let Some(listener) = self.listener() {
            listener.skip_to(applied.position);
        }
        Ok(())
    }

    fn listener(&self) -> Option<Arc<dyn Listener<E>>> {
        self.listener.get()?.upgrade()
    }
}
