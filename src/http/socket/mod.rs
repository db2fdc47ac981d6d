//! GraphQL over WebSocket. async-graphql-axum's loop has no init timeout, pings, caps or close
//! codes, and stalls on a slow reader, so only its list of protocols is used.

pub mod protocol;
mod session;

use std::sync::Arc;

use async_graphql::http::{ALL_WEBSOCKET_PROTOCOLS, WebSocketProtocols};
use async_graphql_axum::GraphQLProtocol;
use axum::extract::{FromRequestParts, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};

use self::protocol::Protocol;
use self::session::Session;
use super::{MAX_MESSAGE_BYTES, State, cookie};
use crate::graphql::Client;

/// The default is 128 KiB for each socket.
const READ_BUFFER_BYTES: usize = 1 << 10;
/// This one grows only as far as it is used.
const WRITE_BUFFER_BYTES: usize = 4 << 10;

pub async fn upgrade(state: Arc<State>, client: Client, mut parts: Parts) -> Response {
    if GraphQLProtocol::from_request_parts(&mut parts, &()).await.is_err() {
        let message = "Ask for the subprotocol graphql-transport-ws, or the older graphql-ws.";
        return (StatusCode::BAD_REQUEST, message).into_response();
    }
    let upgrade = match WebSocketUpgrade::from_request_parts(&mut parts, &()).await {
        Ok(upgrade) => upgrade.protocols(ALL_WEBSOCKET_PROTOCOLS),
        Err(rejection) => return rejection.into_response(),
    };
    let Some(seat) = state.socket_cap.admit(client.address) else {
        return (StatusCode::TOO_MANY_REQUESTS, "This address has too many open sockets.")
            .into_response();
    };
    let legacy = WebSocketProtocols::SubscriptionsTransportWS.sec_websocket_protocol();
    let protocol = if upgrade.selected_protocol().is_some_and(|name| name == legacy) {
        Protocol::Legacy
    } else {
        Protocol::Current
    };
    // Browsers apply no CORS to sockets, so a site on a private network would be open to every page.
    let is_foreign = cookie::is_from_foreign_page(&state, &parts.headers);
    upgrade
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(WRITE_BUFFER_BYTES)
        .max_message_size(MAX_MESSAGE_BYTES)
        .max_frame_size(MAX_MESSAGE_BYTES)
        .on_upgrade(move |socket| {
            // Boxed, or each future that it passes through would keep room for it.
            let connections = state.connections.clone();
            let session = Box::new(Session::new(state, socket, protocol, client, is_foreign));
            connections.track_future(async move {
                session.run().await;
                drop(seat);
            })
        })
}
