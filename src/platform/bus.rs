//! Tells every node how far the journal has grown, so that none waits for its next poll.
//!
//! Only a position travels. Events are read from SQL, so a lost message delays and never loses.

use fred::prelude::{ClientLike, EventInterface, PubsubInterface};
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::watch;

use super::redis::Redis;

#[derive(Default)]
pub struct Bus {
    /// The highest position that this node has committed.
    committed: watch::Sender<i64>,
    /// The position last announced by any node.
    heard: watch::Sender<i64>,
}

impl Bus {
    pub fn announce(&self, position: i64) {
        self.committed.send_replace(position);
    }

    pub fn heard(&self) -> watch::Receiver<i64> {
        self.heard.subscribe()
    }

    /// Carries announcements to and from the other nodes, until dropped.
    pub async fn relay(&self, redis: &Redis) {
        let channel = redis.name("journal");
        tokio::join!(self.publish(redis, &channel), self.listen(redis, &channel));
    }

    async fn publish(&self, redis: &Redis, channel: &str) {
        let mut committed = self.committed.subscribe();
        while committed.changed().await.is_ok() {
            let position = *committed.borrow_and_update();
            if redis.commands.is_connected()
                && let Err(error) = redis.commands.publish::<(), _, _>(channel, position).await
            {
                tracing::debug!("cannot publish to Redis: {error}");
            }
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
                        Ok(message) => {
                            let position = message.value.as_i64().unwrap_or_default();
                            self.heard.send_if_modified(|heard| {
                                std::mem::replace(heard, position) != position
                            });
                        }
                        Err(RecvError::Lagged(_)) => {}
                        Err(RecvError::Closed) => return,
                    },
                }
            }
        }
    }
}
