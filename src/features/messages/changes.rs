//! Reading messages, and deleting them for oneself.

use std::collections::HashSet;

use async_trait::async_trait;
use entity::message_copy::{Column, Entity};
use entity::{MemberId, MessageId, conversation, message};
use platform::db::Dialect;
use platform::error::{Mistake, Result};
use platform::store::Action;
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect, Select};

use super::{CHANGES_PER_MEMBER, Side, is_unread};
use crate::accounts::{Caller, gate};
use crate::events::{Event, MessageChange};
use crate::media::uses::{self, Holder};
use crate::{Services, Transaction};

/// Changing a message may rewrite its whole text.
const AT_ONCE: u64 = 50;

/// Marks a message and those before it as read, so that one that arrives meanwhile stays unread.
pub async fn mark_read(
    services: &Services,
    caller: &Caller,
    up_to: Option<MessageId>,
) -> Result<Side> {
    let owner = gate::recipient(services, caller, &CHANGES_PER_MEMBER).await?;
    in_steps(services, MarkRead { owner, up_to }).await
}

/// Deletes a message for the caller alone, and with `and_earlier` all before it too.
pub async fn delete(
    services: &Services,
    caller: &Caller,
    message: Option<MessageId>,
    and_earlier: bool,
) -> Result<Side> {
    let owner = gate::recipient(services, caller, &CHANGES_PER_MEMBER).await?;
    in_steps(services, Delete { owner, message, and_earlier }).await
}

/// Repeats an action for as long as it gives `None`.
async fn in_steps(
    services: &Services,
    step: impl Action<Event, Output = Option<Side>> + Copy,
) -> Result<Side> {
    loop {
        if let Some(side) = services.store.write(step).await? {
            return Ok(side);
        }
    }
}

/// The messages of the first few of these copies.
async fn oldest(tx: &Transaction, copies: Select<Entity>) -> Result<Vec<MessageId>> {
    let ids = copies.select_only().column(Column::MessageId).order_by_asc(Column::MessageId);
    Ok(ids.limit(AT_ONCE).into_tuple().all(tx).await?)
}

async fn own_copy(
    tx: &Transaction,
    owner: MemberId,
    message: Option<MessageId>,
) -> Result<(Side, MessageId)> {
    let copy = Entity::find()
        .filter(tx.any_of(Column::MessageId, message))
        .filter(Column::OwnerId.eq(owner));
    let copy =
        copy.one(tx).await?.ok_or(Mistake::not_found("messageId", "There is no such message."))?;
    Ok((Side { owner, other: copy.other_id }, copy.message_id))
}

#[derive(Clone, Copy)]
struct MarkRead {
    owner: MemberId,
    up_to: Option<MessageId>,
}

#[async_trait]
impl Action<Event> for MarkRead {
    type Output = Option<Side>;

    async fn run(&self, tx: &Transaction) -> Result<Option<Side>> {
        let (side, up_to) = own_copy(tx, self.owner, self.up_to).await?;
        let read =
            oldest(tx, side.copies().filter(is_unread()).filter(Column::MessageId.lte(up_to)))
                .await?;
        let is_done = (read.len() as u64) < AT_ONCE;
        if let Some(&last) = read.last() {
            Entity::update_many()
                .col_expr(Column::IsUnread, Expr::val(false))
                .filter(side.holds())
                .filter(tx.any_of(Column::MessageId, read.clone()))
                .exec(tx)
                .await?;
            let receipts = message::Entity::update_many()
                .col_expr(message::Column::ReadAt, Expr::val(tx.now()));
            receipts.filter(tx.any_of(message::Column::Id, read)).exec(tx).await?;
            for side in [side, side.opposite()] {
                side.changed(tx, MessageChange::Read, last).await?;
            }
        }
        Ok(is_done.then_some(side))
    }
}

#[derive(Clone, Copy)]
struct Delete {
    owner: MemberId,
    message: Option<MessageId>,
    and_earlier: bool,
}

#[async_trait]
impl Action<Event> for Delete {
    type Output = Option<Side>;

    async fn run(&self, tx: &Transaction) -> Result<Option<Side>> {
        let (side, message) = own_copy(tx, self.owner, self.message).await?;
        let (range, change) = if self.and_earlier {
            (Column::MessageId.lte(message), MessageChange::Cleared)
        } else {
            (Column::MessageId.eq(message), MessageChange::Deleted)
        };
        let gone = oldest(tx, side.copies().filter(range)).await?;
        let last = gone.last().copied().unwrap_or(message);
        Entity::delete_many()
            .filter(side.holds())
            .filter(tx.any_of(Column::MessageId, gone.clone()))
            .exec(tx)
            .await?;
        // What neither holds any longer is not kept.
        let held = tx.find_any::<Entity, _>(Column::MessageId, gone.clone()).await?;
        let held: HashSet<_> = held.iter().map(|copy| copy.message_id).collect();
        destroy(tx, gone.into_iter().filter(|id| !held.contains(id)).collect()).await?;
        side.changed(tx, change, last).await?;
        Ok((last == message).then_some(side))
    }
}

pub(super) async fn destroy(tx: &Transaction, messages: Vec<MessageId>) -> Result<()> {
    uses::release(tx, messages.iter().copied().map(Holder::Message).collect()).await?;
    message::Entity::delete_many()
        .filter(tx.any_of(message::Column::Id, messages))
        .exec(tx)
        .await?;
    Ok(())
}

/// Deletes some of a closed account's messages for both sides, and tells whether there were any.
pub async fn forget(tx: &Transaction, member: MemberId) -> Result<bool> {
    for participant in [conversation::Column::OtherId, conversation::Column::OwnerId] {
        let Some(found) =
            conversation::Entity::find().filter(participant.eq(member)).one(tx).await?
        else {
            continue;
        };
        let side = Side { owner: found.owner_id, other: found.other_id };
        let oldest = oldest(tx, side.copies()).await?;
        let last = oldest.last().copied().unwrap_or(found.last_message_id);
        Entity::delete_many().filter(tx.any_of(Column::MessageId, oldest.clone())).exec(tx).await?;
        destroy(tx, oldest).await?;
        for side in [side, side.opposite()] {
            side.changed(tx, MessageChange::Cleared, last).await?;
        }
        return Ok(true);
    }
    Ok(false)
}
