//! Replies, and how errors appear in them.

use async_graphql::{ErrorExtensionValues, Response, ServerError, Value};
use content::translation::Language;
use platform::error::Error;
use platform::request_id::RequestId;
use platform::throttle::OncePerSecond;

use super::json;

const MAX_ERRORS: usize = 20;
/// The libraries' messages quote the client's input, which may be long.
const MAX_MESSAGE_LENGTH: usize = 500;

/// The result of an operation. It has no `data` if the operation was refused before it began.
pub struct Reply {
    pub data: Option<Value>,
    pub errors: Vec<ServerError>,
    pub cookie: Option<Box<CookieChange>>,
}

/// What signing in or out asks of a transport that has cookies.
pub enum CookieChange {
    /// A client that reads tokens may still be using the one that was in the cookie.
    Set {
        token: String,
        is_remembered: bool,
        reads_tokens: bool,
    },
    Clear,
}

impl Reply {
    pub(super) fn refusing(errors: impl IntoIterator<Item = ServerError>) -> Self {
        Self { data: None, errors: present(errors), cookie: None }
    }

    /// An error of Apollo's persisted queries, which clients recognise by message or by code.
    pub(super) fn persisted_query_error(message: &str, code: &str) -> Self {
        let mut error = ServerError::new(message, None);
        error.extensions.get_or_insert_default().set("code", code);
        Self { data: None, errors: vec![error], cookie: None }
    }

    pub fn in_language(mut self, language: Language) -> Self {
        for error in &mut self.errors {
            error.message = language.translate(&error.message);
        }
        self
    }

    /// The `extensions.code` of each error. All are the server's own words.
    pub fn codes(&self) -> impl Iterator<Item = &str> {
        self.errors.iter().filter_map(|error| match error.extensions.as_ref()?.get("code")? {
            Value::String(code) => Some(code.as_str()),
            _ => None,
        })
    }

    pub fn has_code(&self, code: &str) -> bool {
        self.codes().any(|found| found == code)
    }

    /// Whether the same operation may well succeed in a moment.
    pub fn is_passing_failure(&self) -> bool {
        self.codes().any(|code| matches!(code, "UNAVAILABLE" | "RATE_LIMITED"))
    }

    pub fn write_json(&self, written: &mut Vec<u8>) {
        if let Some(data) = &self.data {
            written.extend_from_slice(br#"{"data":"#);
            json::write(data, written);
        }
        if self.data.is_none() || !self.errors.is_empty() {
            written.push(if self.data.is_some() { b',' } else { b'{' });
            written.extend_from_slice(br#""errors":"#);
            json::write_plain(&self.errors, written);
        }
        written.push(b'}');
    }

    pub fn to_json_bytes(&self) -> Vec<u8> {
        let mut written = Vec::with_capacity(1024);
        self.write_json(&mut written);
        written
    }

    pub fn to_json(&self) -> String {
        String::from_utf8(self.to_json_bytes()).expect("JSON is UTF-8")
    }
}

impl From<Response> for Reply {
    fn from(response: Response) -> Self {
        Self { data: Some(response.data), errors: present(response.errors), cookie: None }
    }
}

impl From<Error> for Reply {
    fn from(error: Error) -> Self {
        let mut error = async_graphql::Error::from(error).into_server_error(Default::default());
        error.locations.clear();
        Self::refusing([error])
    }
}

fn present(errors: impl IntoIterator<Item = ServerError>) -> Vec<ServerError> {
    let mut errors: Vec<_> = errors.into_iter().take(MAX_ERRORS).collect();
    for error in &mut errors {
        let ours = match &error.source {
            // The libraries' own errors, which have no source, are all about the request.
            None => Error::BadInput(content::text::shorten(&error.message, MAX_MESSAGE_LENGTH)),
            Some(source) => source
                .downcast_ref::<Error>()
                .cloned()
                .unwrap_or_else(|| Error::internal(&error.message)),
        };
        error.message = ours.to_string();
        error.extensions = Some(extensions(&ours));
    }
    errors
}

fn extensions(error: &Error) -> ErrorExtensionValues {
    let mut extensions = ErrorExtensionValues::default();
    let code = match error {
        Error::Mistakes(_) | Error::BadInput(_) => "BAD_USER_INPUT",
        Error::Unauthenticated => "UNAUTHENTICATED",
        Error::Forbidden(_) => "FORBIDDEN",
        Error::TooComplex(_) => "TOO_COMPLEX",
        Error::RateLimited { retry_after } | Error::DailyCapReached { retry_after } => {
            extensions.set("retryAfter", retry_after.as_secs());
            if matches!(error, Error::DailyCapReached { .. }) {
                extensions.set("isSiteWide", true);
            }
            "RATE_LIMITED"
        }
        Error::Unavailable { cause } => {
            static LOGGING: OncePerSecond = OncePerSecond::new();
            if LOGGING.is_due() {
                tracing::warn!(request_id = %RequestId::current(), "unavailable: {cause}");
            }
            "UNAVAILABLE"
        }
        Error::Internal { cause } => {
            let request_id = RequestId::current().to_string();
            tracing::error!(%request_id, "{cause}");
            extensions.set("requestId", request_id);
            "INTERNAL"
        }
    };
    extensions.set("code", code);
    extensions
}
