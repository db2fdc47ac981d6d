//! What one address may use of a node, so that no caller can stall the others.
//!
//! Work that is over its budget of time or concurrency waits, and only behind work of the same
//! address. Work that is over its budget of memory is refused.

use std::collections::HashMap;
use std::net::IpAddr;
use std::num::NonZero;
use std::pin::pin;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::sync::{MutexGuard, OwnedSemaphorePermit, Semaphore, SemaphorePermit};

use super::error::{Error, Result};

const ADDRESSES: usize = 16_384;
/// How far an address that has been quiet may run ahead of its share of time.
const BURST: Duration = Duration::from_millis(100);
/// Of requests, replies and events that the node holds for it.
const MAX_BYTES: usize = 24 << 20;
/// A smaller reply goes straight to the system's buffers.
const UNCOUNTED_REPLY_BYTES: usize = 16 << 10;
/// Of JSON that its queries may add to the cache in each period, where it pushes out others' entries.
const CACHED_BYTES: usize = 16 << 20;
const CACHED_PERIOD: Duration = Duration::from_secs(600);
/// In the points of an operation's cost. At the lowest weight, 32 operations run at once.
const RUNNING_POINTS: u32 = 64_000;
const RUNNING_WEIGHTS: (u64, u64) = (2_000, 50_000);
const UPLOADS_AT_ONCE: usize = 4;
/// At the lowest weight, this is 5,000 subscriptions.
const SUBSCRIBED_POINTS: u32 = 1_000_000;
const SUBSCRIBED_WEIGHTS: (u64, u64) = (200, 50_000);

pub struct Budgets {
    /// `None` when rate limits are off.
    by_address: Option<quick_cache::sync::Cache<IpAddr, Arc<State>>>,
    /// How many cores one address may keep busy.
    cores: f64,
}

impl Budgets {
    pub fn new(enabled: bool) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get) as f64;
        let by_address = enabled.then(|| quick_cache::sync::Cache::new(ADDRESSES));
        Self { by_address, cores: (cores / 4.0).max(0.5) }
    }

    pub fn of(&self, address: IpAddr) -> Budget {
        Budget(self.by_address.as_ref().map(|states| {
            let fresh = || Ok::<_, std::convert::Infallible>(Arc::new(State::new(self.cores)));
            let Ok(state) = states.get_or_insert_with(&address, fresh);
            state
        }))
    }
}

struct State {
    cores: f64,
    /// When the time that it has used will have been paid for.
    paid_at: Mutex<Instant>,
    /// Lets its waiting work go one at a time, in order.
    waiting: tokio::sync::Mutex<()>,
    running: Semaphore,
    uploads: Semaphore,
    heavy_work: tokio::sync::Mutex<()>,
    subscribed: Arc<Semaphore>,
    bytes: AtomicUsize,
    shared: Mutex<HashMap<u64, Weak<Reservation>>>,
    /// When the period began, and the bytes added since.
    cached: Mutex<(Instant, usize)>,
}

impl State {
    fn new(cores: f64) -> Self {
        Self {
            cores,
            paid_at: Mutex::new(Instant::now()),
            waiting: tokio::sync::Mutex::default(),
            running: Semaphore::new(RUNNING_POINTS as usize),
            uploads: Semaphore::new(UPLOADS_AT_ONCE),
            heavy_work: tokio::sync::Mutex::default(),
            subscribed: Arc::new(Semaphore::new(SUBSCRIBED_POINTS as usize)),
            bytes: AtomicUsize::new(0),
            shared: Mutex::default(),
            cached: Mutex::new((Instant::now(), 0)),
        }
    }

    fn debt(&self) -> Duration {
        self.paid_at.lock().saturating_duration_since(Instant::now() + BURST)
    }

    fn charge_since(&self, started: Instant) {
        let mut paid_at = self.paid_at.lock();
        *paid_at = paid_at.max(started) + started.elapsed().div_f64(self.cores);
    }
}

/// Holds nothing when rate limits are off.
#[derive(Clone)]
pub struct Budget(Option<Arc<State>>);

