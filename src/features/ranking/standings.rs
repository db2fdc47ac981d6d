//! Changing standings, so that a list can still be read as it stood a while ago.

use std::collections::HashMap;

use entity::standing::{Column, Entity, List, Model};
use entity::{MemberId, Millis, past_standing};
use platform::db::{Dialect, plus_zero};
use platform::error::Result;
use sea_orm::sea_query::{Expr, ExprTrait, OnConflict};
use sea_orm::{ColumnTrait, EntityTrait, IntoActiveModel, Iterable, QueryFilter, QueryOrder};

use super::{HOUR, asked_by};
use crate::Transaction;

/// An older cursor passes over what has moved since its first page, and so still repeats nothing.
const PAST_KEPT_FOR: Millis = HOUR / 2;
const PRUNED_AT_ONCE: u64 = 2000;

pub async fn of_questions(tx: &Transaction, ids: Vec<i64>) -> Result<Vec<Model>> {
    let rows = tx.find_any::<Entity, _>(Column::ItemId, ids).await?;
    Ok(rows.into_iter().filter(|row| !row.list.is_of_members()).collect())
}

pub async fn of_members(tx: &Transaction, ids: Vec<i64>) -> Result<Vec<Model>> {
    let rows = tx.find_any::<Entity, _>(Column::ItemId, ids).await?;
    Ok(rows.into_iter().filter(|row| row.list.is_of_members()).collect())
}

/// Puts `wanted` in the place of `held` as of `moment`, and tells whether they differed.
pub async fn replace(
    tx: &Transaction,
    held: Vec<Model>,
    wanted: Vec<Model>,
    moment: Millis,
) -> Result<bool> {
    let key = |row: &Model| (row.item_id, row.list, row.part);
    let mut held: HashMap<_, _> = held.into_iter().map(|row| (key(&row), row)).collect();
    let (mut written, mut superseded) = (Vec::new(), Vec::new());
    for row in wanted {
        let old = held.remove(&key(&row));
        if old.as_ref().is_none_or(|old| (old.value, old.tie) != (row.value, row.tie)) {
            superseded.extend(old);
            written.push(row.into_active_model());
        }
    }
    let mut dropped = HashMap::<(List, i64), Vec<i64>>::new();
    for row in held.into_values() {
        dropped.entry((row.list, row.part)).or_default().push(row.item_id);
        superseded.push(row);
    }
    let has_changed = !written.is_empty() || !superseded.is_empty();

    for ((list, part), items) in dropped {
        Entity::delete_many()
            .filter(tx.any_of(Column::ItemId, items))
            .filter(unindexed_part(list, part))
            .exec(tx)
            .await?;
    }
    let mut overwrite = OnConflict::columns([Column::ItemId, Column::List, Column::Part]);
    overwrite.update_columns([Column::Value, Column::Tie, Column::Since]);
    tx.merge_all(written, overwrite).await?;
    let past = superseded.into_iter().map(|Model { item_id, list, part, value, tie, since }| {
        past_standing::Model { list, part, value, tie, item_id, since, until: moment }
            .into_active_model()
    });
    tx.insert_all(past.collect()).await?;
    Ok(has_changed)
}

/// Spelled so that a planner goes by the items at hand, and does not walk the list to find them.
pub fn unindexed_part(list: List, part: i64) -> Expr {
    plus_zero(Column::List.into_expr())
        .eq(list as i32)
        .and(plus_zero(Column::Part.into_expr()).eq(part))
}

/// Deletes some past standings that are too old, and tells whether there may be more.
pub async fn prune(tx: &Transaction) -> Result<bool> {
    use past_standing::{Column, Entity};
    let old = Entity::find().filter(Column::Until.lt(tx.now() - PAST_KEPT_FOR));
    let deleted = tx.delete_some(old.order_by_asc(Column::Until), PRUNED_AT_ONCE).await?;
    Ok(deleted.len() as u64 == PRUNED_AT_ONCE)
}

/// Drops some of the rows that tell what a deleted member asked, and tells whether there were any.
/// Their posts must have been disowned.
pub async fn forget(tx: &Transaction, member: MemberId) -> Result<bool> {
    let (lists, part) = (|| List::iter().filter(|list| !list.is_of_members()), asked_by(member));
    let own = Entity::find().filter(Column::List.is_in(lists())).filter(Column::Part.eq(part));
    let past = past_standing::Entity::find()
        .filter(past_standing::Column::List.is_in(lists()))
        .filter(past_standing::Column::Part.eq(part));
    Ok(!tx.delete_some(own, PRUNED_AT_ONCE).await?.is_empty()
        || !tx.delete_some(past, PRUNED_AT_ONCE).await?.is_empty())
}
