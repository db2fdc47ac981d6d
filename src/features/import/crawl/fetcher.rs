//! Fetches a recipe's pages: only from its hosts, as robots.txt allows, and no faster than its limits.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use encoding_rs::Encoding;
use platform::web;
use reqwest::StatusCode;
use reqwest::header::{CONTENT_TYPE, HeaderName, LOCATION, RETRY_AFTER};
use texting_robots::Robot;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep_until};
use url::{Origin, Url};

use super::recipe::Recipe;

const AGENT: &str = "wenda";
const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REDIRECTS: usize = 5;
const RETRIES: usize = 3;
/// Of a wait that the site asks for.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// RFC 9309 asks that this much be read.
const ROBOTS_BYTES: usize = 500 << 10;

/// Why a page was not read.
pub enum Miss {
    /// The recipe's `max_pages` have been.
    Enough,
    Because(String),
}

impl<T: Into<String>> From<T> for Miss {
    fn from(reason: T) -> Self {
        Self::Because(reason.into())
    }
}

pub struct Fetched {
    /// After any redirects.
    pub url: Url,
    pub bytes: Vec<u8>,
    pub declared: Option<&'static Encoding>,
}

struct Reply {
    status: StatusCode,
    location: Option<Url>,
    kind: Option<mime::Mime>,
    bytes: Vec<u8>,
    is_cut: bool,
}

pub struct Fetcher<'a> {
    recipe: &'a Recipe,
    client: reqwest::Client,
    robots: Mutex<HashMap<Origin, Result<Rc<Robot>, String>>>,
    pause: Cell<Duration>,
    /// Held by whoever goes next.
    turn: Mutex<()>,
    last_request: Cell<Option<Instant>>,
    not_before: Cell<Instant>,
    pages: Cell<u64>,
}

impl<'a> Fetcher<'a> {
    pub fn new(recipe: &'a Recipe) -> anyhow::Result<Self> {
        let agent = format!("{AGENT}/{}", env!("CARGO_PKG_VERSION"));
        Ok(Self {
            recipe,
            client: web::builder().user_agent(agent).timeout(TIMEOUT).build()?,
            robots: Mutex::default(),
            pause: Duration::from_secs_f64(1.0 / recipe.limits.requests_per_second).into(),
            turn: Mutex::default(),
            last_request: None.into(),
            not_before: Instant::now().into(),
            pages: 0.into(),
        })
    }

    pub async fn page(&self, mut url: Url) -> Result<Fetched, Miss> {
        let max_kib = self.recipe.limits.max_page_kib;
        for redirects in 0..=MAX_REDIRECTS {
            if !self.recipe.allows(&url) {
                return Err("it is not on the recipe's hosts".into());
            } else if !self.robot(&url).await?.allowed(url.as_str()) {
                return Err("robots.txt forbids it".into());
            } else if redirects == 0
                && self.pages.replace(self.pages.get() + 1) >= self.recipe.limits.max_pages
            {
                return Err(Miss::Enough);
            }
            let Reply { status, location, kind, bytes, is_cut } =
                self.get(&url, max_kib << 10).await?;
            if let Some(location) = location {
                url = location;
                continue;
            } else if !status.is_success() {
                return Err(format!("the site answered {status}").into());
            } else if kind.as_ref().is_some_and(|kind| !kind.subtype().as_str().contains("html")) {
                return Err("it is not HTML".into());
            } else if is_cut {
                return Err(format!("it is larger than max_page_kib, {max_kib}").into());
            }
            let declared = kind.and_then(|it| {
                Encoding::for_label(it.get_param(mime::CHARSET)?.as_str().as_bytes())
            });
            return Ok(Fetched { url: self.recipe.plain(url), bytes, declared });
        }
        Err("it redirects too often".into())
    }

    async fn robot(&self, url: &Url) -> Result<Rc<Robot>, String> {
        let mut robots = self.robots.lock().await;
        if let Some(known) = robots.get(&url.origin()) {
            return known.clone();
        }
        let robot = self
            .read_robots(url)
            .await
            .map_err(|reason| format!("its robots.txt cannot be read: {reason}"));
        if let Some(delay) =
            robot.as_ref().ok().and_then(|it| Duration::try_from_secs_f32(it.delay?).ok())
        {
            self.pause.set(self.pause.get().max(delay.min(LONGEST_WAIT)));
        }
        robots.entry(url.origin()).or_insert(robot.map(Rc::new)).clone()
    }

    /// A site with none allows everything. One whose file cannot be had allows nothing.
    async fn read_robots(&self, page: &Url) -> Result<Robot, String> {
        let mut url = page.join("/robots.txt").map_err(|error| error.to_string())?;
        for _ in 0..=MAX_REDIRECTS {
            let Reply { status, location, bytes, .. } = self.get(&url, ROBOTS_BYTES).await?;
            match location {
                Some(location) if self.recipe.allows(&location) => url = location,
                Some(location) => {
                    return Err(format!(
                        "it moved to {location}, which is not on the recipe's hosts"
                    ));
                }
                None => {
                    let rules = if status.is_success() { bytes.as_slice() } else { &[] };
                    return Robot::new(AGENT, rules).map_err(|error| error.to_string());
                }
            }
        }
        Err("it redirects too often".into())
    }

    async fn get(&self, url: &Url, max_bytes: usize) -> Result<Reply, String> {
        (|| self.try_get(url, max_bytes))
            .retry(ExponentialBuilder::new().with_max_times(RETRIES))
            .await
    }

    /// Each error is worth another try.
    async fn try_get(&self, url: &Url, max_bytes: usize) -> Result<Reply, String> {
        self.wait_for_turn().await;
        let explain = |error: reqwest::Error| web::explain(&error.without_url());
        let mut response = self.client.get(url.clone()).send().await.map_err(explain)?;
        let (status, header) = (response.status(), |name: HeaderName| {
            Some(String::from_utf8_lossy(response.headers().get(name)?.as_bytes()).into_owned())
        });
        if status.is_server_error()
            || [StatusCode::TOO_MANY_REQUESTS, StatusCode::REQUEST_TIMEOUT].contains(&status)
        {
            let wait = header(RETRY_AFTER)
                .and_then(|it| it.parse().ok())
                .map_or(Duration::ZERO, Duration::from_secs);
            self.not_before.set(self.not_before.get().max(Instant::now() + wait.min(LONGEST_WAIT)));
            return Err(format!("the site answered {status}"));
        }
        let location =
            header(LOCATION).filter(|_| status.is_redirection()).and_then(|it| url.join(&it).ok());
        let (kind, mut bytes) = (header(CONTENT_TYPE).and_then(|it| it.parse().ok()), Vec::new());
        while bytes.len() <= max_bytes
            && let Some(chunk) = response.chunk().await.map_err(explain)?
        {
            bytes.extend_from_slice(&chunk);
        }
        Ok(Reply { status, location, kind, is_cut: bytes.len() > max_bytes, bytes })
    }

    async fn wait_for_turn(&self) {
        let _turn = self.turn.lock().await;
        let due = || {
            self.last_request
                .get()
                .map(|last| last + self.pause.get())
                .max(Some(self.not_before.get()))
        };
        while let Some(due) = due().filter(|due| *due > Instant::now()) {
            sleep_until(due).await;
        }
        self.last_request.set(Some(Instant::now()));
    }
}
