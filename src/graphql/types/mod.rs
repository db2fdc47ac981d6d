//! The schema's object types. Each wraps a row, so that a new column is never public by accident.

mod account;
mod date_time;
mod follow;
mod interfaces;
mod member;
mod message;
mod notification;
mod post;
mod reputation;
mod tag;
mod thread_event;
mod timeline;
mod upload;
mod viewer;

use platform::error::Result;
use platform::store::Lookup;

pub use self::account::{ApiToken, Role, SignInOptions, TokenScope};
pub use self::date_time::DateTime;
pub use self::follow::followable;
pub use self::interfaces::{Commentable, Followable, Node, Post, Votable};
pub use self::member::User;
pub use self::message::{Conversation, Message, MessageEvent};
pub use self::notification::{Announcement, Notification, NotificationEvent, NotificationKind};
pub use self::post::{
    Answer, Comment, DeletedPost, PostKind, Question, Revision, VoteDirection, text as post_text,
    with_mention_links,
};
pub use self::reputation::ReputationChange;
pub use self::tag::Tag;
pub use self::thread_event::{ThreadChange, ThreadEvent};
pub use self::timeline::{TIMELINE, TimelineItem};
pub use self::upload::{Image, upload_json};
pub use self::viewer::Viewer;
use super::context::Execution;

/// What a nullable field returns. Under `Result<Option<T>>`, an error would null the parent.
pub type Nullable<T> = Option<Result<T>>;

/// The object that an optional reference points to.
pub async fn related<L: Lookup, T: From<std::sync::Arc<L::Value>>>(
    execution: &Execution,
    key: Option<L>,
) -> Nullable<T> {
    Some(execution.loaders.load(key?).await.transpose()?.map(T::from))
}

/// Declares an object type that wraps a shared row.
macro_rules! wraps {
    ($object:ident, $row:ty) => {
        pub struct $object(std::sync::Arc<$row>);

        impl From<std::sync::Arc<$row>> for $object {
            fn from(row: std::sync::Arc<$row>) -> Self {
                Self(row)
            }
        }
    };
}
pub(super) use wraps;
