//! An image that only posts out of sight show is withheld with them.

use std::collections::HashMap;

use async_trait::async_trait;
use entity::post::{self, Visibility};
use entity::upload_use::{Column, Entity};
use entity::{UploadId, upload};
use platform::cache::Scope;
use platform::db::{Dialect, finds_a_row};
use platform::error::Result;
use platform::store::Lookup;
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{ColumnTrait, DatabaseConnection, EntityTrait, QueryFilter, QuerySelect, QueryTrait};

use super::uses;
use crate::accounts::Caller;
use crate::events::Subject;

/// Of a row of `upload_use`: its holder is a post that meets the condition.
fn is_by_post(condition: Expr) -> Expr {
    let holder = post::Entity::find().filter(post::Column::Id.into_expr().eq(uses::holding_post()));
    finds_a_row(holder.filter(condition).into_query())
}

/// Has a value if the upload is withheld.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Withheld(pub UploadId);

#[async_trait]
impl Lookup for Withheld {
    type Value = ();

    fn scope(&self) -> Option<Scope> {
        Subject::WithheldUploads.scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, ()>> {
        let is_in_sight = is_by_post(post::Column::Visibility.ne(Visibility::Visible)).not();
        let withheld = upload::Entity::find()
            .select_only()
            .column(upload::Column::Id)
            .filter(db.any_of(upload::Column::Id, keys.iter().map(|key| key.0)))
            .filter(uses::is_used())
            .filter(finds_a_row(uses::of_upload().filter(is_in_sight).into_query()).not());
        Ok(withheld.into_tuple().all(db).await?.into_iter().map(|id| (Self(id), ())).collect())
    }
}

/// The staff, its owner, and the authors of the posts that show it.
pub async fn may_see_withheld(
    db: &DatabaseConnection,
    caller: &Caller,
    upload: &upload::Model,
) -> Result<bool> {
    let Some(viewer) = caller.viewer() else { return Ok(caller.may_moderate()) };
    let own_posts = Entity::find()
        .filter(Column::UploadId.eq(upload.id))
        .filter(is_by_post(post::Column::AuthorId.eq(viewer)));
    Ok(caller.may_moderate()
        || upload.owner_id == Some(viewer)
        || own_posts.one(db).await?.is_some())
}
