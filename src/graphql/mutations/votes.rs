use std::sync::Arc;

use async_graphql::{Context, ID, InputObject, Object, SimpleObject};
use features::votes;
use platform::error::Result;

use super::{UserError, settle};
use crate::context::Execution;
use crate::id::GlobalId;
use crate::types::{Votable, VoteDirection};

/// A vote to set.
#[derive(InputObject)]
struct VoteInput {
    /// A question, answer or comment by someone else.
    subject_id: ID,
    /// The vote that is to stand.
    direction: VoteDirection,
}

/// The result of voting.
#[derive(SimpleObject)]
struct VotePayload {
    /// The post with its new counts. Null after an error.
    subject: Option<Votable>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

#[derive(Default)]
pub struct VoteMutations;

#[Object]
impl VoteMutations {
    /// Sets the viewer's vote. Repeating the call changes nothing; NONE withdraws the vote.
    async fn vote(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The vote.")] input: VoteInput,
    ) -> Result<VotePayload> {
        let execution = Execution::of(ctx);
        let (services, caller) = execution.begin_write();
        let (post, direction) = (GlobalId::parse_post(&input.subject_id)?, input.direction.into());
        let (post, user_errors) = settle(votes::vote(services, &caller, post, direction).await)?;
        if let Some(post) = &post {
            execution.set_own_vote(post.id, direction);
        }
        Ok(VotePayload { subject: post.map(|post| Arc::new(post).into()), user_errors })
    }
}
