//! Taking in a video for the lifting module.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use features::lifting::videos;
use graphql::{Client, video_json};
use tokio::sync::Semaphore;

use super::rejection::{JSON, Rejection};
use super::{State, body, uploads};

static VIDEOS: body::Limits = body::Limits {
    what: "video",
    max_bytes: 200 << 20,
    time: Duration::from_secs(1200),
    room: Semaphore::const_new(2000 << 20),
};

pub async fn take(
    state: Arc<State>,
    client: Client,
    request: Request,
) -> Result<Response, Rejection> {
    let admission =
        async { videos::admit(&state.services, &state.executor.identify(&client).await?).await };
    let (uploader, file) = uploads::admitted(admission.await, request)?;
    let (file, _room) = body::spool(file, &VIDEOS).await?;
    let (bar_path, frame) = videos::store(state.services.clone(), uploader, file).await?;
    let json = video_json(&state.services.site, &bar_path, &frame).to_string();
    Ok((StatusCode::CREATED, [(CONTENT_TYPE, JSON)], json).into_response())
}
