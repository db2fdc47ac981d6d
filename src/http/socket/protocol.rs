//! The messages and close codes of the two subprotocols.

use std::sync::Arc;

use bytes::Bytes;
use graphql::live::Closing;
use graphql::{Params, Reply};
use platform::error::Result;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

const MAX_ID_BYTES: usize = 128;
/// A socket's buffer grows to its longest frame, and never shrinks.
const MAX_FRAME_BYTES: usize = 16 << 10;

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
    pub const OVER_BUDGET: Self = Self(1013, "This address is sending too much at once");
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
        params: Result<Params>,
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
    #[serde(borrow)]
    id: Option<&'a RawValue>,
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
        let id = id.filter(|id| id.get().len() <= 6 * MAX_ID_BYTES);
        let id = id.and_then(|id| serde_json::from_str::<serde_json::Value>(id.get()).ok()).filter(
            |id| {
                id.as_str().is_some_and(|id| !id.is_empty())
                    || (self == Self::Legacy && id.is_number())
            },
        );
        let id =
            id.map(|id| Arc::<str>::from(id.to_string())).filter(|id| id.len() <= MAX_ID_BYTES);
        Some(match (self, r#type.as_str()) {
            (_, "connection_init") => {
                let params: ConnectionParams =
                    serde_json::from_str(payload.unwrap_or("{}")).ok()?;
                Incoming::Init { authorization: params.authorization }
            }
            (Self::Current, "subscribe") | (Self::Legacy, "start") => Incoming::Start {
                id: id?,
                params: Params::parse("The payload", payload?.as_bytes()),
            },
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

    /// The frames of one result. `payload` is JSON.
    pub fn next(self, id: &str, payload: Bytes) -> impl Iterator<Item = Message> + use<> {
        frames(if self == Self::Current { "next" } else { "data" }, id, payload)
    }

    /// Ends an operation that could not start. The older protocol has room for only one error.
    pub fn error(self, id: &str, reply: &Reply) -> impl Iterator<Item = Message> + use<> {
        let errors = serde_json::json!(reply.errors);
        let payload = if self == Self::Current { &errors } else { &errors[0] };
        frames("error", id, payload.to_string().into())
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

/// A short message is one frame. A long one is several, so that its payload is not copied.
fn frames(kind: &str, id: &str, payload: Bytes) -> impl Iterator<Item = Message> + use<> {
    let head = [r#"{"type":""#, kind, r#"","id":"#, id, r#","payload":"#].map(str::as_bytes);
    let [a, b, c, d, e] = head;
    let (short, long) = if payload.len() <= MAX_FRAME_BYTES {
        (Some(frame([a, b, c, d, e, &payload, b"}"].concat().into(), Data::Text, true)), None)
    } else {
        (None, Some(Box::new(fragments(head.concat().into(), payload))))
    };
    short.into_iter().chain(long.into_iter().flatten())
}

fn fragments(head: Bytes, payload: Bytes) -> impl Iterator<Item = Message> {
    let starts = (0..payload.len()).step_by(MAX_FRAME_BYTES);
    let slice =
        move |start: usize| payload.slice(start..payload.len().min(start + MAX_FRAME_BYTES));
    std::iter::once(frame(head, Data::Text, false))
        .chain(starts.map(slice).map(|slice| frame(slice, Data::Continue, false)))
        .chain([frame("}".into(), Data::Continue, true)])
}

fn frame(bytes: Bytes, data: Data, is_last: bool) -> Message {
    Message::Frame(Frame::message(bytes, OpCode::Data(data), is_last))
}
