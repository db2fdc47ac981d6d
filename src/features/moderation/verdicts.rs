//! A moderator settles a case.

use async_trait::async_trait;
use entity::review_case::{Entity, Model};
use entity::{MemberId, post};
use platform::error::{Mistake, Result};
use platform::store::Action;
use sea_orm::EntityTrait;

use super::cases::{self, Subject};
use super::post_acts::SetHidden;
use super::queue::CaseById;
use super::{PER_STAFF_MEMBER, sanctions};
use crate::accounts::{Caller, gate, profile};
use crate::audit::{self, Act, Target};
use crate::events::Event;
use crate::media::uses::{self, Holder};
use crate::posts::withholding::Approval;
use crate::{Services, Transaction, messages};

/// With a reason to remove it, the subject goes. With none it is kept, and let through if it was held.
pub async fn settle(
    services: &Services,
    caller: &Caller,
    case: Option<i64>,
    removal: Option<String>,
) -> Result<()> {
    let moderator = gate::moderator(services, caller, &PER_STAFF_MEMBER).await?;
    let (store, removal) = (&services.store, removal.map(super::reason).transpose()?);
    let kept_post = match store.get(CaseById(case.unwrap_or(0))).await?.as_deref().map(Subject::of)
    {
        Some(Subject::Post(post)) if removal.is_none() => Some(post),
        _ => None,
    };
    let approval = Approval::of(store, kept_post).await?;
    store.write(Settle { moderator, case, removal, approval }).await
}

struct Settle {
    moderator: MemberId,
    case: Option<i64>,
    removal: Option<String>,
    approval: Approval,
}

impl Settle {
    /// Returns what to log, unless that is done.
    async fn carry_out(&self, tx: &Transaction, case: &Model) -> Result<Option<(Act, Target)>> {
        let (is_removed, is_held) = (self.removal.is_some(), case.held_for.is_some());
        let act = match Subject::of(case) {
            Subject::Post(id) => {
                let state = post::Entity::find_by_id(id).one(tx).await?.map(|post| post.visibility);
                // A post that was reported may have been held since, for an edit that nobody has read.
                if is_removed || (is_held && state == Some(post::Visibility::Held)) {
                    SetHidden {
                        moderator: self.moderator,
                        post: Some(id),
                        reason: self.removal.clone(),
                        approval: self.approval.clone(),
                    }
                    .run(tx)
                    .await?;
                    return Ok(None);
                }
                return Ok(Some((
                    Act::DismissCase,
                    Target { member: case.member_id, post: Some(id) },
                )));
            }
            Subject::Message(id) if is_removed => {
                messages::review::remove(tx, id).await.map(|()| Act::RemoveMessage)?
            }
            Subject::Message(id) if is_held => {
                messages::review::deliver(tx, id).await.map(|()| Act::DeliverMessage)?
            }
            Subject::Member(member) if is_removed => {
                sanctions::outranked(tx, self.moderator, Some(member)).await?;
                uses::release(tx, vec![Holder::Avatar(member)]).await?;
                profile::clear(tx, member).await.map(|_| Act::ClearProfile)?
            }
            Subject::Message(_) | Subject::Member(_) => Act::DismissCase,
        };
        Ok(Some((act, case.member_id.into())))
    }
}

#[async_trait]
impl Action<Event> for Settle {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        let case = Entity::find_by_id(self.case.unwrap_or(0)).one(tx).await?;
        let case = case.ok_or(Mistake::not_found(
            "caseId",
            "There is no such case. Someone may have just settled it.",
        ))?;
        if let Some((act, target)) = self.carry_out(tx, &case).await? {
            audit::record(
                tx,
                Some(self.moderator),
                act,
                target,
                self.removal.as_deref().unwrap_or_default(),
            )
            .await?;
        }
        cases::close(tx, Subject::of(&case).is_its_case()).await.map(drop)
    }
}
