use async_graphql::{Context, Enum, ID, Object, SimpleObject};
use entity::PostId;
use entity::notification::Kind;
use features::accounts::members::MemberById;
use features::audit::EntryById;
use features::moderation::announcements::AnnouncementById;
use features::posts::lookups::PostById;
use platform::error::Result;

use super::date_time::DateTime;
use super::upload::body_text;
use super::{Nullable, Post, Question, User, related, wraps};
use crate::context::Execution;
use crate::id::{self, GlobalId};
use crate::staff::audit::ModerationNotice;
use crate::staff::record::PostRecord;
use crate::viewer_attributes::ViewerAttribute;

/// What a notification is about.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "entity::notification::Kind")]
pub enum NotificationKind {
    /// Someone answered the viewer's question.
    Answer,
    /// Someone commented under the viewer's question or answer.
    Comment,
    /// Someone upvoted the viewer's post.
    Upvote,
    /// Someone named the viewer in a post, as `@username`.
    Mention,
    /// The asker accepted the viewer's answer.
    Accepted,
    /// Someone replied to the viewer's comment.
    Reply,
    /// Someone followed the viewer.
    Follower,
    /// Someone answered a question that the viewer follows.
    FollowedQuestion,
    /// An administrator told everyone something. `announcement` has it.
    Announcement,
    /// A moderator hid the viewer's post. `hiddenPost` has it, with the reason.
    PostHidden,
    /// A moderator approved the viewer's held post, or showed their hidden one again.
    PostApproved,
    /// A moderator removed something else of the viewer's. `moderation` says what, and why.
    Moderated,
}

wraps!(Notification, entity::notification::Model);

/// Something that the viewer is told of.
#[Object]
impl Notification {
    /// Opaque, and unique across all types.
    pub async fn id(&self) -> ID {
        GlobalId::Notification(self.0.id).into()
    }

    /// What happened.
    async fn kind(&self) -> NotificationKind {
        self.0.kind.into()
    }

    /// Who did it, or the latest of them. Null when the account is gone, blocked or removed as
    /// a spammer, and for what staff did.
    async fn actor(&self, ctx: &Context<'_>) -> Nullable<User> {
        let (execution, actor) = (Execution::of(ctx), self.0.actor_id?);
        let welcome = async {
            if execution.holds(ViewerAttribute::Blocks(actor)).await? {
                return Ok(None);
            }
            let actor = execution.loaders.load(MemberById(actor)).await?;
            Ok(actor.filter(|actor| !actor.is_spammer).map(User::from))
        };
        welcome.await.transpose()
    }

    /// How many did it. Upvotes on one post merge into one notification.
    async fn actor_count(&self) -> i32 {
        self.0.actor_count
    }

    /// The thread where it happened.
    async fn question(&self, ctx: &Context<'_>) -> Nullable<Question> {
        related(Execution::of(ctx), self.0.question_id.map(PostById)).await
    }

    /// The post that was written, upvoted, accepted or approved.
    async fn post(&self, ctx: &Context<'_>) -> Nullable<Post> {
        related(Execution::of(ctx), self.0.post_id.map(PostById)).await
    }

    /// Null for the other kinds.
    async fn announcement(&self, ctx: &Context<'_>) -> Nullable<Announcement> {
        related(
            Execution::of(ctx),
            (self.0.kind == Kind::Announcement).then_some(AnnouncementById(self.0.subject_id)),
        )
        .await
    }

    /// As it is now. Null for the other kinds.
    async fn hidden_post(&self, ctx: &Context<'_>) -> Nullable<PostRecord> {
        let post = (self.0.kind == Kind::PostHidden).then_some(PostId(self.0.subject_id))?;
        PostRecord::for_viewer(Execution::of(ctx), Some(post)).await
    }

    /// Null for the other kinds.
    async fn moderation(&self, ctx: &Context<'_>) -> Nullable<ModerationNotice> {
        let entry = (self.0.kind == Kind::Moderated).then_some(EntryById(self.0.subject_id));
        related(Execution::of(ctx), entry).await
    }

    /// Whether the viewer has read it.
    async fn is_read(&self) -> bool {
        self.0.is_read
    }

    /// When the viewer was last told.
    async fn created_at(&self) -> DateTime {
        DateTime(self.0.created_at)
    }
}

/// One step of the viewer's notification stream.
#[derive(SimpleObject)]
pub struct NotificationEvent {
    /// Subscribe with this as `after` to resume from here.
    pub cursor: String,
    /// Null when `mustRefetch` is true.
    pub notification: Option<Notification>,
    /// The cursor was too old to replay from: query again, then go on from this event's cursor.
    pub must_refetch: bool,
}

/// The viewer's notifications of one kind. `notifications(kind:)` lists them.
#[derive(SimpleObject)]
pub struct NotificationGroup {
    /// The kind.
    pub kind: NotificationKind,
    /// How many are unread.
    pub unread_count: i32,
    /// Whether the viewer gets new ones.
    pub is_enabled: bool,
}

wraps!(Announcement, entity::announcement::Model);

/// What an administrator told everyone.
#[Object]
impl Announcement {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        id::encode("Announcement", &[self.0.id]).into()
    }

    /// Markdown.
    async fn body(&self, ctx: &Context<'_>) -> Result<String> {
        body_text(Execution::of(ctx), &self.0.source_body).await
    }

    /// Sanitised HTML.
    async fn body_html(&self, ctx: &Context<'_>) -> Result<String> {
        body_text(Execution::of(ctx), &self.0.html).await
    }
}
