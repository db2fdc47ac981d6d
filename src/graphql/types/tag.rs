use std::sync::Arc;

use async_graphql::{Context, ID, Object};
use entity::member;
use features::accounts::members::MemberById;
use features::posts::tags;
use platform::error::Result;

use super::{follow, related, wraps};
use crate::connection::UserConnection;
use crate::context::Execution;
use crate::id::GlobalId;
use crate::viewer_attributes::ViewerAttribute;

wraps!(Tag, entity::tag::Model);

/// A topic that questions are filed under.
#[Object]
impl Tag {
    /// Opaque, and unique across all types.
    pub async fn id(&self) -> ID {
        GlobalId::Tag(self.0.id).into()
    }

    /// In lower case, with hyphens for spaces.
    async fn name(&self) -> &str {
        &self.0.name
    }

    /// Plain text. Empty if nobody has written one.
    async fn description(&self, ctx: &Context<'_>) -> Result<&str> {
        let writer: Option<Arc<member::Model>> =
            related(Execution::of(ctx), self.0.described_by.map(MemberById)).await.transpose()?;
        Ok(if writer.is_some_and(|writer| writer.is_spammer) { "" } else { &self.0.description })
    }

    /// How many questions have it. `questions(tag:)` lists them.
    async fn question_count(&self) -> i32 {
        self.0.question_count
    }

    /// How many follow it.
    pub async fn follower_count(&self, ctx: &Context<'_>) -> Result<i32> {
        follow::follower_count(ctx, self.0.id.into()).await
    }

    /// Who follows it, the latest first.
    pub async fn followers(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<UserConnection> {
        follow::followers(ctx, self.0.id.into(), first, after).await
    }

    /// Whether the viewer follows it.
    pub async fn viewer_is_following(&self, ctx: &Context<'_>) -> Result<bool> {
        Execution::of(ctx).holds(ViewerAttribute::Follows(self.0.id.into())).await
    }

    /// Whether the viewer may set its description.
    async fn viewer_can_describe(&self, ctx: &Context<'_>) -> Result<bool> {
        let execution = Execution::of(ctx);
        Ok(execution.viewer_may(|is| tags::may_describe(&self.0, is))
            || execution.holds(ViewerAttribute::MayModerate).await?)
    }
}
