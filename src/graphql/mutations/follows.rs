use std::sync::Arc;

use async_graphql::{Context, ID, InputObject, Object, SimpleObject};
use features::follows;
use platform::error::Result;

use super::{UserError, settle};
use crate::context::Execution;
use crate::id::GlobalId;
use crate::types::{Followable, User, followable};

/// Something to follow.
#[derive(InputObject)]
struct FollowInput {
    /// A member, question or tag.
    subject_id: ID,
}

/// Something to follow no longer.
#[derive(InputObject)]
struct UnfollowInput {
    /// A member, question or tag.
    subject_id: ID,
}

/// A member to block.
#[derive(InputObject)]
struct BlockInput {
    /// The member.
    user_id: ID,
}

/// A member to block no longer.
#[derive(InputObject)]
struct UnblockInput {
    /// The member.
    user_id: ID,
}

/// The result of following or unfollowing.
#[derive(SimpleObject)]
struct FollowPayload {
    /// With its new count. Null after an error.
    subject: Option<Followable>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// The result of blocking or unblocking.
#[derive(SimpleObject)]
struct BlockPayload {
    /// Null after an error.
    user: Option<User>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

#[derive(Default)]
pub struct FollowMutations;

#[Object]
impl FollowMutations {
    /// Follows a member, question or tag.
    async fn follow(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "What to follow.")] input: FollowInput,
    ) -> Result<FollowPayload> {
        set_following(ctx, &input.subject_id, true).await
    }

    /// Stops following.
    async fn unfollow(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "What to unfollow.")] input: UnfollowInput,
    ) -> Result<FollowPayload> {
        set_following(ctx, &input.subject_id, false).await
    }

    /// Ends follows, messages, mentions and notifications between the viewer and a member, and
    /// hides that member from the viewer's timeline.
    async fn block(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Whom to block.")] input: BlockInput,
    ) -> Result<BlockPayload> {
        set_blocked(ctx, &input.user_id, true).await
    }

    /// Lifts a block. The follows that it ended do not come back.
    async fn unblock(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Whom to unblock.")] input: UnblockInput,
    ) -> Result<BlockPayload> {
        set_blocked(ctx, &input.user_id, false).await
    }
}

async fn set_following(
    ctx: &Context<'_>,
    subject: &str,
    is_following: bool,
) -> Result<FollowPayload> {
    let execution = Execution::of(ctx);
    let (services, caller) = execution.begin_write();
    let source = match GlobalId::parse(subject)? {
        Some(GlobalId::User(member)) => Some(member.into()),
        Some(GlobalId::Post(question)) => Some(question.into()),
        Some(GlobalId::Tag(tag)) => Some(tag.into()),
        _ => None,
    };
    let (source, user_errors) =
        settle(follows::set_following(services, &caller, source, is_following).await)?;
    let subject = match source {
        Some(source) => followable(execution, source).await.transpose()?,
        None => None,
    };
    Ok(FollowPayload { subject, user_errors })
}

async fn set_blocked(ctx: &Context<'_>, user: &str, is_blocked: bool) -> Result<BlockPayload> {
    let (services, caller) = Execution::of(ctx).begin_write();
    let (user, user_errors) = settle(
        follows::set_blocked(services, &caller, GlobalId::parse_user(user)?, is_blocked).await,
    )?;
    Ok(BlockPayload { user: user.map(|user| Arc::new(user).into()), user_errors })
}
