//! The end of an upload: deleted, swept, or erased with its owner. The row goes first, so its URLs
//! are dead at once, and an errand deletes the files.

use std::time::Duration;

use entity::upload::{Column, Entity, Model};
use entity::{MemberId, UploadId, member, upload_use};
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QuerySelect};
use serde::{Deserialize, Serialize};

use super::{no_such_upload, stem, uses};
use crate::events::Event;
use crate::features::accounts::{Caller, gate, profile};
use crate::features::audit::{self, Act};
use crate::features::{Services, Store, Transaction};
use crate::platform::db::Dialect;
use crate::platform::error::{Mistake, Result};
use crate::platform::rate_limit::Limit;
use crate::platform::store::{Action, Errand};

const PER_MEMBER: Limit = Limit { name: "unload", attempts: 300, per: Duration::from_secs(600) };
/// Few enough that one errand can delete their files from S3 in its time.
const AT_ONCE: u64 = 50;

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
    let ids = || uploads.iter().map(|upload| upload.id);
    upload_use::Entity::delete_many()
        .filter(tx.any_of(upload_use::Column::UploadId, ids()))
        .exec(tx)
        .await?;
    Entity::delete_many().filter(tx.any_of(Column::Id, ids())).exec(tx).await?;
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

impl Errand for DeadFiles {
    const NAME: &'static str = "dead-files";
}

pub async fn delete_files(services: &Services, DeadFiles(files): DeadFiles) -> Result<()> {
    services.uploads.require_shared(&services.store).await?;
    for file in files {
        services.uploads.blobs.delete(&file).await?;
    }
    Ok(())
}

/// Of an upload that could not be finished.
pub(super) struct Discard(pub Model);

impl Action<Event> for Discard {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        remove(tx, vec![self.0.clone()]).await
    }
}

/// Deletes the upload that one of its URLs names, even if posts show it. A moderator may delete anyone's.
pub async fn delete(services: &Services, caller: &Caller, url: &str) -> Result<UploadId> {
    let member = gate::member_or_moderator(services, caller, &PER_MEMBER).await?;
    let stem = url.rsplit('/').next().and_then(stem).map(str::to_owned);
    services.store.write(Delete { stem, member, is_moderator: caller.may_moderate() }).await
}

struct Delete {
    stem: Option<String>,
    member: MemberId,
    is_moderator: bool,
}

impl Action<Event> for Delete {
    type Output = UploadId;

    async fn run(&self, tx: &Transaction) -> Result<UploadId> {
        let upload = tx.find_any::<Entity, _>(Column::Stem, self.stem.clone()).await?.pop();
        let upload =
            upload.filter(|upload| self.is_moderator || upload.owner_id == Some(self.member));
        let upload = upload.ok_or(Mistake { field: Some("url"), ..no_such_upload() })?;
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
        remove(tx, vec![upload]).await.map(|()| id)
    }
}

/// Deletes the uploads that nothing has used for a week.
pub async fn sweep(store: &Store) -> Result<()> {
    while store.write(Sweep).await? {}
    Ok(())
}

struct Sweep;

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
    let has_any = !uploads.is_empty();
    remove(tx, uploads).await.map(|()| has_any)
}
