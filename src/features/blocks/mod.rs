//! Members whom another wants to hear nothing from.
//! The action is in `follows`, since blocking also ends follows.

pub(crate) mod feature;

use std::collections::{BTreeSet, HashMap};

use async_trait::async_trait;
use entity::MemberId;
use entity::block::{Column, Entity, Model};
use platform::cache::Scope;
use platform::db::{Dialect, is_not_among};
use platform::error::Result;
use platform::page::{FreshList, Listing, Window};
use platform::store::Lookup;
use sea_orm::sea_query::Expr;
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseConnection, EntityTrait, IntoActiveModel, Order,
    QueryFilter, QuerySelect, QueryTrait,
};

use crate::events::{Event, Subject};
use crate::{ERASED_AT_ONCE, Transaction};

/// Has a value if the first member has blocked the second.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Blocks(pub MemberId, pub MemberId);

impl Blocks {
    /// Those of the pairs that hold, and perhaps other pairs of the same members.
    pub async fn among(db: &impl ConnectionTrait, pairs: &[Self]) -> Result<HashMap<Self, ()>> {
        let (members, others): (BTreeSet<_>, BTreeSet<_>) =
            pairs.iter().map(|pair| (pair.0, pair.1)).unzip();
        let blocks = Entity::find()
            .filter(db.any_of(Column::MemberId, members))
            .filter(db.any_of(Column::BlockedId, others));
        Ok(blocks
            .all(db)
            .await?
            .iter()
            .map(|row| (Self(row.member_id, row.blocked_id), ()))
            .collect())
    }
}

#[async_trait]
impl Lookup for Blocks {
    type Value = ();

    fn scope(&self) -> Option<Scope> {
        Subject::BlocksBy(self.0).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, ()>> {
        Self::among(db, keys).await
    }
}

/// Whether either has blocked the other.
pub async fn stand_between(db: &impl ConnectionTrait, a: MemberId, b: MemberId) -> Result<bool> {
    Ok(!Blocks::among(db, &[Blocks(a, b), Blocks(b, a)]).await?.is_empty())
}

/// The filter for rows about a member, whose id is `other`.
pub fn is_not_blocked_by(viewer: MemberId, other: Expr) -> Expr {
    let blocks = Entity::find().filter(Column::MemberId.eq(viewer));
    is_not_among(other, blocks.select_only().column(Column::BlockedId).into_query())
}

pub async fn set(
    tx: &Transaction,
    member: MemberId,
    other: MemberId,
    is_blocked: bool,
) -> Result<()> {
    Entity::delete_by_id((member, other)).exec(tx).await?;
    let row =
        is_blocked.then(|| Model { member_id: member, blocked_id: other, created_at: tx.now() });
    tx.insert_all(row.into_iter().map(IntoActiveModel::into_active_model).collect()).await?;
    tx.record(Event::BlocksChanged { member });
    Ok(())
}

/// Lifts some of the blocks by and of a closed account, and tells whether there were any.
pub async fn forget(tx: &Transaction, member: MemberId) -> Result<bool> {
    let mut lifted = 0;
    for side in [Column::MemberId, Column::BlockedId] {
        lifted +=
            tx.delete_some(Entity::find().filter(side.eq(member)), ERASED_AT_ONCE).await?.len();
    }
    if lifted > 0 {
        tx.record(Event::Erased);
    }
    Ok(lifted > 0)
}

/// The last blocked first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BlockedPage {
    pub viewer: MemberId,
    pub window: Window,
}

impl FreshList for BlockedPage {
    fn window(&self) -> &Window {
        &self.window
    }

    fn listing(&self) -> Listing {
        Listing {
            rows: Entity::find().filter(Column::MemberId.eq(self.viewer)).into_query(),
            keys: vec![Column::CreatedAt.into_expr(), Column::BlockedId.into_expr()],
            order: Order::Desc,
        }
    }
}
