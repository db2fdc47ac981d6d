//! A version of a post that an edit has replaced. The current one is the post itself.

use sea_orm::entity::prelude::*;

use crate::{Millis, PostId};

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "post_revision")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub post_id: PostId,
    #[sea_orm(primary_key, auto_increment = false)]
    pub number: i32,
    pub title: Option<String>,
    pub source_body: String,
    /// The public Markdown, where it differs from the source.
    pub masked_body: Option<String>,
    /// Names, separated by spaces.
    pub tags: String,
    /// When this version was written.
    pub created_at: Millis,
    /// By a moderator. Only the staff and the post's author can read it.
    pub is_hidden: bool,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
