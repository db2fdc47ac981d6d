//! Counts attempts in fixed windows: in Redis when it answers, and otherwise on this node.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fred::prelude::{KeysInterface, LuaInterface};
use parking_lot::Mutex;

use super::clock::millis;
use super::digest::sha256_hex;
use super::error::{Error, Result};
use super::redis::Redis;

pub const HOUR: Duration = Duration::from_secs(3600);
pub const DAY: Duration = Duration::from_secs(24 * 3600);
const LOCAL_COUNTERS: usize = 100_000;

const COUNT_SCRIPT: &str = "
    local count = redis.call('INCR', KEYS[1])
    if count == 1 then redis.call('PEXPIRE', KEYS[1], ARGV[1]) end
    return {count, redis.call('PTTL', KEYS[1])}";

const REFUND_SCRIPT: &str =
    "if tonumber(redis.call('GET', KEYS[1]) or 0) > 0 then redis.call('DECR', KEYS[1]) end";

#[derive(Clone, Copy)]
pub struct Limit {
    pub name: &'static str,
    pub attempts: u32,
    pub per: Duration,
}

impl Limit {
    /// Hashed, so that Redis holds no address or name and no key is long.
    fn key(&self, subject: &str) -> String {
        format!("rate:{}:{}", self.name, &sha256_hex(subject)[..32])
    }
}

struct Counter {
    count: u32,
    ends: Instant,
}

pub struct RateLimiter {
    enabled: bool,
    redis: Option<Redis>,
    local: quick_cache::sync::Cache<String, Arc<Mutex<Counter>>>,
}

impl RateLimiter {
    pub fn new(enabled: bool, redis: Option<Redis>) -> Self {
        Self { enabled, redis, local: quick_cache::sync::Cache::new(LOCAL_COUNTERS) }
    }

    /// Counts one attempt by `subject`, and refuses it if that is one too many.
    pub async fn attempt(&self, limit: &Limit, subject: &str) -> Result<()> {
        if !self.enabled {
            return Ok(());
        }
        let key = limit.key(subject);
        let local = self.count_locally(&key, limit.per);
        let (count, left) = self.count_in_redis(&key, limit.per).await.unwrap_or(local);
        if count <= limit.attempts {
            return Ok(());
        }
        Err(Error::RateLimited { retry_after: Duration::from_secs(left.as_secs() + 1) })
    }

    /// Counts one against a cap that the whole site shares.
    pub async fn attempt_daily(&self, name: &'static str, cap: u32) -> Result<()> {
        self.attempt(&Limit { name, attempts: cap, per: DAY }, "").await.map_err(
            |error| match error {
                Error::RateLimited { retry_after } => Error::DailyCapReached { retry_after },
                other => other,
            },
        )
    }

    pub async fn refund_daily(&self, name: &'static str) {
        self.refund(&Limit { name, attempts: 0, per: DAY }, "").await;
    }

    /// Starts `subject` afresh, as after a right password.
    pub async fn reset(&self, limit: &Limit, subject: &str) {
        if !self.enabled {
            return;
        }
        let key = limit.key(subject);
        self.local.remove(&key);
        if let Some(redis) = self.connected_redis() {
            let _ = redis.commands.del::<(), _>(redis.name(&key)).await;
        }
    }

    /// Takes back one attempt. Counting first and refunding a success is how failures are counted,
    /// since guesses sent at once would all pass a check made before any of them had failed.
    pub async fn refund(&self, limit: &Limit, subject: &str) {
        if !self.enabled {
            return;
        }
        let key = limit.key(subject);
        if let Some(counter) = self.local.get(&key) {
            let mut counter = counter.lock();
            counter.count = counter.count.saturating_sub(1);
        }
        if let Some(redis) = self.connected_redis() {
            let _ = redis.commands.eval::<(), _, _, _>(REFUND_SCRIPT, redis.name(&key), ()).await;
        }
    }

    fn connected_redis(&self) -> Option<&Redis> {
        self.redis.as_ref().filter(|redis| redis.answers())
    }

    async fn count_in_redis(&self, key: &str, window: Duration) -> Option<(u32, Duration)> {
        let redis = self.connected_redis()?;
        let counted = redis.commands.eval(COUNT_SCRIPT, redis.name(key), millis(window));
        let (count, left): (u32, u64) = counted.await.ok()?;
        Some((count, Duration::from_millis(left)))
    }

    fn count_locally(&self, key: &str, window: Duration) -> (u32, Duration) {
        let now = Instant::now();
        let fresh = || Counter { count: 0, ends: now + window };
        let Ok(counter) = self.local.get_or_insert_with(key, || {
            Ok::<_, std::convert::Infallible>(Arc::new(Mutex::new(fresh())))
        });
        let mut counter = counter.lock();
        if counter.ends <= now {
            *counter = fresh();
        }
        counter.count = counter.count.saturating_add(1);
        (counter.count, counter.ends - now)
    }
}
