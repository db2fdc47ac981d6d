//! Who may see a notification: its recipient, for as long as they may see the post behind it and
//! its actor is neither blocked by them nor removed as a spammer.

use entity::notification::{Column, Entity, Model};
use entity::{MemberId, NotificationId};
use platform::db::Dialect;
use platform::error::Result;
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter};

use crate::accounts::spammers::is_no_spammer;
use crate::{blocks, posts};

pub fn readable_by(viewer: MemberId) -> Expr {
    Column::RecipientId.eq(viewer).and(is_shown_to(viewer))
}

/// The recipient is checked here and not in SQL, where a planner may walk their whole inbox.
pub async fn find_all(
    db: &impl ConnectionTrait,
    viewer: MemberId,
    ids: Vec<NotificationId>,
) -> Result<Vec<Model>> {
    let rows = Entity::find()
        .filter(db.any_of(Column::Id, ids))
        .filter(is_shown_to(viewer))
        .all(db)
        .await?;
    Ok(rows.into_iter().filter(|row| row.recipient_id == viewer).collect())
}

fn is_shown_to(viewer: MemberId) -> Expr {
    let has_readable_post = posts::access::names_nothing_unreadable(Column::PostId.into_expr());
    let actor = || Column::ActorId.into_expr();
    let has_welcome_actor = blocks::is_not_blocked_by(viewer, actor()).and(is_no_spammer(actor()));
    // One unwelcome voter does not hide the others who share the notification.
    let is_shared = Column::ActorCount.gt(1);
    has_readable_post.and(is_shared.or(has_welcome_actor))
}

/// Spelled as in the index `notification_unread`.
pub fn is_unread() -> Expr {
    Column::IsRead.into_expr().not()
}
