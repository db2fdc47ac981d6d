//! What shows an upload, and so keeps it from the sweep.

use std::collections::BTreeSet;

use entity::upload_use::{Column, Entity, Model};
use entity::{MemberId, MessageId, PostId, TagId, UploadId, member, upload};
use platform::clock::millis;
use platform::db::{Dialect, finds_a_row, plus_zero};
use platform::error::Result;
use platform::store::Handler;
use sea_orm::sea_query::{Expr, ExprTrait, OnConflict};
use sea_orm::{
    ColumnTrait, EntityTrait, IntoActiveModel, QueryFilter, QuerySelect, QueryTrait, Select,
};

use super::{KEPT_UNUSED, PATH, stem};
use crate::Transaction;
use crate::events::Event;

const KINDS: i64 = 16;
const POST: i64 = 1;

pub const HANDLER: Handler<Event> = Handler {
    name: "bio-uploads",
    wants: |event| changed_profile(event).is_some(),
    handle: |tx, events| Box::pin(follow_bios(tx, events)),
};

#[derive(Clone, Copy)]
pub enum Holder {
    /// Its old revisions too, and while it is deleted, since it can be restored.
    Post(PostId),
    Message(MessageId),
    Avatar(MemberId),
    BarPath(i64),
    Announcement(i64),
    Bio(MemberId),
    /// Its description.
    Tag(TagId),
    /// The copy of a message that a case of the review queue keeps.
    Case(i64),
}

impl Holder {
    fn number(self) -> i64 {
        match self {
            Self::Post(post) => post.0 * KINDS + POST,
            Self::Message(message) => message.0 * KINDS + 2,
            Self::Avatar(member) => member.0 * KINDS + 3,
            Self::BarPath(id) => id * KINDS,
            Self::Announcement(id) => id * KINDS + 4,
            Self::Bio(member) => member.0 * KINDS + 5,
            Self::Tag(tag) => tag.0 * KINDS + 6,
            Self::Case(id) => id * KINDS + 7,
        }
    }
}

/// Notes the uploads whose URLs are in a text. Any host will do, since a site may move.
pub async fn attach_mentioned(tx: &Transaction, holder: Holder, text: &str) -> Result<()> {
    let stems: BTreeSet<_> = text.split(PATH).skip(1).filter_map(stem).collect();
    let uploads = tx.find_any::<upload::Entity, _>(upload::Column::Stem, stems).await?;
    hold(tx, holder, uploads).await
}

/// For holders that keep no earlier text: each then holds just what its text names.
pub async fn replace(tx: &Transaction, texts: Vec<(Holder, &str)>) -> Result<()> {
    release(tx, texts.iter().map(|(holder, _)| *holder).collect()).await?;
    for (holder, text) in texts {
        attach_mentioned(tx, holder, text).await?;
    }
    Ok(())
}

fn changed_profile(event: &Event) -> Option<MemberId> {
    if let Event::ProfileChanged { member } = event { Some(*member) } else { None }
}

async fn follow_bios(tx: &Transaction, events: Vec<Event>) -> Result<usize> {
    let changed = events.iter().filter_map(changed_profile);
    let members = tx.find_any::<member::Entity, _>(member::Column::Id, changed).await?;
    replace(tx, members.iter().map(|it| (Holder::Bio(it.id), it.bio.as_str())).collect()).await?;
    Ok(events.len())
}

/// Any that has been deleted is passed over.
pub async fn attach(tx: &Transaction, holder: Holder, uploads: Vec<UploadId>) -> Result<()> {
    hold(tx, holder, tx.find_any::<upload::Entity, _>(upload::Column::Id, uploads).await?).await
}

async fn hold(tx: &Transaction, holder: Holder, uploads: Vec<upload::Model>) -> Result<()> {
    if uploads.is_empty() {
        return Ok(());
    }
    tx.record(Event::UploadUsesChanged);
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
        tx.record(Event::UploadUsesChanged);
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
    let shown = Entity::find()
        .select_only()
        .column(Column::UploadId)
        .filter(tx.any_of(Column::Holder, holders));
    upload::Entity::update_many()
        .col_expr(upload::Column::OwnerId, Expr::val(None::<i64>))
        .filter(upload::Column::Id.in_subquery(shown.into_query()))
        // The sum keeps planners from walking all of the member's uploads.
        .filter(plus_zero(upload::Column::OwnerId.into_expr()).eq(member))
        .exec(tx)
        .await?;
    Ok(())
}

/// The uses of a row of `upload`.
pub(super) fn of_upload() -> Select<Entity> {
    Entity::find().filter(Column::UploadId.into_expr().eq(upload::Column::Id.into_expr()))
}

/// Of a row of `upload`.
pub(super) fn is_used() -> Expr {
    finds_a_row(of_upload().into_query())
}

/// Of a row of `upload_use`: the id of its holder if that is a post, and otherwise null.
pub(super) fn holding_post() -> Expr {
    let is_post = Column::Holder.into_expr().modulo(KINDS).eq(POST);
    Expr::case(is_post, Column::Holder.into_expr().div(KINDS)).into()
}
