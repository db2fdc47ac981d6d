//! What readers do: saving posts, counting views, and describing tags.

use std::sync::Arc;

use async_graphql::{Context, ID, InputObject, Object, SimpleObject};
use features::bookmarks;
use features::posts::{tags, views};
use platform::error::Result;

use super::post_changes::PostPayload;
use super::{UserError, settle};
use crate::context::Execution;
use crate::id::GlobalId;
use crate::types::Tag;

/// A post to save.
#[derive(InputObject)]
struct AddBookmarkInput {
    /// A question, answer or comment.
    post_id: ID,
}

/// A post to save no longer.
#[derive(InputObject)]
struct RemoveBookmarkInput {
    /// A question, answer or comment.
    post_id: ID,
}

/// A question that was read.
#[derive(InputObject)]
struct RecordViewInput {
    /// The question.
    question_id: ID,
}

/// What a tag is for.
#[derive(InputObject)]
struct DescribeTagInput {
    /// A tag with no description, or with one that the viewer wrote.
    tag_id: ID,
    /// Plain text, up to 500 characters. Empty to remove it.
    description: String,
}

/// The result of recording a view.
#[derive(SimpleObject)]
struct RecordViewPayload {
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// The result of describing a tag.
#[derive(SimpleObject)]
struct DescribeTagPayload {
    /// Null after an error.
    tag: Option<Tag>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

#[derive(Default)]
pub struct ReadingMutations;

#[Object]
impl ReadingMutations {
    /// Saves a post in the viewer's bookmarks.
    async fn add_bookmark(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The post.")] input: AddBookmarkInput,
    ) -> Result<PostPayload> {
        set_bookmark(ctx, &input.post_id, true).await
    }

    /// Takes a post out of the viewer's bookmarks.
    async fn remove_bookmark(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The post.")] input: RemoveBookmarkInput,
    ) -> Result<PostPayload> {
        set_bookmark(ctx, &input.post_id, false).await
    }

    /// Call this when a question is shown. It counts once in 15 minutes for each member or visitor.
    async fn record_view(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The view.")] input: RecordViewInput,
    ) -> Result<RecordViewPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let (_, user_errors) = settle(
            views::record(services, &caller, GlobalId::parse_post(&input.question_id)?).await,
        )?;
        Ok(RecordViewPayload { user_errors })
    }

    /// Sets a tag's description.
    async fn describe_tag(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The description.")] input: DescribeTagInput,
    ) -> Result<DescribeTagPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let tag = if let Some(GlobalId::Tag(tag)) = GlobalId::parse(&input.tag_id)? {
            Some(tag)
        } else {
            None
        };
        let (tag, user_errors) =
            settle(tags::describe(services, &caller, tag, input.description).await)?;
        Ok(DescribeTagPayload { tag: tag.map(|tag| Arc::new(tag).into()), user_errors })
    }
}

async fn set_bookmark(ctx: &Context<'_>, post: &str, is_saved: bool) -> Result<PostPayload> {
    let (services, caller) = Execution::of(ctx).begin_write();
    PostPayload::new(bookmarks::set(services, &caller, GlobalId::parse_post(post)?, is_saved).await)
}
