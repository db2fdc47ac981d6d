//! Wiring: the store and its job handlers, as both a server and a shell command use them.

mod background;
mod server;

use std::sync::Arc;

use anyhow::anyhow;
use features::{REGISTRY, Store, votes};
use platform::cache::Cache;
use platform::db::Db;
use platform::redis::Redis;
use tokio::task::JoinSet;

pub use self::server::Server;
use crate::config::Config;

pub(crate) struct App {
    pub store: Arc<Store>,
    redis: Option<Redis>,
    tasks: JoinSet<()>,
}

impl App {
    /// For a server.
    async fn open(config: &Config) -> anyhow::Result<Self> {
        let db = Db::open(&config.database).await?;
        let redis = match &config.redis {
            Some(redis) => Some(Redis::connect(redis, &db.instance_id).await?),
            None => None,
        };
        Self::on(db, redis, config).await
    }

    /// For a shell command. It needs no Redis, since servers also find its commits in the journal.
    pub async fn alone(db: Db, config: &Config) -> anyhow::Result<Self> {
        Self::on(db, None, config).await
    }

    async fn on(db: Db, redis: Option<Redis>, config: &Config) -> anyhow::Result<Self> {
        let store = Store::open(
            db,
            Cache::new(config.cache_bytes, config.cache_lifetime),
            votes::amend,
            REGISTRY.handlers.clone(),
        )
        .await;
        let store =
            store.map_err(|error| anyhow!("cannot read the database: {}", error.cause()))?;
        let mut tasks = JoinSet::new();
        if let Some(redis) = redis.clone() {
            let store = store.clone();
            tasks.spawn(async move { store.bus.relay(&redis).await });
        }
        Ok(Self { store, redis, tasks })
    }

    pub async fn close(mut self) {
        self.tasks.shutdown().await;
        if let Some(redis) = &self.redis {
            redis.close().await;
        }
        self.store.db.close().await;
    }
}
