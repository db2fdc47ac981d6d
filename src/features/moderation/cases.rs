//! Opening and closing the cases of the review queue. A thing has one case at a time.

use entity::post::Visibility;
use entity::review_case::{ActiveModel, Column, Entity, Kind, Model};
use entity::{MemberId, MessageId, PostId, member, message, post, report, withheld_post};
use platform::db::Dialect;
use platform::error::Result;
use platform::store::Handler;
use sea_orm::sea_query::{Expr, ExprTrait, OnConflict};
use sea_orm::{ColumnTrait, EntityTrait, IntoActiveModel, NotSet, QueryFilter, QuerySelect, Set};

use crate::events::Event;
use crate::media::uses::{self, Holder};
use crate::posts::access;
use crate::{ERASED_AT_ONCE, Transaction};

pub const HANDLER: Handler<Event> = Handler {
    name: "review",
    wants: |event| matches!(event, Event::PostHeld { .. } | Event::MessageHeld { .. }),
    handle: |tx, events| Box::pin(open_for_held(tx, events)),
};

#[derive(Clone, Copy)]
pub enum Subject {
    Post(PostId),
    Message(MessageId),
    Member(MemberId),
}

impl Subject {
    pub fn of(case: &Model) -> Self {
        match case.kind {
            Kind::Post => Self::Post(PostId(case.subject_id)),
            Kind::Message => Self::Message(MessageId(case.subject_id)),
            Kind::Member => Self::Member(MemberId(case.subject_id)),
        }
    }

    fn stored(self) -> (Kind, i64) {
        match self {
            Self::Post(post) => (Kind::Post, post.0),
            Self::Message(message) => (Kind::Message, message.0),
            Self::Member(member) => (Kind::Member, member.0),
        }
    }

    pub(super) fn is_its_case(self) -> Expr {
        let (kind, id) = self.stored();
        Column::SubjectId.eq(id).and(Column::Kind.eq(kind))
    }
}

/// A profile as a case keeps it.
pub fn quote_profile(member: &member::Model) -> String {
    format!("{} @{}\n{}", member.display_name, member.username, member.bio).trim_end().to_owned()
}

/// Returns the id of the subject's case, new or not.
pub(super) async fn open(
    tx: &Transaction,
    subject: Subject,
    member: Option<MemberId>,
    quote: Option<String>,
    held_for: Option<String>,
) -> Result<i64> {
    let (kind, id) = subject.stored();
    let row = ActiveModel {
        id: NotSet,
        kind: Set(kind),
        subject_id: Set(id),
        member_id: Set(member),
        held_for: Set(held_for),
        quote: Set(quote),
        created_at: Set(tx.now()),
    };
    let mut join = OnConflict::columns([Column::SubjectId, Column::Kind]);
    join.update_column(Column::HeldFor);
    tx.record(Event::CasesChanged);
    let case = Entity::insert(row).on_conflict(join).exec_with_returning(tx).await?;
    uses::attach_mentioned(tx, Holder::Case(case.id), &case.quote.unwrap_or_default()).await?;
    Ok(case.id)
}

/// Closes some of the cases that fit, and tells whether there were any.
pub(super) async fn close(tx: &Transaction, fits: Expr) -> Result<bool> {
    let cases = Entity::find().select_only().column(Column::Id).filter(fits).limit(ERASED_AT_ONCE);
    let ids: Vec<i64> = cases.into_tuple().all(tx).await?;
    if ids.is_empty() {
        return Ok(false);
    }
    report::Entity::delete_many()
        .filter(tx.any_of(report::Column::CaseId, ids.clone()))
        .exec(tx)
        .await?;
    uses::release(tx, ids.iter().copied().map(Holder::Case).collect()).await?;
    Entity::delete_many().filter(tx.any_of(Column::Id, ids)).exec(tx).await?;
    tx.record(Event::CasesChanged);
    Ok(true)
}

/// Under a new id, so that a verdict on what was reported cannot let through an edit that came since.
async fn reopen(
    tx: &Transaction,
    subject: Subject,
    member: Option<MemberId>,
    held_for: String,
) -> Result<()> {
    let earlier = Entity::find().filter(subject.is_its_case()).one(tx).await?.map(|case| case.id);
    let reports = tx.find_any::<report::Entity, _>(report::Column::CaseId, earlier).await?;
    close(tx, subject.is_its_case()).await?;
    let case_id = open(tx, subject, member, None, Some(held_for)).await?;
    let moved = reports.into_iter().map(|row| report::Model { case_id, ..row }.into_active_model());
    Ok(tx.insert_all(moved.collect()).await?)
}

/// Each may have been settled or erased since.
async fn open_for_held(tx: &Transaction, events: Vec<Event>) -> Result<usize> {
    let mut taken = 0;
    for event in events {
        match event {
            Event::PostHeld { post } => {
                let is_held = post::Entity::find_by_id(post)
                    .one(tx)
                    .await?
                    .is_some_and(|post| post.visibility == Visibility::Held);
                if let Some(row) =
                    withheld_post::Entity::find_by_id(post).one(tx).await?.filter(|_| is_held)
                {
                    reopen(tx, Subject::Post(post), row.author_id, row.reason).await?;
                }
            }
            Event::MessageHeld { message, reason } => {
                if let Some(row) = message::Entity::find_by_id(message).one(tx).await? {
                    open(
                        tx,
                        Subject::Message(message),
                        Some(row.sender_id),
                        Some(row.source_body),
                        Some(reason),
                    )
                    .await?;
                }
            }
            _ => {}
        }
        taken += 1;
        if tx.is_overdue() {
            break;
        }
    }
    Ok(taken)
}

/// Drops some of a closed account's reports, and the cases about it, apart from those of posts that
/// still stand. Tells whether there were any.
pub async fn forget(tx: &Transaction, member: MemberId) -> Result<bool> {
    let reports = report::Entity::find().filter(report::Column::ReporterId.eq(member));
    let reports = tx.delete_some(reports, ERASED_AT_ONCE).await?;
    let cases =
        Entity::find().filter(Column::MemberId.eq(member)).limit(ERASED_AT_ONCE).all(tx).await?;
    let posts =
        cases.iter().filter(|case| case.kind == Kind::Post).map(|case| PostId(case.subject_id));
    let standing = access::find_all(tx, posts.collect()).await?;
    let (kept, moot): (Vec<_>, Vec<_>) = cases.iter().partition(|case| {
        case.kind == Kind::Post && standing.iter().any(|post| post.id.0 == case.subject_id)
    });
    let among = |cases: Vec<&Model>| tx.any_of(Column::Id, cases.iter().map(|case| case.id));
    Entity::update_many()
        .col_expr(Column::MemberId, Expr::val(None::<i64>))
        .filter(among(kept))
        .exec(tx)
        .await?;
    close(tx, among(moot)).await?;
    Ok(reports.len() + cases.len() > 0)
}
