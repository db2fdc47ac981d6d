//! The journal's table: appending to it, replaying a stream from it, and pruning it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use entity::Millis;
use entity::event::{ActiveModel, Column, Entity, Model};
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseConnection, DatabaseTransaction, EntityTrait,
    QueryFilter, QueryOrder, QuerySelect, QueryTrait,
};

use super::{Action, Event, Lookup, Store, Transaction};
use crate::cache::Scope;
use crate::clock::{self, millis};
use crate::db::Dialect;
use crate::error::{Error, Result};

const REPLAY_CHUNK: u64 = 100;
const PRUNE_CHUNK: u64 = 5000;
/// How far back a subscription can resume.
const RETENTION: Duration = Duration::from_secs(7 * 24 * 3600);
/// Far more than a site can commit.
const POSITIONS_PER_MILLISECOND: i64 = 1024;

pub struct Recorded<E> {
    pub position: i64,
    pub event: Arc<E>,
    pub(super) at: Millis,
    /// The position before it, known of the first event of a commit that this process made.
    pub(super) follows: Option<i64>,
}

impl<E> Clone for Recorded<E> {
    fn clone(&self) -> Self {
        Self { event: self.event.clone(), ..*self }
    }
}

impl<E: Event> Recorded<E> {
    /// An event that is not in the journal, and so is after every position.
    pub fn passing(event: E) -> Self {
        Self { position: i64::MAX, event: Arc::new(event), at: 0, follows: None }
    }

    pub(super) fn decode(row: &Model) -> Result<Self> {
        let event = Arc::new(serde_json::from_str(&row.payload)?);
        Ok(Self { position: row.id, event, at: row.created_at, follows: None })
    }
}

impl<E: Event> Store<E> {
    /// The next few events of a stream after `after`, up to `until`. `None` if the journal has no event
    /// at `after`, which was then pruned or lost in a restore.
    pub async fn replay(
        &self,
        stream: &str,
        after: i64,
        until: i64,
    ) -> Result<Option<Vec<Recorded<E>>>> {
        let rows = Entity::find()
            .filter(Column::Stream.eq(stream))
            .filter(Column::Id.gt(after))
            .filter(Column::Id.lte(until))
            .order_by_asc(Column::Id)
            .limit(REPLAY_CHUNK)
            .all(&self.db.reader)
            .await?;
        // Checked second, so that a prune in between cannot go unnoticed.
        if Entity::find_by_id(after).one(&self.db.reader).await?.is_none() {
            return Ok(None);
        }
        Ok(rows.iter().map(|row| Recorded::decode(row).ok()).collect())
    }

    pub async fn prune_journal(&self) -> Result<()> {
        let before = clock::now() - millis(RETENTION);
        while self.write(Prune { before }).await? > 0 {}
        Ok(())
    }
}

/// The position of the last committed event.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct JournalEnd;

#[async_trait]
impl Lookup for JournalEnd {
    type Value = i64;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, _: &[Self]) -> Result<HashMap<Self, i64>> {
        Ok(HashMap::from([(Self, end(db).await?.id)]))
    }
}

/// Deletes some old events. The last of them stays, as the earliest position to resume from.
struct Prune {
    before: Millis,
}

#[async_trait]
impl<E: Event> Action<E> for Prune {
    type Output = u64;

    async fn run(&self, tx: &Transaction<E>) -> Result<u64> {
        let oldest = Entity::find().select_only().columns([Column::Id, Column::CreatedAt]);
        let oldest = oldest.order_by_asc(Column::Id).limit(PRUNE_CHUNK).into_query();
        let mut kept = 0;
        for row in tx.query_all(&oldest).await? {
            if row.try_get_by_index::<Millis>(1)? >= self.before {
                break;
            }
            kept = row.try_get_by_index::<i64>(0)?;
        }
        Ok(Entity::delete_many().filter(Column::Id.lt(kept)).exec(tx).await?.rows_affected)
    }
}

/// Numbers and stores events. The write lock makes their order the commit order.
///
/// The numbers keep pace with the clock. A database that goes back to an earlier state, by whatever
/// means, then never gives out again a position that a client holds as its cursor.
pub(super) async fn append<E: Event>(
    tx: &DatabaseTransaction,
    events: Vec<E>,
    now: Millis,
) -> Result<Vec<Recorded<E>>> {
    if events.is_empty() {
        return Ok(Vec::new());
    }
    let last = end(tx).await?.id;
    let first = (last + 1).max(now * POSITIONS_PER_MILLISECOND);
    let mut rows = Vec::<ActiveModel>::new();
    let mut recorded = Vec::new();
    for (event, position) in events.into_iter().zip(first..) {
        let payload = serde_json::to_string(&event)?;
        rows.push(Model { id: position, stream: event.stream(), payload, created_at: now }.into());
        let follows = (position == first).then_some(last);
        recorded.push(Recorded { position, event: Arc::new(event), at: now, follows });
    }
    tx.insert_all(rows).await?;
    Ok(recorded)
}

/// The last event.
pub(super) async fn end(db: &impl ConnectionTrait) -> Result<Model> {
    let row = Entity::find().order_by_desc(Column::Id).one(db).await?;
    row.ok_or_else(|| Error::internal("the event table is empty"))
}
