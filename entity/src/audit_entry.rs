//! Something that a member of staff did.

use sea_orm::entity::prelude::*;

use crate::{MemberId, Millis, PostId};

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "audit_entry")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = true)]
    pub id: i64,
    pub act: Act,
    /// Null for the operator's shell.
    pub actor_id: Option<MemberId>,
    /// Whom it was done to.
    pub member_id: Option<MemberId>,
    pub post_id: Option<PostId>,
    /// The reason given, or what was set.
    pub details: String,
    pub created_at: Millis,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "i16", db_type = "SmallInteger")]
pub enum Act {
    SetRole = 1,
    HidePost = 2,
    ShowPost = 3,
    MarkQuestion = 4,
    DismissCase = 5,
    DeliverMessage = 6,
    RemoveMessage = 7,
    ClearProfile = 8,
    Suspend = 9,
    Ban = 10,
    RemoveSpammer = 11,
    Reinstate = 12,
    ChangeWords = 13,
    ChangeSettings = 14,
    Announce = 15,
    DeleteUpload = 16,
    DescribeTag = 17,
    ChangeWebhook = 18,
    StrikeLift = 19,
    RestoreLift = 20,
    HideRevision = 21,
    ShowRevision = 22,
    ResetUsername = 23,
}
