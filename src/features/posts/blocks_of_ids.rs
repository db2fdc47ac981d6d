//! All questions, cut into blocks of post ids, so that any block costs the same to list.

use std::collections::HashMap;

use async_trait::async_trait;
use entity::PostId;
use entity::post::{Column, Entity};
use platform::cache::Scope;
use platform::error::Result;
use platform::store::Lookup;
use sea_orm::sea_query::ExprTrait;
use sea_orm::{ColumnTrait, DatabaseConnection, EntityTrait, QueryFilter, QueryOrder, QuerySelect};

use super::access;
use crate::events::Subject;

const IDS_PER_BLOCK: i64 = 5000;

/// The number of the last block. The first is 0.
pub async fn last(db: &DatabaseConnection) -> Result<i64> {
    let latest = Entity::find().select_only().column(Column::Id).order_by_desc(Column::Id);
    Ok(latest.into_tuple::<i64>().one(db).await?.unwrap_or_default() / IDS_PER_BLOCK)
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct QuestionsInBlock(pub u32);

#[async_trait]
impl Lookup for QuestionsInBlock {
    type Value = Vec<PostId>;

    fn scope(&self) -> Option<Scope> {
        Subject::Questions.scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Vec<PostId>>> {
        let mut blocks = HashMap::new();
        for key in keys {
            let first = i64::from(key.0) * IDS_PER_BLOCK;
            let questions = Entity::find()
                .select_only()
                .column(Column::Id)
                .filter(Column::Id.into_expr().between(first, first + IDS_PER_BLOCK - 1))
                // Only a question has one, and no index on it can draw a planner from the ids.
                .filter(Column::Title.is_not_null())
                .filter(access::readable())
                .order_by_asc(Column::Id);
            blocks.insert(key.clone(), questions.into_tuple().all(db).await?);
        }
        Ok(blocks)
    }

    fn heap_bytes(questions: &Vec<PostId>) -> usize {
        size_of_val(questions.as_slice())
    }
}
