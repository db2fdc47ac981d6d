//! Wiring: the services, the job handlers and the background tasks.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::config::Config;
use crate::features::posts::views::Views;
use crate::features::{Services, Store, accounts, notifications, timeline};
use crate::graphql::Executor;
use crate::graphql::live::Hub;
use crate::http;
use crate::platform::db::{Db, NodeLock, Sharing};
use crate::platform::rate_limit::RateLimiter;
use crate::platform::redis::Redis;

const PRUNE_INTERVAL: Duration = Duration::from_secs(3600);
const SAVE_VIEWS_INTERVAL: Duration = Duration::from_secs(5);
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);

/// The services, as both a server and a shell command use them.
pub(crate) struct App {
    pub services: Arc<Services>,
    redis: Option<Redis>,
    tasks: JoinSet<()>,
}

impl App {
    pub async fn open(config: &Config) -> anyhow::Result<Self> {
        let db = Db::open(&config.database).await?;
        let redis = match &config.redis {
            Some(redis) => Some(Redis::connect(redis, &db.site_id).await?),
            None => None,
        };
        let store =
            Store::open(db, config.cache_bytes, vec![notifications::HANDLER, timeline::HANDLER])
                .await;
        let store =
            store.map_err(|error| anyhow!("cannot read the database: {}", error.cause()))?;
        let limiter = RateLimiter::new(config.rate_limits, redis.clone());
        let views = Views::new(RateLimiter::new(true, redis.clone()));
        let mut app = Self {
            services: Arc::new(Services { store, limiter, views }),
            redis,
            tasks: JoinSet::new(),
        };
        if let Some(redis) = app.redis.clone() {
            app.spawn(|store| async move { store.bus.relay(&redis).await });
        }
        Ok(app)
    }

    fn spawn<F: Future<Output = ()> + Send + 'static>(
        &mut self,
        task: impl FnOnce(Arc<Store>) -> F,
    ) {
        self.tasks.spawn(task(self.services.store.clone()));
    }

    fn start_server_tasks(&mut self) {
        self.spawn(|store| async move { store.journal.follow(store.bus.heard()).await });
        self.spawn(|store| async move { store.run_jobs().await });
        let services = self.services.clone();
        self.tasks.spawn(async move {
            loop {
                tokio::time::sleep(SAVE_VIEWS_INTERVAL).await;
                save_views(&services).await;
            }
        });
        self.spawn(|store| async move {
            loop {
                for outcome in [
                    store.prune_journal().await,
                    accounts::prune_sign_ins(&store).await,
                    timeline::prune(&store).await,
                ] {
                    if let Err(error) = outcome {
                        tracing::warn!("cannot prune: {}", error.cause());
                    }
                }
                tokio::time::sleep(PRUNE_INTERVAL).await;
            }
        });
    }

    pub async fn close(mut self) {
        self.tasks.shutdown().await;
        save_views(&self.services).await;
        if let Some(redis) = &self.redis {
            redis.close().await;
        }
        self.services.store.db.close().await;
    }
}

async fn save_views(services: &Services) {
    if let Err(error) = services.views.save(&services.store).await {
        tracing::warn!("cannot save view counts: {}", error.cause());
    }
}

/// A running node. Dropping it stops it at once; [`Server::stop`] lets requests finish.
pub struct Server {
    address: SocketAddr,
    public_url: String,
    app: App,
    stopping: CancellationToken,
    connections: TaskTracker,
    _stop_on_drop: tokio_util::sync::DropGuard,
    _lock: NodeLock,
}

impl Server {
    pub async fn start(config: Config) -> anyhow::Result<Self> {
        let sharing = if config.redis.is_some() { Sharing::WithOtherNodes } else { Sharing::Alone };
        let lock = NodeLock::acquire(&config.database, sharing).await?;
        let mut app = App::open(&config).await?;
        let listener = TcpListener::bind(config.listen).await;
        let listener = listener
            .with_context(|| format!("cannot listen on {} (WENDA_LISTEN)", config.listen))?;
        let address = listener.local_addr()?;
        let url = config.public_url_for(address)?;
        let public_url = url.as_str().trim_end_matches('/').to_owned();

        let executor = Executor::new(app.services.clone(), public_url.clone());
        let hub = Hub::start(executor.clone()).await;
        app.start_server_tasks();
        app.tasks.spawn(hub.clone().run());
        let (stopping, connections) = (CancellationToken::new(), TaskTracker::new());
        let state = http::State {
            executor,
            hub,
            public_origin: url.origin().ascii_serialization(),
            cors_origins: config.cors_origins,
            trusted_proxies: config.trusted_proxies,
            ping_interval: config.ping_interval,
            socket_cap: http::SocketCap::new(config.rate_limits),
            stopping: stopping.clone(),
            connections: connections.clone(),
        };
        connections.spawn(http::serve(listener, state));
        let _stop_on_drop = stopping.clone().drop_guard();
        Ok(Self { address, public_url, app, stopping, connections, _stop_on_drop, _lock: lock })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn public_url(&self) -> &str {
        &self.public_url
    }

    /// How many SQL statements have been run to answer reads.
    pub fn read_statements(&self) -> u64 {
        self.app.services.store.db.reads()
    }

    pub async fn stop(self) {
        self.stopping.cancel();
        self.connections.close();
        let _ = tokio::time::timeout(DRAIN_TIMEOUT, self.connections.wait()).await;
        let _ = tokio::time::timeout(DRAIN_TIMEOUT, self.app.close()).await;
    }
}
