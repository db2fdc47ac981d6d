//! Who is pushed to. Reading makes a member active; staying away ends it.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use entity::timeline::{Column, Entity, Model};
use entity::{MemberId, activity, follow, timeline_entry};
use platform::clock::{self, millis};
use platform::db::Dialect;
use platform::error::Result;
use platform::store::Action;
use sea_orm::sea_query::{Expr, OnConflict};
use sea_orm::{ColumnTrait, EntityTrait, IntoActiveModel, QueryFilter, QueryOrder};

use super::candidates;
use crate::events::Event;
use crate::{Store, Transaction};

/// Enough for the first pages. Later ones are pulled.
const ENTRIES_AT_START: usize = 500;
/// Building again also drops the entries that have piled up.
const REBUILD_AFTER: Duration = Duration::from_secs(24 * 3600);
const DROPPED_AT_ONCE: u64 = 1000;
const MAX_FOLLOWS_SINCE_BUILD: usize = 20;
const AWAY_AFTER: Duration = Duration::from_secs(7 * 24 * 3600);

pub(super) fn is_due(state: &Model, follows_since: usize) -> bool {
    follows_since > MAX_FOLLOWS_SINCE_BUILD || state.built_at < clock::now() - millis(REBUILD_AFTER)
}

/// Builds a reader's entries in the background. Until then, or if it fails, their reads pull.
pub fn keep_warm(store: Arc<Store>, reader: MemberId) {
    tokio::spawn(async move { build(&store, reader).await });
}

/// Pushing starts first. What came before that is then pulled, outside the write lock.
async fn build(store: &Store, reader: MemberId) -> Result<()> {
    let Some(state) = store.write(StartPushing(reader)).await? else { return Ok(()) };
    let db = &store.db.reader;
    let sources = candidates::sources(db, reader, 0).await?;
    let latest = candidates::pull(db, sources, state.complete_after + 1, ENTRIES_AT_START).await?;
    store.write(Fill { state, latest }).await?;
    while store.write(Trim(reader)).await? {}
    Ok(())
}

pub async fn prune(store: &Store) -> Result<()> {
    while store.write(DropOneAway).await? {}
    Ok(())
}

/// Drops some of a reader's entries, and with the last their timeline. Tells whether there may be more.
pub async fn clear(tx: &Transaction, reader: MemberId) -> Result<bool> {
    set_complete_after(tx, reader, i64::MAX).await?;
    let has_more = drop_entries(tx, reader, i64::MAX).await?;
    if !has_more {
        Entity::delete_by_id(reader).exec(tx).await?;
    }
    Ok(has_more)
}

async fn set_complete_after(tx: &Transaction, reader: MemberId, activity: i64) -> Result<()> {
    let update = Entity::update_many().col_expr(Column::CompleteAfter, Expr::val(activity));
    update.filter(Column::MemberId.eq(reader)).exec(tx).await?;
    Ok(())
}

/// Drops some of the entries up to an activity, and tells whether there may be more.
async fn drop_entries(tx: &Transaction, reader: MemberId, up_to: i64) -> Result<bool> {
    use timeline_entry::{Column, Entity};
    let old =
        Entity::find().filter(Column::MemberId.eq(reader)).filter(Column::ActivityId.lte(up_to));
    Ok(tx.delete_some(old, DROPPED_AT_ONCE).await?.len() as u64 == DROPPED_AT_ONCE)
}

struct StartPushing(MemberId);

#[async_trait]
impl Action<Event> for StartPushing {
    /// `None` if another read has asked first.
    type Output = Option<Model>;

    async fn run(&self, tx: &Transaction) -> Result<Option<Model>> {
        if !candidates::Candidates::open(tx, self.0).await?.is_cold {
            return Ok(None);
        }
        let last_activity =
            activity::Entity::find().order_by_desc(activity::Column::Id).one(tx).await?;
        let last_follow = follow::Entity::find().order_by_desc(follow::Column::Id).one(tx).await?;
        let state = Model {
            member_id: self.0,
            complete_after: last_activity.map_or(0, |activity| activity.id),
            last_follow_id: last_follow.map_or(0, |follow| follow.id),
            built_at: tx.now(),
        };
        Entity::delete_by_id(self.0).exec(tx).await?;
        tx.insert_all(vec![state.clone().into_active_model()]).await?;
        Ok(Some(state))
    }
}

struct Fill {
    state: Model,
    latest: Vec<i64>,
}

#[async_trait]
impl Action<Event> for Fill {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        let member_id = self.state.member_id;
        // It may have been cleared meanwhile, or begun again.
        if Entity::find_by_id(member_id).one(tx).await?.as_ref() != Some(&self.state) {
            return Ok(());
        }
        let entry =
            |&activity_id| timeline_entry::Model { member_id, activity_id }.into_active_model();
        let entries = self.latest.iter().map(entry).collect();
        tx.merge_all(entries, OnConflict::new().do_nothing().to_owned()).await?;
        let complete_after = self.latest.get(ENTRIES_AT_START - 1).map_or(0, |oldest| oldest - 1);
        set_complete_after(tx, member_id, complete_after).await
    }
}

/// Drops some of the entries that no read uses.
struct Trim(MemberId);

#[async_trait]
impl Action<Event> for Trim {
    /// Whether there may be more.
    type Output = bool;

    async fn run(&self, tx: &Transaction) -> Result<bool> {
        let Some(state) = Entity::find_by_id(self.0).one(tx).await? else { return Ok(false) };
        drop_entries(tx, self.0, state.complete_after).await
    }
}

struct DropOneAway;

#[async_trait]
impl Action<Event> for DropOneAway {
    type Output = bool;

    async fn run(&self, tx: &Transaction) -> Result<bool> {
        let away = Entity::find()
            .filter(Column::BuiltAt.lt(tx.now() - millis(AWAY_AFTER)))
            .one(tx)
            .await?;
        let Some(away) = away else { return Ok(false) };
        clear(tx, away.member_id).await.map(|_| true)
    }
}
