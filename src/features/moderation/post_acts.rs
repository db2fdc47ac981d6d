//! A moderator hides or shows a post, or marks a question.

use entity::post::{Column, Entity, Model, Visibility};
use entity::{MemberId, PostId};

use super::cases::{self, Subject};
use super::{PER_STAFF_MEMBER, sanctions};
use crate::events::Event;
use crate::features::accounts::{Caller, gate, members};
use crate::features::audit::{self, Act};
use crate::features::posts::access;
use crate::features::posts::marks::{self, Marks};
use crate::features::posts::withholding::{self, Approval, Cause};
use crate::features::{Services, Transaction};
use crate::platform::db::Dialect;
use crate::platform::error::{Mistake, Result};
use crate::platform::store::Action;

/// With a reason it is hidden. With none it is shown again, or approved if it was held.
pub async fn set_hidden(
    services: &Services,
    caller: &Caller,
    post: Option<PostId>,
    reason: Option<String>,
) -> Result<Model> {
    let moderator = gate::moderator(services, caller, &PER_STAFF_MEMBER).await?;
    let reason = reason.map(super::reason).transpose()?;
    let approval = Approval::of(&services.store, post.filter(|_| reason.is_none())).await?;
    services.store.write(SetHidden { moderator, post, reason, approval }).await
}

pub(super) struct SetHidden {
    pub moderator: MemberId,
    pub post: Option<PostId>,
    pub reason: Option<String>,
    pub approval: Approval,
}

impl Action<Event> for SetHidden {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        let post = tx
            .find_any::<Entity, _>(Column::Id, self.post)
            .await?
            .pop()
            .ok_or_else(|| access::no_such_post("postId"))?;
        sanctions::refuse_own_case(tx, self.moderator, post.author_id).await?;
        if self.reason.is_none()
            && members::find(tx, post.author_id).await?.is_some_and(|author| author.is_spammer)
        {
            return Err(Mistake::invalid(
                "postId",
                "Its author was removed as a spammer. Reinstate them first.",
            )
            .into());
        }
        let (act, post) = match &self.reason {
            // One that its author deleted too, or they could restore it.
            Some(reason) => {
                (Act::HidePost, withholding::withhold(tx, post, Cause::Hidden, reason).await?)
            }
            None if matches!(post.visibility, Visibility::Held | Visibility::Hidden) => {
                (Act::ShowPost, withholding::release(tx, post, Some(&self.approval)).await?)
            }
            None => return Ok(post),
        };
        cases::close(tx, Subject::Post(post.id).is_its_case()).await?;
        audit::record(
            tx,
            Some(self.moderator),
            act,
            (&post).into(),
            self.reason.as_deref().unwrap_or_default(),
        )
        .await?;
        Ok(post)
    }
}

pub async fn mark(
    services: &Services,
    caller: &Caller,
    question: Option<PostId>,
    marks: Marks,
) -> Result<Model> {
    let moderator = gate::moderator(services, caller, &PER_STAFF_MEMBER).await?;
    services.store.write(Mark { moderator, question, marks }).await
}

struct Mark {
    moderator: MemberId,
    question: Option<PostId>,
    marks: Marks,
}

impl Action<Event> for Mark {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        let old = access::question(access::find(tx, self.question).await?)?;
        let new = marks::set(tx, &old, self.marks).await?;
        let changes = [
            (old.is_pinned != new.is_pinned).then_some(if new.is_pinned {
                "pinned"
            } else {
                "unpinned"
            }),
            (old.is_featured != new.is_featured).then_some(if new.is_featured {
                "featured"
            } else {
                "unfeatured"
            }),
            (old.is_locked != new.is_locked).then_some(if new.is_locked {
                "locked"
            } else {
                "unlocked"
            }),
            (old.duplicate_of_id != new.duplicate_of_id).then_some(
                if new.duplicate_of_id.is_some() { "closed as a duplicate" } else { "reopened" },
            ),
        ];
        let changes: Vec<_> = changes.into_iter().flatten().collect();
        if !changes.is_empty() {
            audit::record(
                tx,
                Some(self.moderator),
                Act::MarkQuestion,
                (&new).into(),
                &changes.join(", "),
            )
            .await?;
        }
        Ok(new)
    }
}
