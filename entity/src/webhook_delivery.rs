//! One event for one webhook. It holds no member's text, which is read as it is sent.

use sea_orm::entity::prelude::*;

use crate::Millis;

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "webhook_delivery")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = true)]
    pub id: i64,
    pub webhook_id: i64,
    /// The same each time that it is sent.
    pub message_id: String,
    pub topic: Topic,
    /// A post, or a member who joined.
    pub subject_id: i64,
    pub state: State,
    pub attempts: i32,
    /// What came of the last attempt.
    pub outcome: Option<String>,
    pub created_at: Millis,
    pub attempted_at: Option<Millis>,
    /// Set while it waits to be tried again after a failure.
    pub retry_at: Option<Millis>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "i16", db_type = "SmallInteger")]
pub enum Topic {
    QuestionAsked = 1,
    AnswerPosted = 2,
    CommentPosted = 3,
    PostEdited = 4,
    PostRemoved = 5,
    PostRestored = 6,
    AnswerAccepted = 7,
    MemberJoined = 8,
}

impl Topic {
    pub fn bit(self) -> i32 {
        1 << self as i32
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "i16", db_type = "SmallInteger")]
pub enum State {
    Pending = 0,
    Delivered = 1,
    Failed = 2,
    Skipped = 3,
}
