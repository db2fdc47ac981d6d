//! The rules of the community, a folder per feature. They know nothing of GraphQL or HTTP.

pub mod accounts;
pub mod blocks;
pub mod bookmarks;
pub mod follows;
pub mod import;
pub mod messages;
pub mod notifications;
pub mod posts;
pub mod timeline;
pub mod votes;

use std::sync::Arc;

use crate::events::Event;
use crate::platform::rate_limit::RateLimiter;
use crate::platform::store;

pub type Store = store::Store<Event>;
type Transaction = store::Transaction<Event>;

/// What features need in order to act.
pub struct Services {
    pub store: Arc<Store>,
    pub limiter: RateLimiter,
    pub views: posts::views::Views,
}
