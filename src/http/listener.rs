//! Takes connections and, at a stop, lets go of them. `axum::serve` bounds neither their number nor
//! their time, and closes an idle one at once, under any request that is on its way.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::ConnectInfo;
use axum::http::header::CONNECTION;
use axum::http::{HeaderName, HeaderValue, Request, StatusCode};
use axum::response::Response;
use axum::serve::Listener;
use content::text;
use futures_util::FutureExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use platform::request_id::RequestId;
use platform::throttle::OncePerSecond;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tracing::Level;

use super::{State, client, router};

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
/// Room for the longest URL, and the headers beside it.
const MAX_HEAD_BYTES: usize = 128 << 10;
/// After a stop, a connection stays open this long for one more request.
const LAST_CALL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Traffic {
    /// By the first digit of the status, from 1.
    pub(super) responses: [AtomicU64; 5],
    pub(super) refused_connections: AtomicU64,
}

pub async fn serve(mut listener: TcpListener, state: Arc<State>) {
    let router = router(state.clone());
    let admit = |stream, peer| {
        let seat = client::of_peer(&state, peer).map(|address| state.connection_cap.admit(address));
        let limit = match seat {
            Some(None) => "one address has too many",
            _ if state.connections.len() > state.max_connections => "WENDA_MAX_CONNECTIONS",
            _ => {
                let conversation = converse(stream, peer, router.clone(), state.clone());
                state.connections.spawn(conversation.map(|()| drop(seat)));
                return;
            }
        };
        static LOGGING: OncePerSecond = OncePerSecond::new();
        state.traffic.refused_connections.fetch_add(1, Ordering::Relaxed);
        if LOGGING.is_due() {
            tracing::warn!("connections are being refused ({limit})");
        }
    };
    while let Some((stream, peer)) =
        state.stopping.run_until_cancelled(Listener::accept(&mut listener)).await
    {
        admit(stream, peer);
    }
    // Closing would reset those that the system has already accepted.
    let Ok(listener) = listener.into_std() else { return };
    while let Ok((stream, peer)) = listener.accept() {
        if let Ok(stream) = stream.set_nonblocking(true).and_then(|()| TcpStream::from_std(stream))
        {
            admit(stream, peer);
        }
    }
}

async fn converse(stream: TcpStream, peer: SocketAddr, router: Router, state: Arc<State>) {
    let _ = stream.set_nodelay(true);
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(state.idle_timeout));
    let (stopping, router) = (state.stopping.child_token(), TowerToHyperService::new(router));
    let service = service_fn(|mut request: Request<Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        respond(request, &router, &state, &stopping)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(state.idle_timeout)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service);
    let mut connection = pin!(connection.with_upgrades());
    if stopping.run_until_cancelled(&mut connection).await.is_none()
        && timeout(LAST_CALL, &mut connection).await.is_err()
    {
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }
}

async fn respond(
    request: Request<Incoming>,
    router: &TowerToHyperService<Router>,
    state: &State,
    stopping: &CancellationToken,
) -> Result<Response, Infallible> {
    let id = RequestId::random();
    // The rest of an address may be a secret, such as an upload's name.
    let section = || text::shorten(request.uri().path().split('/').nth(1).unwrap_or_default(), 32);
    let logged = tracing::enabled!(Level::DEBUG)
        .then(|| (request.method().clone(), section(), Instant::now()));

    let mut response = id.scope(router.call(request)).await?;

    let status = response.status();
    if let Some(count) = state.traffic.responses.get(usize::from(status.as_u16() / 100 - 1)) {
        count.fetch_add(1, Ordering::Relaxed);
    }
    if let Some((method, section, started)) = logged {
        let (status, ms) = (status.as_u16(), started.elapsed().as_millis() as u64);
        tracing::debug!(request_id = %id, %method, section, status, ms, "request");
    }
    if let Ok(id) = HeaderValue::try_from(id.to_string()) {
        response.headers_mut().insert(REQUEST_ID, id);
    }
    if status != StatusCode::SWITCHING_PROTOCOLS && stopping.is_cancelled() {
        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    }
    Ok(response)
}
