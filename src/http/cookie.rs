//! The session cookie, and the pages that may use it.

use axum::http::header::{COOKIE, HOST, ORIGIN, SET_COOKIE};
use axum::http::{HeaderMap, HeaderValue};
use axum::response::Response;
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use features::accounts::sign_ins;
use graphql::{Client, CookieChange};
use platform::digest::sha256_hex;

use super::State;

/// The most that browsers allow. The server decides when the session ends.
const REMEMBERED_FOR: Duration = Duration::days(400);

fn is_secure(state: &State) -> bool {
    state.public_origin.starts_with("https:")
}

/// Under the prefix, no other host or plain-HTTP page can plant one. The prefix demands `Path=/`, so
/// it is the name that keeps apart the sites on one host.
pub fn name(is_secure: bool, base_path: &str) -> String {
    let name = if is_secure { "__Host-wenda_session" } else { "wenda_session" };
    if base_path.is_empty() {
        name.into()
    } else {
        format!("{name}_{}", &sha256_hex(base_path)[..8])
    }
}

/// Whether a page that the operator has not allowed made the browser send this request.
pub fn is_from_foreign_page(state: &State, headers: &HeaderMap) -> bool {
    let Some(origin) = headers.get(ORIGIN) else {
        // Links, images and scripts come with no Origin.
        return headers
            .get("sec-fetch-site")
            .is_some_and(|site| site == "cross-site" || site == "same-site");
    };
    let origin = origin.to_str().unwrap_or_default();
    let host = origin
        .strip_prefix("https://")
        .or(origin.strip_prefix("http://").filter(|_| !is_secure(state)));
    let is_same_host = host.zip(headers.get(HOST)).is_some_and(|(host, own)| own == host);
    !(is_same_host
        || origin == state.public_origin
        || state.cors_origins.iter().any(|allowed| allowed == origin))
}

/// The token in the cookie. A foreign page gets no use of it, even from a sibling subdomain, which
/// SameSite would let through.
pub fn token(state: &State, headers: &HeaderMap) -> Option<String> {
    // Another application on this host may have cookies that are not ASCII.
    let lines =
        headers.get_all(COOKIE).into_iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let cookie = lines
        .flat_map(Cookie::split_parse)
        .flatten()
        .find(|cookie| cookie.name() == state.cookie_name)?;
    (!is_from_foreign_page(state, headers)).then(|| cookie.value().to_owned())
}

pub async fn apply(
    state: &State,
    client: &Client,
    change: Option<Box<CookieChange>>,
    mut response: Response,
) -> Response {
    let Some(change) = change else { return response };
    match (&*change, client.is_by_cookie) {
        // Signing a bearer token out leaves alone a cookie that may be someone else's.
        (CookieChange::Clear, false) => return response,
        // Or other tabs' sockets would outlive the next logout. If this fails, it expires.
        (CookieChange::Set { reads_tokens: false, .. }, true) => {
            let ending = async {
                sign_ins::logout(&state.services, &state.executor.identify(client).await?).await
            };
            let _ = Box::pin(ending).await;
        }
        _ => {}
    }
    response.headers_mut().extend(header(state, *change).map(|value| (SET_COOKIE, value)));
    response
}

fn header(state: &State, change: CookieChange) -> Option<HeaderValue> {
    let (value, lifetime) = match change {
        CookieChange::Set { token, is_remembered, .. } => {
            (token, is_remembered.then_some(REMEMBERED_FOR))
        }
        CookieChange::Clear => (String::new(), Some(Duration::ZERO)),
    };
    let cookie = Cookie::build((&state.cookie_name, value))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax);
    let mut cookie = cookie.secure(is_secure(state)).build();
    cookie.set_max_age(lifetime);
    cookie.to_string().try_into().ok()
}
