//! A member reports a post, a message or another member.

use async_trait::async_trait;
use content::text;
use entity::report::{Column, Entity, Model, Reason};
use entity::{MemberId, message, message_copy};
use platform::db::Dialect;
use platform::error::{Mistake, Result, checked};
use platform::rate_limit::{HOUR, Limit};
use platform::store::Action;
use sea_orm::{ColumnTrait, EntityTrait, IntoActiveModel, PaginatorTrait, QueryFilter};

use super::MAX_REASON_LENGTH;
use super::cases::{self, Subject};
use crate::accounts::{Caller, gate, members};
use crate::events::Event;
use crate::posts::access;
use crate::{Services, Transaction};

const PER_MEMBER: Limit = Limit { name: "report", attempts: 60, per: HOUR };
/// More would tell a moderator nothing new.
const KEPT_PER_CASE: u64 = 50;

fn nothing_to_report() -> Mistake {
    Mistake::not_found("subjectId", "There is no such post, message or member.")
}

pub async fn report(
    services: &Services,
    caller: &Caller,
    subject: Option<Subject>,
    reason: Reason,
    details: String,
) -> Result<()> {
    let reporter = gate::member(services, caller, &PER_MEMBER).await?;
    let details = checked("details", text::at_most(MAX_REASON_LENGTH, details))?;
    services
        .store
        .write(Report {
            reporter,
            subject: subject.ok_or_else(nothing_to_report)?,
            reason,
            details,
        })
        .await
}

struct Report {
    reporter: MemberId,
    subject: Subject,
    reason: Reason,
    details: String,
}

/// What the reporter saw.
struct Reported {
    member: Option<MemberId>,
    /// Of a message or a profile.
    quote: Option<String>,
    /// Of a post.
    revision: Option<i32>,
}

impl Report {
    /// `None` if the reporter cannot see it.
    async fn find(&self, tx: &Transaction) -> Result<Option<Reported>> {
        Ok(match self.subject {
            Subject::Post(post) => access::find(tx, Some(post)).await?.map(|post| Reported {
                member: post.author_id,
                quote: None,
                revision: Some(post.revision),
            }),
            Subject::Member(member) => {
                members::find(tx, Some(member)).await?.map(|member| Reported {
                    member: Some(member.id),
                    quote: Some(cases::quote_profile(&member)),
                    revision: None,
                })
            }
            Subject::Message(id) => {
                use message_copy::Column::{MessageId, OwnerId};
                let copy = message_copy::Entity::find()
                    .filter(MessageId.eq(id))
                    .filter(OwnerId.eq(self.reporter))
                    .one(tx)
                    .await?;
                let message =
                    message::Entity::find_by_id(id).one(tx).await?.filter(|_| copy.is_some());
                message.map(|message| Reported {
                    member: Some(message.sender_id),
                    quote: Some(message.source_body),
                    revision: None,
                })
            }
        })
    }
}

#[async_trait]
impl Action<Event> for Report {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        let Reported { member, quote, revision } =
            self.find(tx).await?.ok_or_else(nothing_to_report)?;
        if member == Some(self.reporter) {
            return Err(Mistake::invalid(
                "subjectId",
                "You cannot report yourself, or what you wrote.",
            )
            .into());
        }
        let case_id = cases::open(tx, self.subject, member, quote, None).await?;
        let earlier =
            Entity::delete_by_id((case_id, self.reporter)).exec_with_returning(tx).await?;
        if Entity::find().filter(Column::CaseId.eq(case_id)).count(tx).await? < KEPT_PER_CASE {
            let row = Model {
                case_id,
                reporter_id: self.reporter,
                reason: self.reason,
                details: self.details.clone(),
                created_at: tx.now(),
                // Or reporting again after an edit would drop what was first reported.
                revision: earlier.and_then(|earlier| earlier.revision).or(revision),
            };
            tx.insert_all(vec![row.into_active_model()]).await?;
        }
        Ok(())
    }
}
