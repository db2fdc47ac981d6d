//! A member's best by one measure, made from their lifts.

use sea_orm::entity::prelude::*;

use crate::MemberId;
use crate::lift::Sex;

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "lift_standing")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub member_id: MemberId,
    #[sea_orm(primary_key, auto_increment = false)]
    pub measure: Measure,
    pub sex: Sex,
    /// Grams, or hundredths of a Wilks point.
    pub value: i64,
    /// Minus the id of the latest lift that counts, so that the first to get there leads.
    pub tie: i64,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "i16", db_type = "SmallInteger")]
pub enum Measure {
    Squat = 1,
    BenchPress = 2,
    Deadlift = 3,
    Total = 4,
    Wilks = 5,
}
