//! A post, message, avatar or other holder that shows an upload.

use sea_orm::entity::prelude::*;

use crate::UploadId;

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "upload_use")]
pub struct Model {
    /// An id times 16, plus a number for its kind. `features::media::uses::Holder` lists them.
    #[sea_orm(primary_key, auto_increment = false)]
    pub holder: i64,
    #[sea_orm(primary_key, auto_increment = false)]
    pub upload_id: UploadId,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}
