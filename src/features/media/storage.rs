//! Where uploads are kept, and whether this node can see them.

use std::fs::File;
use std::sync::atomic::{AtomicBool, Ordering};

use entity::upload;
use platform::blobs::{self, Blobs};
use platform::db::Db;
use platform::error::Result;
use sea_orm::EntityTrait;

use crate::Store;

/// The name of the empty file that the site's first upload leaves in its storage.
pub fn mark_of(site_id: &str) -> String {
    format!("site-{site_id}")
}

/// Refuses storage that is not the site's, and tells whether the site has marked any yet.
pub async fn is_marked(blobs: &Blobs, db: &Db) -> Result<bool> {
    let mark = mark_of(&db.site_id);
    // Read first: the mark is written before the first row.
    let has_uploads = upload::Entity::find().one(&db.reader).await?.is_some();
    let is_marked = blobs.get(&mark).await?.is_some();
    if has_uploads && !is_marked {
        return Err(blobs::failure(format!(
            "it lacks si/{mark}, so it is not the one that holds this site's uploads. \
             Give all nodes one WENDA_DATA_DIR or WENDA_S3_URL, or copy the files over"
        )));
    }
    Ok(is_marked)
}

pub struct Storage {
    pub(super) blobs: Blobs,
    /// For each member, in bytes.
    pub quota: i64,
    is_shared: AtomicBool,
}

impl Storage {
    pub fn new(blobs: Blobs, quota: i64) -> Self {
        Self { blobs, quota, is_shared: AtomicBool::new(false) }
    }

    /// A file that is no upload: it is never served, and no backup holds it.
    pub async fn put_private(&self, store: &Store, name: &str, file: File) -> Result<()> {
        self.require_shared(store).await?;
        self.blobs.put_file(name, file).await
    }

    pub async fn get_private(&self, store: &Store, name: &str) -> Result<Option<File>> {
        self.require_shared(store).await?;
        self.blobs.get_file(name).await
    }

    /// A node that cannot see the site's mark has storage of its own, where files would be lost to
    /// the others and deletions would miss theirs.
    pub(super) async fn require_shared(&self, store: &Store) -> Result<()> {
        if self.is_shared.load(Ordering::Relaxed) {
            return Ok(());
        }
        if !is_marked(&self.blobs, &store.db).await? {
            self.blobs.put(&mark_of(&store.db.site_id), Vec::new()).await?;
        }
        self.is_shared.store(true, Ordering::Relaxed);
        Ok(())
    }
}
