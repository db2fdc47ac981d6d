//! The web app's page, with a head that tells search engines and link previews what it shows.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use content::html::escape;
use entity::PostId;
use entity::post::Kind;
use features::posts::lookups::PostById;
use features::{Services, settings};
use graphql::{ID_ENCODER, post_id};
use platform::error::Result;

use super::assets;

/// What `playground/index.html` has in place of the head.
const HEAD_MARK: &str = "<title>wenda</title>";
/// Tells the app to show that module.
const LIFTING_MARK: &str = r#"<meta name="wenda-lifting" content="on" />"#;
/// The first segments of the app's routes. The rest of a path is the app's to judge.
const PUBLIC_SECTIONS: [&str; 4] = ["", "tags", "users", "leaderboard"];
const UNLISTED_SECTIONS: [&str; 9] = [
    "account",
    "ask",
    "members",
    "messages",
    "notifications",
    "posts",
    "search",
    "settings",
    "staff",
];

pub fn question_url(public_url: &str, question: PostId) -> String {
    format!("{public_url}/questions/{}", (ID_ENCODER.post)(question))
}

pub async fn page(State(state): State<Arc<super::State>>, uri: Uri) -> Response {
    // With the database away, the app still loads, and says so.
    let head = async {
        state.executor.ensure_ready().await?;
        head(&state.services, uri.path()).await
    };
    let (status, head) =
        head.await.unwrap_or_else(|_| (StatusCode::SERVICE_UNAVAILABLE, HEAD_MARK.into()));
    let head = head + if state.services.site.has_lifting { LIFTING_MARK } else { "" };
    let html = assets::built_page("index.html", &state.base_path).replacen(HEAD_MARK, &head, 1);
    // Posts may show images from anywhere, and ours are named by the public URL.
    let policy = format!(
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
         img-src 'self' {} https: data: blob:; connect-src 'self'; form-action 'self'; \
         base-uri 'none'; frame-ancestors 'none'",
        state.public_origin
    );
    (status, assets::page(html, &policy)).into_response()
}

async fn head(services: &Services, path: &str) -> Result<(StatusCode, String)> {
    let site = settings::current(&services.store).await?;
    let (name, public_url) = (escape(&site.name), &services.site.public_url);
    let mut segments = path.split('/').skip(1);
    let section = segments.next().unwrap_or_default();
    if PUBLIC_SECTIONS.contains(&section) || (section == "lifting" && services.site.has_lifting) {
        let tags = preview_tags("website", &site.name, &site.description, &site.name);
        return Ok((StatusCode::OK, format!("<title>{name}</title>{tags}")));
    }
    if section == "questions"
        && let Some(id) = segments.next().and_then(post_id)
        && let Some(question) = services.store.get(PostById(id)).await?
        && question.kind == Kind::Question
    {
        let title = question.title.as_deref().unwrap_or(&site.name);
        let excerpt = question.excerpt.as_deref().unwrap_or_default();
        let (tags, url) =
            (preview_tags("article", title, excerpt, &site.name), question_url(public_url, id));
        let (title, url) = (escape(title), escape(&url));
        let head = format!(
            r#"<title>{title} · {name}</title>{tags}<meta property="og:url" content="{url}" /><link rel="canonical" href="{url}" />"#
        );
        return Ok((StatusCode::OK, head));
    }
    let is_known = UNLISTED_SECTIONS.contains(&section);
    let status = if is_known { StatusCode::OK } else { StatusCode::NOT_FOUND };
    Ok((status, format!(r#"<title>{name}</title><meta name="robots" content="noindex" />"#)))
}

fn preview_tags(kind: &str, title: &str, description: &str, site_name: &str) -> String {
    let tags = [
        ("name", "description", description),
        ("property", "og:type", kind),
        ("property", "og:title", title),
        ("property", "og:description", description),
        ("property", "og:site_name", site_name),
    ];
    let filled = tags.into_iter().filter(|(.., content)| !content.is_empty());
    filled
        .map(|(key, name, content)| {
            format!(r#"<meta {key}="{name}" content="{}" />"#, escape(content))
        })
        .collect()
}
