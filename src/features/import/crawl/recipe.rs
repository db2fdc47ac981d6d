//! The operator's description of a forum.

use std::path::Path;

use anyhow::{Context, ensure};
use encoding_rs::Encoding;
use platform::web;
use serde::Deserialize;
use url::Url;

use crate::import::dates::DateOrder;

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Selector(pub scraper::Selector);

impl TryFrom<String> for Selector {
    type Error = String;

    fn try_from(css: String) -> Result<Self, String> {
        scraper::Selector::parse(&css)
            .map(Self)
            .map_err(|_| format!("{css:?} is not a CSS selector"))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Charset(pub &'static Encoding);

impl TryFrom<String> for Charset {
    type Error = String;

    fn try_from(label: String) -> Result<Self, String> {
        let known = Encoding::for_label_no_replacement(label.as_bytes());
        known
            .map(Self)
            .ok_or(format!("{label:?} is not an encoding; try gbk, big5 or windows-1252"))
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct WebUrl(pub Url);

impl TryFrom<String> for WebUrl {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        let url = web::http_url(&typed);
        url.map(Self).ok_or(format!("{typed:?} is not an http or https URL"))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    pub start: Vec<WebUrl>,
    /// Beside those of `start`, each with its port if that is not the usual one.
    #[serde(default)]
    hosts: Vec<String>,
    /// Those that would make one page seem many, beside the usual ones.
    #[serde(default)]
    drop_parameters: Vec<String>,
    /// Of pages that declare none.
    pub charset: Option<Charset>,
    pub date_order: Option<DateOrder>,
    pub license: Option<String>,
    /// What to leave out of every page, such as signatures.
    pub remove: Option<Selector>,
    pub list: List,
    pub question: Question,
    pub answers: Option<Answers>,
    #[serde(default)]
    pub limits: Limits,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct List {
    pub links: Selector,
    pub next: Option<Selector>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub title: Selector,
    pub body: Selector,
    pub author: Option<Selector>,
    pub date: Option<Selector>,
    pub tags: Option<Selector>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answers {
    /// The others, but for `next`, look inside each of these.
    pub each: Selector,
    pub body: Selector,
    pub author: Option<Selector>,
    pub date: Option<Selector>,
    pub accepted: Option<Selector>,
    pub next: Option<Selector>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub requests_per_second: f64,
    pub concurrency: usize,
    pub max_pages: u64,
    pub max_page_kib: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { requests_per_second: 1.0, concurrency: 2, max_pages: 10_000, max_page_kib: 4096 }
    }
}

fn host_of(url: &Url) -> &str {
    &url[url::Position::BeforeHost..url::Position::AfterPort]
}

impl Recipe {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let reading = || {
            let recipe: Self = toml::from_str(&std::fs::read_to_string(path)?)?;
            let Limits { requests_per_second, concurrency, max_page_kib, .. } = recipe.limits;
            ensure!(!recipe.start.is_empty(), "start needs a URL");
            ensure!(
                (0.01..=1000.0).contains(&requests_per_second),
                "requests_per_second is 0.01 to 1000"
            );
            ensure!((1..=32).contains(&concurrency), "concurrency is 1 to 32");
            ensure!((1..=65_536).contains(&max_page_kib), "max_page_kib is 1 to 65536");
            ensure!(
                recipe.hosts.iter().all(|it| !it.contains('/')),
                "hosts are names like old.example.com, not URLs"
            );
            Ok(recipe)
        };
        reading().with_context(|| format!("cannot read the recipe {}", path.display()))
    }

    pub fn hosts(&self) -> impl Iterator<Item = &str> {
        self.start.iter().map(|url| host_of(&url.0)).chain(self.hosts.iter().map(String::as_str))
    }

    pub fn allows(&self, url: &Url) -> bool {
        matches!(url.scheme(), "http" | "https")
            && self.hosts().any(|host| host.eq_ignore_ascii_case(host_of(url)))
    }

    /// The one spelling of a page's address.
    pub fn plain(&self, mut url: Url) -> Url {
        url.set_fragment(None);
        self.without_passing_parameters(url)
    }

    pub fn without_passing_parameters(&self, mut url: Url) -> Url {
        let is_kept = |pair: &&str| {
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            !is_passing(name, value) && !self.drop_parameters.iter().any(|dropped| dropped == name)
        };
        let query = url
            .query()
            .unwrap_or_default()
            .split('&')
            .filter(is_kept)
            .collect::<Vec<_>>()
            .join("&");
        url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
        url
    }
}

/// A session's id, as forums hand it to a visitor with no cookies, or Discuz's way back to the list.
fn is_passing(name: &str, value: &str) -> bool {
    match name.to_ascii_lowercase().as_str() {
        "s" | "sid" => value.len() >= 24 && value.bytes().all(|byte| byte.is_ascii_hexdigit()),
        "phpsessid" | "jsessionid" => true,
        "extra" => value.is_empty() || value.starts_with("page"),
        _ => false,
    }
}
