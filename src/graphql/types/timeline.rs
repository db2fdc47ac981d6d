use async_graphql::{Context, Enum, ID, Object};
use entity::Source;
use entity::activity::Verb;
use features::accounts::members::MemberById;
use features::posts::lookups::PostById;
use platform::error::Result;

use super::date_time::DateTime;
use super::{Followable, Nullable, Post, User, follow, related, wraps};
use crate::connection::List;
use crate::context::Execution;
use crate::id;

pub const TIMELINE: List = List { label: "timeline", sort_keys: 1 };
const NAMED_ACTORS: usize = 5;

/// What was done.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "Verb")]
enum TimelineVerb {
    /// `post` is the question.
    Asked,
    /// `post` is the latest of the answers.
    Answered,
    /// `post` is the question or answer.
    Upvoted,
    /// `followed` is the member, question or tag.
    Followed,
}

wraps!(TimelineItem, features::timeline::Item);

/// One thing that was done, by one member or by several.
#[Object]
impl TimelineItem {
    /// Opaque, and unique across all types. It stays the same as more members join in.
    async fn id(&self) -> ID {
        id::encode("TimelineItem", &[self.0.latest.verb as i64, self.0.latest.thing]).into()
    }

    /// What they did.
    async fn verb(&self) -> TimelineVerb {
        self.0.latest.verb.into()
    }

    /// The last five who did it, the latest first.
    async fn actors(&self, ctx: &Context<'_>) -> Result<Vec<User>> {
        let keys = self.0.actors.iter().take(NAMED_ACTORS).copied().map(MemberById).collect();
        Ok(Execution::of(ctx)
            .loaders
            .load_many(keys)
            .await?
            .into_iter()
            .flatten()
            .map(User::from)
            .collect())
    }

    /// How many did it, up to 100.
    async fn actor_count(&self) -> i32 {
        self.0.actors.len() as i32
    }

    /// The post concerned, if any.
    async fn post(&self, ctx: &Context<'_>) -> Nullable<Post> {
        related(Execution::of(ctx), self.0.latest.post_id.map(PostById)).await
    }

    /// What was followed. Null for the other verbs.
    async fn followed(&self, ctx: &Context<'_>) -> Nullable<Followable> {
        let source =
            (self.0.latest.verb == Verb::Followed).then_some(Source(self.0.latest.thing))?;
        follow::followable(Execution::of(ctx), source).await
    }

    /// When the latest of them did it.
    async fn created_at(&self) -> DateTime {
        DateTime(self.0.latest.created_at)
    }
}
