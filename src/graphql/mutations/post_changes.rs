use std::sync::Arc;

use async_graphql::{Context, ID, InputObject, Object, SimpleObject};
use features::posts::accept::{self, Acceptance};
use features::posts::edit::{self, Changes};
use features::posts::lookups::PostById;
use features::posts::removal;
use platform::error::Result;

use super::{UserError, settle};
use crate::context::Execution;
use crate::id::GlobalId;
use crate::types::{Answer, Commentable, DeletedPost, Post, related};

/// New text for a post. What is left out or null stays as it is.
#[derive(InputObject)]
struct EditPostInput {
    /// A question, answer or comment by the viewer.
    post_id: ID,
    /// The post's `revision` when the editing began. If it has moved on, the edit is a CONFLICT.
    base_revision: i32,
    /// Only for a question.
    title: Option<String>,
    /// Markdown.
    body: Option<String>,
    /// All of them. Only for a question.
    tags: Option<Vec<String>>,
}

/// A post to delete.
#[derive(InputObject)]
struct DeletePostInput {
    /// A question, answer or comment by the viewer.
    post_id: ID,
}

/// A post to bring back.
#[derive(InputObject)]
struct RestorePostInput {
    /// A post that the viewer deleted.
    post_id: ID,
}

/// An answer to accept.
#[derive(InputObject)]
struct AcceptAnswerInput {
    /// An answer to the viewer's question.
    answer_id: ID,
}

/// An answer to accept no longer.
#[derive(InputObject)]
struct UnacceptAnswerInput {
    /// An answer to the viewer's question.
    answer_id: ID,
}

/// A post after a change.
#[derive(SimpleObject)]
pub(super) struct PostPayload {
    /// Null after an error.
    post: Option<Post>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

impl PostPayload {
    pub(super) fn new(outcome: Result<entity::post::Model>) -> Result<Self> {
        let (post, user_errors) = settle(outcome.map(|post| Arc::new(post).into()))?;
        Ok(Self { post, user_errors })
    }
}

/// The result of deleting.
#[derive(SimpleObject)]
struct DeletePostPayload {
    /// Null after an error.
    deleted_post: Option<DeletedPost>,
    /// The post that it stood under, with its new counts. Null for a question.
    parent: Option<Commentable>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// The result of accepting or unaccepting.
#[derive(SimpleObject)]
struct AcceptancePayload {
    /// Null after an error.
    answer: Option<Answer>,
    /// The answer that was accepted until now, if this one took its place.
    replaced_answer: Option<Answer>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

#[derive(Default)]
pub struct PostChangeMutations;

#[Object]
impl PostChangeMutations {
    /// Makes a new revision of the viewer's post. An edit that changes nothing makes none.
    async fn edit_post(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The edit.")] input: EditPostInput,
    ) -> Result<PostPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let EditPostInput { post_id, base_revision, title, body, tags } = input;
        let changes = Changes { base_revision, title, body, tags };
        PostPayload::new(
            edit::edit(services, &caller, GlobalId::parse_post(&post_id)?, changes).await,
        )
    }

    /// Deletes the viewer's post and all under it. A question that others have answered stays.
    async fn delete_post(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The post.")] input: DeletePostInput,
    ) -> Result<DeletePostPayload> {
        let execution = Execution::of(ctx);
        let (services, caller) = execution.begin_write();
        let (post, user_errors) = settle(
            removal::delete(services, &caller, GlobalId::parse_post(&input.post_id)?).await,
        )?;
        let parent = post.as_ref().and_then(|post| post.parent_id).map(PostById);
        let parent = related(execution, parent).await.transpose()?;
        Ok(DeletePostPayload {
            deleted_post: post.map(|post| Arc::new(post).into()),
            parent,
            user_errors,
        })
    }

    /// Brings back a post that the viewer deleted, and all that went with it.
    async fn restore_post(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The post.")] input: RestorePostInput,
    ) -> Result<PostPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        PostPayload::new(
            removal::restore(services, &caller, GlobalId::parse_post(&input.post_id)?).await,
        )
    }

    /// Accepts an answer to the viewer's question, in place of any other.
    async fn accept_answer(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The answer.")] input: AcceptAnswerInput,
    ) -> Result<AcceptancePayload> {
        set_accepted(ctx, &input.answer_id, true).await
    }

    /// Takes back the acceptance of an answer.
    async fn unaccept_answer(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The answer.")] input: UnacceptAnswerInput,
    ) -> Result<AcceptancePayload> {
        set_accepted(ctx, &input.answer_id, false).await
    }
}

async fn set_accepted(
    ctx: &Context<'_>,
    answer: &str,
    is_accepted: bool,
) -> Result<AcceptancePayload> {
    let (services, caller) = Execution::of(ctx).begin_write();
    let (done, user_errors) = settle(
        accept::set_accepted(services, &caller, GlobalId::parse_post(answer)?, is_accepted).await,
    )?;
    let (answer, replaced) = done.map(|Acceptance { answer, replaced }| (answer, replaced)).unzip();
    let wrap = |post: entity::post::Model| Arc::new(post).into();
    Ok(AcceptancePayload {
        answer: answer.map(wrap),
        replaced_answer: replaced.flatten().map(wrap),
        user_errors,
    })
}
