//! How many connections of one kind an address may hold open on a node.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::net::IpAddr;
use std::sync::Arc;

use parking_lot::Mutex;

/// Sockets and multipart streams. This is room for an office behind one address.
const SOCKETS_PER_ADDRESS: usize = 500;
/// HTTP connections. A trusted proxy may have more.
const CONNECTIONS_PER_ADDRESS: usize = 1000;

type Counts = Arc<Mutex<HashMap<IpAddr, usize>>>;

pub struct AddressCap {
    limit: usize,
    counts: Counts,
}

impl AddressCap {
    pub fn of_sockets(enabled: bool) -> Self {
        Self::new(enabled.then_some(SOCKETS_PER_ADDRESS))
    }

    pub fn of_connections(enabled: bool) -> Self {
        Self::new(enabled.then_some(CONNECTIONS_PER_ADDRESS))
    }

    fn new(limit: Option<usize>) -> Self {
        Self { limit: limit.unwrap_or(usize::MAX), counts: Counts::default() }
    }

    pub fn taken(&self) -> usize {
        self.counts.lock().values().sum()
    }

    pub fn admit(&self, address: IpAddr) -> Option<Seat> {
        let mut counts = self.counts.lock();
        let count = counts.entry(address).or_default();
        (*count < self.limit).then(|| {
            *count += 1;
            Seat { address, counts: self.counts.clone() }
        })
    }
}

/// Counts against its address until dropped.
pub struct Seat {
    address: IpAddr,
    counts: Counts,
}

impl Drop for Seat {
    fn drop(&mut self) {
        if let Entry::Occupied(mut count) = self.counts.lock().entry(self.address) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}
