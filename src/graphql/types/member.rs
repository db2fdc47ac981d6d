use std::sync::Arc;

use async_graphql::{Context, ID, Object, SimpleObject};
use entity::PostId;
use entity::post::Kind;
use features::accounts::credentials::CredentialOf;
use features::accounts::reputation::{ChangeById, HistoryPage};
use features::accounts::suspension::FOR_GOOD;
use features::posts::lists::AuthorPage;
use features::posts::lookups::PostById;
use platform::error::{Error, Result};

use super::date_time::DateTime;
use super::{Nullable, Role, follow, upload, wraps};
use crate::connection::{
    AnswerConnection, List, QuestionConnection, ReputationChangeConnection, Slice, UserConnection,
};
use crate::context::Execution;
use crate::id::GlobalId;
use crate::viewer_attributes::ViewerAttribute;

const POSTS: List = List { label: "authored", sort_keys: 2 };
const HISTORY: List = List { label: "reputation", sort_keys: 2 };

/// Why a member cannot write.
#[derive(SimpleObject)]
struct Suspension {
    /// Null for a ban.
    until: Option<DateTime>,
    /// Plain text.
    reason: String,
    /// Whether their posts and votes are set aside too.
    is_spammer: bool,
}

wraps!(User, entity::member::Model);

/// A member, as everyone sees them.
#[Object]
impl User {
    /// Opaque, and unique across all types.
    pub async fn id(&self) -> ID {
        GlobalId::User(self.0.id).into()
    }

    /// Unique, even among names that only look alike.
    async fn username(&self) -> &str {
        &self.0.username
    }

    /// The name to show, as plain text. Others may have the same.
    async fn display_name(&self) -> &str {
        if self.0.is_spammer { &self.0.username } else { &self.0.display_name }
    }

    /// An absolute URL of a square picture.
    async fn avatar_url(&self, ctx: &Context<'_>) -> String {
        let site = Execution::of(ctx).site();
        match self.0.avatar.as_ref().filter(|_| !self.0.is_spammer) {
            Some(file) => upload::file_url(site, file),
            None => {
                [&site.public_url, "/avatars/", itoa::Buffer::new().format(self.0.id.0), ".svg"]
                    .concat()
            }
        }
    }

    /// What they may do beyond taking part.
    async fn role(&self) -> Role {
        self.0.role.into()
    }

    /// Null if they have none, and for everyone but them and moderators.
    async fn suspension(&self, ctx: &Context<'_>) -> Nullable<Suspension> {
        let (execution, member) = (Execution::of(ctx), &self.0);
        if member.suspended_until == 0 || member.suspended_until <= execution.now() {
            return None;
        }
        let may_know = execution
            .holds(ViewerAttribute::MayModerate)
            .await
            .map(|is_staff| is_staff || execution.viewer_is(member.id));
        let suspension = Suspension {
            until: (member.suspended_until != FOR_GOOD).then_some(DateTime(member.suspended_until)),
            reason: member.suspension_reason.clone(),
            is_spammer: member.is_spammer,
        };
        may_know.map(|may_know| may_know.then_some(suspension)).transpose()
    }

    /// Starts at 1. An upvote on a question or answer adds 10, a downvote takes 2, and an answer
    /// that someone else accepts adds 15.
    async fn reputation(&self) -> i32 {
        self.0.reputation
    }

    /// When the member joined.
    async fn created_at(&self) -> DateTime {
        DateTime(self.0.created_at)
    }

    /// Plain text. Empty if they have written none.
    async fn bio(&self) -> &str {
        if self.0.is_spammer { "" } else { &self.0.bio }
    }

    /// The upvotes that stand on all that they have posted.
    async fn upvotes_received(&self) -> i32 {
        self.0.upvotes_received
    }

    /// How many follow them.
    pub async fn follower_count(&self, ctx: &Context<'_>) -> Result<i32> {
        follow::follower_count(ctx, self.0.id.into()).await
    }

    /// Who follows them, the latest first.
    pub async fn followers(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<UserConnection> {
        follow::followers(ctx, self.0.id.into(), first, after).await
    }

    /// Whether the viewer follows them.
    pub async fn viewer_is_following(&self, ctx: &Context<'_>) -> Result<bool> {
        Execution::of(ctx).holds(ViewerAttribute::Follows(self.0.id.into())).await
    }

    /// The members whom they follow, the latest first.
    async fn followees(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<UserConnection> {
        follow::followees(ctx, self.0.id, None, first, after).await
    }

    /// The members whom both they and another follow, in the order of `followees`.
    async fn shared_followees(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The other member.")] user_id: ID,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<UserConnection> {
        let other = GlobalId::parse_user(&user_id)?
            .ok_or_else(|| Error::BadInput("That is not a member's id.".into()))?;
        follow::followees(ctx, self.0.id, Some(other), first, after).await
    }

    /// Whether the viewer has blocked them.
    async fn viewer_is_blocking(&self, ctx: &Context<'_>) -> Result<bool> {
        Execution::of(ctx).holds(ViewerAttribute::Blocks(self.0.id)).await
    }

    /// Whether to offer the viewer to write to them. A block of theirs shows only on sending.
    async fn viewer_can_message(&self, ctx: &Context<'_>) -> Result<bool> {
        let (execution, id) = (Execution::of(ctx), self.0.id);
        Ok(execution.viewer_may(|is| !is(id))
            && !execution.holds(ViewerAttribute::Blocks(id)).await?
            && execution.loaders.load(CredentialOf(id)).await?.is_some())
    }

    /// What they asked, newest first.
    async fn questions(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<QuestionConnection> {
        Box::pin(self.posts(ctx, Kind::Question, first, after)).await.map(QuestionConnection)
    }

    /// What they answered, newest first.
    async fn answers(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<AnswerConnection> {
        Box::pin(self.posts(ctx, Kind::Answer, first, after)).await.map(AnswerConnection)
    }

    /// How their reputation came about, latest first. Imported reputation has no history.
    async fn reputation_history(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<ReputationChangeConnection> {
        let page = |window| HistoryPage { member: self.0.id, window };
        Box::pin(HISTORY.page(ctx, first, after, page, ChangeById))
            .await
            .map(ReputationChangeConnection)
    }
}

impl User {
    async fn posts<N: From<Arc<entity::post::Model>>>(
        &self,
        ctx: &Context<'_>,
        kind: Kind,
        first: Option<i32>,
        after: Option<String>,
    ) -> Result<Slice<N>> {
        let page = |window| AuthorPage { author: self.0.id, kind, window };
        POSTS.page(ctx, first, after, page, |id| PostById(PostId(id))).await
    }
}
