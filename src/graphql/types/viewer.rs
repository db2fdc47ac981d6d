use std::sync::Arc;

use async_graphql::{Context, ID, Object};
use entity::notification::Kind;
use entity::{MemberId, NotificationId, PostId, Source, TagId, UploadId, credential};
use features::accounts::credentials::CredentialOf;
use features::accounts::members::MemberById;
use features::blocks::BlockedPage;
use features::bookmarks::BookmarkPage;
use features::follows::lookups::FolloweePage;
use features::media::lookups::{UploadById, UploadPage, UsedBytes};
use features::messages::Side;
use features::messages::lookups::{ConversationPage, UnreadMessages};
use features::notifications::{InboxPage, MutedKinds, NotificationFor, UnreadCounts};
use features::posts::lookups::PostById;
use features::posts::removal::{DeletedById, DeletedPage};
use features::posts::tag_lookups::TagById;
use features::posts::withholding::{AnyPost, WithheldPage};
use features::timeline::{self, TimelinePage};
use platform::error::{Error, Result};
use platform::store::JournalEnd;
use sea_orm::Iterable;

use super::account::Account;
use super::follow::FOLLOWS;
use super::notification::NotificationGroup;
use super::upload::UploadQuota;
use super::{Conversation, NotificationKind, Nullable, TIMELINE, User, related};
use crate::connection::{
    ConversationConnection, DeletedPostConnection, ImageConnection, List, NotificationConnection,
    PostConnection, PostRecordConnection, Slice, TagConnection, TimelineItemConnection,
    UserConnection,
};
use crate::context::Execution;
use crate::id::{self, GlobalId};

const INBOX: List = List { label: "inbox", sort_keys: 2 };
const CONVERSATIONS: List = List { label: "conversations", sort_keys: 2 };
const BLOCKED: List = List { label: "blocked", sort_keys: 2 };
const BOOKMARKS: List = List { label: "bookmarks", sort_keys: 2 };
const UPLOADS: List = List { label: "uploads", sort_keys: 1 };
const WITHHELD: List = List { label: "withheld", sort_keys: 1 };
const DELETED: List = List { label: "deleted", sort_keys: 1 };

pub struct Viewer(pub MemberId);

impl Viewer {
    async fn credential(&self, ctx: &Context<'_>) -> Result<Arc<credential::Model>> {
        Execution::of(ctx).loaders.load(CredentialOf(self.0)).await?.ok_or(Error::Unauthenticated)
    }
}

/// The journal's end, read once for the request. Notifications and messages are read only after it,
/// so each is either in the response or past the cursor.
async fn journal_end(execution: &Execution) -> Result<i64> {
    Ok(execution.loaders.load(JournalEnd).await?.map_or(0, |position| *position))
}

async fn unread_counts(execution: &Execution, viewer: MemberId) -> Result<Arc<Vec<(Kind, i64)>>> {
    journal_end(execution).await?;
    Ok(execution.loaders.load(UnreadCounts(viewer)).await?.unwrap_or_default())
}

