//! A moderator hides or shows a post or an earlier version of it, or marks a question.

use async_trait::async_trait;
use entity::post::{Column, Entity, Model, Visibility};
use entity::{MemberId, PostId};
use platform::db::Dialect;
use platform::error::{Mistake, Result};
use platform::store::Action;
use sea_orm::EntityTrait;

use super::PER_STAFF_MEMBER;
use super::cases::{self, Subject};
use crate::accounts::{Caller, gate, members};
use crate::audit::{self, Act};
use crate::events::Event;
use crate::posts::access;
use crate::posts::marks::{self, Marks};
use crate::posts::revisions::{self, EarlierRevision};
use crate::posts::withholding::{self, Approval, Cause};
use crate::{Services, Transaction};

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

#[async_trait]
impl Action<Event> for SetHidden {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        let post = tx
            .find_any::<Entity, _>(Column::Id, self.post)
            .await?
            .pop()
            .ok_or_else(|| access::no_such_post("postId"))?;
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
        if act == Act::ShowPost && post.visibility != Visibility::Deleted {
            tx.record(Event::PostApproved { post: (&post).into() });
        }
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

/// With a reason it is hidden, and with none it is shown again. Returns its post.
pub async fn set_revision_hidden(
    services: &Services,
    caller: &Caller,
    revision: Option<EarlierRevision>,
    reason: Option<String>,
) -> Result<Model> {
    let moderator = gate::moderator(services, caller, &PER_STAFF_MEMBER).await?;
    let reason = reason.map(super::reason).transpose()?;
    let revision = revision.ok_or_else(revisions::no_such_revision)?;
    services.store.write(SetRevisionHidden { moderator, revision, reason }).await
}

struct SetRevisionHidden {
    moderator: MemberId,
    revision: EarlierRevision,
    reason: Option<String>,
}

#[async_trait]
impl Action<Event> for SetRevisionHidden {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        let post = Entity::find_by_id(self.revision.post).one(tx).await?;
        let post = post.ok_or_else(revisions::no_such_revision)?;
        if revisions::set_hidden(tx, &post, self.revision.number, self.reason.is_some()).await? {
            let act = if self.reason.is_some() { Act::HideRevision } else { Act::ShowRevision };
            let reason = self.reason.as_deref().unwrap_or_default();
            audit::record(tx, Some(self.moderator), act, (&post).into(), reason).await?;
            tx.record(Event::CasesChanged);
        }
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

#[async_trait]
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
