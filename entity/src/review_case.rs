//! Something that waits for a moderator. Settling it deletes the row; the audit log keeps the outcome.

use sea_orm::entity::prelude::*;

use crate::{MemberId, Millis};

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "review_case")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = true)]
    pub id: i64,
    pub kind: Kind,
    /// The id of the post, message or member.
    pub subject_id: i64,
    /// The author, sender or member.
    pub member_id: Option<MemberId>,
    /// Why it is held. Null if it was only reported.
    pub held_for: Option<String>,
    /// A message's text or a member's profile, which could otherwise be deleted or changed.
    pub quote: Option<String>,
    pub created_at: Millis,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "i16", db_type = "SmallInteger")]
pub enum Kind {
    Post = 1,
    Message = 2,
    Member = 3,
}