fn clamped(count: i64) -> i32 {
    count.try_into().unwrap_or(i32::MAX)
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

    /// With its domain in ASCII. Null if the account has none.
    async fn email(&self, ctx: &Context<'_>) -> Nullable<String> {
        self.credential(ctx).await.map(|credential| credential.email.clone()).transpose()
    }

    /// False until a new account's address is confirmed, on a site that sends mail. Until then it can
    /// only read and manage itself.
    async fn is_active(&self, ctx: &Context<'_>) -> Result<bool> {
        Ok(!Execution::of(ctx).services().mailer.delivers()
            || !self.credential(ctx).await?.needs_activation)
    }

    /// `FORBIDDEN` to an API token.
    async fn account(&self, ctx: &Context<'_>) -> Nullable<Account> {
        let account = async {
            Ok(Account {
                session: Execution::of(ctx).session()?,
                credential: self.credential(ctx).await?,
            })
        };
        Some(account.await)
    }

    /// The member's images, the latest first.
    async fn uploads(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<ImageConnection> {
        let page = |window| UploadPage { viewer: self.0, window };
        UPLOADS
            .page(ctx, first, after, page, |id| UploadById(UploadId(id)))
            .await
            .map(ImageConnection)
    }

    /// How much room their images take.
    async fn upload_quota(&self, ctx: &Context<'_>) -> Result<UploadQuota> {
        let execution = Execution::of(ctx);
        let used = execution.loaders.load(UsedBytes(self.0)).await?.map_or(0, |bytes| *bytes);
        Ok(UploadQuota {
            used_bytes: used as f64,
            limit_bytes: execution.services().uploads.quota as f64,
        })
    }

    /// How many of `notifications` are unread.
    async fn unread_notification_count(&self, ctx: &Context<'_>) -> Result<i32> {
        let counts = unread_counts(Execution::of(ctx), self.0).await?;
        Ok(clamped(counts.iter().map(|(_, count)| count).sum()))
    }

    /// One for each kind of notification.
    async fn notification_groups(&self, ctx: &Context<'_>) -> Result<Vec<NotificationGroup>> {
        let execution = Execution::of(ctx);
        let counts = unread_counts(execution, self.0).await?;
        let muted = execution.loaders.load(MutedKinds(self.0)).await?.unwrap_or_default();
        let groups = Kind::iter().map(|kind| NotificationGroup {
            kind: kind.into(),
            unread_count: counts
                .iter()
                .find(|(counted, _)| *counted == kind)
                .map_or(0, |(_, count)| clamped(*count)),
            is_enabled: !muted.contains(&kind),
        });
        Ok(groups.collect())
    }

    /// How many private messages are unread.
    async fn unread_message_count(&self, ctx: &Context<'_>) -> Result<i32> {
        let execution = Execution::of(ctx);
        journal_end(execution).await?;
        Ok(execution.loaders.load(UnreadMessages(self.0)).await?.map_or(0, |count| clamped(*count)))
    }

    /// The one with the latest message first.
    async fn conversations(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<ConversationConnection> {
        journal_end(Execution::of(ctx)).await?;
        let page = |window| ConversationPage { viewer: self.0, window };
        let row = |other| Side { owner: self.0, other: MemberId(other) };
        CONVERSATIONS.page(ctx, first, after, page, row).await.map(ConversationConnection)
    }

    /// The conversation with one member. Null if it has no message.
    async fn conversation(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The other participant.")] user_id: ID,
    ) -> Nullable<Conversation> {
        let execution = Execution::of(ctx);
        match journal_end(execution).await.and(GlobalId::parse_user(&user_id)) {
            Ok(other) => related(execution, other.map(|other| Side { owner: self.0, other })).await,
            Err(error) => Some(Err(error)),
        }
    }

    /// What the members, questions and tags that the member follows did, the latest first.
    async fn timeline(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<TimelineItemConnection> {
        let (execution, window) = (Execution::of(ctx), TIMELINE.window(first, after)?);
        let key = TimelinePage { viewer: self.0, window: window.clone(), newer_than: 0 };
        let found =
            execution.loaders.load(key).await?.ok_or_else(|| Error::internal("no timeline"))?;
        if found.is_cold {
            timeline::keep_warm(execution.store(), self.0);
        }
        let items = found.items.iter().map(|item| item.clone().map(Into::into)).collect();
        Ok(TimelineItemConnection(Slice::new(TIMELINE, &window, Some(found.page.clone()), items)))
    }

    /// The tags that the member follows, the latest first.
    async fn followed_tags(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<TagConnection> {
        let page = |window| FolloweePage {
            member: self.0,
            like: TagId(0).into(),
            shared_with: None,
            window,
        };
        FOLLOWS
            .page(ctx, first, after, page, |source| TagById(TagId(source / Source::KINDS)))
            .await
            .map(TagConnection)
    }

    /// The members whom the member has blocked, the latest first.
    async fn blocked_users(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<UserConnection> {
        let page = |window| BlockedPage { viewer: self.0, window };
        BLOCKED
            .page(ctx, first, after, page, |id| MemberById(MemberId(id)))
            .await
            .map(UserConnection)
    }

    /// Subscribe from here to miss nothing that happens after this query.
    async fn event_cursor(&self, ctx: &Context<'_>) -> Result<String> {
        journal_end(Execution::of(ctx)).await.map(id::event_cursor)
    }

    /// Newest first.
    async fn notifications(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Only those of this kind.")] kind: Option<NotificationKind>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<NotificationConnection> {
        journal_end(Execution::of(ctx)).await?;
        let page = |window| InboxPage { viewer: self.0, kind: kind.map(Into::into), window };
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

    /// The member's posts that are held or hidden, with the reasons, the last written first.
    async fn withheld_posts(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<PostRecordConnection> {
        let page = |window| WithheldPage { viewer: self.0, window };
        WITHHELD
            .page(ctx, first, after, page, |id| AnyPost(PostId(id)))
            .await
            .map(PostRecordConnection)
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
