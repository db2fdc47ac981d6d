//! The review queue.

use std::collections::BTreeSet;

use async_graphql::{Context, Enum, ID, Object, Subscription};
use entity::review_case::{Kind, Model};
use entity::{PostId, report};
use features::accounts::members::MemberById;
use features::audit::{AuditPage, EntryById};
use features::moderation::cases::quote_profile;
use features::moderation::queue::{CaseById, CaseCount, CasePage, ReportsOf};
use features::posts::withholding::AnyPost;
use futures_util::{Stream, stream};
use platform::error::{Error, Result};

use super::by_id;
use super::record::PostRecord;
use crate::connection::{AuditEntryConnection, ReviewCaseConnection};
use crate::context::{Execution, translated};
use crate::id::{self, GlobalId};
use crate::live::Gauge;
use crate::subscription::is_reading;
use crate::types::{DateTime, Nullable, Revision, User, related, wraps};
use crate::viewer_attributes::ViewerAttribute;

/// What a filter's id names, which must be a member.
pub fn member_filter(id: Option<ID>) -> Result<Option<entity::MemberId>> {
    let member = |id: ID| {
        GlobalId::parse_user(&id)?
            .ok_or_else(|| Error::BadInput("That is not a member's id.".into()))
    };
    id.map(member).transpose()
}

pub struct Staff;

/// What moderators and administrators see.
#[Object]
impl Staff {
    /// The same for all staff, so that a cache keeps one.
    async fn id(&self) -> ID {
        id::encode("Staff", &[]).into()
    }

    /// How many cases wait.
    async fn case_count(&self, ctx: &Context<'_>) -> Result<i32> {
        Ok(Execution::of(ctx)
            .loaders
            .load(CaseCount)
            .await?
            .map_or(0, |count| i32::try_from(*count).unwrap_or(i32::MAX)))
    }

    /// The review queue, the longest waiting first.
    async fn cases(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<ReviewCaseConnection> {
        by_id("cases").page(ctx, first, after, CasePage, CaseById).await.map(ReviewCaseConnection)
    }

    /// What staff did, the latest first.
    async fn audit_log(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Only what was done to this member and their posts.")] user_id: Option<ID>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<AuditEntryConnection> {
        let about = member_filter(user_id)?;
        by_id("audit")
            .page(ctx, first, after, |window| AuditPage { about, window }, EntryById)
            .await
            .map(AuditEntryConnection)
    }
}

#[derive(Default)]
pub struct StaffSubscriptions;

#[Subscription]
impl StaffSubscriptions {
    /// For moderators: the queue at the start, and whenever what is selected of it changes.
    async fn review_queue_changed(
        &self,
        ctx: &Context<'_>,
    ) -> Result<impl Stream<Item = Staff> + use<>> {
        let execution = Execution::of(ctx);
        execution.require(ViewerAttribute::MayModerate).await?;
        Ok(stream::iter(is_reading(execution, Gauge::ReviewQueue).then_some(Staff)))
    }
}

/// What a case is about.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "Kind")]
enum CaseKind {
    /// `post` has it.
    Post,
    /// `messageText` has it.
    Message,
    /// `user` is the member.
    Member,
}

wraps!(ReviewCase, Model);

/// Something that was held or reported.
#[Object]
impl ReviewCase {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        id::encode(id::CASE, &[self.0.id]).into()
    }

    /// What it is about.
    async fn kind(&self) -> CaseKind {
        self.0.kind.into()
    }

    /// The author, sender or member. Null when the account is gone.
    async fn user(&self, ctx: &Context<'_>) -> Nullable<User> {
        related(Execution::of(ctx), self.0.member_id.map(MemberById)).await
    }

    /// Null for the other kinds.
    async fn post(&self, ctx: &Context<'_>) -> Nullable<PostRecord> {
        related(
            Execution::of(ctx),
            (self.0.kind == Kind::Post).then_some(AnyPost(PostId(self.0.subject_id))),
        )
        .await
    }

    /// The one message, as it was typed. Null for the other kinds.
    async fn message_text(&self) -> Option<&str> {
        self.0.quote.as_deref().filter(|_| self.0.kind == Kind::Message)
    }

    /// The versions of the post that were reported and have been edited since, oldest first.
    async fn reported_revisions(&self, ctx: &Context<'_>) -> Result<Vec<Revision>> {
        let execution = Execution::of(ctx);
        let key = (self.0.kind == Kind::Post).then_some(AnyPost(PostId(self.0.subject_id)));
        let Some(post) = related(execution, key).await.transpose()? else { return Ok(Vec::new()) };
        let reports = execution.loaders.load(ReportsOf(self.0.id)).await?.unwrap_or_default();
        let numbers: BTreeSet<_> = reports.iter().filter_map(|report| report.revision).collect();
        Revision::earlier(execution, &post, numbers).await
    }

    /// The member's names and bio when they were first reported, as plain text. Null if those are
    /// still the same, and for the other kinds.
    async fn reported_profile(&self, ctx: &Context<'_>) -> Nullable<&str> {
        let quote = self.0.quote.as_deref().filter(|_| self.0.kind == Kind::Member)?;
        let member = Execution::of(ctx).loaders.load(MemberById(self.0.member_id?)).await;
        member.map(|member| (quote_profile(&*member?) != quote).then_some(quote)).transpose()
    }

    /// Why it is held, as plain text. Null if it was only reported, and so is in sight.
    async fn held_for(&self, ctx: &Context<'_>) -> Option<String> {
        self.0.held_for.as_deref().map(|reason| translated(ctx, reason))
    }

    /// The first 50, oldest first. Empty for the member whom they are about.
    async fn reports(&self, ctx: &Context<'_>) -> Result<Vec<Report>> {
        if self.0.member_id.is_some_and(|member| Execution::of(ctx).viewer_is(member)) {
            return Ok(Vec::new());
        }
        let rows = Execution::of(ctx).loaders.load(ReportsOf(self.0.id)).await?.unwrap_or_default();
        Ok(rows.iter().cloned().map(Report).collect())
    }

    /// When it began to wait.
    async fn created_at(&self) -> DateTime {
        DateTime(self.0.created_at)
    }
}

/// Why something is reported.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "report::Reason")]
pub enum ReportReason {
    /// It advertises, or floods.
    Spam,
    /// It is rude, hateful or unlawful.
    Abuse,
    /// It does not belong on this site.
    OffTopic,
    /// It has been asked before.
    Duplicate,
    /// The details say why.
    Other,
}

struct Report(report::Model);

/// One member's complaint.
#[Object]
impl Report {
    /// Null when the account is gone.
    async fn reporter(&self, ctx: &Context<'_>) -> Nullable<User> {
        related(Execution::of(ctx), Some(MemberById(self.0.reporter_id))).await
    }

    /// Why.
    async fn reason(&self) -> ReportReason {
        self.0.reason.into()
    }

    /// Plain text.
    async fn details(&self) -> &str {
        &self.0.details
    }

    /// When.
    async fn created_at(&self) -> DateTime {
        DateTime(self.0.created_at)
    }
}
