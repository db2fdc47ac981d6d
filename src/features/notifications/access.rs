//! Who may see a notification: its recipient, for as long as they may see the post behind it and
//! have not blocked its actor.

use entity::notification::Column;
use entity::{MemberId, post};
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QueryTrait};

use crate::features::{blocks, posts};
use crate::platform::db::finds_a_row;

pub fn readable_by(viewer: MemberId) -> Expr {
    let post = post::Entity::find()
        .filter(post::Column::Id.into_expr().eq(Column::PostId.into_expr()))
        .filter(posts::access::readable());
    Column::RecipientId
        .eq(viewer)
        .and(Column::PostId.is_null().or(finds_a_row(post.into_query())))
        .and(blocks::is_not_blocked_by(viewer, Column::ActorId.into_expr()))
}

/// Spelled as in the index `notification_unread`.
pub fn is_unread() -> Expr {
    Column::IsRead.into_expr().not()
}
