//! Thin resolvers over the features' actions.

mod accounts;
mod administration;
mod follows;
mod messages;
mod moderation;
mod notifications;
mod post_changes;
mod posts;
mod reading;
mod votes;
mod webhooks;

use std::sync::Arc;

use async_graphql::{Context, Enum, MergedObject, Object, SimpleObject};
use entity::{MemberId, member};
use platform::error::{Error, Mistake, Result};

use super::context::{Execution, translated};
use super::types::{User, Viewer};

/// Everything that can be changed.
#[derive(Default, MergedObject)]
pub struct Mutation(
    accounts::AccountMutations,
    posts::PostMutations,
    post_changes::PostChangeMutations,
    reading::ReadingMutations,
    follows::FollowMutations,
    messages::MessageMutations,
    notifications::NotificationMutations,
    votes::VoteMutations,
    moderation::ModerationMutations,
    administration::AdministrationMutations,
    webhooks::WebhookMutations,
    super::lifting::LiftingMutations,
);

pub struct UserError(Mistake);

/// A mistake that the member can mend, such as a name that is taken.
#[Object]
impl UserError {
    /// The kind of mistake.
    async fn code(&self) -> UserErrorCode {
        self.0.kind.into()
    }

    /// The input field at fault, if there is one.
    async fn field(&self) -> Option<&str> {
        self.0.field
    }

    /// What to tell the member: in Chinese if `Accept-Language` prefers it, and else in English.
    async fn message(&self, ctx: &Context<'_>) -> String {
        translated(ctx, &self.0.message)
    }
}

/// The kind of a mistake.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "platform::error::MistakeKind")]
enum UserErrorCode {
    /// The value breaks a rule, which the message states.
    Invalid,
    /// Someone else has that name or address.
    Taken,
    /// The id names nothing of the right type that the viewer may see.
    NotFound,
    /// The thing has changed since the member read it.
    Conflict,
    /// Call `createCaptcha`, and send the form again with its answer.
    CaptchaRequired,
    /// The account has no password to ask for, and its member has not shown who they are in 10 minutes.
    SignInAgain,
    /// The account is banned. The message gives the reason.
    Banned,
}

/// Splits off the mistakes, which belong in the payload. Other errors stay errors.
pub fn settle<T>(outcome: Result<T>) -> Result<(Option<T>, Vec<UserError>)> {
    match outcome {
        Ok(value) => Ok((Some(value), Vec::new())),
        Err(Error::Mistakes(mistakes)) => Ok((None, mistakes.into_iter().map(UserError).collect())),
        Err(error) => Err(error),
    }
}

/// The result of changing what only the viewer sees.
#[derive(SimpleObject)]
struct ViewerPayload {
    /// Null after an error, or if the request may not read that account.
    viewer: Option<Viewer>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

impl ViewerPayload {
    fn new(ctx: &Context<'_>, outcome: Result<MemberId>) -> Result<Self> {
        let (member, user_errors) = settle(outcome)?;
        let viewer = member.filter(|member| Execution::of(ctx).viewer_is(*member)).map(Viewer);
        Ok(Self { viewer, user_errors })
    }
}

/// The result of changing a member.
#[derive(SimpleObject)]
struct UserPayload {
    /// Null after an error.
    user: Option<User>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

impl UserPayload {
    fn new(outcome: Result<member::Model>) -> Result<Self> {
        let (user, user_errors) = settle(outcome)?;
        Ok(Self { user: user.map(|user| Arc::new(user).into()), user_errors })
    }
}
