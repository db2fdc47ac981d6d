//! A refusal with an HTTP status. Its body has the shape of a GraphQL error, on every route.

use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use content::translation::Language;
use graphql::Reply;
use platform::error::Error;

pub const JSON: &str = "application/json; charset=utf-8";

pub struct Rejection(pub StatusCode, pub Error);

pub fn reject(status: StatusCode, message: impl Into<String>) -> Rejection {
    Rejection(status, Error::BadInput(message.into()))
}

impl From<Error> for Rejection {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Mistakes(_) | Error::BadInput(_) | Error::TooComplex(_) => {
                StatusCode::BAD_REQUEST
            }
            Error::Unauthenticated => StatusCode::UNAUTHORIZED,
            Error::Forbidden(_) => StatusCode::FORBIDDEN,
            Error::RateLimited { .. } | Error::DailyCapReached { .. } => {
                StatusCode::TOO_MANY_REQUESTS
            }
            Error::Unavailable { .. } => StatusCode::SERVICE_UNAVAILABLE,
            Error::Internal { .. } => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self(status, error)
    }
}

impl Rejection {
    pub fn in_language(self, language: Language) -> Response {
        let headers = [(CONTENT_TYPE, JSON), (CACHE_CONTROL, "no-store")];
        (self.0, headers, Reply::from(self.1).in_language(language).to_json()).into_response()
    }
}

impl IntoResponse for Rejection {
    fn into_response(self) -> Response {
        self.in_language(Language::default())
    }
}
