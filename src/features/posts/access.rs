//! Who may see a post. To everyone else it is missing.

use entity::PostId;
use entity::post::{Column, Entity, Model, Visibility};
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter};

use crate::platform::db::{Dialect, literal};
use crate::platform::error::Result;

/// The filter that every read of the `post` table applies.
pub fn readable() -> Expr {
    Column::Visibility.into_expr().eq(literal(Visibility::Visible))
}

pub async fn find_all(db: &impl ConnectionTrait, ids: Vec<PostId>) -> Result<Vec<Model>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    Ok(Entity::find().filter(db.any_of(Column::Id, ids)).filter(readable()).all(db).await?)
}

pub async fn find(db: &impl ConnectionTrait, id: PostId) -> Result<Option<Model>> {
    Ok(find_all(db, vec![id]).await?.pop())
}
