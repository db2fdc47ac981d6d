//! DataLoaders for one request or one live event.
//!
//! The `dataloader` crate dispatches from whichever caller has yielded ten times. That splits
//! batches, and loses everyone's keys if that caller is cancelled. So resolvers only queue their
//! keys here, and [`Loaders::drive`] dispatches them all, in a wave, once no resolver can go on.

use std::any::TypeId;
use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;

use features::Store;
use futures_util::future::{BoxFuture, join_all};
use parking_lot::Mutex;
use platform::alarm::Alarm;
use platform::cache::{self, Cached, Key};
use platform::error::{Error, Result};
use platform::store::{AnyLookup, Lookup};
use tokio_util::sync::CancellationToken;

use super::read_set::ReadSet;

const KEYS_PER_STATEMENT: usize = 10_000;

/// `None` if there is no such row.
type Found<L> = Option<Arc<<L as Lookup>::Value>>;

pub struct Loaders {
    store: Arc<Store>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Each key keeps its first value, so that a response agrees with itself, and so that an
    /// audience is split by the same attributes that its executions saw.
    seen: foldhash::HashMap<Key, Cached>,
    /// One for each type of lookup.
    loaders: Vec<(TypeId, Arc<Loader>)>,
    /// Cancelled when the keys now queued have been loaded.
    next_wave: Option<CancellationToken>,
    /// Of the post whose resolvers are being polled.
    reads: Option<Box<ReadSet>>,
}

impl Loaders {
    pub fn new(store: Arc<Store>) -> Self {
        Self { store, state: Mutex::default() }
    }

    /// Works only inside [`Loaders::drive`].
    pub async fn load<L: Lookup>(&self, key: L) -> Result<Found<L>> {
        let value = self.load_unrecorded(&key).await?;
        self.note_value(&key, &value);
        Ok(value)
    }

    /// For an attribute of the viewer. The read set holds the attribute, and not this value.
    pub async fn load_unrecorded<L: Lookup>(&self, key: &L) -> Result<Found<L>> {
        let value = match self.known(&Key::of(key)) {
            Some(value) => value,
            None => self.load_in_wave(vec![AnyLookup::new(key)]).await?.pop().flatten(),
        };
        Ok(cache::restore(value))
    }

    /// The values come in the order of `keys`.
    pub async fn load_many<L: Lookup>(&self, keys: Vec<L>) -> Result<Vec<Found<L>>> {
        let values: Vec<_> = match keys.iter().map(|key| self.known(&Key::of(key))).collect() {
            Some(values) => values,
            None => self.load_in_wave(keys.iter().map(AnyLookup::new).collect()).await?,
        };
        let values: Vec<_> = values.into_iter().map(cache::restore).collect();
        keys.iter().zip(&values).for_each(|(key, value)| self.note_value(key, value));
        Ok(values)
    }

    /// Runs `work`, and tells what it read. That is also added to the read set of the work around it.
    pub async fn record_reads<T>(&self, work: impl Future<Output = T>) -> (T, ReadSet) {
        let (mut work, mut reads) = (pin!(work), Some(Box::default()));
        let output = std::future::poll_fn(|task| {
            std::mem::swap(&mut self.state.lock().reads, &mut reads);
            let poll = work.as_mut().poll(task);
            std::mem::swap(&mut self.state.lock().reads, &mut reads);
            poll
        });
        let (output, reads) = (output.await, *reads.unwrap_or_default());
        self.note(|outer| outer.absorb(&reads));
        (output, reads)
    }

    /// Adds to the read set, if one is being kept.
    pub fn note(&self, add: impl FnOnce(&mut ReadSet)) {
        if let Some(reads) = &mut self.state.lock().reads {
            add(reads);
        }
    }

    fn note_value<L: Lookup>(&self, key: &L, value: &Found<L>) {
        self.note(|reads| {
            reads.is_incomplete |= key.scope().is_none();
            reads.values.insert(Key::of(key), cache::erase(value.clone()));
        });
    }

    /// After a write, so that the rest of the request sees it.
    pub fn forget(&self) {
        let mut state = self.state.lock();
        state.seen.clear();
        state.loaders.clear();
    }

    /// So that the keys that failed are read again.
    pub fn forget_errors(&self) {
        self.state.lock().loaders.clear();
    }

