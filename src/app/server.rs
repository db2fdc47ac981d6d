//! A node, from its start to its stop.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use features::posts::views::Views;
use features::stats::UnsavedVisits;
use features::{Services, Site, media};
use graphql::live::Hub;
use graphql::{Executor, ID_ENCODER};
use platform::blobs::Blobs;
use platform::budget::Budgets;
use platform::db::{NodeLock, Sharing};
use platform::rate_limit::RateLimiter;
use platform::{oidc, webhook};
use tokio::net::{TcpListener, TcpSocket};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use url::Url;

use super::{App, background};
use crate::config::Config;
use crate::http;

/// After a restart, every client comes back at once.
const BACKLOG: u32 = 4096;
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);

/// A running node. Dropping it stops it at once; [`Server::stop`] lets requests finish.
pub struct Server {
    address: SocketAddr,
    metrics_address: Option<SocketAddr>,
    services: Arc<Services>,
    app: App,
    stopping: CancellationToken,
    connections: TaskTracker,
    _stop_on_drop: tokio_util::sync::DropGuard,
    _lock: NodeLock,
}

impl Server {
    pub async fn start(config: Config) -> anyhow::Result<Self> {
        let sharing = if config.redis.is_some() { Sharing::WithOtherNodes } else { Sharing::Alone };
        // Before the lock, which a migration must find free.
        let mut app = App::open(&config).await?;
        let lock = NodeLock::acquire(&config.database, sharing).await?.context(
            "another wenda server is using this database; \
             to run several nodes, set WENDA_REDIS_URL on every one of them",
        )?;
        config.database.mark_data_folder();
        let blobs = Blobs::open(config.blobs.clone()).await?;
        let listener = listen(config.listen, "WENDA_LISTEN")?;
        let metrics = config.operations.metrics_listen.map(|it| listen(it, "WENDA_METRICS_LISTEN"));
        let metrics = metrics.transpose()?;
        let metrics_address = metrics.as_ref().map(TcpListener::local_addr).transpose()?;
        let address = listener.local_addr()?;
        let public_url = config.public_url_for(address)?;
        let services = Arc::new(services(&app, &config, &public_url, blobs)?);

        let executor = Executor::new(services.clone(), lock.outage(), config.operations.slow);
        let hub = Hub::start(executor.clone()).await;
        background::start(&mut app.tasks, &services);
        app.tasks.spawn(hub.clone().run());
        let (stopping, connections) = (CancellationToken::new(), TaskTracker::new());
        let base_path = public_url.path().trim_end_matches('/').to_owned();
        let state = Arc::new(http::State {
            services: services.clone(),
            executor,
            hub,
            public_origin: public_url.origin().ascii_serialization(),
            cookie_name: http::cookie_name(public_url.scheme() == "https", &base_path),
            base_path,
            cors_origins: config.cors_origins,
            trusted_proxies: config.trusted_proxies,
            ping_interval: config.ping_interval,
            socket_cap: http::AddressCap::of_sockets(config.rate_limits),
            connection_cap: http::AddressCap::of_connections(config.rate_limits),
            budgets: Budgets::new(config.rate_limits),
            stopping: stopping.clone(),
            connections: connections.clone(),
            idle_timeout: config.operations.idle_timeout,
            max_connections: config.operations.max_connections,
            traffic: http::Traffic::default(),
            redis: app.redis.clone(),
        });
        if let Some(listener) = metrics {
            app.tasks.spawn(http::monitoring::serve_metrics(listener, state.clone()));
        }
        connections.spawn(http::serve(listener, state));
        let _stop_on_drop = stopping.clone().drop_guard();
        Ok(Self {
            address,
            metrics_address,
            services,
            app,
            stopping,
            connections,
            _stop_on_drop,
            _lock: lock,
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.metrics_address
    }

    pub fn public_url(&self) -> &str {
        &self.services.site.public_url
    }

    /// How many SQL statements have been run to answer reads.
    pub fn read_statements(&self) -> u64 {
        self.app.store.db.statements()[0].1
    }

    pub async fn stop(self) {
        self.stopping.cancel();
        self.connections.close();
        let _ = timeout(DRAIN_TIMEOUT, self.connections.wait()).await;
        let closing = async {
            background::save_all(&self.services).await;
            self.app.close().await;
        };
        let _ = timeout(DRAIN_TIMEOUT, closing).await;
    }
}

fn listen(address: SocketAddr, setting: &str) -> anyhow::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    #[cfg(unix)]
    socket.set_reuseaddr(true)?;
    let listener = socket.bind(address).and_then(|()| socket.listen(BACKLOG));
    listener.with_context(|| format!("cannot listen on {address} ({setting})"))
}

fn services(
    app: &App,
    config: &Config,
    public_url: &Url,
    blobs: Blobs,
) -> anyhow::Result<Services> {
    let app_url = config.app_url.as_ref().unwrap_or(public_url);
    let bare = |url: &Url| url.as_str().trim_end_matches('/').to_owned();
    let site = Site {
        name: app_url.host_str().unwrap_or_default().to_owned(),
        public_url: bare(public_url),
        app_url: bare(app_url),
        language: config.language,
        phone_region: config.phone_region,
        utc_offset: config.utc_offset,
        daily_mail: config.daily_mail,
        daily_codes: config.daily_codes,
        has_lifting: config.has_lifting,
    };
    let redirect = format!("{}/account/oidc", site.app_url);
    Ok(Services {
        store: app.store.clone(),
        limiter: RateLimiter::new(config.rate_limits, app.redis.clone()),
        views: Views::new(RateLimiter::new(true, app.redis.clone())),
        visits: UnsavedVisits::new(&app.store, config.utc_offset),
        site,
        ids: ID_ENCODER,
        mailer: config.mailer.clone(),
        sms: config.sms.clone(),
        oidc: config
            .oidc
            .clone()
            .map(|options| oidc::Provider::new(options, redirect))
            .transpose()?,
        uploads: media::Storage::new(blobs, config.upload_quota),
        words: Default::default(),
        webhooks: webhook::Sender::new(config.operations.webhook_networks.clone()),
    })
}
