//! Reading a member's notifications. A request reads one member's, so each lookup is a statement.

use std::collections::HashMap;

use entity::notification::{Column, Model};
use entity::{MemberId, NotificationId};
use sea_orm::{ColumnTrait, DatabaseConnection, Order, QueryFilter, QuerySelect, QueryTrait};

use super::access;
use crate::platform::cache::Scope;
use crate::platform::db::Dialect;
use crate::platform::error::Result;
use crate::platform::page::{self, Listing, Page, Window};
use crate::platform::store::Lookup;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NotificationFor {
    pub viewer: MemberId,
    pub id: NotificationId,
}

impl Lookup for NotificationFor {
    type Value = Model;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Model>> {
        let mut wanted = HashMap::<MemberId, Vec<NotificationId>>::new();
        for key in keys {
            wanted.entry(key.viewer).or_default().push(key.id);
        }
        let mut found = HashMap::new();
        for (viewer, ids) in wanted {
            let rows =
                access::readable_by(viewer).filter(db.any_of(Column::Id, ids)).all(db).await?;
            found.extend(rows.into_iter().map(|row| (Self { viewer, id: row.id }, row)));
        }
        Ok(found)
    }
}

/// Newest first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InboxPage {
    pub viewer: MemberId,
    pub window: Window,
}

impl Lookup for InboxPage {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        let listing = |key: &Self| Listing {
            rows: access::readable_by(key.viewer).into_query(),
            keys: vec![Column::Id.into_expr()],
            order: Order::Desc,
        };
        page::one_by_one(db, keys, |key| (listing(key), &key.window)).await
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UnreadCount(pub MemberId);

impl Lookup for UnreadCount {
    type Value = i64;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, i64>> {
        let mut counts = HashMap::new();
        for key in keys {
            let unread = access::readable_by(key.0).filter(Column::IsRead.eq(false));
            let count = unread.select_only().expr(Column::Id.count()).into_tuple().one(db).await?;
            counts.insert(key.clone(), count.unwrap_or(0));
        }
        Ok(counts)
    }
}
