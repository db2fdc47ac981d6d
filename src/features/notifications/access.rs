//! Who may see a notification: its recipient, for as long as they may see the post behind it.

use entity::notification::{Column, Entity};
use entity::{MemberId, post};
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QuerySelect, QueryTrait, Select};

use crate::features::posts;

pub fn readable_by(viewer: MemberId) -> Select<Entity> {
    Entity::find()
        .filter(Column::RecipientId.eq(viewer))
        .filter(is_empty_or_readable(Column::PostId))
}

/// A scalar subquery, which both planners run per row by key. PostgreSQL may answer an EXISTS
/// under an OR by hashing the whole `post` table.
fn is_empty_or_readable(reference: Column) -> Expr {
    let found = post::Entity::find()
        .select_only()
        .column(post::Column::Id)
        .filter(post::Column::Id.into_expr().eq(reference.into_expr()))
        .filter(posts::access::readable());
    reference.is_null().or(Expr::from(found.into_query()).is_not_null())
}
