//! What shows an upload, and so keeps it from the sweep.

use std::collections::BTreeSet;

use entity::upload_use::{Column, Entity, Model};
use entity::{MemberId, MessageId, PostId, UploadId, upload};
use sea_orm::sea_query::{Expr, ExprTrait, OnConflict};
use sea_orm::{ColumnTrait, EntityTrait, IntoActiveModel, QueryFilter, QueryTrait};

use super::{KEPT_UNUSED, PATH, stem};
use crate::features::Transaction;
use crate::platform::clock::millis;
use crate::platform::db::{Dialect, finds_a_row};
use crate::platform::error::Result;

const KINDS: i64 = 4;

#[derive(Clone, Copy)]
pub enum Holder {
    /// Its old revisions too, and while it is deleted, since it can be restored.
    Post(PostId),
    Message(MessageId),
    Avatar(MemberId),
    BarPath(i64),
}

impl Holder {
    fn number(self) -> i64 {
        match self {
            Self::Post(post) => post.0 * KINDS + 1,
            Self::Message(message) => message.0 * KINDS + 2,
            Self::Avatar(member) => member.0 * KINDS + 3,
            Self::BarPath(id) => id * KINDS,
        }
    }
}

/// Notes the uploads whose URLs are in a text. Any host will do, since a site may move.
pub async fn attach_mentioned(tx: &Transaction, holder: Holder, text: &str) -> Result<()> {
    let stems: BTreeSet<_> = text.split(PATH).skip(1).filter_map(stem).collect();
    let uploads = tx.find_any::<upload::Entity, _>(upload::Column::Stem, stems).await?;
    hold(tx, holder, uploads).await
}

/// Any that has been deleted is passed over.
pub async fn attach(tx: &Transaction, holder: Holder, uploads: Vec<UploadId>) -> Result<()> {
    hold(tx, holder, tx.find_any::<upload::Entity, _>(upload::Column::Id, uploads).await?).await
}

async fn hold(tx: &Transaction, holder: Holder, uploads: Vec<upload::Model>) -> Result<()> {
    let rows = uploads
        .iter()
        .map(|upload| Model { holder: holder.number(), upload_id: upload.id }.into_active_model());
    tx.merge_all(rows.collect(), OnConflict::new().do_nothing().to_owned()).await?;
    Ok(())
}

/// Puts what these held before the sweep again.
pub async fn release(tx: &Transaction, holders: Vec<Holder>) -> Result<()> {
    let held = tx.any_of(Column::Holder, holders.into_iter().map(Holder::number));
    let released = Entity::delete_many().filter(held).exec_with_returning(tx).await?;
    if !released.is_empty() {
        upload::Entity::update_many()
            .col_expr(upload::Column::SweepAt, Expr::val(tx.now() + millis(KEPT_UNUSED)))
            .filter(tx.any_of(upload::Column::Id, released.iter().map(|row| row.upload_id)))
            .exec(tx)
            .await?;
    }
    Ok(())
}

/// Lets the member's uploads that these posts show outlive their account.
pub async fn leave_behind(tx: &Transaction, member: MemberId, posts: Vec<PostId>) -> Result<()> {
    let holders = posts.into_iter().map(|post| Holder::Post(post).number());
    let uses = tx.find_any::<Entity, _>(Column::Holder, holders).await?;
    let shown = tx
        .find_any::<upload::Entity, _>(upload::Column::Id, uses.iter().map(|row| row.upload_id))
        .await?;
    let own = shown.iter().filter(|upload| upload.owner_id == Some(member)).map(|upload| upload.id);
    let disowned =
        upload::Entity::update_many().col_expr(upload::Column::OwnerId, Expr::val(None::<i64>));
    disowned.filter(tx.any_of(upload::Column::Id, own)).exec(tx).await?;
    Ok(())
}

/// Of a row of `upload`.
pub(super) fn is_used() -> Expr {
    let uses =
        Entity::find().filter(Column::UploadId.into_expr().eq(upload::Column::Id.into_expr()));
    finds_a_row(uses.into_query())
}
