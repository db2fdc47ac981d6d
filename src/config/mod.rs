//! The operator's settings: flags, each with a twin in the environment.

mod operations;
mod services;

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use chrono::{FixedOffset, Offset, Utc};
use clap::Args;
use content::phone::{self, Region};
use content::translation::Language;
use ipnet::IpNet;
use platform::db::Location;
use platform::mail::Mailer;
use platform::{blobs, oidc, sms, web};
use url::Url;

use self::operations::Operations;
pub use self::operations::{Logging, OperationSettings};
pub use self::services::ServiceSettings;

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

    /// Your own front end, whose pages mailed links open [default: the public URL]
    #[arg(long, global = true, env = "WENDA_APP_URL", value_name = "URL")]
    pub app_url: Option<String>,

    /// The folder for the SQLite database, uploads and unsent mail [default: data]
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

    /// Turn off rate limits, captchas and socket caps, for load tests [default: on]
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

    /// The longest that the cache keeps a row [default: 600]
    #[arg(long, global = true, env = "WENDA_CACHE_SECONDS", value_name = "SECONDS")]
    pub cache_seconds: Option<String>,

    /// The time between pings on a socket [default: 15]
    #[arg(long, global = true, env = "WENDA_PING_SECONDS", value_name = "SECONDS")]
    pub ping_seconds: Option<String>,

    /// The language of mail and text messages [default: en]
    #[arg(long, global = true, env = "WENDA_LANGUAGE", value_name = "en|zh")]
    pub language: Option<String>,

    /// The country of phone numbers that are typed with no +, like CN or US
    #[arg(long, global = true, env = "WENDA_PHONE_REGION", value_name = "REGION")]
    pub phone_region: Option<String>,

    /// The time zone of the statistics' days, like +08:00 [default: +00:00]
    #[arg(
        long,
        global = true,
        env = "WENDA_UTC_OFFSET",
        value_name = "+HH:MM",
        allow_hyphen_values = true
    )]
    pub utc_offset: Option<String>,

    /// The most links that the site mails in a day [default: 5000]
    #[arg(long, global = true, env = "WENDA_DAILY_MAIL", value_name = "COUNT")]
    pub daily_mail: Option<String>,

    /// The most codes that the site sends to phones in a day [default: 1000]
    #[arg(long, global = true, env = "WENDA_DAILY_CODES", value_name = "COUNT")]
    pub daily_codes: Option<String>,

    /// The room for each member's uploads [default: 500]
    #[arg(long, global = true, env = "WENDA_UPLOAD_QUOTA_MIB", value_name = "MIB")]
    pub upload_quota_mib: Option<String>,

    /// Turn on the module for strength training [default: off]
    #[arg(long, global = true, env = "WENDA_LIFTING", value_name = "on|off")]
    pub lifting: Option<String>,

    #[command(flatten)]
    pub services: ServiceSettings,

    #[command(flatten)]
    pub operations: OperationSettings,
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
    pub(crate) cache_lifetime: Duration,
    pub(crate) ping_interval: Duration,
    pub(crate) app_url: Option<Url>,
    pub(crate) language: Language,
    pub(crate) phone_region: Option<Region>,
    pub(crate) utc_offset: FixedOffset,
    pub(crate) daily_mail: u32,
    pub(crate) daily_codes: u32,
    pub(crate) upload_quota: i64,
    pub(crate) has_lifting: bool,
    pub(crate) mailer: Mailer,
    pub(crate) sms: Option<sms::Gateway>,
    pub(crate) oidc: Option<oidc::Options>,
    pub(crate) blobs: blobs::Location,
    pub(crate) operations: Operations,
}

