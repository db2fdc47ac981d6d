//! The rules of the community, a folder per feature. They know nothing of GraphQL or HTTP.

pub mod accounts;
mod all;
pub mod audit;
pub mod backup;
pub mod blocks;
pub mod bookmarks;
pub mod counters;
pub mod erasure;
pub mod events;
pub mod export;
pub mod follows;
pub mod import;
pub mod lifting;
pub mod media;
pub mod messages;
pub mod moderation;
pub mod notifications;
pub mod posts;
pub mod ranking;
pub mod registry;
pub mod search;
pub mod settings;
pub mod stats;
pub mod timeline;
pub mod votes;
pub mod webhooks;
pub mod words;

use std::sync::Arc;

use chrono::FixedOffset;
use content::phone::Region;
use content::translation::Language;
use entity::{MemberId, PostId};
use platform::mail::Mailer;
use platform::rate_limit::RateLimiter;
use platform::store;
use platform::{oidc, sms, webhook};

pub use crate::all::REGISTRY;
use crate::events::Event;

pub type Store = store::Store<Event>;
pub type Transaction = store::Transaction<Event>;

/// How many rows of a deleted account one action removes, so that no commit is long.
const ERASED_AT_ONCE: u64 = 200;

/// What features need in order to act.
pub struct Services {
    pub store: Arc<Store>,
    pub limiter: RateLimiter,
    pub views: posts::views::Views,
    pub visits: stats::UnsavedVisits,
    pub site: Site,
    pub ids: IdEncoder,
    pub mailer: Mailer,
    pub sms: Option<sms::Gateway>,
    pub oidc: Option<oidc::Provider>,
    pub uploads: media::Storage,
    pub words: words::Compiled,
    pub webhooks: webhook::Sender,
}

/// Writes ids as the API does, for exports and webhooks.
#[derive(Clone, Copy)]
pub struct IdEncoder {
    pub post: fn(PostId) -> String,
    pub member: fn(MemberId) -> String,
}

/// The operator's choices. URLs have no trailing slash.
pub struct Site {
    /// The host that members know it by.
    pub name: String,
    pub public_url: String,
    /// The front end, whose pages mailed links open.
    pub app_url: String,
    pub language: Language,
    pub phone_region: Option<Region>,
    /// Where a day of the statistics begins.
    pub utc_offset: FixedOffset,
    pub daily_mail: u32,
    pub daily_codes: u32,
    pub has_lifting: bool,
}
