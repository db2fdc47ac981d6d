//! The operator's settings: flags, each with a twin in the environment.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow};
use clap::Args;
use ipnet::IpNet;
use url::Url;

use crate::platform::db::Location;

/// The settings as typed. They are checked by [`Settings::check`] and not by clap, which would
/// print a bad value, password and all. An empty value counts as none.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Settings")]
pub struct Settings {
    /// The address to serve on [default: 127.0.0.1:8000]
    #[arg(long, global = true, env = "WENDA_LISTEN", value_name = "HOST:PORT")]
    pub listen: Option<String>,

    /// The address that members reach the site at [default: the listen address]
    #[arg(long, global = true, env = "WENDA_PUBLIC_URL", value_name = "URL")]
    pub public_url: Option<String>,

    /// The folder for the SQLite database [default: data]
    #[arg(long, global = true, env = "WENDA_DATA_DIR", value_name = "FOLDER")]
    pub data_dir: Option<String>,

    /// Use PostgreSQL instead of SQLite: postgres://USER:PASSWORD@HOST:PORT/DATABASE
    #[arg(
        long,
        global = true,
        env = "WENDA_DATABASE_URL",
        hide_env_values = true,
        value_name = "URL"
    )]
    pub database_url: Option<String>,

    /// Join other nodes through Redis: redis://:PASSWORD@HOST:PORT
    #[arg(
        long,
        global = true,
        env = "WENDA_REDIS_URL",
        hide_env_values = true,
        value_name = "URL"
    )]
    pub redis_url: Option<String>,

    /// Turn off rate limits and socket caps, for load tests [default: on]
    #[arg(long, global = true, env = "WENDA_RATE_LIMITS", value_name = "on|off")]
    pub rate_limits: Option<String>,

    /// Other origins whose pages may call the API, separated by commas
    #[arg(long, global = true, env = "WENDA_CORS_ORIGINS", value_name = "ORIGINS")]
    pub cors_origins: Option<String>,

    /// Addresses or networks whose X-Forwarded-For is believed, separated by commas
    #[arg(long, global = true, env = "WENDA_TRUSTED_PROXIES", value_name = "NETWORKS")]
    pub trusted_proxies: Option<String>,

    /// The most memory that the cache may hold [default: 128]
    #[arg(long, global = true, env = "WENDA_CACHE_MIB", value_name = "MIB")]
    pub cache_mib: Option<String>,

    /// The time between pings on a socket [default: 15]
    #[arg(long, global = true, env = "WENDA_PING_SECONDS", value_name = "SECONDS")]
    pub ping_seconds: Option<String>,
}

pub struct Config {
    pub(crate) listen: SocketAddr,
    pub(crate) public_url: Option<Url>,
    pub(crate) database: Location,
    pub(crate) redis: Option<fred::prelude::Config>,
    pub(crate) rate_limits: bool,
    pub(crate) cors_origins: Vec<String>,
    pub(crate) trusted_proxies: Vec<IpNet>,
    pub(crate) cache_bytes: usize,
    pub(crate) ping_interval: Duration,
}

