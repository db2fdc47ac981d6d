//! Files served from the binary: the web app's, GraphiQL, and generated avatars.

use std::borrow::Cow;
use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY,
    X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use content::avatar;
use content::html::escape;

pub const IMMUTABLE: &str = "public, max-age=31536000, immutable";
/// Its editor writes style elements.
const GRAPHIQL_POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'";

/// All but the pages are stored only gzipped.
#[derive(rust_embed::Embed)]
#[folder = "playground/dist"]
struct Built;

/// The build knows nothing of the public URL's path, so it is filled in here.
pub fn built_page(name: &str, base_path: &str) -> String {
    let bytes = Built::get(name).map_or(Cow::default(), |file| file.data);
    let base_path = escape(base_path);
    String::from_utf8_lossy(&bytes)
        .replace(r#""./assets/"#, &format!(r#""{base_path}/assets/"#))
        .replace(r#"data-base-path="""#, &format!(r#"data-base-path="{base_path}""#))
}

pub fn page(html: String, policy: &str) -> Response {
    let headers = [
        (CONTENT_TYPE, "text/html; charset=utf-8"),
        (CACHE_CONTROL, "no-cache"),
        (CONTENT_SECURITY_POLICY, policy),
        (REFERRER_POLICY, "same-origin"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, html).into_response()
}

pub async fn graphiql(State(state): State<Arc<super::State>>) -> Response {
    page(built_page("playground.html", &state.base_path), GRAPHIQL_POLICY)
}

pub async fn file(uri: Uri) -> Response {
    let name = uri.path().trim_start_matches('/');
    let Some(file) = Built::get(&format!("{name}.gz")) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("ttf") => "font/ttf",
        Some("woff2") => "font/woff2",
        _ => "text/plain; charset=utf-8",
    };
    // Only there does a name change with the content.
    let caching = if name.starts_with("assets/") { IMMUTABLE } else { "no-cache" };
    let headers = [
        (CONTENT_TYPE, kind),
        (CONTENT_ENCODING, "gzip"),
        (CACHE_CONTROL, caching),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, file.data).into_response()
}

pub async fn avatar(Path(name): Path<String>) -> Response {
    let Some(seed) = name.strip_suffix(".svg").and_then(|seed| seed.parse().ok()) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    ([(CONTENT_TYPE, "image/svg+xml"), (CACHE_CONTROL, IMMUTABLE)], avatar::svg(seed))
        .into_response()
}
