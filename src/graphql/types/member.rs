use async_graphql::{Context, ID, Object};
use entity::{MemberId, NotificationId};

use super::date_time::DateTime;
use super::{Nullable, related, wraps};
use crate::features::accounts::members::{EmailOf, MemberById};
use crate::features::notifications::{InboxPage, NotificationFor, UnreadCount};
use crate::graphql::connection::{List, NotificationConnection};
use crate::graphql::context::Execution;
use crate::graphql::id::{self, GlobalId};
use crate::platform::error::{Error, Result};
use crate::platform::store::JournalEnd;

const INBOX: List = List { label: "inbox", sort_keys: 1 };

wraps!(User, entity::member::Model);

/// A member, as everyone sees them.
#[Object]
impl User {
    /// Opaque, and unique across all types.
    pub async fn id(&self) -> ID {
        GlobalId::User(self.0.id).into()
    }

    /// Unique, even among names that only look alike.
    async fn username(&self) -> &str {
        &self.0.username
    }

    /// The name to show, as plain text. Others may have the same.
    async fn display_name(&self) -> &str {
        &self.0.display_name
    }

    /// An absolute URL.
    async fn avatar_url(&self, ctx: &Context<'_>) -> String {
        [
            Execution::of(ctx).public_url(),
            "/avatars/",
            itoa::Buffer::new().format(self.0.id.0),
            ".svg",
        ]
        .concat()
    }

    /// Starts at 1. An upvote on a question or answer adds 10, and a downvote takes 2.
    async fn reputation(&self) -> i32 {
        self.0.reputation
    }

    /// When the member joined.
    async fn created_at(&self) -> DateTime {
        DateTime(self.0.created_at)
    }
}

pub struct Viewer(pub MemberId);

/// The journal's end, read once for the request. Notifications are read only after it, so each is
/// either in the response or past the cursor.
async fn journal_end(execution: &Execution) -> Result<i64> {
    Ok(execution.loaders.load(JournalEnd).await?.map_or(0, |position| *position))
}

/// What only the signed-in member may see.
#[Object]
impl Viewer {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        GlobalId::Viewer(self.0).into()
    }

    /// The member's public side.
    async fn user(&self, ctx: &Context<'_>) -> Result<User> {
        related(Execution::of(ctx), Some(MemberById(self.0))).await.ok_or(Error::Unauthenticated)?
    }

    /// As the member typed it. Null if the account has none.
    async fn email(&self, ctx: &Context<'_>) -> Nullable<String> {
        let email = Execution::of(ctx).loaders.load(EmailOf(self.0)).await;
        Some(email.transpose()?.map(|email| email.to_string()))
    }

    /// How many of `notifications` are unread.
    async fn unread_notification_count(&self, ctx: &Context<'_>) -> Result<i32> {
        let execution = Execution::of(ctx);
        journal_end(execution).await?;
        let count = execution.loaders.load(UnreadCount(self.0)).await?;
        Ok(count.map_or(0, |count| i32::try_from(*count).unwrap_or(i32::MAX)))
    }

    /// Subscribe from here to miss nothing that happens after this query.
    async fn event_cursor(&self, ctx: &Context<'_>) -> Result<String> {
        journal_end(Execution::of(ctx)).await.map(id::event_cursor)
    }

    /// Newest first.
    async fn notifications(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<NotificationConnection> {
        let (execution, viewer, window) = (Execution::of(ctx), self.0, INBOX.window(first, after)?);
        journal_end(execution).await?;
        let page = InboxPage { viewer, window: window.clone() };
        let row = |id| NotificationFor { viewer, id: NotificationId(id) };
        INBOX.load(execution, &window, Some(page), row).await.map(NotificationConnection)
    }
}
