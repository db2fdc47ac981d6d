//! Something that a member is told of.

use sea_orm::entity::prelude::*;

use crate::{MemberId, Millis, NotificationId, PostId};

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "notification")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = true)]
    pub id: NotificationId,
    pub recipient_id: MemberId,
    pub kind: Kind,
    /// The id of the post, the new follower, the announcement or the audit entry. With the kind, it
    /// tells one notice from another.
    pub subject_id: i64,
    /// The latest, if there are several.
    pub actor_id: Option<MemberId>,
    pub actor_count: i32,
    /// The post that was written, upvoted, accepted or approved.
    pub post_id: Option<PostId>,
    pub question_id: Option<PostId>,
    pub is_read: bool,
    /// Of the latest act.
    pub created_at: Millis,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "i16", db_type = "SmallInteger")]
pub enum Kind {
    Answer = 1,
    Comment = 2,
    Upvote = 3,
    Mention = 4,
    Accepted = 5,
    Reply = 6,
    Follower = 7,
    FollowedQuestion = 8,
    Announcement = 9,
    PostHidden = 10,
    PostApproved = 11,
    Moderated = 12,
}
