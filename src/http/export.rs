//! Streams a member's archive as it is written.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{ConnectInfo, Query, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use features::export;
use futures_util::{StreamExt, stream};
use platform::error::Error;
use serde::Deserialize;
use tokio::runtime::Handle;
use tokio::sync::{Semaphore, mpsc};

use super::client;
use super::rejection::{Rejection, reject};

/// Each holds a thread for as long as its download takes.
static WRITERS: Semaphore = Semaphore::const_new(16);

#[derive(Deserialize)]
pub struct Link {
    token: String,
}

pub async fn get(
    State(state): State<Arc<super::State>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Query(Link { token }): Query<Link>,
    headers: HeaderMap,
) -> Result<Response, Rejection> {
    let permit =
        WRITERS.try_acquire().map_err(|_| Error::unavailable("too many exports are under way"))?;
    let caller = state.executor.identify(&client::identify(&state, peer, &headers)).await?;
    let member = export::redeem(&state.services, &caller, token).await?;
    let member = member.ok_or_else(|| {
        reject(StatusCode::NOT_FOUND, "This link has expired. Ask for a new export.")
    })?;

    let (chunks, mut unsent) = mpsc::channel(4);
    let writing = tokio::task::spawn_blocking(move || {
        let _permit = permit;
        Handle::current().block_on(export::write(&state.services, member, chunks))
    });
    // A failure breaks the download off, so that a part is never taken for the whole.
    let ending = stream::once(async {
        let outcome = writing
            .await?
            .inspect_err(|error| tracing::warn!("an export failed: {}", error.cause()));
        outcome.map(|()| Vec::new())
    });
    let body =
        stream::poll_fn(move |context| unsent.poll_recv(context)).map(Ok::<_, Error>).chain(ending);
    let headers = [
        (CONTENT_TYPE, "application/zip"),
        (CONTENT_DISPOSITION, r#"attachment; filename="wenda-export.zip""#),
        (CACHE_CONTROL, "no-store"),
    ];
    Ok((headers, Body::from_stream(body)).into_response())
}
