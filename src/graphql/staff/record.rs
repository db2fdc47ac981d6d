use std::sync::Arc;

use async_graphql::{Context, Enum, ID, Object};
use entity::PostId;
use entity::post::Model;
use features::accounts::members::MemberById;
use features::posts::lookups::PostById;
use features::posts::lookups::Text;
use features::posts::tag_lookups::TagNamesOf;
use features::posts::withholding::{AnyPost, ReasonOf};
use platform::error::Result;

use crate::context::{Execution, translated};
use crate::id::{self, GlobalId};
use crate::types::{DateTime, Nullable, Post, PostKind, Question, User, post_text, related, wraps};
use crate::viewer_attributes::ViewerAttribute;

/// Whether a post is in sight, and if not, why.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "entity::post::Visibility")]
pub enum PostState {
    /// Everyone can read it.
    Visible,
    /// It waits for a moderator.
    Held,
    /// A moderator hid it.
    Hidden,
    /// Its author deleted it.
    Deleted,
    /// The post that it stands under is out of sight.
    UnderRemoved,
}

wraps!(PostRecord, Model);

impl PostRecord {
    pub async fn for_viewer(execution: &Execution, post: Option<PostId>) -> Nullable<Self> {
        let record = async {
            let is_staff = execution.holds(ViewerAttribute::MayModerate).await?;
            let post: Option<Arc<Model>> =
                related(execution, post.map(AnyPost)).await.transpose()?;
            Ok(post
                .filter(|post| {
                    is_staff || post.author_id.is_some_and(|author| execution.viewer_is(author))
                })
                .map(Self))
        };
        record.await.transpose()
    }
}

/// A post in any state, as its author and moderators see it.
#[Object]
impl PostRecord {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        id::encode("PostRecord", &[self.0.id.0]).into()
    }

    /// The id that the post has while it is in sight.
    async fn post_id(&self) -> ID {
        GlobalId::Post(self.0.id).into()
    }

    /// What it is.
    async fn kind(&self) -> PostKind {
        self.0.kind.into()
    }

    /// Whether it is in sight.
    async fn state(&self) -> PostState {
        self.0.visibility.into()
    }

    /// Why it is held or hidden, as plain text. Null in the other states.
    async fn reason(&self, ctx: &Context<'_>) -> Nullable<String> {
        let reason = Execution::of(ctx).loaders.load(ReasonOf(self.0.id)).await;
        Some(reason.transpose()?.map(|reason| translated(ctx, &reason)))
    }

    /// Plain text. Null unless it is a question.
    async fn title(&self) -> Option<&str> {
        self.0.title.as_deref()
    }

    /// Markdown as it was typed, with nothing masked.
    async fn source_body(&self, ctx: &Context<'_>) -> Result<String> {
        post_text(Execution::of(ctx), &self.0, Text::SourceBody).await
    }

    /// Sanitised HTML, as readers get it.
    async fn body_html(&self, ctx: &Context<'_>) -> Result<String> {
        post_text(Execution::of(ctx), &self.0, Text::Html).await
    }

    /// The names of its tags, even of those that no question in sight has.
    async fn tags(&self, ctx: &Context<'_>) -> Result<Vec<String>> {
        let names = Execution::of(ctx).loaders.load(TagNamesOf(self.0.id)).await?;
        Ok(names.map(Arc::unwrap_or_clone).unwrap_or_default())
    }

    /// Null when the account is gone.
    async fn author(&self, ctx: &Context<'_>) -> Nullable<User> {
        related(Execution::of(ctx), self.0.author_id.map(MemberById)).await
    }

    /// The post itself, while it is in sight.
    async fn post(&self, ctx: &Context<'_>) -> Nullable<Post> {
        related(Execution::of(ctx), Some(PostById(self.0.id))).await
    }

    /// Its thread, while that is in sight.
    async fn question(&self, ctx: &Context<'_>) -> Nullable<Question> {
        related(Execution::of(ctx), Some(PostById(self.0.thread_id()))).await
    }

    /// When it was posted.
    async fn created_at(&self) -> DateTime {
        DateTime(self.0.created_at)
    }
}
