//! Files by name, in the data folder or in S3.

mod s3;

use std::fs::File;
use std::io::SeekFrom;
use std::path::PathBuf;

use anyhow::Context;
use bytes::Bytes;
use futures_util::{Stream, TryStreamExt};
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::{GetResult, ObjectStore, ObjectStoreExt};
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};
use tokio::sync::OnceCell;

pub use self::s3::Bucket;
use super::error::{Error, Result};
use super::folders;

/// The least that S3 takes for a part that is not the last.
const PART_BYTES: u64 = 5 << 20;

pub type Blob = GetResult;

#[derive(Clone)]
pub enum Location {
    Folder(PathBuf),
    S3(Bucket),
}

pub struct Blobs {
    location: Location,
    /// Opened at first use, so that a node on PostgreSQL needs no folder until then.
    store: OnceCell<Box<dyn ObjectStore>>,
}

impl Blobs {
    pub async fn open(location: Location) -> anyhow::Result<Self> {
        let mut store = None;
        if let Location::S3(bucket) = &location {
            let context = "cannot use S3 (WENDA_S3_URL)";
            s3::check(store.insert(bucket.connect().context(context)?)).await.context(context)?;
        }
        Ok(Self { location, store: OnceCell::new_with(store) })
    }

    async fn store(&self) -> Result<&dyn ObjectStore> {
        let opened = self.store.get_or_try_init(async || connect(&self.location)).await;
        Ok(opened.map_err(failure)?.as_ref())
    }

    /// It is on disk when this returns.
    pub async fn put(&self, name: &str, bytes: Vec<u8>) -> Result<()> {
        self.store().await?.put(&path(name), bytes.into()).await.map(drop).map_err(failure)
    }

    /// As [`Blobs::put`], with only a part in memory at a time.
    pub async fn put_file(&self, name: &str, file: File) -> Result<()> {
        let mut file = tokio::fs::File::from_std(file);
        let mut upload = self.store().await?.put_multipart(&path(name)).await.map_err(failure)?;
        let sending = async {
            file.seek(SeekFrom::Start(0)).await?;
            loop {
                let mut part = Vec::with_capacity(PART_BYTES as usize);
                if (&mut file).take(PART_BYTES).read_to_end(&mut part).await? == 0 {
                    return anyhow::Ok(upload.complete().await?);
                }
                upload.put_part(part.into()).await?;
            }
        };
        let sent = sending.await;
        if sent.is_err() {
            let _ = upload.abort().await;
        }
        sent.map(drop).map_err(failure)
    }

    /// A local copy.
    pub async fn get_file(&self, name: &str) -> Result<Option<File>> {
        let Some(blob) = self.get(name).await? else { return Ok(None) };
        spool(blob.into_stream().map_err(failure)).await.map(Some)
    }

    pub async fn get(&self, name: &str) -> Result<Option<Blob>> {
        found(self.store().await?.get(&path(name)).await)
    }

    pub async fn delete(&self, name: &str) -> Result<()> {
        found(self.store().await?.delete(&path(name)).await).map(drop)
    }
}

/// Writes to a temporary file with no name, which not even a crash leaves behind.
pub async fn spool<E: From<Error>>(
    chunks: impl Stream<Item = Result<Bytes, E>>,
) -> Result<File, E> {
    let fault = |error| Error::unavailable(format!("a temporary file: {error}"));
    let mut file = tokio::fs::File::from_std(tempfile::tempfile().map_err(fault)?);
    let mut chunks = std::pin::pin!(chunks);
    while let Some(chunk) = chunks.try_next().await? {
        file.write_all(&chunk).await.map_err(fault)?;
    }
    file.flush().await.map_err(fault)?;
    Ok(file.into_std().await)
}

fn connect(location: &Location) -> anyhow::Result<Box<dyn ObjectStore>> {
    match location {
        Location::Folder(folder) => {
            folders::create_private(folder)?;
            Ok(Box::new(LocalFileSystem::new_with_prefix(folder)?.with_fsync(true)))
        }
        Location::S3(bucket) => bucket.connect(),
    }
}

/// Names start at random, so their first two characters spread them over folders.
fn path(name: &str) -> Path {
    Path::from_iter([name.get(..2).unwrap_or_default(), name])
}

fn found<T>(outcome: object_store::Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(object_store::Error::NotFound { .. }) => Ok(None),
        outcome => outcome.map(Some).map_err(failure),
    }
}

pub fn failure(cause: impl std::fmt::Display) -> Error {
    Error::unavailable(format!("the storage of uploads: {cause}"))
}