    /// The value that this request has for a key, if that takes no statement.
    pub fn known(&self, key: &Key) -> Option<Cached> {
        let seen = &mut self.state.lock().seen;
        if let Some(value) = seen.get(key) {
            return Some(value.clone());
        }
        let value = self.store.cache.get(key)?;
        seen.insert(key.clone(), value.clone());
        Some(value)
    }

    /// The keys are of one type. Boxed, so that the futures of fields stay small.
    fn load_in_wave(&self, keys: Vec<AnyLookup>) -> BoxFuture<'_, Result<Vec<Cached>>> {
        Box::pin(async move {
            let Some(first) = keys.first() else { return Ok(Vec::new()) };
            let loader = self.loader(first.lookup_type());
            let missing = keys.iter().filter(|lookup| self.known(&lookup.key).is_none());
            loader.queued.lock().extend(missing.cloned());
            let wave = self.state.lock().next_wave.get_or_insert_default().clone();
            wave.cancelled().await;

            let mut values = Vec::with_capacity(keys.len());
            for lookup in keys {
                let key = lookup.key.clone();
                if !self.state.lock().seen.contains_key(&key) {
                    let value = loader.batches.try_load(lookup).await.map_err(Error::internal)?.0?;
                    self.state.lock().seen.insert(key.clone(), value);
                }
                values.push(self.state.lock().seen.get(&key).cloned().flatten());
            }
            Ok(values)
        })
    }

    fn loader(&self, lookup_type: TypeId) -> Arc<Loader> {
        let loaders = &mut self.state.lock().loaders;
        if let Some((_, loader)) = loaders.iter().find(|(its_type, _)| *its_type == lookup_type) {
            return loader.clone();
        }
        let batches = dataloader::cached::Loader::new(Fetch(self.store.clone()))
            .with_yield_count(0)
            .with_max_batch_size(KEYS_PER_STATEMENT);
        let loader = Arc::new(Loader { batches, queued: Mutex::default() });
        loaders.push((lookup_type, loader.clone()));
        loader
    }

    /// Runs `work`, and loads whatever it waits for.
    pub async fn drive<T>(&self, work: impl Future<Output = T>) -> T {
        // Tokio's fairness budget would stop the work part-way, as if it could not go on.
        let mut work = pin!(tokio::task::unconstrained(work));
        let alarm = Alarm::default();
        let mut wave = None::<BoxFuture<'_, ()>>;
        std::future::poll_fn(|task| {
            loop {
                if wave.as_mut().is_some_and(|wave| wave.as_mut().poll(task).is_ready()) {
                    wave = None;
                }
                // Also during a wave, which may be waiting for a connection that a resolver holds.
                // Long lists yield part-way, and wake themselves.
                if let Poll::Ready(output) = alarm.poll(work.as_mut(), task) {
                    return Poll::Ready(output);
                }
                let next = wave.is_none().then(|| self.state.lock().next_wave.take()).flatten();
                let Some(loaded) = next else { return Poll::Pending };
                let alarm = &alarm;
                wave = Some(Box::pin(async move {
                    let loaders = self.state.lock().loaders.clone();
                    join_all(loaders.iter().map(|(_, loader)| loader.dispatch())).await;
                    alarm.spare_task();
                    loaded.cancel();
                }));
            }
        })
        .await
    }
}

struct Loader {
    batches: dataloader::cached::Loader<AnyLookup, Outcome, Fetch>,
    queued: Mutex<Vec<AnyLookup>>,
}

impl Loader {
    /// Loads the queued keys, if there are any.
    async fn dispatch(&self) {
        let keys = std::mem::take(&mut *self.queued.lock());
        if !keys.is_empty() {
            // The loader keeps each value or error for the resolver that asked.
            drop(self.batches.try_load_many(keys).await);
        }
    }
}

/// A type of its own, because rustc cannot prove a future `Send` if `dyn Any` is in its bounds.
#[derive(Clone)]
struct Outcome(Result<Cached>);

struct Fetch(Arc<Store>);

impl dataloader::BatchFn<AnyLookup, Outcome> for Fetch {
    /// Answers every key, since the crate treats a missing one as a fault.
    async fn load(&mut self, keys: &[AnyLookup]) -> HashMap<AnyLookup, Outcome> {
        match self.0.fetch_any(keys).await {
            Ok(values) => {
                keys.iter().cloned().zip(values.into_iter().map(Ok).map(Outcome)).collect()
            }
            Err(error) => {
                keys.iter().map(|key| (key.clone(), Outcome(Err(error.clone())))).collect()
            }
        }
    }
}
