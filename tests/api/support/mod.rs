mod account;
mod client;
mod clip;
mod dump;
pub mod images;
mod lived_in;
mod services;
mod site;
mod socket;
mod staff;

use std::time::Duration;

pub use serde_json::{Value, json};

pub use self::account::{Authenticator, picture};
pub use self::client::{Client, PASSWORD, error_code, mistakes, pluck};
pub use self::clip::{Clip, ffmpeg};
pub use self::dump::Dump;
pub use self::services::{Mail, MailSink, SmsGateway};
pub use self::site::{Node, Site};
pub use self::socket::Socket;
pub use self::staff::FilteredSite;

/// Only ever spent by a failing test.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// Waits for something that happens in the background.
pub async fn eventually(what: &str, mut has_happened: impl AsyncFnMut() -> bool) {
    let waiting = async {
        while !has_happened().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(PATIENCE, waiting).await.unwrap_or_else(|_| panic!("never saw: {what}"));
}
