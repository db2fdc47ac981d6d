//! The transports: GraphQL over HTTP and over WebSocket, and the few other routes.

mod api;
mod assets;
mod body;
mod cap;
mod client;
mod cookie;
mod export;
mod lease;
mod listener;
pub mod monitoring;
mod multipart;
mod preferences;
mod rejection;
mod sitemap;
pub mod socket;
mod uploads;
mod videos;
mod web_app;

use std::sync::Arc;
use std::time::Duration;

use axum::http::{HeaderValue, Method, StatusCode};
use axum::routing::get;
use axum::{Router, middleware};
use features::Services;
use graphql::Executor;
use graphql::live::Hub;
use ipnet::IpNet;
use platform::budget::Budgets;
use platform::redis::Redis;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

pub use self::cap::AddressCap;
pub use self::cookie::name as cookie_name;
pub use self::listener::{Traffic, serve};

/// Of a request's body, or of a socket's message.
const MAX_MESSAGE_BYTES: usize = 1 << 20;
/// Of the documents and variables that one connection's subscriptions keep in memory.
const MAX_SUBSCRIPTION_BYTES: usize = 512 << 10;
/// A subscriber that takes longer to accept a write is dropped.
const SEND_TIMEOUT: Duration = Duration::from_secs(10);

pub struct State {
    pub services: Arc<Services>,
    pub executor: Arc<Executor>,
    pub hub: Arc<Hub>,
    pub public_origin: String,
    /// The path of the public URL, like `/forum`, or empty.
    pub base_path: String,
    pub cookie_name: String,
    pub cors_origins: Vec<String>,
    pub trusted_proxies: Vec<IpNet>,
    pub ping_interval: Duration,
    /// How long a connection may send no request, or take no byte of a reply.
    pub idle_timeout: Duration,
    pub max_connections: usize,
    pub socket_cap: AddressCap,
    pub connection_cap: AddressCap,
    pub budgets: Budgets,
    pub traffic: Traffic,
    pub redis: Option<Redis>,
    pub stopping: CancellationToken,
    /// Sockets outlive their requests, so a graceful stop waits for them here.
    pub connections: TaskTracker,
}

fn router(state: Arc<State>) -> Router {
    let routes = routes(state.clone());
    if state.base_path.is_empty() {
        return routes;
    }
    // Also at the root, for health checks and for a proxy that strips the path.
    let under_path =
        Router::new().without_v07_checks().nest_service(&state.base_path, routes.clone());
    under_path.fallback_service(routes)
}

fn routes(state: Arc<State>) -> Router {
    let mut api = Router::new()
        .route("/uploads", uploads::route(uploads::take))
        .route("/uploads/{file}", get(uploads::get))
        // A HEAD would use up a download.
        .route("/export", get(export::get).head(StatusCode::METHOD_NOT_ALLOWED));
    if state.services.site.has_lifting {
        api = api.route("/lifting/videos", uploads::route(videos::take));
    }
    // GraphQL knows what each operation costs, and so charges the budget itself.
    let budgeted = middleware::from_fn_with_state(state.clone(), client::within_budget);
    api = api.layer(budgeted.clone()).route("/graphql", get(api::get).post(api::post));
    if !state.cors_origins.is_empty() {
        let origins =
            state.cors_origins.iter().filter_map(|origin| HeaderValue::from_str(origin).ok());
        let cors = CorsLayer::new()
            .allow_origin(AllowOrigin::list(origins))
            .allow_methods([Method::GET, Method::POST])
            .allow_headers(AllowHeaders::mirror_request())
            .expose_headers([listener::REQUEST_ID])
            .allow_credentials(true)
            .max_age(Duration::from_secs(7200));
        api = api.layer(cors);
    }
    Router::new()
        .route("/playground", get(assets::graphiql))
        .route("/playground/", get(assets::graphiql))
        .route("/assets/{file}", get(assets::file))
        .route("/licenses.txt", get(assets::file))
        .route("/avatars/{file}", get(assets::avatar))
        .route("/healthz", get(monitoring::health))
        .route("/readyz", get(monitoring::readiness))
        .route("/robots.txt", get(sitemap::robots))
        .route("/sitemap.xml", get(sitemap::index))
        .route("/sitemaps/{file}", get(sitemap::block))
        .fallback(get(web_app::page))
        .layer(budgeted)
        .merge(api.reset_fallback())
        .with_state(state)
}
