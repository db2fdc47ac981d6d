//! An asker accepts an answer, or takes that back. A question has at most one.

use async_trait::async_trait;
use entity::post::{Column, Entity, Kind, Model};
use entity::reputation_change::Reason;
use entity::{MemberId, PostId};
use platform::error::{Error, Mistake, Result};
use platform::store::Action;
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter};

use super::lists::ANSWER_RANK;
use super::{CHANGES_PER_MEMBER, access, score_changes};
use crate::accounts::reputation::{self, Gain};
use crate::accounts::{Caller, gate};
use crate::events::Event;
use crate::{Services, Transaction};

const REPUTATION: i32 = 15;

pub struct Acceptance {
    pub answer: Model,
    /// The answer that lost its place to this one.
    pub replaced: Option<Model>,
}

pub async fn set_accepted(
    services: &Services,
    caller: &Caller,
    answer: Option<PostId>,
    is_accepted: bool,
) -> Result<Acceptance> {
    let asker = gate::member(services, caller, &CHANGES_PER_MEMBER).await?;
    services.store.write(SetAccepted { asker, answer, is_accepted }).await
}

struct SetAccepted {
    asker: MemberId,
    answer: Option<PostId>,
    is_accepted: bool,
}

#[async_trait]
impl Action<Event> for SetAccepted {
    type Output = Acceptance;

    async fn run(&self, tx: &Transaction) -> Result<Acceptance> {
        let answer = access::find(tx, self.answer).await?.filter(|post| post.kind == Kind::Answer);
        let answer = answer.ok_or(Mistake::not_found("answerId", "There is no such answer."))?;
        let question = access::require(tx, "answerId", answer.question_id).await?;
        access::refuse_if_locked(&question)?;
        if !access::may_accept_answers(&question, |member| member == self.asker) {
            return Err(Error::Forbidden("Only the asker may accept an answer."));
        }
        if answer.is_accepted == self.is_accepted {
            return Ok(Acceptance { answer, replaced: None });
        }
        let mut replaced = None;
        if self.is_accepted
            && let Some(accepted) = accepted_answer(tx, question.id).await?
        {
            replaced = Some(flip(tx, &question, accepted).await?);
        }
        Ok(Acceptance { answer: flip(tx, &question, answer).await?, replaced })
    }
}

/// In any state. It is found by its rank, which an index holds, so no other answer is read.
pub(super) async fn accepted_answer(tx: &Transaction, question: PostId) -> Result<Option<Model>> {
    let answers =
        Entity::find().filter(Column::ParentId.eq(question)).filter(access::is_kind(Kind::Answer));
    Ok(answers.filter(Expr::cust(format!("{ANSWER_RANK} < {}", i32::MIN))).one(tx).await?)
}

/// Accepts an answer that is not accepted, or the reverse, and returns it as it now is.
pub(super) async fn flip(tx: &Transaction, question: &Model, answer: Model) -> Result<Model> {
    score_changes::record(tx, vec![answer.id]).await?;
    let answer = Model { is_accepted: !answer.is_accepted, ..answer };
    let update = Entity::update_many().col_expr(Column::IsAccepted, Expr::val(answer.is_accepted));
    update.filter(Column::Id.eq(answer.id)).exec(tx).await?;
    if let Some(member) = answer.author_id.filter(|_| answer.author_id != question.author_id) {
        let (reason, points) = if answer.is_accepted {
            (Reason::Accepted, REPUTATION)
        } else {
            (Reason::Unaccepted, -REPUTATION)
        };
        reputation::award(tx, vec![Gain { member, post: answer.id, reason, points, upvotes: 0 }])
            .await?;
    }
    let (asker, is_accepted) = (question.author_id, answer.is_accepted);
    tx.record(Event::AcceptanceChanged { post: (&answer).into(), asker, is_accepted });
    Ok(answer)
}
