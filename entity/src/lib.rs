//! SeaORM entities, one a table. Each table has one feature that writes it.

pub mod bookmark;
pub mod credential;
pub mod event;
mod ids;
pub mod import_mark;
pub mod imported_row;
pub mod job;
pub mod member;
pub mod notification;
pub mod post;
pub mod post_credit;
pub mod post_revision;
pub mod post_tag;
pub mod post_text;
pub mod reputation_change;
pub mod sign_in;
pub mod site;
pub mod tag;
pub mod vote;

pub use ids::{MemberId, NotificationId, PostId, TagId};

/// Milliseconds since 1970, in UTC. Integers sort alike in both databases.
pub type Millis = i64;
