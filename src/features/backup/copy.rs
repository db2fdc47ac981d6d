//! Keeps a restored copy from acting as its original, which may still be running.

use entity::{job, site, webhook};
use platform::clock;
use platform::db::SiteId;
use platform::store::ExternalJob;
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, DatabaseTransaction, DbErr, EntityTrait, QueryFilter};

use crate::accounts::mail::Mail;

/// Nothing is deleted, so an operator who forgot `--take-over` can turn it all on again.
pub(super) async fn detach(db: &DatabaseTransaction, original: &SiteId) -> Result<(), DbErr> {
    let id = Expr::val(original.of_a_copy());
    site::Entity::update_many().col_expr(site::Column::Id, id).exec(db).await?;
    let webhooks = webhook::Entity::update_many()
        .col_expr(webhook::Column::IsEnabled, Expr::val(false))
        .filter(webhook::Column::IsEnabled.eq(true));
    let mail = job::Entity::update_many()
        .col_expr(job::Column::RunAt, Expr::val(None::<i64>))
        .col_expr(job::Column::DiedAt, Expr::val(clock::now()))
        .col_expr(job::Column::LastError, Expr::val("held back by a restore without --take-over"))
        .filter(job::Column::Handler.eq(Mail::NAME))
        .filter(job::Column::RunAt.is_not_null());
    let (webhooks, mail) =
        (webhooks.exec(db).await?.rows_affected, mail.exec(db).await?.rows_affected);
    if webhooks + mail > 0 {
        tracing::warn!(
            "this is a copy, so it sends nothing of the original's. \
             Webhooks disabled: {webhooks}. Mail held back as dead jobs: {mail}"
        );
    }
    Ok(())
}
