//! Tells every node how far the journal has grown, so that none waits for its next poll. Only a
//! position travels: events are read from SQL, so a lost message delays and never loses.
//!
//! It also carries signals, such as that someone is typing, which are worth nothing later.

use fred::prelude::{EventInterface, PubsubInterface};
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{broadcast, watch};

use super::redis::Redis;

const SIGNAL_BACKLOG: usize = 1024;

pub struct Bus {
    /// To this node and from it, as JSON.
    incoming: broadcast::Sender<String>,
    outgoing: broadcast::Sender<String>,
    /// Tells this node's signals from others'.
    pub node: u64,
    /// The highest position that this node has committed.
    committed: watch::Sender<i64>,
    /// The position last announced by any node.
    heard: watch::Sender<i64>,
}

impl Default for Bus {
    fn default() -> Self {
        let signals = || broadcast::Sender::new(SIGNAL_BACKLOG);
        let (committed, heard) = Default::default();
        Self { incoming: signals(), outgoing: signals(), node: rand::random(), committed, heard }
    }
}

impl Bus {
    pub fn signal(&self, json: String) {
        let _ = self.outgoing.send(format!("{} {json}", self.node));
        let _ = self.incoming.send(json);
    }

    /// Every node's signals, this one's included.
    pub fn signals(&self) -> broadcast::Receiver<String> {
        self.incoming.subscribe()
    }

    pub fn announce(&self, position: i64) {
        self.committed.send_replace(position);
    }

    pub fn heard(&self) -> watch::Receiver<i64> {
        self.heard.subscribe()
    }

    /// Carries announcements to and from the other nodes, until dropped.
    pub async fn relay(&self, redis: &Redis) {
        let channel = redis.name("bus");
        tokio::join!(
            self.publish(redis, &channel),
            self.listen(redis, &channel),
            redis.keep_watch(&channel)
        );
    }

    async fn publish(&self, redis: &Redis, channel: &str) {
        let (mut committed, mut signals) = (self.committed.subscribe(), self.outgoing.subscribe());
        loop {
            let message = tokio::select! {
                _ = committed.changed() => committed.borrow_and_update().to_string(),
                signal = signals.recv() => match signal {
                    Ok(signal) => signal,
                    Err(_) => continue,
                },
            };
            if redis.answers()
                && let Err(error) = redis.commands.publish::<(), _, _>(channel, message).await
            {
                tracing::debug!("cannot publish to Redis: {error}");
            }
        }
    }

    /// A position, or a node's number and its signal. Anything else is a check of Redis's health.
    fn receive(&self, message: &str) {
        match message.split_once(' ') {
            Some((node, _)) if node.parse() == Ok(self.node) => {}
            Some((_, signal)) => drop(self.incoming.send(signal.to_owned())),
            None => drop(message.parse().map(|position| self.heard.send_replace(position))),
        }
    }

    async fn listen(&self, redis: &Redis, channel: &str) {
        let mut messages = redis.subscriber.message_rx();
        let mut reconnections = redis.subscriber.reconnect_rx();
        loop {
            while redis.subscriber.subscribe(channel).await.is_err() {
                tokio::time::sleep(std::time::Duration::from_secs(1)).await;
            }
            loop {
                tokio::select! {
                    _ = reconnections.recv() => break,
                    message = messages.recv() => match message {
                        Ok(message) => self.receive(&message.value.as_str().unwrap_or_default()),
                        Err(RecvError::Lagged(_)) => {}
                        Err(RecvError::Closed) => return,
                    },
                }
            }
        }
    }
}
