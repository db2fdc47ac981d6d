//! An active reader, to whom activity is pushed.

use sea_orm::entity::prelude::*;

use crate::{MemberId, Millis};

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "timeline")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub member_id: MemberId,
    /// The entries are complete for the activities after this one…
    pub complete_after: i64,
    /// …from the sources of the follows up to this one.
    pub last_follow_id: i64,
    pub built_at: Millis,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
