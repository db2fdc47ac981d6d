//! Keeps a flood of failures from flooding the log too.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

#[derive(Default)]
pub struct OncePerSecond(Mutex<Option<Instant>>);

impl OncePerSecond {
    pub const fn new() -> Self {
        Self(Mutex::new(None))
    }

    pub fn is_due(&self) -> bool {
        let mut last = self.0.lock();
        let is_due = last.is_none_or(|last| last.elapsed() >= Duration::from_secs(1));
        if is_due {
            *last = Some(Instant::now());
        }
        is_due
    }
}
