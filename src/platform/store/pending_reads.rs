//! The reads that are under way, so that a key is read once however many ask for it.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;

use crate::cache::{Cache, Cached, Key, Scope, Stamp};

/// The values of one read, once it has finished.
type Values = Option<Arc<[Cached]>>;

#[derive(Default)]
pub struct PendingReads(Mutex<foldhash::HashMap<Key, (Stamp, PendingValue)>>);

/// One of the values that a read will give.
#[derive(Clone)]
pub struct PendingValue {
    values: watch::Receiver<Values>,
    index: usize,
}

impl PendingValue {
    /// `None` if the read failed or was cancelled.
    pub async fn wait(mut self) -> Option<Cached> {
        let values = self.values.wait_for(Option::is_some).await.ok()?;
        values.as_ref()?.get(self.index).cloned()
    }
}

/// Where a caller gets a key's value.
pub enum Source {
    Cache(Cached),
    /// Somebody else is reading it.
    OtherRead(PendingValue),
    /// The caller must read it. It has no stamp if it is never cached.
    OwnRead(Option<Stamp>),
}

/// The keys that one caller has undertaken to read.
pub struct PendingRead<'a> {
    all: &'a PendingReads,
    keys: Vec<Key>,
    values: watch::Sender<Values>,
}

impl PendingReads {
    pub fn start(&self) -> PendingRead<'_> {
        PendingRead { all: self, keys: Vec::new(), values: watch::Sender::new(None) }
    }
}

impl PendingRead<'_> {
    /// Adds the key to this read, unless its value is cached or on its way.
    pub fn add(&mut self, cache: &Cache, key: &Key, scope: Option<Scope>) -> Source {
        let Some(scope) = scope else { return Source::OwnRead(None) };
        let (stamp, mut all) = (cache.stamp(scope), self.all.0.lock());
        // A read that began before the last change may have missed it.
        if let Some((_, value)) = all.get(key).filter(|(began, _)| *began == stamp) {
            return Source::OtherRead(value.clone());
        }
        if let Some(value) = cache.peek(key) {
            return Source::Cache(value);
        }
        let value = PendingValue { values: self.values.subscribe(), index: self.keys.len() };
        all.insert(key.clone(), (stamp, value));
        self.keys.push(key.clone());
        Source::OwnRead(Some(stamp))
    }

    /// Takes the value of each key that was added with a stamp, in order, once it is in the cache.
    pub fn finish(self, values: Vec<Cached>) {
        self.values.send_replace(Some(values.into()));
    }
}

impl Drop for PendingRead<'_> {
    fn drop(&mut self) {
        let (ours, mut all) = (self.values.subscribe(), self.all.0.lock());
        for key in &self.keys {
            if all.get(key).is_some_and(|(_, value)| value.values.same_channel(&ours)) {
                all.remove(key);
            }
        }
    }
}
