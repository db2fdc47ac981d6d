//! One step of a member's reputation. With the member's base, these add up to it.

use sea_orm::entity::prelude::*;

use crate::{MemberId, Millis, PostId};

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "reputation_change")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = true)]
    pub id: i64,
    pub member_id: MemberId,
    pub reason: Reason,
    pub points: i32,
    pub post_id: PostId,
    pub created_at: Millis,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "i16", db_type = "SmallInteger")]
pub enum Reason {
    Upvoted = 1,
    Downvoted = 2,
    VoteWithdrawn = 3,
    Accepted = 4,
    Unaccepted = 5,
}
