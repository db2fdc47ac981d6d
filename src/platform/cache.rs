//! The one byte-bounded cache.
//!
//! Nothing is ever removed to invalidate it. Each entry belongs to a scope, and holds the version
//! that its scope had before the entry's rows were read. A change moves the version on, which
//! outdates every entry of the scope, and also any fill that is still under way.
//!
//! An event that says all of a change may carry an entry over it, amended.
//!
//! Entries also expire, so that a row that was changed by hand shows in the end.

use std::any::{Any, TypeId};
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use smallvec::SmallVec;

/// Scopes share versions by hash. A collision only costs a needless refill.
const VERSIONS: usize = 1 << 18;
/// The bookkeeping of one entry, beyond its key and value.
const ENTRY_OVERHEAD: usize = 180;
/// That a row is missing is kept for this much less.
const ABSENCE_DIVISOR: u32 = 10;

/// A group of entries that go out of date together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope(usize);

impl Scope {
    pub fn of(subject: impl Hash) -> Self {
        Self(foldhash::quality::FixedState::default().hash_one(subject) as usize % VERSIONS)
    }
}

/// A scope's version at some moment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    scope: Scope,
    version: (u32, u32),
}

/// A key of any type, as the bytes that its `Hash` writes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key(TypeId, SmallVec<u8, 32>);

impl Key {
    pub fn of<K: Hash + 'static>(key: &K) -> Self {
        Self::of_type::<K>(key)
    }

    /// For a key that borrows. `T` keeps it apart from others.
    pub fn of_type<T: 'static>(key: &impl Hash) -> Self {
        let mut collected = Self(TypeId::of::<T>(), SmallVec::new());
        key.hash(&mut collected);
        collected
    }
}

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.1.extend_from_slice_copy(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("a key only collects bytes")
    }
}

/// A cached value of any type. `None` records that there is no such row.
pub type Cached = Option<Arc<dyn Any + Send + Sync>>;

pub fn erase<V: Send + Sync + 'static>(value: Option<Arc<V>>) -> Cached {
    value.map(|value| value as _)
}

pub fn restore<V: Send + Sync + 'static>(cached: Cached) -> Option<Arc<V>> {
    cached?.downcast().ok()
}

/// The memory that a row's optional texts hold.
pub fn text_bytes<const N: usize>(texts: [&Option<String>; N]) -> usize {
    texts.into_iter().flatten().map(String::len).sum()
}

#[derive(Clone)]
struct Entry {
    value: Cached,
    /// With when it expires.
    stamp: Option<(Stamp, Instant)>,
    bytes: usize,
}

/// An entry as it will be once its scope has been outdated.
pub struct Amended(Key, Entry);

#[derive(Clone)]
struct ByBytes;

impl quick_cache::Weighter<Key, Entry> for ByBytes {
    fn weight(&self, key: &Key, entry: &Entry) -> u64 {
        (ENTRY_OVERHEAD + key.1.len() + entry.bytes) as u64
    }
}

pub struct Cache {
    entries: quick_cache::sync::Cache<Key, Entry, ByBytes>,
    versions: Box<[AtomicU32]>,
    /// Part of every scope's version.
    era: AtomicU32,
    lifetime: Duration,
    pub hits: AtomicU64,
    pub misses: AtomicU64,
}

