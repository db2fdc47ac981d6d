//! A source that has had too many followers to push to. Its activity is pulled at read time.

use sea_orm::entity::prelude::*;

use crate::Source;

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "pulled_source")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub source: Source,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
