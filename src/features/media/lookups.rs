//! Reading uploads and their files.

use std::collections::HashMap;

use async_trait::async_trait;
use entity::upload::{Column, Entity, Model};
use entity::{MemberId, UploadId};
use platform::blobs::{self, Blob};
use platform::cache::Scope;
use platform::db::Dialect;
use platform::error::Result;
use platform::page::{FreshList, Listing, Window};
use platform::store::Lookup;
use sea_orm::sea_query::ExprTrait;
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseConnection, EntityTrait, Order, QueryFilter, QuerySelect,
    QueryTrait,
};

use super::access::{self, Withheld};
use super::stem;
use crate::Services;
use crate::accounts::Caller;
use crate::events::Subject;

pub struct Opened {
    pub blob: Blob,
    pub is_public: bool,
}

/// `None` if no upload has a file of this name, or if it is withheld from the caller, who is
/// identified only then.
pub async fn open(
    services: &Services,
    file: &str,
    caller: impl Future<Output = Result<Caller>>,
) -> Result<Option<Opened>> {
    let (store, Some(stem)) = (&services.store, stem(file)) else { return Ok(None) };
    let upload = store.get(UploadByStem(stem.into())).await?;
    let Some(upload) = upload.filter(|upload| upload.files().iter().any(|name| *name == file))
    else {
        return Ok(None);
    };
    let is_public = store.get(Withheld(upload.id)).await?.is_none();
    if !is_public && !access::may_see_withheld(&store.db.reader, &caller.await?, &upload).await? {
        return Ok(None);
    }
    let blob = stored(services, file).await?;
    let blob = blob.ok_or_else(|| blobs::failure(format!("it lacks {file}")))?;
    Ok(Some(Opened { blob, is_public }))
}

/// A file that a row names. `None` if it was lost, or a crash kept it from being written.
pub async fn stored(services: &Services, file: &str) -> Result<Option<Blob>> {
    let blob = services.uploads.blobs.get(file).await?;
    if blob.is_none() {
        services.uploads.require_shared(&services.store).await?;
    }
    Ok(blob)
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct UploadByStem(String);

#[async_trait]
impl Lookup for UploadByStem {
    type Value = Model;

    fn scope(&self) -> Option<Scope> {
        Subject::Upload(&self.0).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Model>> {
        let uploads = db.find_any::<Entity, _>(Column::Stem, keys.iter().map(|key| &key.0)).await?;
        Ok(uploads.into_iter().map(|upload| (Self(upload.stem.clone()), upload)).collect())
    }

    fn heap_bytes(upload: &Model) -> usize {
        4 * upload.thumbnail_file.len()
    }
}

/// The latest first. Private: ask only for the viewer's own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UploadPage {
    pub viewer: MemberId,
    pub window: Window,
}

impl FreshList for UploadPage {
    fn window(&self) -> &Window {
        &self.window
    }

    fn listing(&self) -> Listing {
        Listing {
            rows: Entity::find().filter(Column::OwnerId.eq(self.viewer)).into_query(),
            keys: vec![Column::Id.into_expr()],
            order: Order::Desc,
        }
    }
}

platform::row_by_id!(
    /// Ask only for the ids of an [`UploadPage`].
    UploadById(UploadId) => Entity, Column::Id, Model
);

pub(super) async fn used_bytes(db: &impl ConnectionTrait, owner: MemberId) -> Result<i64> {
    let sum = Entity::find().select_only().expr(Column::Bytes.sum().cast_as("BIGINT"));
    let sum: Option<Option<i64>> =
        sum.filter(Column::OwnerId.eq(owner)).into_tuple().one(db).await?;
    Ok(sum.flatten().unwrap_or(0))
}

/// Private: ask only for the viewer's own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UsedBytes(pub MemberId);

#[async_trait]
impl Lookup for UsedBytes {
    type Value = i64;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, i64>> {
        let mut sums = HashMap::new();
        for key in keys {
            sums.insert(key.clone(), used_bytes(db, key.0).await?);
        }
        Ok(sums)
    }
}
