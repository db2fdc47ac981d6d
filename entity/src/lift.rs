//! A weight that a member says they lifted once.

use sea_orm::entity::prelude::*;

use crate::{MemberId, Millis};

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "lift")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = true)]
    pub id: i64,
    pub member_id: MemberId,
    pub kind: Kind,
    pub grams: i32,
    pub bodyweight_grams: i32,
    pub sex: Sex,
    /// Set while a moderator has struck it.
    pub strike_reason: Option<String>,
    pub client_key: Option<String>,
    pub created_at: Millis,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "i16", db_type = "SmallInteger")]
pub enum Kind {
    Squat = 1,
    BenchPress = 2,
    Deadlift = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "i16", db_type = "SmallInteger")]
pub enum Sex {
    Male = 1,
    Female = 2,
}
