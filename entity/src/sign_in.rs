//! A token's rights. The token itself is never stored.

use sea_orm::entity::prelude::*;

use crate::{MemberId, Millis};

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "sign_in")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = true)]
    pub id: i64,
    /// SHA-256, in hexadecimal.
    pub token_hash: String,
    pub member_id: MemberId,
    /// A set of bits.
    pub scopes: i32,
    pub created_at: Millis,
    pub expires_at: Millis,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
