//! Takes a backup of a site that may be running.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use indicatif::ProgressBar;
use platform::blobs::Blobs;
use platform::clock;
use platform::db::rows::Table;
use platform::db::{Db, format};
use platform::error::Error;
use platform::progress;
use sea_orm::{DatabaseTransaction, EntityTrait, PaginatorTrait};
use tempfile::NamedTempFile;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{MANIFEST, Manifest, TableNotes, Uploads, table_entry, upload_entry};
use crate::media;

/// The file appears only when it is whole and on disk.
pub async fn save(
    db: &Db,
    blobs: &Blobs,
    path: &Path,
    progress: &ProgressBar,
) -> anyhow::Result<Manifest> {
    ensure!(!path.exists(), "{} exists; a backup replaces nothing", path.display());
    media::is_marked(blobs, db).await.map_err(Error::told)?;
    let absolute = std::path::absolute(path)?;
    let folder = absolute.parent().context("name a file")?;
    let file = NamedTempFile::with_prefix_in(".wenda-backup-", folder);
    let file = file.with_context(|| format!("cannot write to {}", folder.display()))?;
    let zip = ZipWriter::new(BufWriter::new(file.reopen()?));
    let manifest = Backup { zip, blobs, progress, manifest: Manifest::default() }.take(db).await?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path)?;
    #[cfg(unix)]
    File::open(folder)?.sync_all()?;
    Ok(manifest)
}

struct Backup<'a> {
    zip: ZipWriter<BufWriter<File>>,
    blobs: &'a Blobs,
    progress: &'a ProgressBar,
    manifest: Manifest,
}

impl Backup<'_> {
    /// Files have no snapshot, and one may be deleted at any time. So they are copied first, and
    /// after the snapshot only those that came meanwhile.
    async fn take(mut self, db: &Db) -> anyhow::Result<Manifest> {
        let (mut uploads, mut absent) = (Uploads::default(), BTreeSet::new());
        let count = entity::upload::Entity::find().count(&db.reader);
        progress::begin(self.progress, "Uploads", 3 * count.await?);
        while let Some(files) = uploads.next(&db.reader).await? {
            absent.extend(self.add_files(files).await?);
        }
        let snapshot = db.begin_snapshot().await?;
        self.manifest.taken_at = clock::rfc3339(clock::now());
        while let Some(files) = uploads.next(&snapshot).await? {
            absent.extend(self.add_files(files).await?);
        }
        self.add_tables(&snapshot).await?;
        // Each was deleted before the snapshot, or was still on its way in, or is lost.
        let mut uploads = Uploads::default();
        while let Some(mut files) = uploads.next(&snapshot).await? {
            files.retain(|file| absent.contains(file));
            let lost = self.add_files(files).await?;
            self.manifest.missing_files.extend(lost);
        }
        snapshot.commit().await?;

        self.manifest.wenda = env!("CARGO_PKG_VERSION").into();
        self.manifest.migrations = format::current();
        self.zip.start_file(MANIFEST, options(CompressionMethod::Stored))?;
        serde_json::to_writer_pretty(&mut self.zip, &self.manifest)?;
        self.zip.finish()?.flush()?;
        Ok(self.manifest)
    }

    /// Returns those that the storage lacks.
    async fn add_files(&mut self, files: Vec<String>) -> anyhow::Result<Vec<String>> {
        let mut absent = Vec::new();
        for file in files {
            self.progress.inc(1);
            let Some(blob) = self.blobs.get(&file).await.map_err(Error::told)? else {
                absent.push(file);
                continue;
            };
            self.zip.start_file(upload_entry(&file), options(CompressionMethod::Stored))?;
            self.zip.write_all(&blob.bytes().await?)?;
            self.manifest.files += 1;
        }
        Ok(absent)
    }

    async fn add_tables(&mut self, snapshot: &DatabaseTransaction) -> anyhow::Result<()> {
        let mut tables = Vec::new();
        for name in format::TABLES {
            let Some(table) = Table::find(snapshot, name).await? else { continue };
            let notes = TableNotes { rows: table.count().await?, last_id: table.last_id().await? };
            self.manifest.tables.insert((*name).into(), notes);
            tables.push((name, table));
        }
        progress::begin(self.progress, "Tables", self.manifest.rows());
        for (name, table) in tables {
            let options =
                options(CompressionMethod::Deflated).compression_level(Some(2)).large_file(true);
            self.zip.start_file(table_entry(name), options)?;
            let mut lines = BufWriter::with_capacity(64 << 10, &mut self.zip);
            writeln!(lines, "{}", serde_json::Value::from(table.column_names()))?;
            let write_row = |row| {
                self.progress.inc(1);
                serde_json::to_writer(&mut lines, &row)?;
                Ok(writeln!(lines)?)
            };
            table.read(write_row).await?;
            lines.flush()?;
        }
        Ok(())
    }
}

fn options(method: CompressionMethod) -> SimpleFileOptions {
    SimpleFileOptions::default().compression_method(method).unix_permissions(0o600)
}
