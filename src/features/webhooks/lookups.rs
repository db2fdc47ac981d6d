//! Reading webhooks and their logs.

use std::collections::HashMap;

use async_trait::async_trait;
use entity::webhook;
use entity::webhook_delivery::{Column, Entity, Model, State};
use platform::cache::Scope;
use platform::db::each_key;
use platform::error::Result;
use platform::page::{self, Listing, Page, Window};
use platform::store::Lookup;
use sea_orm::sea_query::ExprTrait;
use sea_orm::{
    ColumnTrait, DatabaseConnection, EntityTrait, Order, QueryFilter, QueryOrder, QueryTrait,
};

/// The oldest first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AllWebhooks;

#[async_trait]
impl Lookup for AllWebhooks {
    type Value = Vec<webhook::Model>;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, _: &[Self]) -> Result<HashMap<Self, Self::Value>> {
        Ok([(Self, webhook::Entity::find().order_by_asc(webhook::Column::Id).all(db).await?)]
            .into())
    }
}

/// The latest first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DeliveryPage {
    pub webhook: i64,
    pub state: Option<State>,
    pub window: Window,
}

#[async_trait]
impl Lookup for DeliveryPage {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        let listing = |state: Option<State>| Listing {
            rows: Entity::find()
                .filter(Column::WebhookId.into_expr().eq(each_key()))
                .apply_if(state, |rows, state| rows.filter(Column::State.eq(state)))
                .into_query(),
            keys: vec![Column::Id.into_expr()],
            order: Order::Desc,
        };
        page::per_owner(db, keys, |key| (key.webhook, key.state, &key.window), listing).await
    }
}

platform::row_by_id!(DeliveryById(i64) => Entity, Column::Id, Model);
