//! Telling members what concerns them.
//! Writes `notification`, `notified_upvote` and `muted_notification`.

mod access;
mod acts;
mod handler;
mod inbox;
mod official;
pub mod recount;
mod settings;

pub use self::handler::HANDLER;
pub use self::inbox::{InboxPage, NotificationFor, UnreadCounts};
pub use self::settings::{MutedKinds, Selection, forget, mark_read, set_enabled};
