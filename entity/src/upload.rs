//! An uploaded image. Its three files are served only while this row exists.

use sea_orm::entity::prelude::*;

use crate::{MemberId, Millis, UploadId};

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "upload")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = true)]
    pub id: UploadId,
    /// The random start of its files' names.
    pub stem: String,
    /// Null once it has stayed behind in an anonymised post.
    pub owner_id: Option<MemberId>,
    pub file: String,
    pub thumbnail_file: String,
    pub square_file: String,
    pub width: i32,
    pub height: i32,
    /// What it counts against its owner's quota.
    pub bytes: i32,
    pub created_at: Millis,
    /// When to delete it, if nothing uses it by then. Set when a holder lets go of it.
    pub sweep_at: Option<Millis>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl Model {
    pub fn files(&self) -> [&String; 3] {
        [&self.file, &self.thumbnail_file, &self.square_file]
    }
}
