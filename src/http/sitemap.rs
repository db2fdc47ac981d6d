//! Lists the questions for search engines: an index, and a sitemap for each block of post ids.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use content::html::escape;
use features::posts::blocks_of_ids::{self, QuestionsInBlock};

use super::rejection::Rejection;
use super::web_app::question_url;

pub async fn robots(State(state): State<Arc<super::State>>) -> String {
    let (base_path, public_url) = (&state.base_path, &state.services.site.public_url);
    format!("User-agent: *\nDisallow: {base_path}/search\nSitemap: {public_url}/sitemap.xml\n")
}

pub async fn index(State(state): State<Arc<super::State>>) -> Result<Response, Rejection> {
    let (store, public_url) = (&state.services.store, &state.services.site.public_url);
    let blocks = 0..=blocks_of_ids::last(&store.db.reader).await?;
    Ok(xml("sitemapindex", "sitemap", blocks.map(|n| format!("{public_url}/sitemaps/{n}.xml"))))
}

pub async fn block(
    State(state): State<Arc<super::State>>,
    Path(file): Path<String>,
) -> Result<Response, Rejection> {
    let (store, public_url) = (&state.services.store, &state.services.site.public_url);
    let number = file.strip_suffix(".xml").and_then(|number| number.parse().ok());
    let Some(number) = number else { return Ok(StatusCode::NOT_FOUND.into_response()) };
    let questions = store.get(QuestionsInBlock(number)).await?.unwrap_or_default();
    // A sitemap may not be empty.
    let home = (number == 0 || questions.is_empty()).then(|| format!("{public_url}/"));
    let urls = home.into_iter().chain(questions.iter().map(|id| question_url(public_url, *id)));
    Ok(xml("urlset", "url", urls))
}

fn xml(root: &str, entry: &str, urls: impl Iterator<Item = String>) -> Response {
    let entries: String =
        urls.map(|url| format!("<{entry}><loc>{}</loc></{entry}>\n", escape(&url))).collect();
    let document = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <{root} xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n{entries}</{root}>\n"
    );
    let headers = [(CONTENT_TYPE, "application/xml; charset=utf-8"), (CACHE_CONTROL, "no-cache")];
    (headers, document).into_response()
}
