//! What a post's author typed, and the public text made from it.

use sea_orm::entity::prelude::*;

use crate::PostId;

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "post_text")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub post_id: PostId,
    pub source_title: Option<String>,
    pub source_body: String,
    /// The public Markdown, where it differs from the source.
    pub masked_body: Option<String>,
    /// The public Markdown, rendered and sanitised.
    pub html: String,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
