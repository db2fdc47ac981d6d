//! Who on this node listens to what.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use super::audience::Audience;
use super::subscriber::Subscriber;
use super::{Closing, Interest, Mailbox, Moment, Topic};
use crate::events::Event;
use crate::graphql::{Client, Executor, Operation, Reply};
use crate::platform::error::Error;
use crate::platform::store::{Listener, Recorded};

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
    last_key: u64,
}

impl State {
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
        let executor = &self.executor;
        let caller = executor.identify(client).await?;
        let (execution, refusal) = executor
            .execute_moment(&operation, Moment::Opening, caller.clone(), executor.loaders())
            .await;
        if let Some(refusal) = refusal {
            return Err(refusal);
        }
        let skipped = || Error::BadInput("The subscription's field is skipped.".into());
        let Interest { topic, after } = execution.take_interest().ok_or_else(skipped)?;

        let identity: Arc<str> = operation.identity().into();
        let subscriber = Subscriber::new(id, caller, mailbox);
        let mut state = self.state.lock();
        let (key, joined_at) = (state.next_key(), state.position);
        let audience = state.audiences.entry(topic).or_default().entry(identity.clone());
        let audience =
            audience.or_insert_with(|| Audience::new(executor.clone(), operation)).clone();
        audience.join(key, subscriber.clone());
        drop(state);

        let replay = after.zip(topic.stream()).map(|(after, stream)| {
            let (executor, audience, subscriber) =
                (executor.clone(), audience.clone(), subscriber.clone());
            AbortOnDropHandle::new(tokio::spawn(async move {
                if subscriber
                    .replay(&executor, &audience.operation, &stream, after, joined_at)
                    .await
                    .is_err()
                {
                    subscriber.mailbox.close(Closing::Interrupted);
                }
            }))
        });
        if replay.is_none() {
            subscriber.go_live(joined_at);
        }
        Ok(Subscription {
            hub: self.clone(),
            topic,
            identity,
            audience,
            subscriber,
            key,
            _replay: replay,
        })
    }
}

impl Listener<Event> for Hub {
    fn hear(&self, recorded: &Recorded<Event>) {
        let mut state = self.state.lock();
        state.position = recorded.position;
        if let Event::SignInRevoked { token_hash } = &*recorded.event {
            let mailboxes = state.connections.get(token_hash).into_iter().flat_map(HashMap::values);
            mailboxes.for_each(|mailbox| mailbox.close(Closing::SignedOut));
        }
        for audiences in
            Topic::all_of(&recorded.event).filter_map(|topic| state.audiences.get(&topic))
        {
            audiences.values().for_each(|audience| audience.enqueue(recorded));
        }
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
}

impl Subscription {
    /// The size of the document and variables that it keeps in memory.
    pub fn bytes(&self) -> usize {
        self.audience.operation.bytes()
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
