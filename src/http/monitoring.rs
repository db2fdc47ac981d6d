//! What a balancer and Prometheus ask of a node.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::get;
use platform::error::Error;
use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::registry::Registry;
use tokio::net::TcpListener;
use tokio::time::timeout;

use super::rejection::Rejection;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
/// The other metrics matter most when the database is away.
const DATABASE_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) async fn health() -> impl IntoResponse {
    ([(CACHE_CONTROL, "no-store")], "ok\n")
}

/// Redis has no say, since a node serves without it.
pub(super) async fn readiness(State(state): State<Arc<super::State>>) -> impl IntoResponse {
    let (status, word) = if state.stopping.is_cancelled() {
        (StatusCode::SERVICE_UNAVAILABLE, "stopping\n")
    } else if state.executor.ensure_ready().await.is_err() {
        (StatusCode::SERVICE_UNAVAILABLE, "the database cannot be read\n")
    } else {
        (StatusCode::OK, "ready\n")
    };
    (status, [(CACHE_CONTROL, "no-store")], word)
}

/// Until dropped.
pub async fn serve_metrics(listener: TcpListener, state: Arc<super::State>) {
    let stopping = state.stopping.clone().cancelled_owned();
    let router = Router::new().route("/metrics", get(metrics)).with_state(state);
    let _ = axum::serve(listener, router).with_graceful_shutdown(stopping).await;
}

async fn metrics(State(state): State<Arc<super::State>>) -> Result<impl IntoResponse, Rejection> {
    let (store, traffic) = (&state.services.store, &state.traffic);
    let read = |count: &AtomicU64| count.load(Ordering::Relaxed);
    let mut registry = Registry::with_prefix("wenda");
    state.executor.meters.register(&mut registry);
    store.register_write_metrics(&mut registry);
    let responses =
        ["1xx", "2xx", "3xx", "4xx", "5xx"].into_iter().zip(traffic.responses.iter().map(read));
    registry.register("http_responses", "Responses over HTTP", counters("status", responses));
    registry.register("sql_statements", "Statements run", counters("pool", store.db.statements()));
    let lookups = [("hit", read(&store.cache.hits)), ("miss", read(&store.cache.misses))];
    registry.register("cache_lookups", "Looks in the cache", counters("result", lookups));
    let refused = ConstCounter::new(read(&traffic.refused_connections));
    registry.register("refused_connections", "Connections past the limit", refused);

    let mut gauge = |name, help, value: f64| registry.register(name, help, ConstGauge::new(value));
    gauge("cache_bytes", "What the cache holds", store.cache.bytes() as f64);
    gauge(
        "connections",
        "Open connections, sockets included",
        state.connections.len().saturating_sub(1) as f64,
    );
    gauge("sockets", "Open sockets and multipart streams", state.socket_cap.taken() as f64);
    gauge(
        "journal_position",
        "The last event that this node has applied",
        store.journal.position() as f64,
    );
    if let Some(redis) = &state.redis {
        gauge(
            "redis_up",
            "Whether Redis answers, counts and carries messages",
            redis.is_healthy().into(),
        );
    }
    let backlog = timeout(DATABASE_TIMEOUT, store.backlog()).await.ok().and_then(Result::ok);
    gauge("database_up", "Whether the database answered this scrape", backlog.is_some().into());
    if let Some(backlog) = backlog {
        gauge(
            "outbox_lag_seconds",
            "How long the longest due job has waited",
            backlog.lag as f64 / 1000.0,
        );
        gauge("outbox_due_jobs", "Jobs that are due", backlog.due as f64);
        gauge("outbox_dead_jobs", "Jobs that have used up their attempts", backlog.dead as f64);
    }

    let mut page = String::new();
    text::encode(&mut page, &registry).map_err(Error::internal)?;
    Ok(([(CONTENT_TYPE, OPEN_METRICS)], page))
}

fn counters(
    label: &'static str,
    counts: impl IntoIterator<Item = (&'static str, u64)>,
) -> Family<[(&'static str, &'static str); 1], Counter> {
    let family = Family::<_, Counter>::default();
    for (value, count) in counts {
        family.get_or_create(&[(label, value)]).inc_by(count);
    }
    family
}
