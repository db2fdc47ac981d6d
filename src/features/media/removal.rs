//! The end of an upload: deleted, swept, or erased with its owner. The row goes first, so its URLs
//! are dead at once, and an external job deletes the files.

use std::time::Duration;

use async_trait::async_trait;
use entity::upload::{Column, Entity, Model};
use entity::{MemberId, UploadId, member, upload_use};
use platform::clock::{self, millis};
use platform::db::Dialect;
use platform::error::{Mistake, Result};
use platform::rate_limit::Limit;
use platform::store::{Action, ExternalJob};
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect};
use serde::{Deserialize, Serialize};

use super::lookups::used_bytes;
use super::{KEPT_UNUSED, no_such_upload, stem, uses};
use crate::accounts::{Caller, gate, profile};
use crate::audit::{self, Act};
use crate::events::Event;
use crate::{Services, Store, Transaction};

const PER_MEMBER: Limit = Limit { name: "unload", attempts: 300, per: Duration::from_secs(600) };
/// Few enough that one job can delete their files from S3 in its time.
const AT_ONCE: u64 = 50;
const USES_AT_ONCE: u64 = 1000;

/// Any number of posts may show an upload. Deletes some of those uses, and tells whether there may be more.
async fn shed_uses(tx: &Transaction, uploads: &[Model]) -> Result<bool> {
    let ids = tx.any_of(upload_use::Column::UploadId, uploads.iter().map(|upload| upload.id));
    let shed = tx.delete_some(upload_use::Entity::find().filter(ids), USES_AT_ONCE).await?;
    Ok(shed.len() as u64 == USES_AT_ONCE)
}

/// They must have no uses left.
async fn remove(tx: &Transaction, uploads: Vec<Model>) -> Result<()> {
    if uploads.is_empty() {
        return Ok(());
    }
    let owners = uploads.iter().filter_map(|upload| upload.owner_id);
    for owner in tx.find_any::<member::Entity, _>(member::Column::Id, owners).await? {
        if uploads.iter().any(|upload| owner.avatar.as_ref() == Some(&upload.square_file)) {
            profile::set_avatar(tx, owner.id, None).await?;
        }
    }
    let ids = uploads.iter().map(|upload| upload.id);
    Entity::delete_many().filter(tx.any_of(Column::Id, ids)).exec(tx).await?;
    tx.record(Event::UploadsChanged {
        stems: uploads.iter().map(|upload| upload.stem.clone()).collect(),
    });
    defer_deleting(tx, uploads.iter().flat_map(Model::files).cloned().collect()).await
}

pub async fn remove_unused(tx: &Transaction, uploads: Vec<UploadId>) -> Result<()> {
    let given = Entity::find().filter(tx.any_of(Column::Id, uploads));
    remove(tx, given.filter(uses::is_used().not()).all(tx).await?).await
}

pub async fn defer_deleting(tx: &Transaction, files: Vec<String>) -> Result<()> {
    if files.is_empty() { Ok(()) } else { tx.defer(&DeadFiles(files)).await }
}

#[derive(Serialize, Deserialize)]
pub struct DeadFiles(Vec<String>);

impl ExternalJob for DeadFiles {
    const NAME: &'static str = "dead-files";
    const IS_ESSENTIAL: bool = true;
}

pub async fn delete_files(services: &Services, DeadFiles(files): DeadFiles) -> Result<()> {
    services.uploads.require_shared(&services.store).await?;
    for file in files {
        services.uploads.blobs.delete(&file).await?;
    }
    Ok(())
}

/// Of uploads that nothing uses, such as one that could not be finished.
pub(super) struct Discard(pub Vec<UploadId>);

#[async_trait]
impl Action<Event> for Discard {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        remove_unused(tx, self.0.clone()).await
    }
}

