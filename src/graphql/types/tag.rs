use async_graphql::{Context, ID, Object};

use super::wraps;
use crate::features::posts::tags;
use crate::graphql::context::Execution;
use crate::graphql::id::GlobalId;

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
    async fn description(&self) -> &str {
        &self.0.description
    }

    /// How many questions have it. `questions(tag:)` lists them.
    async fn question_count(&self) -> i32 {
        self.0.question_count
    }

    /// Whether the viewer may set its description.
    async fn viewer_can_describe(&self, ctx: &Context<'_>) -> bool {
        Execution::of(ctx).viewer_may(|is| tags::may_describe(&self.0, is))
    }
}