impl Cache {
    pub fn new(max_bytes: usize, lifetime: Duration) -> Self {
        let expected_entries = (max_bytes / 1024).max(1);
        Self {
            entries: quick_cache::sync::Cache::with_weighter(
                expected_entries,
                max_bytes as u64,
                ByBytes,
            ),
            versions: (0..VERSIONS).map(|_| AtomicU32::new(0)).collect(),
            era: AtomicU32::new(0),
            lifetime,
            hits: AtomicU64::new(0),
            misses: AtomicU64::new(0),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.entries.weight()
    }

    pub fn get(&self, key: &Key) -> Option<Cached> {
        let found = self.peek(key);
        if found.is_some() { &self.hits } else { &self.misses }.fetch_add(1, Ordering::Relaxed);
        found
    }

    /// A second look, which the metrics do not count.
    pub fn peek(&self, key: &Key) -> Option<Cached> {
        self.current(key).map(|entry| entry.value)
    }

    fn current(&self, key: &Key) -> Option<Entry> {
        let entry = self.entries.get(key)?;
        let is_current = |(stamp, expiry): (Stamp, Instant)| {
            self.stamp(stamp.scope) == stamp && Instant::now() < expiry
        };
        entry.stamp.is_none_or(is_current).then_some(entry)
    }

    /// Take this before reading the rows that the entry is made from.
    pub fn stamp(&self, scope: Scope) -> Stamp {
        let version = self.versions[scope.0].load(Ordering::SeqCst);
        Stamp { scope, version: (self.era.load(Ordering::SeqCst), version) }
    }

    /// An entry with no stamp never goes out of date.
    pub fn insert(&self, key: Key, value: Cached, bytes: usize, stamp: Option<Stamp>) {
        let longest = if value.is_some() { self.lifetime } else { self.lifetime / ABSENCE_DIVISOR };
        // At random, so that what was filled together is not all missed together.
        let stamp =
            stamp.map(|it| (it, Instant::now() + longest.mul_f32(rand::random_range(0.5..1.0))));
        self.entries.insert(key, Entry { value, stamp, bytes });
    }

    /// `change` gives the new value and its bytes. It expires when the old one would have.
    pub fn amend(
        &self,
        key: Key,
        change: impl FnOnce(Cached) -> (Cached, usize),
    ) -> Option<Amended> {
        let Entry { value, stamp, .. } = self.current(&key)?;
        let (value, bytes) = change(value);
        Some(Amended(key, Entry { value, stamp, bytes }))
    }

    /// Nothing but the amendment's own event may have outdated its scope since it was made.
    pub fn keep(&self, Amended(key, entry): Amended) {
        let stamp = entry.stamp.map(|(stamp, expiry)| (self.stamp(stamp.scope), expiry));
        self.entries.insert(key, Entry { stamp, ..entry });
    }

    pub fn invalidate(&self, scope: Scope) {
        self.versions[scope.0].fetch_add(1, Ordering::SeqCst);
    }

    pub fn invalidate_all(&self) {
        self.era.fetch_add(1, Ordering::SeqCst);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cache: &Cache, key: u32) -> Option<u32> {
        restore::<u32>(cache.get(&Key::of(&key))?).map(|value| *value)
    }

    fn fill(cache: &Cache, key: u32, value: u32, stamp: Stamp) {
        cache.insert(Key::of(&key), erase(Some(Arc::new(value))), 1000, Some(stamp));
    }

    #[test]
    fn a_slow_fill_never_outlives_an_invalidation() {
        let (cache, scope) = (Cache::new(1 << 20, Duration::from_secs(3600)), Scope::of("post"));
        let slow = cache.stamp(scope);
        cache.invalidate(scope);
        fill(&cache, 1, 20, cache.stamp(scope));
        assert_eq!(read(&cache, 1), Some(20));
        fill(&cache, 1, 10, slow);
        assert_eq!(read(&cache, 1), None);
    }

    #[test]
    fn stays_within_its_bytes() {
        let cache = Cache::new(1 << 20, Duration::from_secs(3600));
        for key in 0..10_000 {
            fill(&cache, key, key, cache.stamp(Scope::of(key)));
        }
        let kept = (0..10_000).filter(|key| read(&cache, *key).is_some()).count();
        assert!((100..=1048).contains(&kept), "{kept} entries of 1,000 bytes fit in 1 MiB");
    }

    #[test]
    fn keys_of_different_types_stay_apart() {
        assert!(Key::of(&1_u32) != Key::of(&1_i32));
    }
}
