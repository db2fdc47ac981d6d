use std::sync::Arc;

use async_graphql::{Context, Enum, ID, InputObject, MaybeUndefined, Object, SimpleObject};
use entity::PostId;
use features::moderation::cases::Subject;
use features::moderation::sanctions::{self, Sanction};
use features::moderation::{post_acts, reports, usernames, verdicts};
use features::posts::marks::Marks;
use features::posts::revisions::EarlierRevision;
use platform::error::Result;

use super::{UserError, UserPayload, settle};
use crate::context::Execution;
use crate::id::{self, GlobalId};
use crate::staff::record::PostRecord;
use crate::staff::review::{ReportReason, Staff};
use crate::types::{Question, Revision};

/// A complaint. A second one about the same thing replaces the first.
#[derive(InputObject)]
struct ReportInput {
    /// A post, a member, or a message that the viewer got.
    subject_id: ID,
    /// Why.
    reason: ReportReason,
    /// Plain text, up to 500 characters.
    #[graphql(default)]
    details: String,
}

/// The result of reporting.
#[derive(SimpleObject)]
struct ReportPayload {
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// What becomes of a case's subject.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
enum Verdict {
    /// It stays. If it was held, it is published or delivered.
    Keep,
    /// A post is hidden, a message is deleted for both sides, and a member's profile is cleared.
    Remove,
}

/// A decision on a case.
#[derive(InputObject)]
struct SettleCaseInput {
    /// The `ReviewCase`.
    case_id: ID,
    /// The decision.
    verdict: Verdict,
    /// Needed for REMOVE: plain text, up to 500 characters. The member whom it concerns sees it.
    #[graphql(default)]
    reason: String,
}

/// The result of settling a case.
#[derive(SimpleObject)]
struct SettleCasePayload {
    /// With the queue as it now is. Null after an error.
    staff: Option<Staff>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// A post to hide.
#[derive(InputObject)]
struct HidePostInput {
    /// A question, answer or comment.
    post_id: ID,
    /// Plain text, 1 to 500 characters. Its author sees it.
    reason: String,
}

/// A post to show.
#[derive(InputObject)]
struct ShowPostInput {
    /// One that is hidden or held.
    post_id: ID,
}

/// The result of hiding or showing a post.
#[derive(SimpleObject)]
struct PostRecordPayload {
    /// Null after an error.
    record: Option<PostRecord>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// An earlier version of a post.
#[derive(InputObject)]
struct HideRevisionInput {
    /// The `Revision`.
    revision_id: ID,
    /// False shows it again.
    #[graphql(default = true)]
    is_hidden: bool,
    /// Needed to hide it: plain text, up to 500 characters. Its author sees it.
    #[graphql(default)]
    reason: String,
}

/// The result of hiding or showing a version.
#[derive(SimpleObject)]
struct HideRevisionPayload {
    /// Null after an error.
    revision: Option<Revision>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// Marks for a question. What is left out stays as it is.
#[derive(InputObject)]
struct MarkQuestionInput {
    /// The question.
    question_id: ID,
    /// It leads the HOT list. At most 10 are pinned.
    is_pinned: Option<bool>,
    /// It is in `featuredQuestions`.
    is_featured: Option<bool>,
    /// Only moderators can post in its thread, and nobody can edit, delete or accept there.
    is_locked: Option<bool>,
    /// Closes it to answers, as a duplicate of this question. Null reopens it.
    duplicate_of_id: MaybeUndefined<ID>,
}

/// The result of marking a question.
#[derive(SimpleObject)]
struct MarkQuestionPayload {
    /// Null after an error.
    question: Option<Question>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// A member whose username is to go.
#[derive(InputObject)]
struct ResetUsernameInput {
    /// Someone of a lower role.
    user_id: ID,
    /// Plain text, 1 to 500 characters. They see it.
    reason: String,
}

/// A member who is not to write for a while.
#[derive(InputObject)]
struct SuspendUserInput {
    /// Someone of a lower role.
    user_id: ID,
    /// From now: 1 to 87,600.
    hours: i32,
    /// Plain text, 1 to 500 characters. They see it.
    reason: String,
}

/// A member who is not to sign in again.
#[derive(InputObject)]
struct BanUserInput {
    /// Someone of a lower role.
    user_id: ID,
    /// Plain text, 1 to 500 characters. They see it.
    reason: String,
}

/// A member whose posts and votes are to go too.
#[derive(InputObject)]
struct RemoveSpammerInput {
    /// Someone of a lower role.
    user_id: ID,
    /// Plain text, 1 to 500 characters. They see it.
    #[graphql(default = "Spam")]
    reason: String,
}

/// A member to let back in.
#[derive(InputObject)]
struct ReinstateUserInput {
    /// Someone of a lower role.
    user_id: ID,
}

#[derive(Default)]
pub struct ModerationMutations;

#[Object]
impl ModerationMutations {
    /// Asks the moderators to look at something. Only they learn who reported it.
    async fn report(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The complaint.")] input: ReportInput,
    ) -> Result<ReportPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let subject = match GlobalId::parse(&input.subject_id)? {
            Some(GlobalId::Post(post)) => Some(Subject::Post(post)),
            Some(GlobalId::Message(message)) => Some(Subject::Message(message)),
            Some(GlobalId::User(member)) => Some(Subject::Member(member)),
            _ => None,
        };
        let outcome =
            reports::report(services, &caller, subject, input.reason.into(), input.details).await;
        Ok(ReportPayload { user_errors: settle(outcome)?.1 })
    }

