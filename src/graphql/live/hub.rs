//! Who on this node listens to what.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use features::events::Event;
use parking_lot::Mutex;
use platform::budget::Reservation;
use platform::error::Error;
use platform::store::{Listener, Recorded};
use tokio::sync::OwnedSemaphorePermit;
use tokio_util::task::AbortOnDropHandle;

use super::audience::Audience;
use super::presence::Counts;
use super::subscriber::Subscriber;
use super::{Closing, Gauge, Interest, Mailbox, Moment, Topic};
use crate::{Client, Executor, Operation, Reply};

const TICK: Duration = Duration::from_millis(500);
/// Each subscriber's count is a few statements of its own.
const TICKS_PER_TIMELINE_COUNT: u64 = 10;

pub struct Hub {
    executor: Arc<Executor>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The last event heard. A subscriber who joins now hears all that follow it.
    position: i64,
    /// By topic, then by the identity of the operation.
    audiences: HashMap<Topic, HashMap<Arc<str>, Arc<Audience>>>,
    /// By the hash of their token.
    connections: HashMap<String, HashMap<u64, Arc<Mailbox>>>,
    /// Gauges that many share are refreshed on a tick, so that bursts merge.
    stale: HashSet<Gauge>,
    /// Of the questions viewed on this node, across all nodes, at the last tick.
    viewer_totals: Counts,
    last_key: u64,
}

impl State {
    fn enqueue(&self, topic: Topic, moment: &Moment) {
        let audiences = self.audiences.get(&topic).into_iter().flat_map(HashMap::values);
        audiences.for_each(|audience| audience.enqueue(moment.clone()));
    }

    fn spread(&mut self, recorded: &Recorded<Event>) {
        for topic in Topic::all_of(&recorded.event) {
            match topic {
                Topic::Gauge(Gauge::Unread(_) | Gauge::BarPath(_)) => {
                    self.enqueue(topic, &Moment::Refresh)
                }
                Topic::Gauge(gauge) => drop(self.stale.insert(gauge)),
                _ => self.enqueue(topic, &Moment::Event(recorded.clone())),
            }
        }
    }

    fn viewers(&self) -> Counts {
        let counts = self.audiences.iter().filter_map(|(topic, audiences)| match topic {
            Topic::Gauge(Gauge::Viewers(question)) => {
                Some((*question, audiences.values().map(|audience| audience.size()).sum()))
            }
            _ => None,
        });
        counts.collect()
    }

    fn next_key(&mut self) -> u64 {
        self.last_key += 1;
        self.last_key
    }
}

fn remove_nested<A: Hash + Eq, B: Hash + Eq, V>(
    map: &mut HashMap<A, HashMap<B, V>>,
    outer: &A,
    inner: &B,
) {
    if let Some(values) = map.get_mut(outer) {
        values.remove(inner);
        if values.is_empty() {
            map.remove(outer);
        }
    }
}

impl Hub {
    pub async fn start(executor: Arc<Executor>) -> Arc<Self> {
        let hub = Arc::new(Self { executor: executor.clone(), state: Mutex::default() });
        executor.services.store.journal.listen(hub.clone()).await;
        hub
    }

