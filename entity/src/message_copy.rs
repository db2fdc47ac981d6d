//! A participant's hold on a message. Deleting the message for oneself deletes this.

use sea_orm::entity::prelude::*;

use crate::{MemberId, MessageId};

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "message_copy")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub owner_id: MemberId,
    #[sea_orm(primary_key, auto_increment = false)]
    pub other_id: MemberId,
    #[sea_orm(primary_key, auto_increment = false)]
    pub message_id: MessageId,
    pub is_unread: bool,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