/// Deletes the member's unused uploads of over a week ago, oldest first, until the rest take no more
/// than `room`. If that cannot be reached, it deletes none.
pub(super) async fn make_room(store: &Store, owner: MemberId, room: i64) -> Result<()> {
    let db = &store.db.reader;
    let mut excess = used_bytes(db, owner).await? - room;
    if excess <= 0 {
        return Ok(());
    }
    let spare = Entity::find()
        .select_only()
        .columns([Column::Id, Column::Bytes])
        .filter(Column::OwnerId.eq(owner))
        .filter(Column::CreatedAt.lt(clock::now() - millis(KEPT_UNUSED)))
        .filter(uses::is_used().not())
        .order_by_asc(Column::Id);
    let mut chosen = Vec::new();
    for (id, bytes) in spare.into_tuple::<(UploadId, i32)>().all(db).await? {
        chosen.push(id);
        excess -= i64::from(bytes);
        if excess <= 0 {
            for some in chosen.chunks(AT_ONCE as usize) {
                store.write(Discard(some.into())).await?;
            }
            break;
        }
    }
    Ok(())
}

/// Deletes the upload that one of its URLs names, even if posts show it. A moderator may delete anyone's.
pub async fn delete(services: &Services, caller: &Caller, url: &str) -> Result<UploadId> {
    let member = gate::member_or_moderator(services, caller, &PER_MEMBER).await?;
    let stem = url.rsplit('/').next().and_then(stem).map(str::to_owned);
    let step = Delete { stem, member, is_moderator: caller.may_moderate() };
    loop {
        if let Some(deleted) = services.store.write(step.clone()).await? {
            return Ok(deleted);
        }
    }
}

#[derive(Clone)]
struct Delete {
    stem: Option<String>,
    member: MemberId,
    is_moderator: bool,
}

#[async_trait]
impl Action<Event> for Delete {
    /// `None` if it takes another step.
    type Output = Option<UploadId>;

    async fn run(&self, tx: &Transaction) -> Result<Option<UploadId>> {
        let upload = tx.find_any::<Entity, _>(Column::Stem, self.stem.clone()).await?.pop();
        let upload =
            upload.filter(|upload| self.is_moderator || upload.owner_id == Some(self.member));
        let upload = upload.ok_or(Mistake { field: Some("url"), ..no_such_upload() })?;
        if shed_uses(tx, std::slice::from_ref(&upload)).await? {
            return Ok(None);
        }
        if upload.owner_id != Some(self.member) {
            audit::record(
                tx,
                Some(self.member),
                Act::DeleteUpload,
                upload.owner_id.into(),
                &upload.file,
            )
            .await?;
        }
        let id = upload.id;
        remove(tx, vec![upload]).await.map(|()| Some(id))
    }
}

/// Deletes the uploads whose last use ended a week ago.
pub async fn sweep(store: &Store) -> Result<()> {
    while store.write(Sweep).await? {}
    Ok(())
}

struct Sweep;

#[async_trait]
impl Action<Event> for Sweep {
    type Output = bool;

    async fn run(&self, tx: &Transaction) -> Result<bool> {
        let due =
            Entity::find().filter(Column::SweepAt.lte(tx.now())).limit(AT_ONCE).all(tx).await?;
        let due: Vec<_> = due.iter().map(|upload| upload.id).collect();
        remove_unused(tx, due.clone()).await?;
        // The rest are looked at again only when something lets go of them.
        Entity::update_many()
            .col_expr(Column::SweepAt, Expr::val(None::<i64>))
            .filter(tx.any_of(Column::Id, due.clone()))
            .exec(tx)
            .await?;
        Ok(!due.is_empty())
    }
}

/// Removes some of a closed account's uploads, and tells whether there were any.
pub async fn forget(tx: &Transaction, member: MemberId) -> Result<bool> {
    let uploads = Entity::find().filter(Column::OwnerId.eq(member)).limit(AT_ONCE).all(tx).await?;
    if uploads.is_empty() {
        return Ok(false);
    }
    if !shed_uses(tx, &uploads).await? {
        remove(tx, uploads).await?;
    }
    Ok(true)
}
