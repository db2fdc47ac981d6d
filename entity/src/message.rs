//! A private message. Who can still read it is in `message_copy`.

use sea_orm::entity::prelude::*;

use crate::{MemberId, MessageId, Millis};

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "message")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = true)]
    pub id: MessageId,
    pub sender_id: MemberId,
    pub recipient_id: MemberId,
    pub source_body: String,
    pub html: String,
    pub client_key: Option<String>,
    pub created_at: Millis,
    pub read_at: Option<Millis>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
