//! GraphQL over HTTP. async-graphql-axum's handler runs mutations over GET, reads bodies of any size
//! and type, and always answers 200, so this one stands in for it.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use async_graphql::parser::types::OperationType;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{ConnectInfo, Query, Request, State};
use axum::http::header::{ACCEPT, ALLOW, CACHE_CONTROL, CONTENT_TYPE, UPGRADE};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use graphql::{Client, CookieChange, Operation, Params, Reply};
use platform::budget::Budget;
use platform::error::Error;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use tokio::sync::Semaphore;

use super::rejection::{JSON, Rejection, reject};
use super::{MAX_MESSAGE_BYTES, body, client, cookie, multipart, preferences, socket};

const GRAPHQL_RESPONSE: &str = "application/graphql-response+json; charset=utf-8";
const MAX_BATCH: usize = 10;
/// About what a request takes beside its body: its connection, its head and its task.
const REQUEST_BYTES: usize = 32 << 10;

static BODIES: body::Limits = body::Limits {
    what: "body",
    max_bytes: MAX_MESSAGE_BYTES,
    time: Duration::from_secs(30),
    room: Semaphore::const_new(64 << 20),
};

type Outcome = Result<Response, Rejection>;

pub async fn get(
    State(state): State<Arc<super::State>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
) -> Response {
    let (parts, _) = request.into_parts();
    let client = client::identify(&state, peer, &parts.headers);
    if parts
        .headers
        .get(UPGRADE)
        .is_some_and(|protocol| protocol.as_bytes().eq_ignore_ascii_case(b"websocket"))
    {
        return socket::upgrade(state, client, parts).await;
    }
    let media_type = negotiate(&parts.headers);
    let outcome = async {
        let media_type = media_type.ok_or_else(not_acceptable)?;
        let _memory =
            client.budget.reserve(REQUEST_BYTES + parts.uri.query().map_or(0, str::len))?;
        client.budget.pace().await;
        let reply = match state.executor.prepare(checked(params_from_url(&parts.uri)?)?) {
            Ok(operation) if operation.kind() == OperationType::Mutation => {
                return Err(reject(StatusCode::METHOD_NOT_ALLOWED, "Send mutations by POST."));
            }
            Ok(operation) => state.executor.execute(operation, &client).await,
            Err(refusal) => refusal,
        };
        Ok(answer(&reply, media_type, &client.budget))
    };
    let mut response = respond(client.budget.timed(pin!(outcome)).await, media_type);
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    if response.status() == StatusCode::METHOD_NOT_ALLOWED {
        response.headers_mut().insert(ALLOW, HeaderValue::from_static("POST"));
    }
    response
}

pub async fn post(
    State(state): State<Arc<super::State>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
) -> Response {
    let (parts, body) = request.into_parts();
    let accepts_stream = accepts_multipart_subscription(&parts.headers);
    let media_type = negotiate(&parts.headers).or(accepts_stream.then_some(JSON));
    let client = client::identify(&state, peer, &parts.headers);
    let outcome = async {
        let longest = body.size_hint().upper().unwrap_or(u64::MAX).min(MAX_MESSAGE_BYTES as u64);
        let mut memory = match client.budget.reserve(REQUEST_BYTES + longest as usize) {
            Ok(memory) => memory,
            Err(refusal) => {
                body::discard(body);
                return Err(refusal.into());
            }
        };
        let (body, _room) = body::read(body, &BODIES).await?;
        memory.set(REQUEST_BYTES + body.len());
        let media_type = media_type.ok_or_else(not_acceptable)?;
        require_json(&parts.headers)?;
        client.budget.pace().await;
        if body.trim_ascii_start().starts_with(b"[") {
            let (replies, change) = Box::pin(run_batch(&state, &client, &body)).await?;
            let response = json_response(StatusCode::OK, media_type, replies);
            return Ok(cookie::apply(&state, &client, change, response).await);
        }
        let reply = match state.executor.prepare(params_from_json(&body)?) {
            Ok(operation) if accepts_stream && operation.kind() == OperationType::Subscription => {
                return Box::pin(stream(&state, &client, operation, media_type)).await;
            }
            Ok(operation) => state.executor.execute(operation, &client).await,
            Err(refusal) => refusal,
        };
        let response = answer(&reply, media_type, &client.budget);
        Ok(cookie::apply(&state, &client, reply.cookie, response).await)
    };
    respond(client.budget.timed(pin!(outcome)).await, media_type)
}

async fn stream(
    state: &Arc<super::State>,
    client: &Client,
    operation: Operation,
    media_type: &'static str,
) -> Outcome {
    let Some(seat) = state.socket_cap.admit(client.address) else {
        // A heartbeat is what finds a dead connection, and so frees its seat.
        let error = Error::RateLimited { retry_after: state.ping_interval };
        return Err(Rejection(StatusCode::TOO_MANY_REQUESTS, error));
    };
    let opened = multipart::subscribe(state, client, operation, seat).await;
    Ok(opened.unwrap_or_else(|refusal| answer(&refusal, media_type, &client.budget)))
}

async fn run(state: &super::State, client: &Client, params: Params) -> Reply {
    match state.executor.prepare(params) {
        Ok(operation) => state.executor.execute(operation, client).await,
        Err(refusal) => refusal,
    }
}

