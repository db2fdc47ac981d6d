//! A connection's bounded queue of outgoing results. Nothing that fills it ever waits for a client.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;
use platform::budget::Reservation;
use tokio::sync::Notify;

/// A reader that falls this far behind is dropped.
pub(super) const MAX_BYTES: usize = 4 << 20;
pub(super) const LETTER_OVERHEAD: usize = 256;

pub struct Letter {
    /// The client's id of the subscription.
    pub id: Arc<str>,
    /// A reply as JSON, shared by the whole audience.
    pub payload: Bytes,
    pub(super) memory: Reservation,
}

impl Letter {
    /// The payload, which counts against its address until it has been sent.
    pub fn into_payload(self) -> Bytes {
        self.memory.attach(self.payload)
    }
}

/// Why a connection has to close.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Closing {
    SignedOut,
    TooSlow,
    /// Events could not be delivered. The client should reconnect, and resume from its cursor.
    Interrupted,
}

#[derive(Default)]
pub struct Mailbox {
    state: Mutex<State>,
    filled: Notify,
    emptied: Notify,
}

#[derive(Default)]
struct State {
    letters: VecDeque<Letter>,
    bytes: usize,
    closing: Option<Closing>,
}

impl Mailbox {
    pub(super) fn post(&self, letter: Letter) {
        let mut state = self.state.lock();
        if state.bytes > MAX_BYTES {
            drop(state);
            return self.close(Closing::TooSlow);
        }
        if state.closing.is_none() {
            state.bytes += letter.payload.len() + LETTER_OVERHEAD;
            state.letters.push_back(letter);
            self.filled.notify_one();
        }
    }

    pub(super) fn close(&self, reason: Closing) {
        let mut state = self.state.lock();
        *state = State { closing: state.closing.or(Some(reason)), ..State::default() };
        self.filled.notify_one();
    }

    /// Takes back what has not been sent of a subscription that the client ended.
    pub(super) fn withdraw(&self, id: &str) {
        let mut state = self.state.lock();
        state.letters.retain(|letter| &*letter.id != id);
        state.bytes =
            state.letters.iter().map(|letter| letter.payload.len() + LETTER_OVERHEAD).sum();
        self.emptied.notify_waiters();
    }

    /// Lets a replay go at the reader's pace.
    pub(super) async fn has_room(&self) {
        loop {
            let emptied = self.emptied.notified();
            if self.state.lock().bytes < MAX_BYTES / 4 {
                return;
            }
            emptied.await;
        }
    }

    /// Waits for letters, and takes them all. Safe to cancel.
    pub async fn collect(&self) -> Result<VecDeque<Letter>, Closing> {
        loop {
            {
                let mut state = self.state.lock();
                if let Some(reason) = state.closing {
                    return Err(reason);
                }
                if !state.letters.is_empty() {
                    state.bytes = 0;
                    self.emptied.notify_waiters();
                    return Ok(std::mem::take(&mut state.letters));
                }
            }
            self.filled.notified().await;
        }
    }
}
