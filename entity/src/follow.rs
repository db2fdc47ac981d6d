//! A member who follows another, a question or a tag.

use sea_orm::entity::prelude::*;

use crate::{MemberId, Source};

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "follow")]
pub struct Model {
    /// Rises with time.
    #[sea_orm(primary_key, auto_increment = true)]
    pub id: i64,
    pub member_id: MemberId,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
