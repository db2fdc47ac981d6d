use async_graphql::{Context, Enum, ID, Object};
use features::posts::lookups::PostById;

use super::date_time::DateTime;
use super::{Nullable, Post, related, wraps};
use crate::context::Execution;
use crate::id;

/// Why a member's reputation changed.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "entity::reputation_change::Reason")]
enum ReputationReason {
    /// Someone upvoted the post, perhaps in place of their downvote.
    Upvoted,
    /// Someone downvoted the post, perhaps in place of their upvote.
    Downvoted,
    /// Someone withdrew their vote.
    VoteWithdrawn,
    /// The asker accepted the answer.
    Accepted,
    /// The answer is no longer the accepted one.
    Unaccepted,
}

wraps!(ReputationChange, entity::reputation_change::Model);

/// One step of a member's reputation. It never tells who voted.
#[Object]
impl ReputationChange {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        id::encode("ReputationChange", &[self.0.id]).into()
    }

    /// What happened.
    async fn reason(&self) -> ReputationReason {
        self.0.reason.into()
    }

    /// Negative for a loss.
    async fn points(&self) -> i32 {
        self.0.points
    }

    /// The post that it happened to. Null once that is deleted.
    async fn post(&self, ctx: &Context<'_>) -> Nullable<Post> {
        related(Execution::of(ctx), Some(PostById(self.0.post_id))).await
    }

    /// When it happened.
    async fn created_at(&self) -> DateTime {
        DateTime(self.0.created_at)
    }
}
