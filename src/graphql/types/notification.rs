use async_graphql::{Context, Enum, ID, Object, SimpleObject};

use super::date_time::DateTime;
use super::{Nullable, Post, Question, User, related, wraps};
use crate::features::accounts::members::MemberById;
use crate::features::posts::lookups::PostById;
use crate::graphql::context::{Execution, Fact};
use crate::graphql::id::GlobalId;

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

    /// Who did it, or the latest of them. Null when the account is gone or blocked.
    async fn actor(&self, ctx: &Context<'_>) -> Nullable<User> {
        let (execution, actor) = (Execution::of(ctx), self.0.actor_id?);
        match execution.holds(Fact::Blocks(actor)).await {
            Ok(is_blocked) => related(execution, (!is_blocked).then_some(MemberById(actor))).await,
            Err(error) => Some(Err(error)),
        }
    }

    /// How many did it. Upvotes on one post merge into one notification.
    async fn actor_count(&self) -> i32 {
        self.0.actor_count
    }

    /// The thread where it happened.
    async fn question(&self, ctx: &Context<'_>) -> Nullable<Question> {
        related(Execution::of(ctx), self.0.question_id.map(PostById)).await
    }

    /// The post that was written, upvoted or accepted.
    async fn post(&self, ctx: &Context<'_>) -> Nullable<Post> {
        related(Execution::of(ctx), self.0.post_id.map(PostById)).await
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
