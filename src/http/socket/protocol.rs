//! The messages and close codes of the two subprotocols.

use std::sync::Arc;

use axum::extract::ws::Message;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::graphql::live::Closing;
use crate::graphql::{Params, Reply};

const MAX_ID_BYTES: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    /// `graphql-transport-ws`, spoken by the graphql-ws package.
    Current,
    /// `graphql-ws`, spoken by subscriptions-transport-ws and GraphQL Playground.
    Legacy,
}

/// A close code and its reason.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Close(pub u16, pub &'static str);

impl Close {
    pub const NORMAL: Self = Self(1000, "");
    pub const STOPPING: Self = Self(1001, "The server is stopping");
    pub const SILENT: Self = Self(1001, "No answer to pings");
    pub const TOO_BIG: Self = Self(1009, "The message is larger than 1 MiB");
    pub const TOO_SLOW: Self = Self(1013, "The client reads too slowly");
    pub const INTERRUPTED: Self = Self(1013, "Events were interrupted; reconnect");
    pub const INVALID_MESSAGE: Self = Self(4400, "Invalid message received");
    pub const UNAUTHORIZED: Self = Self(4401, "Unauthorized");
    pub const BAD_TOKEN: Self = Self(4403, "Forbidden: the token is unknown, revoked or expired");
    pub const FOREIGN_PAGE: Self =
        Self(4403, "Forbidden: this origin is not in WENDA_CORS_ORIGINS");
    pub const INIT_TIMEOUT: Self = Self(4408, "Connection initialisation timeout");
    pub const DUPLICATE_ID: Self = Self(4409, "A subscriber for this id already exists");
    pub const SECOND_INIT: Self = Self(4429, "Too many initialisation requests");
}

impl From<Closing> for Close {
    fn from(closing: Closing) -> Self {
        match closing {
            Closing::SignedOut => Self::BAD_TOKEN,
            Closing::TooSlow => Self::TOO_SLOW,
            Closing::Interrupted => Self::INTERRUPTED,
        }
    }
}

pub enum Incoming {
    Init {
        authorization: Option<String>,
    },
    /// `id` is JSON, ready to be sent back.
    Start {
        id: Arc<str>,
        params: serde_json::Result<Params>,
    },
    Stop {
        id: Arc<str>,
    },
    Ping,
    Pong,
    Terminate,
}

#[derive(Deserialize)]
struct Envelope<'a> {
    r#type: String,
    id: Option<serde_json::Value>,
    #[serde(borrow)]
    payload: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
struct ConnectionParams {
    #[serde(alias = "Authorization")]
    authorization: Option<String>,
}

impl Protocol {
    /// `None` for a message that the protocol does not allow.
    pub fn parse(self, text: &[u8]) -> Option<Incoming> {
        let Envelope { r#type, id, payload } = serde_json::from_slice(text).ok()?;
        let payload = payload.map(RawValue::get);
        // serde would also read a struct from an array.
        if !text.trim_ascii_start().starts_with(b"{")
            || payload.is_some_and(|json| !json.starts_with('{'))
        {
            return None;
        }
        // Some clients of the older protocol number their operations.
        let id = id.filter(|id| {
            id.as_str().is_some_and(|id| !id.is_empty()) || (self == Self::Legacy && id.is_number())
        });
        let id =
            id.map(|id| Arc::<str>::from(id.to_string())).filter(|id| id.len() <= MAX_ID_BYTES);
        Some(match (self, r#type.as_str()) {
            (_, "connection_init") => {
                let params: ConnectionParams =
                    serde_json::from_str(payload.unwrap_or("{}")).ok()?;
                Incoming::Init { authorization: params.authorization }
            }
            (Self::Current, "subscribe") | (Self::Legacy, "start") => {
                Incoming::Start { id: id?, params: serde_json::from_str(payload?) }
            }
            (Self::Current, "complete") | (Self::Legacy, "stop") => Incoming::Stop { id: id? },
            (Self::Current, "ping") => Incoming::Ping,
            (Self::Current, "pong") => Incoming::Pong,
            (Self::Legacy, "connection_terminate") => Incoming::Terminate,
            _ => return None,
        })
    }

    pub fn keep_alive(self) -> Message {
        match self {
            Self::Current => r#"{"type":"ping"}"#.into(),
            Self::Legacy => r#"{"type":"ka"}"#.into(),
        }
    }

    pub fn next(self, id: &str, payload: &str) -> Message {
        message(if self == Self::Current { "next" } else { "data" }, id, payload)
    }

    /// Ends an operation that could not start. The older protocol has room for only one error.
    pub fn error(self, id: &str, reply: &Reply) -> Message {
        let errors = serde_json::json!(reply.errors);
        message("error", id, &if self == Self::Current { &errors } else { &errors[0] }.to_string())
    }
}

pub fn ack() -> Message {
    r#"{"type":"connection_ack"}"#.into()
}

pub fn pong() -> Message {
    r#"{"type":"pong"}"#.into()
}

pub fn complete(id: &str) -> Message {
    format!(r#"{{"type":"complete","id":{id}}}"#).into()
}

/// How the older protocol says why it refuses a connection.
pub fn connection_error(close: Close) -> Message {
    serde_json::json!({ "type": "connection_error", "payload": { "message": close.1 } })
        .to_string()
        .into()
}

fn message(kind: &str, id: &str, payload: &str) -> Message {
    [r#"{"type":""#, kind, r#"","id":"#, id, r#","payload":"#, payload, "}"].concat().into()
}
