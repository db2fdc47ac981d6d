//! Telling members what concerns them.

mod access;
mod acts;
mod export;
pub(crate) mod feature;
mod handler;
mod inbox;
mod official;
mod recount;
mod settings;

pub use self::inbox::{InboxPage, NotificationFor, UnreadCounts};
pub use self::settings::{MutedKinds, Selection, mark_read, set_enabled};
