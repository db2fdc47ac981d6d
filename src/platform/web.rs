//! Calls to the services that the operator has configured.

use std::error::Error;
use std::time::Duration;

use url::Url;

const TIMEOUT: Duration = Duration::from_secs(10);

/// Follows no redirect, so a request goes only where it was sent.
pub fn builder() -> reqwest::ClientBuilder {
    reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).timeout(TIMEOUT)
}

pub fn client() -> anyhow::Result<reqwest::Client> {
    Ok(builder().build()?)
}

pub fn http_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// An error with its causes, which these libraries leave out of its own text.
pub fn explain(error: &(dyn Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |&error| error.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
