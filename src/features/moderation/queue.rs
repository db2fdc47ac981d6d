//! Reading the review queue. For staff alone.

use std::collections::HashMap;

use async_trait::async_trait;
use entity::report;
use entity::review_case::{Column, Entity, Model};
use platform::cache::Scope;
use platform::db::Dialect;
use platform::error::Result;
use platform::page::{FreshList, Listing, Window};
use platform::store::Lookup;
use sea_orm::{
    ColumnTrait, DatabaseConnection, EntityTrait, Order, PaginatorTrait, QueryFilter, QueryTrait,
    Select,
};

use crate::accounts::spammers::is_no_spammer;

/// A spammer's cases are set aside with the rest, and return if that is undone.
fn waiting() -> Select<Entity> {
    Entity::find().filter(is_no_spammer(Column::MemberId.into_expr()))
}

/// The longest waiting first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CasePage(pub Window);

impl FreshList for CasePage {
    fn window(&self) -> &Window {
        &self.0
    }

    fn listing(&self) -> Listing {
        Listing {
            rows: waiting().into_query(),
            keys: vec![Column::Id.into_expr()],
            order: Order::Asc,
        }
    }
}

platform::row_by_id!(CaseById(i64) => Entity, Column::Id, Model);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CaseCount;

#[async_trait]
impl Lookup for CaseCount {
    type Value = u64;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, _: &[Self]) -> Result<HashMap<Self, u64>> {
        Ok(HashMap::from([(Self, waiting().count(db).await?)]))
    }
}

/// The oldest first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ReportsOf(pub i64);

#[async_trait]
impl Lookup for ReportsOf {
    type Value = Vec<report::Model>;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Self::Value>> {
        let mut rows = db
            .find_any::<report::Entity, _>(report::Column::CaseId, keys.iter().map(|key| key.0))
            .await?;
        rows.sort_by_key(|row| (row.created_at, row.reporter_id));
        let mut reports = HashMap::<Self, Self::Value>::new();
        for row in rows {
            reports.entry(Self(row.case_id)).or_default().push(row);
        }
        Ok(reports)
    }
}
