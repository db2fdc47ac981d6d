//! The reads that are under way, so that a key is read once however many ask for it.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;

use crate::platform::cache::{Cache, Cached, Key, Scope, Stamp};

type Landing = watch::Receiver<Option<Arc<[Cached]>>>;

#[derive(Default)]
pub struct Flights(Mutex<foldhash::HashMap<Key, (Stamp, Seat)>>);

/// One key's place in a read.
#[derive(Clone)]
pub struct Seat {
    landing: Landing,
    number: usize,
}

impl Seat {
    /// `None` if the read failed or was cancelled.
    pub async fn landed(mut self) -> Option<Cached> {
        let values = self.landing.wait_for(Option::is_some).await.ok()?;
        values.as_ref()?.get(self.number).cloned()
    }
}

pub enum Boarding {
    Cached(Cached),
    /// Somebody else is reading it.
    Joined(Seat),
    /// The caller must read it. It has no stamp if it is never cached.
    Own(Option<Stamp>),
}

/// The keys that one caller has undertaken to read.
pub struct Flight<'a> {
    flights: &'a Flights,
    keys: Vec<Key>,
    landing: watch::Sender<Option<Arc<[Cached]>>>,
}

impl Flights {
    pub fn start(&self) -> Flight<'_> {
        Flight { flights: self, keys: Vec::new(), landing: watch::Sender::new(None) }
    }
}

impl Flight<'_> {
    pub fn board(&mut self, cache: &Cache, key: Key, scope: Option<Scope>) -> Boarding {
        let Some(scope) = scope else { return Boarding::Own(None) };
        let (stamp, mut flights) = (cache.stamp(scope), self.flights.0.lock());
        // A read that began before the last change may have missed it.
        if let Some((_, seat)) = flights.get(&key).filter(|(began, _)| *began == stamp) {
            return Boarding::Joined(seat.clone());
        }
        if let Some(value) = cache.peek(&key) {
            return Boarding::Cached(value);
        }
        let seat = Seat { landing: self.landing.subscribe(), number: self.keys.len() };
        flights.insert(key.clone(), (stamp, seat));
        self.keys.push(key);
        Boarding::Own(Some(stamp))
    }

    /// Takes the value of each key that boarded with a stamp, in order, once it is in the cache.
    pub fn land(self, values: Vec<Cached>) {
        self.landing.send_replace(Some(values.into()));
    }
}

impl Drop for Flight<'_> {
    fn drop(&mut self) {
        let (ours, mut flights) = (self.landing.subscribe(), self.flights.0.lock());
        for key in &self.keys {
            if flights.get(key).is_some_and(|(_, seat)| seat.landing.same_channel(&ours)) {
                flights.remove(key);
            }
        }
    }
}