    /// For moderators: takes a case off the queue.
    async fn settle_case(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The decision.")] input: SettleCaseInput,
    ) -> Result<SettleCasePayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let (case, removal) = (
            id::number(&input.case_id, id::CASE)?,
            (input.verdict == Verdict::Remove).then_some(input.reason),
        );
        let (staff, user_errors) =
            settle(verdicts::settle(services, &caller, case, removal).await.map(|()| Staff))?;
        Ok(SettleCasePayload { staff, user_errors })
    }

    /// For moderators: takes a post and all under it out of sight, and tells its author.
    async fn hide_post(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The post and why.")] input: HidePostInput,
    ) -> Result<PostRecordPayload> {
        set_hidden(ctx, &input.post_id, Some(input.reason)).await
    }

    /// For moderators: restores a hidden post, or approves a held one.
    async fn show_post(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The post.")] input: ShowPostInput,
    ) -> Result<PostRecordPayload> {
        set_hidden(ctx, &input.post_id, None).await
    }

    /// For moderators: takes an earlier version out of a post's history, and tells its author.
    async fn hide_revision(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The version and why.")] input: HideRevisionInput,
    ) -> Result<HideRevisionPayload> {
        let execution = Execution::of(ctx);
        let (services, caller) = execution.begin_write();
        let key = parse_revision(&input.revision_id)?;
        let reason = input.is_hidden.then_some(input.reason);
        let outcome = post_acts::set_revision_hidden(services, &caller, key.clone(), reason).await;
        let (post, user_errors) = settle(outcome.map(Arc::new))?;
        let revision = match post.zip(key) {
            Some((post, key)) => Revision::earlier(execution, &post, [key.number]).await?.pop(),
            None => None,
        };
        Ok(HideRevisionPayload { revision, user_errors })
    }

    /// For moderators: pins, features, locks or closes a question, or takes that back.
    async fn mark_question(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The marks.")] input: MarkQuestionInput,
    ) -> Result<MarkQuestionPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let MarkQuestionInput { question_id, is_pinned, is_featured, is_locked, duplicate_of_id } =
            input;
        let duplicate_of = match duplicate_of_id {
            MaybeUndefined::Undefined => None,
            MaybeUndefined::Null => Some(None),
            // No post has the id 0.
            MaybeUndefined::Value(id) => {
                Some(Some(GlobalId::parse_post(&id)?.unwrap_or(PostId(0))))
            }
        };
        let marks = Marks { is_pinned, is_featured, is_locked, duplicate_of };
        let outcome =
            post_acts::mark(services, &caller, GlobalId::parse_post(&question_id)?, marks).await;
        let (question, user_errors) = settle(outcome.map(|question| Arc::new(question).into()))?;
        Ok(MarkQuestionPayload { question, user_errors })
    }

    /// For moderators: gives a member a username like `user-42`, and tells them why.
    async fn reset_username(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Whose and why.")] input: ResetUsernameInput,
    ) -> Result<UserPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let member = GlobalId::parse_user(&input.user_id)?;
        UserPayload::new(usernames::reset(services, &caller, member, input.reason).await)
    }

    /// For moderators: stops a member from writing. They can still sign in and read.
    async fn suspend_user(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Whom, how long and why.")] input: SuspendUserInput,
    ) -> Result<UserPayload> {
        impose(ctx, &input.user_id, Sanction::Suspend { hours: input.hours }, input.reason).await
    }

    /// For moderators: revokes a member's sign-ins, and lets them have no more. Their posts stay.
    async fn ban_user(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Whom and why.")] input: BanUserInput,
    ) -> Result<UserPayload> {
        impose(ctx, &input.user_id, Sanction::Ban, input.reason).await
    }

    /// For moderators: bans a member, hides their posts and profile, and takes back their votes.
    async fn remove_spammer(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Whom.")] input: RemoveSpammerInput,
    ) -> Result<UserPayload> {
        impose(ctx, &input.user_id, Sanction::RemoveSpammer, input.reason).await
    }

    /// For moderators: undoes a suspension, a ban, or all of `removeSpammer`.
    async fn reinstate_user(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Whom.")] input: ReinstateUserInput,
    ) -> Result<UserPayload> {
        impose(ctx, &input.user_id, Sanction::Reinstate, String::new()).await
    }
}

/// `None` for the id of something else.
fn parse_revision(id: &str) -> Result<Option<EarlierRevision>> {
    GlobalId::parse(id)?;
    Ok(id::decode_cursor(id, id::REVISION, 2).ok().and_then(|numbers| {
        Some(EarlierRevision { post: PostId(numbers[0]), number: numbers[1].try_into().ok()? })
    }))
}

async fn set_hidden(
    ctx: &Context<'_>,
    post: &str,
    reason: Option<String>,
) -> Result<PostRecordPayload> {
    let (services, caller) = Execution::of(ctx).begin_write();
    let outcome =
        post_acts::set_hidden(services, &caller, GlobalId::parse_post(post)?, reason).await;
    let (record, user_errors) = settle(outcome.map(|post| Arc::new(post).into()))?;
    Ok(PostRecordPayload { record, user_errors })
}

async fn impose(
    ctx: &Context<'_>,
    member: &str,
    sanction: Sanction,
    reason: String,
) -> Result<UserPayload> {
    let (services, caller) = Execution::of(ctx).begin_write();
    UserPayload::new(
        sanctions::impose(services, &caller, GlobalId::parse_user(member)?, sanction, reason).await,
    )
}
