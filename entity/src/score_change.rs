//! Where a post stood in a list by score, before a vote or an acceptance moved it.

use sea_orm::entity::prelude::*;

use crate::PostId;

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "score_change")]
pub struct Model {
    /// An answer's question, or 0 for a question.
    #[sea_orm(primary_key, auto_increment = false)]
    pub list: i64,
    /// The first event of its commit.
    #[sea_orm(primary_key, auto_increment = false)]
    pub event_id: i64,
    #[sea_orm(primary_key, auto_increment = false)]
    pub post_id: PostId,
    /// The first sort key that the post had.
    pub sort_key: i64,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
