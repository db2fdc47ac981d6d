//! Something that a member did, for the timelines of their followers.

use sea_orm::entity::prelude::*;

use crate::{MemberId, Millis, PostId};

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "activity")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = true)]
    pub id: i64,
    pub verb: Verb,
    /// The question asked or answered, the post upvoted, or the `Source` followed.
    pub thing: i64,
    pub actor_id: MemberId,
    /// The post that was written or upvoted, or the question that was followed.
    pub post_id: Option<PostId>,
    pub created_at: Millis,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "i16", db_type = "SmallInteger")]
pub enum Verb {
    Asked = 1,
    Answered = 2,
    Upvoted = 3,
    Followed = 4,
}
