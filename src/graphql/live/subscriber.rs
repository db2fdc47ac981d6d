//! One subscription of one connection, and how it catches up from a cursor.

use std::sync::Arc;

use bytes::Bytes;
use content::translation::Language;
use features::accounts::Caller;
use parking_lot::Mutex;
use platform::budget::Budget;
use platform::error::Result;

use super::mailbox::{LETTER_OVERHEAD, MAX_BYTES};
use super::{Closing, Letter, Mailbox, Moment};
use crate::context::Occasion;
use crate::{Executor, Operation, Reply};

pub struct Subscriber {
    pub id: Arc<str>,
    pub caller: Caller,
    pub budget: Budget,
    pub mailbox: Arc<Mailbox>,
    phase: Mutex<Phase>,
}

enum Phase {
    /// Live events wait, with their positions, until the replay has been sent.
    Replaying {
        held: Vec<(i64, Letter)>,
        bytes: usize,
    },
    Live {
        after: i64,
    },
    /// Of a gauge, with the value last sent.
    Gauging(Option<Letter>),
    Ended,
}

/// A reply as it is sent.
pub struct Payload {
    json: Bytes,
    /// How many subscribers share it, and so share its memory.
    sharers: usize,
}

impl Payload {
    /// `None` during an outage, or while the address is out of memory: an error in its place would
    /// move the client past an event that it never saw.
    pub fn new(reply: &Reply, sharers: usize) -> Option<Self> {
        (!reply.is_passing_failure())
            .then(|| Self { json: reply.to_json_bytes().into_boxed_slice().into(), sharers })
    }
}

impl Subscriber {
    /// Hears nothing until [`Subscriber::go_live`].
    pub fn new(id: Arc<str>, caller: Caller, budget: Budget, mailbox: Arc<Mailbox>) -> Arc<Self> {
        let phase = Mutex::new(Phase::Replaying { held: Vec::new(), bytes: 0 });
        Arc::new(Self { id, caller, budget, mailbox, phase })
    }

    /// Live events are shared, so they are in the default language.
    pub fn occasion(&self, moment: Moment) -> Occasion {
        let (caller, budget) = (self.caller.clone(), self.budget.clone());
        Occasion { caller, budget, language: Language::default(), moment: Some(moment) }
    }

    /// Hears each refresh that differs from the one before.
    pub fn start_gauging(&self) {
        *self.phase.lock() = Phase::Gauging(None);
    }

    pub fn offer(&self, moment: &Moment, payload: &Payload) {
        let position = if let Moment::Event(recorded) = moment { recorded.position } else { 0 };
        match &mut *self.phase.lock() {
            Phase::Gauging(last) if last.as_ref().is_none_or(|it| it.payload != payload.json) => {
                *last = self.letter(payload);
                self.post(payload);
            }
            Phase::Live { after } if position > *after => self.post(payload),
            Phase::Replaying { bytes, .. } if *bytes > MAX_BYTES => {
                self.mailbox.close(Closing::TooSlow)
            }
            Phase::Replaying { held, bytes } => {
                *bytes += payload.json.len();
                held.extend(self.letter(payload).map(|letter| (position, letter)));
            }
            Phase::Live { .. } | Phase::Gauging(_) | Phase::Ended => {}
        }
    }

    /// Closes the connection if its address holds too much that is unsent.
    fn letter(&self, Payload { json, sharers }: &Payload) -> Option<Letter> {
        let memory = self.budget.reserve(json.len() / sharers + LETTER_OVERHEAD);
        let memory = memory.inspect_err(|_| self.mailbox.close(Closing::TooSlow)).ok()?;
        Some(Letter { id: self.id.clone(), payload: json.clone(), memory })
    }

    fn post(&self, payload: &Payload) {
        if let Some(letter) = self.letter(payload) {
            self.mailbox.post(letter);
        }
    }

    /// Passes on every live event past `after`, held ones first.
    pub fn go_live(&self, after: i64) {
        let mut phase = self.phase.lock();
        if let Phase::Replaying { held, .. } = &mut *phase {
            held.drain(..)
                .filter(|(position, _)| *position > after)
                .for_each(|(_, letter)| self.mailbox.post(letter));
            *phase = Phase::Live { after };
        }
    }

    pub fn end(&self) {
        *self.phase.lock() = Phase::Ended;
        self.mailbox.withdraw(&self.id);
    }

    /// Sends a stream's events after `after` from SQL, up to `joined_at`, where the live ones begin.
    pub async fn replay(
        &self,
        executor: &Arc<Executor>,
        operation: &Operation,
        stream: &str,
        mut after: i64,
        joined_at: i64,
    ) -> Result<()> {
        loop {
            let Some(events) = executor.services.store.replay(stream, after, joined_at).await?
            else {
                self.send(executor, operation, Moment::Gap { resumes_at: joined_at }).await;
                self.go_live(joined_at);
                return Ok(());
            };
            let Some(last) = events.last() else {
                // A cursor from another node may be a little ahead of this one.
                self.go_live(after.max(joined_at));
                return Ok(());
            };
            after = last.position;
            for recorded in events {
                self.send(executor, operation, Moment::Event(recorded)).await;
            }
        }
    }

    async fn send(&self, executor: &Arc<Executor>, operation: &Operation, moment: Moment) {
        self.mailbox.has_room().await;
        // Its time is charged when it gives way.
        tokio::task::yield_now().await;
        let _turn = self.budget.admit(operation.cost).await;
        let (_, reply) =
            executor.resolve(operation, self.occasion(moment), executor.loaders()).await;
        let phase = self.phase.lock();
        match reply.map(|reply| Payload::new(&reply, 1)) {
            Some(Some(payload)) if !matches!(*phase, Phase::Ended) => self.post(&payload),
            Some(None) => self.mailbox.close(Closing::Interrupted),
            _ => {}
        }
    }
}
