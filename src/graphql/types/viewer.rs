use async_graphql::{Context, ID, Object};
use entity::{MemberId, NotificationId, PostId};

use super::{Nullable, User, related};
use crate::features::accounts::members::{EmailOf, MemberById};
use crate::features::bookmarks::BookmarkPage;
use crate::features::notifications::{InboxPage, NotificationFor, UnreadCount};
use crate::features::posts::lookups::PostById;
use crate::features::posts::removal::{DeletedById, DeletedPage};
use crate::graphql::connection::{
    DeletedPostConnection, List, NotificationConnection, PostConnection,
};
use crate::graphql::context::Execution;
use crate::graphql::id;
use crate::platform::error::{Error, Result};
use crate::platform::store::JournalEnd;

const INBOX: List = List { label: "inbox", sort_keys: 1 };
const BOOKMARKS: List = List { label: "bookmarks", sort_keys: 2 };
const DELETED: List = List { label: "deleted", sort_keys: 1 };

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
        id::encode("Viewer", &[self.0.0]).into()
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
        journal_end(Execution::of(ctx)).await?;
        let page = |window| InboxPage { viewer: self.0, window };
        let row = |id| NotificationFor { viewer: self.0, id: NotificationId(id) };
        INBOX.page(ctx, first, after, page, row).await.map(NotificationConnection)
    }

    /// The posts that the member has saved, the last saved first.
    async fn bookmarks(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<PostConnection> {
        let page = |window| BookmarkPage { viewer: self.0, window };
        BOOKMARKS.page(ctx, first, after, page, |id| PostById(PostId(id))).await.map(PostConnection)
    }

    /// The posts that the member has deleted, the last written first.
    async fn deleted_posts(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<DeletedPostConnection> {
        let page = |window| DeletedPage { viewer: self.0, window };
        DELETED
            .page(ctx, first, after, page, |id| DeletedById(PostId(id)))
            .await
            .map(DeletedPostConnection)
    }
}
