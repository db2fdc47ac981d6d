//! One row: how far ranking has come.

use sea_orm::entity::prelude::*;

use crate::Millis;

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "rank_progress")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub id: i32,
    /// When a standing last changed. It only grows, whatever the clocks do.
    pub moment: Millis,
    /// The hot formula in use, with its parameters.
    pub formula: String,
    /// How many formulas have been in use.
    pub era: i64,
    /// The questions with lower ids are yet to be ranked afresh. 0 when there are none.
    pub sweep_below: i64,
    /// This and the rest are the last id that was taken into account in each table.
    pub last_event: i64,
    pub last_post: i64,
    pub last_member: i64,
    pub last_reputation_change: i64,
    /// Of `reputation_change` too: the last that was searched for changes that cancel out.
    pub last_compacted_change: i64,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
