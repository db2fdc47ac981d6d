//! The one write path. Actions that arrive during a commit share the next one.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::sync::Weak;
use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tokio::sync::{mpsc, oneshot};

use super::transaction::{Batched, Transaction};
use super::{Event, Recorded, Store, event_log, outbox};
use crate::error::{Error, Result};

const QUEUE_LENGTH: usize = 4096;
const ACTIONS_PER_COMMIT: usize = 64;
/// A transaction this old starts no further action. The rest of its group take the next one.
const COMMIT_AFTER: Duration = Duration::from_millis(25);

pub struct Writer<E> {
    queue: mpsc::Sender<Box<dyn Queued<E>>>,
    holds: Histogram,
    longest_hold: Gauge<f64, AtomicU64>,
}

impl<E: Event> Writer<E> {
    pub fn start(store: Weak<Store<E>>) -> Self {
        let (queue, mut waiting) = mpsc::channel(QUEUE_LENGTH);
        tokio::spawn(async move {
            let mut arrived = Vec::<Box<dyn Queued<E>>>::new();
            while waiting.recv_many(&mut arrived, ACTIONS_PER_COMMIT).await > 0 {
                let Some(store) = store.upgrade() else { return };
                let mut group = Vec::<Box<dyn Queued<E>>>::new();
                for mut queued in arrived.drain(..) {
                    if !group.iter_mut().any(|batch| batch.absorb(&mut *queued)) {
                        group.push(queued);
                    }
                }
                while !group.is_empty() {
                    commit_some(&store, &mut group).await;
                }
            }
        });
        // From 0.4 ms to 13 s, with a bound at 50 ms.
        let holds = Histogram::new(exponential_buckets(0.05 / 128.0, 2.0, 16));
        Self { queue, holds, longest_hold: Gauge::default() }
    }

    fn note_hold(&self, since: Instant) {
        let seconds = since.elapsed().as_secs_f64();
        self.holds.observe(seconds);
        self.longest_hold.set(self.longest_hold.get().max(seconds));
    }

    pub async fn submit<A: Batched<E>>(&self, action: A) -> Result<A::Output> {
        let stopped = || Error::unavailable("the writer has stopped");
        let (reply, outcome) = oneshot::channel();
        let queued =
            Box::new(Batch { actions: vec![action], callers: vec![reply], outcomes: None });
        self.queue.send(queued).await.map_err(|_| stopped())?;
        outcome.await.map_err(|_| stopped())?
    }
}

impl<E> Store<E> {
    pub fn register_write_metrics(&self, registry: &mut Registry) {
        let help = "How long each transaction held the write lock";
        registry.register("write_lock_held_seconds", help, self.writer.holds.clone());
        let help = "The longest that this node has held the write lock since it started";
        registry.register("write_lock_longest_seconds", help, self.writer.longest_hold.clone());
    }
}

/// Actions of any one type, with the callers who wait for them.
trait Queued<E>: Any + Send {
    /// Takes over the other's actions if they can run as one, and tells whether it did.
    fn absorb(&mut self, other: &mut dyn Any) -> bool;

    /// Keeps the outcomes, and tells whether the batch failed.
    fn run<'a>(&'a mut self, tx: &'a Transaction<E>) -> BoxFuture<'a, Option<Error>>;

    /// Hands the callers the kept outcomes, unless `failure` undid them.
    fn reply(self: Box<Self>, failure: Option<Error>);
}

struct Batch<A, Output> {
    actions: Vec<A>,
    callers: Vec<oneshot::Sender<Result<Output>>>,
    outcomes: Option<Result<Vec<Result<Output>>>>,
}

impl<E: Event, A: Batched<E>> Queued<E> for Batch<A, A::Output> {
    fn absorb(&mut self, other: &mut dyn Any) -> bool {
        let Some(other) = other.downcast_mut::<Self>().filter(|_| A::MAY_SHARE) else {
            return false;
        };
        self.actions.append(&mut other.actions);
        self.callers.append(&mut other.callers);
        true
    }

    fn run<'a>(&'a mut self, tx: &'a Transaction<E>) -> BoxFuture<'a, Option<Error>> {
        Box::pin(async move {
            let caught = AssertUnwindSafe(A::run_all(&self.actions, tx)).catch_unwind().await;
            let outcomes = caught.unwrap_or_else(|panic| Err(Error::from_panic(panic)));
            self.outcomes.insert(outcomes).as_ref().err().cloned()
        })
    }

    fn reply(self: Box<Self>, failure: Option<Error>) {
        let callers = self.callers.into_iter();
        match failure.map(Err).or(self.outcomes) {
            Some(Ok(outcomes)) => callers.zip(outcomes).for_each(|(to, it)| drop(to.send(it))),
            Some(Err(error)) => callers.for_each(|to| drop(to.send(Err(error.clone())))),
            None => {}
        }
    }
}

enum Attempt<E> {
    Committed {
        /// How many of the group ran, from its first.
        ran: usize,
        events: Vec<Recorded<E>>,
        has_jobs: bool,
    },
    /// This action failed part-way, and the whole group was rolled back.
    SpoiledBy(usize),
}

/// Runs the first of the group, as many as there is time for, and takes them out of it.
async fn commit_some<E: Event>(store: &Store<E>, group: &mut Vec<Box<dyn Queued<E>>>) {
    match hold_lock(store, group).await {
        Ok(Attempt::Committed { ran, events, has_jobs }) => {
            if let Some(last) = events.last() {
                store.bus.announce(last.position);
                store.journal.apply_own(events).await;
            }
            if has_jobs {
                store.jobs_waiting.notify_one();
            }
            group.drain(..ran).for_each(|queued| queued.reply(None));
        }
        Ok(Attempt::SpoiledBy(index)) => group.remove(index).reply(None),
        Err(error) => {
            // A commit that reports failure may still have happened.
            store.journal.doubt();
            group.drain(..).for_each(|queued| queued.reply(Some(error.clone())));
        }
    }
}

async fn hold_lock<E: Event>(
    store: &Store<E>,
    group: &mut [Box<dyn Queued<E>>],
) -> Result<Attempt<E>> {
    let tx = Transaction::new(store.db.begin_write().await?);
    let locked_at = tx.locked_at;
    let outcome = attempt(store, tx, group).await;
    store.writer.note_hold(locked_at);
    outcome
}

async fn attempt<E: Event>(
    store: &Store<E>,
    tx: Transaction<E>,
    group: &mut [Box<dyn Queued<E>>],
) -> Result<Attempt<E>> {
    let mut ran = 0;
    for queued in group {
        let failure = queued.run(&tx).await;
        let written = tx.take_written();
        match failure {
            Some(outage @ Error::Unavailable { .. }) => return Err(outage),
            Some(error) if written || matches!(error, Error::Internal { .. }) => {
                tx.sql.rollback().await?;
                return Ok(Attempt::SpoiledBy(ran));
            }
            _ => ran += 1,
        }
        if tx.locked_at.elapsed() >= COMMIT_AFTER {
            break;
        }
    }
    let (now, events) = (tx.now(), std::mem::take(&mut *tx.events.lock()));
    let has_jobs = outbox::enqueue(&tx.sql, &store.handlers, &events, now).await?;
    let events = event_log::append(&tx.sql, events, now).await?;
    tx.sql.commit().await?;
    if tx.has_external_jobs.into_inner() {
        store.external_jobs_waiting.send_replace(());
    }
    Ok(Attempt::Committed { ran, events, has_jobs })
}
