//! How many follow something. There is no row until someone has.

use sea_orm::entity::prelude::*;

use crate::Source;

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "follower_count")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub source: Source,
    pub followers: i32,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