impl Settings {
    pub fn check(&self) -> anyhow::Result<Config> {
        let listen = address("listen", &self.listen)?;
        let public_url =
            read("public-url", &self.public_url, "a URL like https://ask.example.com", |text| {
                // A page's links start with this path, and a browser takes `//name` for a host.
                web_url(text).filter(|url| !url.path().trim_end_matches('/').contains("//"))
            })?;
        let folder =
            read("data-dir", &self.data_dir, "a folder", |text| Some(PathBuf::from(text)))?
                .unwrap_or("data".into());
        let postgres = read("database-url", &self.database_url, POSTGRES_FORM, |text| {
            is_whole_url(text, &["postgres", "postgresql"]).then(|| text.parse().ok())?
        })?;
        let redis = read("redis-url", &self.redis_url, REDIS_FORM, |text| {
            is_whole_url(text, &REDIS_SCHEMES)
                .then(|| fred::prelude::Config::from_url(text).ok())?
        })?;
        let origins = "origins like https://app.example.com, separated by commas";
        let cors_origins = read("cors-origins", &self.cors_origins, origins, |text| {
            list(text, |item| {
                Some(web_url(item).filter(|url| url.path() == "/")?.origin().ascii_serialization())
            })
        })?;
        let cache_seconds =
            read("cache-seconds", &self.cache_seconds, "a number from 1 to 65535", |text| {
                text.parse::<u16>().ok().filter(|seconds| *seconds >= 1)
            })?;
        let cache_mib = read("cache-mib", &self.cache_mib, "a number from 8 to 65535", |text| {
            text.parse::<u16>().ok().filter(|size| *size >= 8)
        })?;
        let ping_seconds =
            read("ping-seconds", &self.ping_seconds, "a number from 1 to 255", |text| {
                text.parse::<u8>().ok().filter(|seconds| *seconds > 0)
            })?;
        let app_url =
            read("app-url", &self.app_url, "a URL like https://app.example.com", web_url)?;
        let app_origin = app_url.as_ref().map(|url| url.origin().ascii_serialization());
        let language = read("language", &self.language, "en or zh", |text| {
            match text.to_ascii_lowercase().split(['-', '_']).next()? {
                "en" => Some(Language::English),
                "zh" => Some(Language::Chinese),
                _ => None,
            }
        })?;
        let phone_region =
            read("phone-region", &self.phone_region, "two letters, like CN or US", |text| {
                phone::region(text).ok()
            })?;
        let utc_offset = read("utc-offset", &self.utc_offset, "like +08:00 or -05:00", |text| {
            text.parse().ok().filter(|_| text.len() == "+HH:MM".len())
        })?;
        let count =
            |flag, typed| read(flag, typed, "a whole number", |text| text.parse::<u32>().ok());
        Ok(Config {
            app_url,
            language: language.unwrap_or(Language::English),
            phone_region,
            utc_offset: utc_offset.unwrap_or(Utc.fix()),
            daily_mail: count("daily-mail", &self.daily_mail)?.unwrap_or(5000),
            daily_codes: count("daily-codes", &self.daily_codes)?.unwrap_or(1000),
            upload_quota: i64::from(
                count("upload-quota-mib", &self.upload_quota_mib)?.unwrap_or(500),
            ) << 20,
            mailer: self.services.mailer(&folder)?,
            sms: self.services.sms()?,
            oidc: self.services.oidc()?,
            blobs: self.services.blobs(&folder)?,
            listen: listen.unwrap_or(([127, 0, 0, 1], 8000).into()),
            public_url,
            database: match postgres {
                Some(options) => Location::Postgres { options: Box::new(options), folder },
                None => Location::Sqlite { folder },
            },
            redis,
            rate_limits: switch("rate-limits", &self.rate_limits)?.unwrap_or(true),
            has_lifting: switch("lifting", &self.lifting)?.unwrap_or(false),
            cors_origins: cors_origins.into_iter().flatten().chain(app_origin).collect(),
            trusted_proxies: networks("trusted-proxies", &self.trusted_proxies)?,
            operations: self.operations.check()?,
            cache_bytes: usize::from(cache_mib.unwrap_or(128)) << 20,
            cache_lifetime: Duration::from_secs(cache_seconds.unwrap_or(600).into()),
            ping_interval: Duration::from_secs(ping_seconds.unwrap_or(15).into()),
        })
    }
}

const POSTGRES_FORM: &str = "a URL like postgres://USER:PASSWORD@HOST:PORT/DATABASE, with any @ / ? or # in the password percent-encoded";
const REDIS_FORM: &str = "a URL like redis://:PASSWORD@HOST:PORT, redis-cluster://HOST:PORT or redis-sentinel://HOST:PORT?sentinelServiceName=NAME, with any @ / ? or # in the password percent-encoded";
const REDIS_SCHEMES: [&str; 12] = [
    "redis",
    "redis-cluster",
    "redis-sentinel",
    "rediss",
    "rediss-cluster",
    "rediss-sentinel",
    "valkey",
    "valkey-cluster",
    "valkey-sentinel",
    "valkeys",
    "valkeys-cluster",
    "valkeys-sentinel",
];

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

fn switch(flag: &str, typed: &Option<String>) -> anyhow::Result<Option<bool>> {
    read(flag, typed, "on or off", |text| match text.to_ascii_lowercase().as_str() {
        "on" => Some(true),
        "off" => Some(false),
        _ => None,
    })
}

fn address(flag: &str, typed: &Option<String>) -> anyhow::Result<Option<SocketAddr>> {
    read(flag, typed, "an address and port, like 127.0.0.1:8000", |text| {
        text.to_socket_addrs().ok()?.next()
    })
}

fn networks(flag: &str, typed: &Option<String>) -> anyhow::Result<Vec<IpNet>> {
    let network =
        |item: &str| item.parse().ok().or_else(|| Some(item.parse::<IpAddr>().ok()?.into()));
    let expected = "addresses or networks like 10.0.0.0/8, separated by commas";
    Ok(read(flag, typed, expected, |text| list(text, network))?.unwrap_or_default())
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
    let url = web::http_url(text)?;
    let is_bare = url.username().is_empty()
        && url.password().is_none()
        && url.query().is_none()
        && url.fragment().is_none();
    is_bare.then_some(url)
}

impl Config {
    /// The public URL of a server that was bound to `address`.
    pub(crate) fn public_url_for(&self, address: SocketAddr) -> anyhow::Result<Url> {
        if self.mailer.delivers() && self.public_url.is_none() && self.app_url.is_none() {
            ensure!(
                !address.ip().is_unspecified(),
                "WENDA_SMTP_URL needs WENDA_PUBLIC_URL, for the links in mail"
            );
            tracing::warn!("links in mail will lead to {address}: set WENDA_PUBLIC_URL");
        }
        let host = if address.ip().is_unspecified() {
            format!("localhost:{}", address.port())
        } else {
            address.to_string()
        };
        let own = || Url::parse(&format!("http://{host}")).context("set WENDA_PUBLIC_URL");
        self.public_url.clone().map_or_else(own, Ok)
    }
}
