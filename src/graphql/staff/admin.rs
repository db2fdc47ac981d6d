//! What administrators read and set.

use std::sync::Arc;

use async_graphql::{Context, Enum, ID, Object};
use entity::{MemberId, PostId, member, word};
use features::accounts::credentials::CredentialOf;
use features::accounts::members::MemberById;
use features::moderation::directory::{MemberPage, PostPage};
use features::posts::withholding::AnyPost;
use features::settings::{self, Settings};
use features::webhooks::lookups::AllWebhooks;
use features::words::list::{WordById, WordPage};
use platform::error::Result;

use super::by_id;
use super::record::PostState;
use super::review::member_filter;
use super::webhook::Webhook;
use crate::connection::{List, MemberRecordConnection, PostRecordConnection, WordConnection};
use crate::context::Execution;
use crate::id;
use crate::types::{Nullable, PostKind, Role, User, wraps};

pub struct Admin;

/// What administrators see. A `search` finds any run of characters, and ignores the case of A to Z.
#[Object]
impl Admin {
    /// The same for all administrators, so that a cache keeps one.
    async fn id(&self) -> ID {
        id::encode("Admin", &[]).into()
    }

    /// The latest to join first.
    async fn members(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "In the username, display name, address or phone.")] search: Option<
            String,
        >,
        #[graphql(desc = "Only those with this role.")] role: Option<Role>,
        #[graphql(desc = "Only those who are suspended or banned.", default)] suspended: bool,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<MemberRecordConnection> {
        let page = |window| MemberPage {
            search,
            role: role.map(Into::into),
            only_suspended: suspended,
            window,
        };
        by_id("members")
            .page(ctx, first, after, page, |id| MemberById(MemberId(id)))
            .await
            .map(MemberRecordConnection)
    }

    /// Questions, answers and comments in every state, the last written first.
    #[expect(clippy::too_many_arguments, reason = "they are the field's arguments")]
    async fn posts(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "In the title or body, as typed.")] search: Option<String>,
        #[graphql(desc = "Only those of this kind.")] kind: Option<PostKind>,
        #[graphql(desc = "Only those in this state.")] state: Option<PostState>,
        #[graphql(desc = "Only those by this member.")] author_id: Option<ID>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<PostRecordConnection> {
        let author = member_filter(author_id)?;
        let page = |window| PostPage {
            search,
            kind: kind.map(Into::into),
            state: state.map(Into::into),
            author,
            window,
        };
        List { label: "posts", sort_keys: 1 + usize::from(author.is_some()) }
            .page(ctx, first, after, page, |id| AnyPost(PostId(id)))
            .await
            .map(PostRecordConnection)
    }

    /// The word filter's list, the last added first.
    async fn words(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "In the word.")] search: Option<String>,
        #[graphql(desc = "Only those with this rule.")] rule: Option<WordRule>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<WordConnection> {
        let page = |window| WordPage { search, rule: rule.map(Into::into), window };
        by_id("words").page(ctx, first, after, page, WordById).await.map(WordConnection)
    }

    /// All of them, the oldest first. There are at most 20.
    async fn webhooks(&self, ctx: &Context<'_>) -> Result<Vec<Webhook>> {
        let all = Execution::of(ctx).loaders.load(AllWebhooks).await?.unwrap_or_default();
        Ok(all.iter().map(|row| Arc::new(row.clone()).into()).collect())
    }
}

wraps!(MemberRecord, member::Model);

/// A member, as administrators see them.
#[Object]
impl MemberRecord {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        id::encode("MemberRecord", &[self.0.id.0]).into()
    }

    /// Their public side.
    async fn user(&self) -> User {
        self.0.clone().into()
    }

    /// Null if they have none, as imported members do not.
    async fn email(&self, ctx: &Context<'_>) -> Nullable<String> {
        let credential = Execution::of(ctx).loaders.load(CredentialOf(self.0.id)).await;
        credential.map(|found| found?.email.clone()).transpose()
    }

    /// Whether they have opened a link that was mailed to it.
    async fn is_email_verified(&self, ctx: &Context<'_>) -> Result<bool> {
        Ok(Execution::of(ctx)
            .loaders
            .load(CredentialOf(self.0.id))
            .await?
            .is_some_and(|found| found.is_email_verified))
    }
}

/// What a listed word does to the text that has it.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "word::Rule")]
pub enum WordRule {
    /// Nothing, and it shields the listed words inside it.
    Allow,
    /// It is shown as `***`.
    Mask,
    /// The post or message waits for a moderator.
    Hold,
    /// The text is refused, with the place of the word.
    Reject,
}

wraps!(Word, word::Model);

/// An entry of the word filter.
#[Object]
impl Word {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        id::encode("Word", &[self.0.id]).into()
    }

    /// As it was typed.
    async fn text(&self) -> &str {
        &self.0.spelling
    }

    /// What it does.
    async fn rule(&self) -> WordRule {
        self.0.rule.into()
    }
}

/// The formula behind the HOT order.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "settings::HotFormula")]
pub enum HotFormula {
    /// From the score and the time of asking.
    Reddit,
    /// The score, fading with age by `gravity`.
    HackerNews,
    /// From views, answers, scores, age and last activity.
    StackOverflow,
    /// From comments, upvotes and the day of asking.
    Engagement,
}

wraps!(SiteSettings, Settings);

/// What administrators choose for the whole site. Anyone may read it.
#[Object]
impl SiteSettings {
    /// Always the same, so that a cache keeps one.
    async fn id(&self) -> ID {
        id::encode("SiteSettings", &[]).into()
    }

    /// For a front end to show, as plain text.
    async fn name(&self) -> &str {
        &self.0.name
    }

    /// For a front end to show, as plain text.
    async fn description(&self) -> &str {
        &self.0.description
    }

    /// `REDDIT` by default.
    async fn hot_formula(&self) -> HotFormula {
        self.0.hot_formula.into()
    }

    /// Of `HACKER_NEWS`: 1.8 by default.
    async fn gravity(&self) -> f64 {
        self.0.gravity
    }

    /// Whether members' posts are held until one of theirs has been approved. Off by default.
    async fn reviews_first_posts(&self) -> bool {
        self.0.reviews_first_posts
    }
}
