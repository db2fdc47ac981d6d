//! A topic that questions are filed under.

use sea_orm::entity::prelude::*;

use crate::{MemberId, TagId};

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "tag")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = true)]
    pub id: TagId,
    pub name: String,
    /// Of readable questions.
    pub question_count: i32,
    pub description: String,
    pub described_by: Option<MemberId>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
