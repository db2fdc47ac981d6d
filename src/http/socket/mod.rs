//! GraphQL over WebSocket. async-graphql-axum's loop has no init timeout, pings, caps or close
//! codes, and stalls on a slow reader, so only its list of protocols is used.

mod header_case;
pub mod protocol;
mod session;
mod stream;

use std::sync::Arc;

use async_graphql::http::WebSocketProtocols;
use async_graphql_axum::GraphQLProtocol;
use axum::body::Body;
use axum::extract::FromRequestParts;
use axum::http::header::SEC_WEBSOCKET_PROTOCOL;
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, Request, StatusCode};
use axum::response::{IntoResponse, Response};
use graphql::Client;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use self::protocol::Protocol;
use self::session::Session;
use super::{State, cookie};

pub async fn upgrade(state: Arc<State>, client: Client, mut parts: Parts) -> Response {
    if GraphQLProtocol::from_request_parts(&mut parts, &()).await.is_err() {
        let message = "Ask for the subprotocol graphql-transport-ws, or the older graphql-ws.";
        return (StatusCode::BAD_REQUEST, message).into_response();
    }
    let request = Request::from_parts(parts, ());
    let mut response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(error) => return (StatusCode::BAD_REQUEST, error.to_string()).into_response(),
    };
    let Some(seat) = state.socket_cap.admit(client.address) else {
        return (StatusCode::TOO_MANY_REQUESTS, "This address has too many open sockets.")
            .into_response();
    };
    let (protocol, name) = choose_protocol(request.headers());
    response.headers_mut().insert(SEC_WEBSOCKET_PROTOCOL, HeaderValue::from_static(name));
    // Browsers apply no CORS to sockets, so a site on a private network would be open to every page.
    let is_foreign = cookie::is_from_foreign_page(&state, request.headers());
    let upgrading = hyper::upgrade::on(request);
    let connections = state.connections.clone();
    // Both are boxed, or the socket's task would keep room for them.
    let opening = Box::pin(async move {
        let socket = stream::open(upgrading.await.ok()?, &client.budget).await;
        Some(Box::new(Session::new(state, socket, protocol, client, is_foreign)))
    });
    connections.spawn(async move {
        if let Some(session) = opening.await {
            session.run().await;
        }
        drop(seat);
    });
    header_case::spell_as_in_rfc(&mut response).await;
    response
}

/// The current protocol if the client offers it.
fn choose_protocol(headers: &HeaderMap) -> (Protocol, &'static str) {
    let current = WebSocketProtocols::GraphQLWS.sec_websocket_protocol();
    let lines = headers.get_all(SEC_WEBSOCKET_PROTOCOL).iter().filter_map(|it| it.to_str().ok());
    if lines.flat_map(|line| line.split(',')).any(|name| name.trim().eq_ignore_ascii_case(current))
    {
        return (Protocol::Current, current);
    }
    (Protocol::Legacy, WebSocketProtocols::SubscriptionsTransportWS.sec_websocket_protocol())
}