/// In order, so that a query sees the mutation before it.
async fn run_batch(
    state: &super::State,
    client: &Client,
    body: &[u8],
) -> Result<(Bytes, Option<Box<CookieChange>>), Rejection> {
    let entries: Vec<&RawValue> = Params::parse("The body", body)?;
    if entries.len() > MAX_BATCH {
        let message = format!("A batch holds at most {MAX_BATCH} operations.");
        return Err(Rejection(StatusCode::BAD_REQUEST, Error::TooComplex(message)));
    }
    if entries.is_empty() {
        return Err(reject(StatusCode::BAD_REQUEST, "The batch is empty."));
    }
    let batch = entries.iter().map(|entry| params_from_json(entry.get().as_bytes()));
    let (mut json, mut memory, mut change) = (Vec::new(), client.budget.reservation(), None);
    for params in batch.collect::<Result<Vec<_>, _>>()? {
        let reply = run(state, client, params).await;
        json.push(if json.is_empty() { b'[' } else { b',' });
        reply.write_json(&mut json);
        memory.set(json.len());
        change = reply.cookie.or(change);
        tokio::task::yield_now().await;
        client.budget.pace().await;
    }
    json.push(b']');
    Ok((client.budget.hold(json), change))
}

fn respond(outcome: Outcome, media_type: Option<&'static str>) -> Response {
    outcome.unwrap_or_else(|Rejection(status, error)| {
        json_response(status, media_type.unwrap_or(JSON), Reply::from(error).to_json())
    })
}

fn answer(reply: &Reply, media_type: &'static str, budget: &Budget) -> Response {
    json_response(status(reply, media_type), media_type, budget.hold(reply.to_json_bytes()))
}

fn json_response(status: StatusCode, media_type: &'static str, json: impl Into<Body>) -> Response {
    (status, [(CONTENT_TYPE, HeaderValue::from_static(media_type))], json.into()).into_response()
}

fn status(reply: &Reply, media_type: &str) -> StatusCode {
    // Under the older media type, clients read errors only from a 200.
    if reply.data.is_some() || media_type == JSON || reply.has_code("PERSISTED_QUERY_NOT_FOUND") {
        StatusCode::OK
    } else if reply.has_code("UNAVAILABLE") {
        StatusCode::SERVICE_UNAVAILABLE
    } else if reply.has_code("RATE_LIMITED") {
        StatusCode::TOO_MANY_REQUESTS
    } else if reply.has_code("INTERNAL") {
        StatusCode::INTERNAL_SERVER_ERROR
    } else {
        StatusCode::BAD_REQUEST
    }
}

/// The media type that the client ranks highest, of those on offer.
fn negotiate(headers: &HeaderMap) -> Option<&'static str> {
    let Some(accept) = headers.get(ACCEPT).and_then(|accept| accept.to_str().ok()) else {
        return Some(JSON);
    };
    preferences::best(accept, |name| match name.to_ascii_lowercase().as_str() {
        "application/graphql-response+json" => Some(GRAPHQL_RESPONSE),
        "application/json" | "application/*" | "*/*" | "" => Some(JSON),
        _ => None,
    })
}

fn accepts_multipart_subscription(headers: &HeaderMap) -> bool {
    let accept = headers.get(ACCEPT).and_then(|accept| accept.to_str().ok()).unwrap_or_default();
    accept.split(',').any(|range| {
        preferences::name(range).eq_ignore_ascii_case("multipart/mixed")
            && preferences::parameter(range, "subscriptionSpec") == Some("1.0")
            && preferences::quality(range) > 0.0
    })
}

fn not_acceptable() -> Rejection {
    reject(
        StatusCode::NOT_ACCEPTABLE,
        "Accept application/graphql-response+json or application/json.",
    )
}

/// A page of another site can send any other type without a preflight.
fn require_json(headers: &HeaderMap) -> Result<(), Rejection> {
    let content_type =
        headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    if preferences::name(content_type).eq_ignore_ascii_case("application/json") {
        return Ok(());
    }
    Err(reject(
        StatusCode::UNSUPPORTED_MEDIA_TYPE,
        "Send the request with Content-Type: application/json.",
    ))
}

fn params_from_json(json: &[u8]) -> Result<Params, Rejection> {
    // serde would also read a struct from an array.
    if !json.trim_ascii_start().starts_with(b"{") {
        return Err(reject(StatusCode::BAD_REQUEST, "A request is a JSON object with a query."));
    }
    checked(Params::parse("The body", json)?)
}

fn params_from_url(uri: &Uri) -> Result<Params, Rejection> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Encoded {
        query: Option<String>,
        operation_name: Option<String>,
        variables: Option<String>,
        extensions: Option<String>,
    }
    fn decode<T: DeserializeOwned + Default>(
        what: &str,
        json: Option<String>,
    ) -> Result<T, Rejection> {
        json.filter(|json| !json.is_empty())
            .map_or(Ok(T::default()), |json| Ok(Params::parse(what, json.as_bytes())?))
    }
    let Query(Encoded { query, operation_name, variables, extensions }) = Query::try_from_uri(uri)
        .map_err(|error| reject(StatusCode::BAD_REQUEST, error.body_text()))?;
    Ok(Params {
        query,
        operation_name,
        variables: decode("`variables`", variables)?,
        extensions: decode("`extensions`", extensions)?,
    })
}

fn checked(params: Params) -> Result<Params, Rejection> {
    if params.names_no_document() {
        return Err(reject(
            StatusCode::BAD_REQUEST,
            "The request has no query. To try the API, open /playground.",
        ));
    }
    Ok(params)
}
