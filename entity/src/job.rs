//! The outbox: an event that one handler has yet to process, or an external job yet to be run.

use sea_orm::entity::prelude::*;

use crate::{MemberId, Millis};

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "job")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = true)]
    pub id: i64,
    pub handler: String,
    pub payload: String,
    pub attempts: i32,
    /// Null once the job is dead.
    pub run_at: Option<Millis>,
    pub last_error: Option<String>,
    /// The member whose private data the payload holds.
    pub owner_id: Option<MemberId>,
    /// Set while the job is dead.
    pub died_at: Option<Millis>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
