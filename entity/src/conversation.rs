//! One participant's side of a conversation, for as long as they hold any of its messages.

use sea_orm::entity::prelude::*;

use crate::{MemberId, MessageId};

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "conversation")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub owner_id: MemberId,
    #[sea_orm(primary_key, auto_increment = false)]
    pub other_id: MemberId,
    pub last_message_id: MessageId,
    pub unread_count: i32,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
