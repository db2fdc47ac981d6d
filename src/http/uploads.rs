//! Taking in images, and serving them.

use std::io::Seek;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{ConnectInfo, Path, Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_LENGTH, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, post};
use content::image::Format;
use features::media::lookups::{self, Opened};
use features::media::upload::{self, Uploader};
use graphql::{Client, upload_json};
use platform::error::Error;
use tokio::sync::Semaphore;

use super::rejection::{JSON, Rejection, reject};
use super::{body, client};

/// A browser keeps what it has seen. A shared cache asks again, since the image's post may be hidden.
const PUBLIC: &str = "public, max-age=31536000, s-maxage=60, immutable";
const WITHHELD: &str = "private, no-store";

static FILES: body::Limits = body::Limits {
    what: "file",
    max_bytes: 20 << 20,
    // Enough for the largest file on a slow phone connection.
    time: Duration::from_secs(300),
    room: Semaphore::const_new(256 << 20),
};

/// A route that takes a file, and refuses in the client's language.
pub fn route<F: Future<Output = Result<Response, Rejection>> + Send + 'static>(
    take: fn(Arc<super::State>, Client, Request) -> F,
) -> MethodRouter<Arc<super::State>> {
    post(
        move |State(state): State<Arc<super::State>>,
              ConnectInfo(peer): ConnectInfo<SocketAddr>,
              request: Request| async move {
            let client = client::identify(&state, peer, request.headers());
            let language = client.language;
            take(state, client, request)
                .await
                .unwrap_or_else(|refusal| refusal.in_language(language))
        },
    )
}

/// The file of a request, unless its sender was refused or sent a form.
pub fn admitted(
    admission: Result<Uploader, Error>,
    request: Request,
) -> Result<(Uploader, Body), Rejection> {
    let kind = request.headers().get(CONTENT_TYPE);
    let is_form = kind.is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/"));
    let rejection = match admission {
        Ok(uploader) if !is_form => return Ok((uploader, request.into_body())),
        Ok(_) => reject(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            "Send the file itself as the body, not a form.",
        ),
        Err(error) => error.into(),
    };
    body::discard(request.into_body());
    Err(rejection)
}

pub async fn take(
    state: Arc<super::State>,
    client: Client,
    request: Request,
) -> Result<Response, Rejection> {
    let admission =
        async { upload::admit(&state.services, &state.executor.identify(&client).await?).await };
    let (uploader, file) = admitted(admission.await, request)?;
    // On disk until its turn, so that many at once take no memory.
    let (mut file, _room) = body::spool(file, &FILES).await?;
    file.rewind().map_err(Error::unavailable)?;
    let stored = upload::store(state.services.clone(), uploader, file).await?;
    let json = upload_json(&state.services.site, &stored).to_string();
    Ok((StatusCode::CREATED, [(CONTENT_TYPE, JSON)], json).into_response())
}

pub async fn get(
    State(state): State<Arc<super::State>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Path(file): Path<String>,
    request_headers: HeaderMap,
) -> Result<Response, Rejection> {
    let missing = || reject(StatusCode::NOT_FOUND, "There is no such image.");
    let format = file.rsplit('.').next().and_then(Format::from_extension).ok_or_else(missing)?;
    state.executor.ensure_ready().await?;
    let caller =
        async { state.executor.identify(&client::identify(&state, peer, &request_headers)).await };
    let Opened { blob, is_public } =
        lookups::open(&state.services, &file, caller).await?.ok_or_else(missing)?;
    let headers = [
        (CONTENT_TYPE, format.media_type()),
        (CACHE_CONTROL, if is_public { PUBLIC } else { WITHHELD }),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'; sandbox"),
    ];
    Ok((headers, [(CONTENT_LENGTH, blob.meta.size)], Body::from_stream(blob.into_stream()))
        .into_response())
}
