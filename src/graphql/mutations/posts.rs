use std::sync::Arc;

use async_graphql::{Context, ID, InputObject, Object, SimpleObject};
use entity::post::Model;
use features::posts::{self, Form, Target};
use platform::error::Result;

use super::{UserError, settle};
use crate::context::Execution;
use crate::id::GlobalId;
use crate::types::{Answer, Comment, Question};

/// A new question.
#[derive(InputObject)]
struct AskQuestionInput {
    /// Plain text, 2 to 200 characters.
    title: String,
    /// Markdown, up to 50,000 characters.
    body: String,
    /// Up to 5. A tag that does not exist yet is made.
    #[graphql(default)]
    tags: Vec<String>,
    /// A retry with the same key returns the first result.
    client_key: Option<String>,
}

/// A new answer.
#[derive(InputObject)]
struct PostAnswerInput {
    /// The question to answer.
    question_id: ID,
    /// Markdown, up to 50,000 characters.
    body: String,
    /// A retry with the same key returns the first result.
    client_key: Option<String>,
}

/// A new comment.
#[derive(InputObject)]
struct PostCommentInput {
    /// The question, answer or comment that this replies to.
    parent_id: ID,
    /// Markdown, up to 5,000 characters.
    body: String,
    /// A retry with the same key returns the first result.
    client_key: Option<String>,
}

/// The result of asking.
#[derive(SimpleObject)]
struct AskQuestionPayload {
    /// Null after an error.
    question: Option<Question>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// The result of answering.
#[derive(SimpleObject)]
struct PostAnswerPayload {
    /// Null after an error. Its `question` has the new count.
    answer: Option<Answer>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// The result of commenting.
#[derive(SimpleObject)]
struct PostCommentPayload {
    /// Null after an error. Its `parent` has the new count.
    comment: Option<Comment>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

#[derive(Default)]
pub struct PostMutations;

#[Object]
impl PostMutations {
    /// Starts a thread.
    async fn ask_question(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The question.")] input: AskQuestionInput,
    ) -> Result<AskQuestionPayload> {
        let target = Target::Question { title: input.title, tags: input.tags };
        let (question, user_errors) = publish(ctx, target, input.body, input.client_key).await?;
        Ok(AskQuestionPayload { question, user_errors })
    }

    /// Answers a question. A member may answer more than once, and their own question.
    async fn post_answer(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The answer.")] input: PostAnswerInput,
    ) -> Result<PostAnswerPayload> {
        let target = Target::Answer { question: GlobalId::parse_post(&input.question_id)? };
        let (answer, user_errors) = publish(ctx, target, input.body, input.client_key).await?;
        Ok(PostAnswerPayload { answer, user_errors })
    }

    /// Comments on a question or an answer, or replies to a comment.
    async fn post_comment(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The comment.")] input: PostCommentInput,
    ) -> Result<PostCommentPayload> {
        let target = Target::Comment { parent: GlobalId::parse_post(&input.parent_id)? };
        let (comment, user_errors) = publish(ctx, target, input.body, input.client_key).await?;
        Ok(PostCommentPayload { comment, user_errors })
    }
}

async fn publish<P: From<Arc<Model>>>(
    ctx: &Context<'_>,
    target: Target,
    body: String,
    client_key: Option<String>,
) -> Result<(Option<P>, Vec<UserError>)> {
    let (services, caller) = Execution::of(ctx).begin_write();
    let outcome = posts::publish(services, &caller, Form { target, body, client_key }).await;
    settle(outcome.map(|post| Arc::new(post).into()))
}