impl Budget {
    /// Runs `work`, and charges the time that it keeps a thread busy.
    pub async fn timed<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        std::future::poll_fn(|task| {
            let Some(state) = &self.0 else { return work.as_mut().poll(task) };
            let started = Instant::now();
            let poll = work.as_mut().poll(task);
            state.charge_since(started);
            poll
        })
        .await
    }

    pub fn is_in_debt(&self) -> bool {
        self.0.as_ref().is_some_and(|state| !state.debt().is_zero())
    }

    /// Waits until the address is within its share of time.
    pub async fn pace(&self) {
        let Some(state) = self.0.as_ref().filter(|_| self.is_in_debt()) else { return };
        // Boxed, since few requests get here and each would carry its size.
        Box::pin(async {
            let _first = state.waiting.lock().await;
            while self.is_in_debt() {
                tokio::time::sleep(state.debt()).await;
            }
        })
        .await;
    }

    /// Waits until the address may start work of this cost. It counts until the permit is dropped.
    pub async fn admit(&self, cost: u64) -> Option<SemaphorePermit<'_>> {
        let permit = self.0.as_ref()?.running.acquire_many(weight(cost, RUNNING_WEIGHTS)).await;
        self.pace().await;
        permit.ok()
    }

    /// Apart from other work, since an upload may take minutes to arrive.
    pub async fn admit_upload(&self) -> Option<SemaphorePermit<'_>> {
        let permit = self.0.as_ref()?.uploads.acquire().await;
        self.pace().await;
        permit.ok()
    }

    /// For work that keeps another thread or the database busy, where [`Budget::timed`] cannot see
    /// it. An address does one such piece at a time.
    pub async fn heavy_turn(&self) -> Option<MutexGuard<'_, ()>> {
        Some(self.0.as_ref()?.heavy_work.lock().await)
    }

    /// Counts a subscription, each of whose events has this cost, until the permit is dropped.
    pub fn subscribe(&self, cost: u64) -> Result<Option<OwnedSemaphorePermit>> {
        let Some(state) = &self.0 else { return Ok(None) };
        let permit =
            state.subscribed.clone().try_acquire_many_owned(weight(cost, SUBSCRIBED_WEIGHTS));
        permit.map(Some).map_err(|_| {
            Error::TooComplex(format!(
                "The subscriptions of one address may cost {SUBSCRIBED_POINTS} in all. End some first."
            ))
        })
    }

    /// Counts bytes that it would add to the cache, and tells whether it may.
    pub fn may_cache(&self, bytes: usize) -> bool {
        let Some(state) = &self.0 else { return true };
        let (began, added) = &mut *state.cached.lock();
        if began.elapsed() > CACHED_PERIOD {
            (*began, *added) = (Instant::now(), 0);
        }
        *added += bytes;
        *added <= CACHED_BYTES || bytes == 0
    }

    /// Of no bytes yet.
    pub fn reservation(&self) -> Reservation {
        Reservation { budget: self.clone(), bytes: 0 }
    }

    pub fn reserve(&self, bytes: usize) -> Result<Reservation> {
        let mut reservation = self.reservation();
        reservation.resize(bytes).map(|()| reservation)
    }

    /// For a reply, which counts until the last of it has been sent.
    pub fn hold(&self, bytes: Vec<u8>) -> Bytes {
        if bytes.len() < UNCOUNTED_REPLY_BYTES {
            return bytes.into();
        }
        let mut memory = self.reservation();
        memory.set(bytes.len());
        memory.attach(bytes.into())
    }

    /// For memory that several holders share: it counts once while any holds it under `key`.
    pub fn reserve_shared(&self, key: u64, bytes: usize) -> Result<Option<Arc<Reservation>>> {
        let Some(state) = &self.0 else { return Ok(None) };
        let mut shared = state.shared.lock();
        if let Some(held) = shared.get(&key).and_then(Weak::upgrade) {
            return Ok(Some(held));
        }
        let reservation = Arc::new(self.reserve(bytes)?);
        if shared.len() == shared.capacity() {
            shared.retain(|_, held| held.strong_count() > 0);
        }
        shared.insert(key, Arc::downgrade(&reservation));
        Ok(Some(reservation))
    }
}

fn weight(cost: u64, (lowest, highest): (u64, u64)) -> u32 {
    cost.clamp(lowest, highest) as u32
}

/// Memory that counts against an address until this is dropped.
pub struct Reservation {
    budget: Budget,
    bytes: usize,
}

impl Reservation {
    /// Fails, and stays as it was, if growing would take the address over its budget.
    pub fn resize(&mut self, bytes: usize) -> Result<()> {
        let before = self.bytes;
        if self.set(bytes) > MAX_BYTES && bytes > before {
            self.set(before);
            return Err(Error::RateLimited { retry_after: Duration::from_secs(1) });
        }
        Ok(())
    }

    /// Lasts for as long as any part of `bytes` does.
    pub fn attach(self, bytes: Bytes) -> Bytes {
        struct Held {
            bytes: Bytes,
            _memory: Reservation,
        }
        impl AsRef<[u8]> for Held {
            fn as_ref(&self) -> &[u8] {
                &self.bytes
            }
        }
        Bytes::from_owner(Held { bytes, _memory: self })
    }

    /// For memory that is already in use. Returns the address's total.
    pub fn set(&mut self, bytes: usize) -> usize {
        let change = bytes.wrapping_sub(std::mem::replace(&mut self.bytes, bytes));
        let Some(state) = &self.budget.0 else { return 0 };
        state.bytes.fetch_add(change, Ordering::Relaxed).wrapping_add(change)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.set(0);
    }
}
