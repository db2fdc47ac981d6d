//! The record of what staff did. Nothing ever changes an entry.
//! Every act commits with its entry, so the rules that hold for all acts are here.

pub(crate) mod feature;

pub use entity::audit_entry::Act;
use entity::audit_entry::{ActiveModel, Column, Entity, Model};
use entity::member::{self, Role};
use entity::{MemberId, PostId};
use platform::error::{Error, Result};
use platform::page::{FreshList, Listing, Window};
use sea_orm::{ColumnTrait, EntityTrait, NotSet, Order, QueryFilter, QueryTrait, Set};

use crate::Transaction;
use crate::events::Event;

/// These leave no place to show their reason, so the member gets it in a notification.
const NOTIFIED: [Act; 4] =
    [Act::RemoveMessage, Act::ClearProfile, Act::ResetUsername, Act::HideRevision];

/// What an act was done to.
#[derive(Clone, Copy, Default)]
pub struct Target {
    pub member: Option<MemberId>,
    pub post: Option<PostId>,
}

impl From<Option<MemberId>> for Target {
    fn from(member: Option<MemberId>) -> Self {
        Self { member, post: None }
    }
}

impl From<&entity::post::Model> for Target {
    fn from(post: &entity::post::Model) -> Self {
        Self { member: post.author_id, post: Some(post.id) }
    }
}

/// With no `actor`, it was the operator. An error undoes the act.
pub async fn record(
    tx: &Transaction,
    actor: Option<MemberId>,
    act: Act,
    target: Target,
    details: &str,
) -> Result<()> {
    refuse_own_case(tx, actor, target).await?;
    let row = ActiveModel {
        id: NotSet,
        act: Set(act),
        actor_id: Set(actor),
        member_id: Set(target.member),
        post_id: Set(target.post),
        details: Set(details.into()),
        created_at: Set(tx.now()),
    };
    let entry = Entity::insert(row).exec_with_returning(tx).await?;
    if let Some(member) = target.member.filter(|_| NOTIFIED.contains(&act)) {
        tx.record(Event::Moderated { member, entry: entry.id });
    }
    Ok(())
}

/// Only an administrator may judge what concerns themselves.
async fn refuse_own_case(tx: &Transaction, actor: Option<MemberId>, target: Target) -> Result<()> {
    let Some(actor) = actor.filter(|_| actor == target.member) else { return Ok(()) };
    match member::Entity::find_by_id(actor).one(tx).await? {
        Some(actor) if actor.role == Role::Administrator => Ok(()),
        _ => Err(Error::Forbidden("Leave what concerns you to another moderator.")),
    }
}

/// The latest first. For staff alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AuditPage {
    pub about: Option<MemberId>,
    pub window: Window,
}

impl FreshList for AuditPage {
    fn window(&self) -> &Window {
        &self.window
    }

    fn listing(&self) -> Listing {
        Listing {
            rows: Entity::find()
                .apply_if(self.about, |rows, member| rows.filter(Column::MemberId.eq(member)))
                .into_query(),
            keys: vec![Column::Id.into_expr()],
            order: Order::Desc,
        }
    }
}

platform::row_by_id!(
    /// For staff, and for the member who was notified of it.
    EntryById(i64) => Entity, Column::Id, Model
);