impl Settings {
    pub fn check(&self) -> anyhow::Result<Config> {
        let listen =
            read("listen", &self.listen, "an address and port, like 127.0.0.1:8000", |text| {
                text.to_socket_addrs().ok()?.next()
            })?;
        let public_url =
            read("public-url", &self.public_url, "a URL like https://ask.example.com", web_url)?;
        let folder =
            read("data-dir", &self.data_dir, "a folder", |text| Some(PathBuf::from(text)))?;
        let postgres = read("database-url", &self.database_url, POSTGRES_FORM, |text| {
            is_whole_url(text, &["postgres", "postgresql"]).then(|| text.parse().ok())?
        })?;
        let redis = read("redis-url", &self.redis_url, REDIS_FORM, |text| {
            is_whole_url(text, &["redis"]).then(|| fred::prelude::Config::from_url(text).ok())?
        })?;
        let rate_limits = read("rate-limits", &self.rate_limits, "on or off", |text| {
            ["off", "on"].iter().position(|word| word.eq_ignore_ascii_case(text))
        })?;
        let origins = "origins like https://app.example.com, separated by commas";
        let cors_origins = read("cors-origins", &self.cors_origins, origins, |text| {
            list(text, |item| {
                Some(web_url(item).filter(|url| url.path() == "/")?.origin().ascii_serialization())
            })
        })?;
        let networks = "addresses or networks like 10.0.0.0/8, separated by commas";
        let trusted_proxies = read("trusted-proxies", &self.trusted_proxies, networks, |text| {
            list(text, |item| {
                item.parse().ok().or_else(|| Some(item.parse::<IpAddr>().ok()?.into()))
            })
        })?;
        let cache_mib = read("cache-mib", &self.cache_mib, "a number from 8 to 65535", |text| {
            text.parse::<u16>().ok().filter(|size| *size >= 8)
        })?;
        let ping_seconds =
            read("ping-seconds", &self.ping_seconds, "a number from 1 to 255", |text| {
                text.parse::<u8>().ok().filter(|seconds| *seconds > 0)
            })?;
        Ok(Config {
            listen: listen.unwrap_or(([127, 0, 0, 1], 8000).into()),
            public_url,
            database: match postgres {
                Some(options) => Location::Postgres(Box::new(options)),
                None => Location::Sqlite { folder: folder.unwrap_or("data".into()) },
            },
            redis,
            rate_limits: rate_limits != Some(0),
            cors_origins: cors_origins.unwrap_or_default(),
            trusted_proxies: trusted_proxies.unwrap_or_default(),
            cache_bytes: usize::from(cache_mib.unwrap_or(128)) << 20,
            ping_interval: Duration::from_secs(ping_seconds.unwrap_or(15).into()),
        })
    }
}

const POSTGRES_FORM: &str = "a URL like postgres://USER:PASSWORD@HOST:PORT/DATABASE, with any @ / ? or # in the password percent-encoded";
const REDIS_FORM: &str =
    "a URL like redis://:PASSWORD@HOST:PORT, with any @ / ? or # in the password percent-encoded";

fn read<T>(
    flag: &str,
    typed: &Option<String>,
    expected: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> anyhow::Result<Option<T>> {
    let typed = typed.as_deref().map(str::trim).filter(|text| !text.is_empty());
    let variable = flag.to_uppercase().replace('-', "_");
    typed
        .map(|text| {
            parse(text).ok_or_else(|| anyhow!("WENDA_{variable} (--{flag}) must be {expected}"))
        })
        .transpose()
}

fn list<T>(text: &str, parse: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(parse).collect()
}

/// A stray / ? or # in a password would shift part of it into the host or database, which errors name.
fn is_whole_url(text: &str, schemes: &[&str]) -> bool {
    Url::parse(text).is_ok_and(|url| {
        let is_split = url.fragment().is_some() || url.path().contains('@');
        let is_split = is_split || url.query_pairs().any(|(name, _)| name.contains('@'));
        schemes.contains(&url.scheme()) && !is_split
    })
}

fn web_url(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok()?;
    let is_bare = url.username().is_empty()
        && url.password().is_none()
        && url.query().is_none()
        && url.fragment().is_none();
    (is_bare && matches!(url.scheme(), "http" | "https")).then_some(url)
}

impl Config {
    /// The public URL of a server that was bound to `address`.
    pub(crate) fn public_url_for(&self, address: SocketAddr) -> anyhow::Result<Url> {
        let host = if address.ip().is_unspecified() {
            format!("localhost:{}", address.port())
        } else {
            address.to_string()
        };
        let own = || Url::parse(&format!("http://{host}")).context("set WENDA_PUBLIC_URL");
        self.public_url.clone().map_or_else(own, Ok)
    }
}