    /// Passes on signals and refreshes gauges, until dropped.
    pub async fn run(self: Arc<Self>) {
        let store = &self.executor.services.store;
        let (mut signals, mut ticks, mut tick_count) =
            (store.bus.signals(), tokio::time::interval(TICK), 0_u64);
        ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                _ = ticks.tick() => {
                    tick_count += 1;
                    self.tick(tick_count.is_multiple_of(TICKS_PER_TIMELINE_COUNT));
                }
                signal = signals.recv() => match signal.ok().and_then(|json| serde_json::from_str(&json).ok()) {
                    Some(Event::Viewing { node, counts }) if node != store.bus.node => {
                        self.executor.presence.lock().hear(node, counts.into_iter().collect());
                    }
                    Some(event @ Event::Typing { .. }) => self.state.lock().spread(&Recorded::passing(event)),
                    _ => {}
                },
            }
        }
    }

    fn tick(&self, count_timelines: bool) {
        let (store, mut state) = (&self.executor.services.store, self.state.lock());
        let (viewers, mut presence) = (state.viewers(), self.executor.presence.lock());
        if presence.update(viewers.clone()) {
            let counts = viewers.clone().into_iter().collect();
            store.signal(Event::Viewing { node: store.bus.node, counts });
        }
        let totals: Counts = viewers.into_keys().map(|it| (it, presence.total(it))).collect();
        drop(presence);
        let before = std::mem::replace(&mut state.viewer_totals, totals.clone());
        let changed = totals.into_iter().filter(|(it, total)| before.get(it) != Some(total));
        state.stale.extend(changed.map(|(question, _)| Gauge::Viewers(question)));
        let due = state
            .stale
            .extract_if(|gauge| count_timelines || *gauge != Gauge::NewTimelineItems)
            .collect::<Vec<_>>();
        for gauge in due {
            state.enqueue(Topic::Gauge(gauge), &Moment::Refresh);
        }
    }

    /// Closes the mailbox when the token is revoked. Check the token only after this, so that a
    /// revocation cannot fall in between.
    pub fn register(self: &Arc<Self>, token_hash: String, mailbox: Arc<Mailbox>) -> Registration {
        let mut state = self.state.lock();
        let key = state.next_key();
        state.connections.entry(token_hash.clone()).or_default().insert(key, mailbox);
        Registration { hub: self.clone(), token_hash, key }
    }

    /// Posts the operation's events to `mailbox` under `id`.
    pub async fn subscribe(
        self: &Arc<Self>,
        operation: Operation,
        client: &Client,
        id: Arc<str>,
        mailbox: Arc<Mailbox>,
    ) -> Result<Subscription, Reply> {
        let (executor, budget) = (&self.executor, &client.budget);
        let charges = Charges {
            _cost: budget.subscribe(operation.cost)?,
            _plan: budget.reserve_shared(operation.plan.serial, operation.plan.bytes)?,
            _variables: budget.reserve(operation.variable_bytes())?,
        };
        let caller = executor.identify(client).await?;
        let subscriber = Subscriber::new(id, caller, budget.clone(), mailbox);
        let opening = subscriber.occasion(Moment::Opening);
        let (execution, refusal) = executor.resolve(&operation, opening, executor.loaders()).await;
        if let Some(refusal) = refusal {
            return Err(refusal);
        }
        let skipped = || Error::BadInput("The subscription's field is skipped.".into());
        let Interest { topic, after } = execution.take_interest().ok_or_else(skipped)?;

        let identity: Arc<str> = operation.identity().into();
        let (key, joined_at, audience) = {
            let mut state = self.state.lock();
            let (key, joined_at) = (state.next_key(), state.position);
            let audience = state.audiences.entry(topic).or_default().entry(identity.clone());
            let audience = audience.or_insert_with(|| Audience::new(executor.clone(), operation));
            audience.join(key, subscriber.clone());
            if let Topic::Gauge(Gauge::Viewers(question)) = topic {
                executor.presence.lock().welcome(question);
            }
            (key, joined_at, audience.clone())
        };

        let replay = after.zip(topic.stream()).map(|(after, stream)| {
            let (executor, audience, subscriber) =
                (executor.clone(), audience.clone(), subscriber.clone());
            AbortOnDropHandle::new(tokio::spawn(async move {
                let replay =
                    subscriber.replay(&executor, &audience.operation, &stream, after, joined_at);
                if subscriber.budget.timed(replay).await.is_err() {
                    subscriber.mailbox.close(Closing::Interrupted);
                }
            }))
        });
        let is_replaying = replay.is_some();
        let joined = Subscription {
            hub: self.clone(),
            topic,
            identity,
            audience,
            subscriber,
            key,
            _replay: replay,
            _charges: charges,
        };
        match topic {
            // The others hear of a new viewer on the next tick, so that a crowd's arrivals merge.
            Topic::Gauge(gauge @ Gauge::Viewers(_)) => {
                joined.subscriber.start_gauging();
                joined.audience.refresh_only(joined.subscriber.clone()).await;
                self.state.lock().stale.insert(gauge);
            }
            Topic::Gauge(_) => {
                joined.subscriber.start_gauging();
                joined.audience.enqueue(Moment::Refresh);
            }
            _ if is_replaying => {}
            _ => joined.subscriber.go_live(joined_at),
        }
        Ok(joined)
    }
}

impl Listener<Event> for Hub {
    fn hear(&self, recorded: &Recorded<Event>) {
        let mut state = self.state.lock();
        state.position = recorded.position;
        let closing = match &*recorded.event {
            Event::SignInRevoked { token_hash } => Some((token_hash, Closing::SignedOut)),
            // A subscriber keeps the rights that it began with, so it must begin again.
            Event::SignInRightsChanged { token_hash } => Some((token_hash, Closing::Interrupted)),
            _ => None,
        };
        if let Some((token_hash, reason)) = closing {
            let mailboxes = state.connections.get(token_hash).into_iter().flat_map(HashMap::values);
            mailboxes.for_each(|mailbox| mailbox.close(reason));
        }
        state.spread(recorded);
    }

    fn skip_to(&self, position: i64) {
        let mut state = self.state.lock();
        state.position = position;
        state
            .audiences
            .values()
            .flat_map(HashMap::values)
            .for_each(|audience| audience.interrupt());
        state
            .connections
            .values()
            .flat_map(HashMap::values)
            .for_each(|mailbox| mailbox.close(Closing::Interrupted));
    }
}

/// Lasts until dropped.
pub struct Registration {
    hub: Arc<Hub>,
    token_hash: String,
    key: u64,
}

impl Registration {
    pub fn token_hash(&self) -> &str {
        &self.token_hash
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        remove_nested(&mut self.hub.state.lock().connections, &self.token_hash, &self.key);
    }
}

/// Lasts until dropped.
pub struct Subscription {
    hub: Arc<Hub>,
    topic: Topic,
    identity: Arc<str>,
    audience: Arc<Audience>,
    subscriber: Arc<Subscriber>,
    key: u64,
    _replay: Option<AbortOnDropHandle<()>>,
    _charges: Charges,
}

/// What an open subscription takes of its address's budget.
struct Charges {
    _cost: Option<OwnedSemaphorePermit>,
    _plan: Option<Arc<Reservation>>,
    _variables: Reservation,
}

impl Subscription {
    /// The size of the document and variables that it keeps in memory.
    pub fn bytes(&self) -> usize {
        self.audience.operation.input_bytes()
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.subscriber.end();
        let mut state = self.hub.state.lock();
        if !self.audience.leave(self.key) {
            remove_nested(&mut state.audiences, &self.topic, &self.identity);
        }
    }
}
