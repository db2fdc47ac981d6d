//! Telling members what happened to their posts. Writes `notification`.

mod access;
mod handler;
mod inbox;

pub use self::handler::HANDLER;
pub use self::inbox::{InboxPage, NotificationFor, UnreadCount};
