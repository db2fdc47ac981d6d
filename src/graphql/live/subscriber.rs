//! One subscription of one connection, and how it catches up from a cursor.

use std::sync::Arc;

use parking_lot::Mutex;

use super::mailbox::MAX_BYTES;
use super::{Closing, Letter, Mailbox, Moment};
use crate::features::accounts::Caller;
use crate::graphql::{Executor, Operation, Reply};
use crate::platform::error::Result;

pub struct Subscriber {
    pub id: Arc<str>,
    pub caller: Caller,
    pub mailbox: Arc<Mailbox>,
    phase: Mutex<Phase>,
}

enum Phase {
    /// Live events wait, with their positions, until the replay has been sent.
    Replaying {
        held: Vec<(i64, Arc<str>)>,
        bytes: usize,
    },
    Live {
        after: i64,
    },
    /// Of a gauge, with the value last sent.
    Gauging(Option<Arc<str>>),
    Ended,
}

/// A reply as it is sent. `None` during an outage: an error in its place would move the client
/// past an event that it never saw.
pub fn payload(reply: &Reply) -> Option<Arc<str>> {
    (!reply.has_code("UNAVAILABLE")).then(|| reply.to_json().into())
}

impl Subscriber {
    /// Hears nothing until [`Subscriber::go_live`].
    pub fn new(id: Arc<str>, caller: Caller, mailbox: Arc<Mailbox>) -> Arc<Self> {
        let phase = Mutex::new(Phase::Replaying { held: Vec::new(), bytes: 0 });
        Arc::new(Self { id, caller, mailbox, phase })
    }

    /// Hears each refresh that differs from the one before.
    pub fn start_gauging(&self) {
        *self.phase.lock() = Phase::Gauging(None);
    }

    pub fn offer(&self, moment: &Moment, payload: &Arc<str>) {
        let position = if let Moment::Event(recorded) = moment { recorded.position } else { 0 };
        match &mut *self.phase.lock() {
            Phase::Gauging(last) if last.as_ref() != Some(payload) => {
                self.post(last.insert(payload.clone()).clone())
            }
            Phase::Live { after } if position > *after => self.post(payload.clone()),
            Phase::Replaying { bytes, .. } if *bytes > MAX_BYTES => {
                self.mailbox.close(Closing::TooSlow)
            }
            Phase::Replaying { held, bytes } => {
                *bytes += payload.len();
                held.push((position, payload.clone()));
            }
            Phase::Live { .. } | Phase::Gauging(_) | Phase::Ended => {}
        }
    }

    fn post(&self, payload: Arc<str>) {
        self.mailbox.post(Letter { id: self.id.clone(), payload });
    }

    /// Passes on every live event past `after`, held ones first.
    pub fn go_live(&self, after: i64) {
        let mut phase = self.phase.lock();
        if let Phase::Replaying { held, .. } = &mut *phase {
            held.drain(..)
                .filter(|(position, _)| *position > after)
                .for_each(|(_, payload)| self.post(payload));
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
        let (_, reply) = executor
            .execute_moment(operation, moment, self.caller.clone(), executor.loaders())
            .await;
        let phase = self.phase.lock();
        match reply.as_ref().map(payload) {
            Some(Some(payload)) if !matches!(*phase, Phase::Ended) => self.post(payload),
            Some(None) => self.mailbox.close(Closing::Interrupted),
            _ => {}
        }
    }
}
