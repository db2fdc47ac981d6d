//! Reading a member's notifications. A request reads one member's, so each lookup is a statement.

use std::collections::HashMap;

use async_trait::async_trait;
use entity::notification::{Column, Entity, Kind, Model};
use entity::{MemberId, NotificationId};
use platform::cache::Scope;
use platform::error::Result;
use platform::page::{FreshList, Listing, Window};
use platform::store::Lookup;
use sea_orm::{
    ColumnTrait, DatabaseConnection, EntityTrait, Order, QueryFilter, QuerySelect, QueryTrait,
};

use super::access;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NotificationFor {
    pub viewer: MemberId,
    pub id: NotificationId,
}

#[async_trait]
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
            let rows = access::find_all(db, viewer, ids).await?;
            found.extend(rows.into_iter().map(|row| (Self { viewer, id: row.id }, row)));
        }
        Ok(found)
    }
}

/// Newest first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InboxPage {
    pub viewer: MemberId,
    pub kind: Option<Kind>,
    pub window: Window,
}

impl FreshList for InboxPage {
    fn window(&self) -> &Window {
        &self.window
    }

    fn listing(&self) -> Listing {
        Listing {
            rows: Entity::find()
                .filter(access::readable_by(self.viewer))
                .apply_if(self.kind, |rows, kind| rows.filter(Column::Kind.eq(kind)))
                .into_query(),
            keys: vec![Column::CreatedAt.into_expr(), Column::Id.into_expr()],
            order: Order::Desc,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UnreadCounts(pub MemberId);

#[async_trait]
impl Lookup for UnreadCounts {
    type Value = Vec<(Kind, i64)>;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Self::Value>> {
        let mut counts = HashMap::new();
        for key in keys {
            let unread =
                Entity::find().filter(access::readable_by(key.0)).filter(access::is_unread());
            let by_kind = unread
                .select_only()
                .column(Column::Kind)
                .expr(Column::Kind.count())
                .group_by(Column::Kind);
            counts.insert(key.clone(), by_kind.into_tuple().all(db).await?);
        }
        Ok(counts)
    }
}
