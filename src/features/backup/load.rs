//! Loads a backup into an empty site, wholly or not at all.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use indicatif::ProgressBar;
use platform::blobs::Blobs;
use platform::db::load::Load;
use platform::db::rows::Table;
use platform::db::{Location, SiteId, format};
use platform::error::Error;
use platform::progress;
use sea_orm::DatabaseTransaction;
use zip::ZipArchive;

use super::{MANIFEST, Manifest, Uploads, copy, table_entry, upload_entry};
use crate::media;

const ROWS_AT_ONCE: usize = 256;
const BYTES_AT_ONCE: usize = 4 << 20;

/// The search index is left for the caller to build. Unless it `takes_over`, the site is a copy that
/// shares nothing with the original.
pub async fn load(
    location: &Location,
    blobs: &Blobs,
    path: &Path,
    takes_over: bool,
    progress: &ProgressBar,
) -> anyhow::Result<Manifest> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let damaged = || format!("{} is damaged, or is not a backup of wenda", path.display());
    let mut backup = Backup::open(file, progress).with_context(damaged)?;
    let migrations = format::count_known(&backup.manifest.migrations, "backup")?;
    backup.verify().with_context(damaged)?;

    let load = Load::begin(location, migrations).await?;
    progress::begin(progress, "Tables", backup.manifest.rows());
    for name in format::TABLES {
        let loading = backup.load_table(&load.transaction, name);
        loading.await.with_context(|| format!("cannot load the table {name}"))?;
    }
    let site_id = SiteId::read(&load.transaction).await?;
    let mark = media::mark_of(site_id.original());
    ensure!(
        takes_over || blobs.get(&mark).await.map_err(Error::told)?.is_none(),
        "the storage of uploads is that of the site that was backed up, whose files a copy would delete. \
         Give the copy its own WENDA_DATA_DIR or WENDA_S3_URL, or pass --take-over if it replaces that site"
    );
    progress.set_message("Indexes");
    load.complete().await.context("cannot index and check the tables")?;
    if !takes_over {
        copy::detach(&load.transaction, &site_id).await?;
    }

    let mut added = Added { blobs, files: Vec::new() };
    if let Err(error) = backup.load_files(&load.transaction, mark, &mut added).await {
        for file in added.files {
            let _ = blobs.delete(&file).await;
        }
        return Err(error);
    }
    // The files stay if this fails, since a commit that reports failure may have happened.
    load.commit().await?;
    Ok(backup.manifest)
}

struct Backup<'a> {
    zip: ZipArchive<BufReader<File>>,
    manifest: Manifest,
    progress: &'a ProgressBar,
}

impl<'a> Backup<'a> {
    fn open(file: File, progress: &'a ProgressBar) -> anyhow::Result<Self> {
        let mut zip = ZipArchive::new(BufReader::new(file))?;
        let manifest = serde_json::from_str(&io::read_to_string(zip.by_name(MANIFEST)?)?)?;
        Ok(Self { zip, manifest, progress })
    }

    /// Reading an entry to its end checks its CRC.
    fn verify(&mut self) -> anyhow::Result<()> {
        progress::begin(
            self.progress,
            "Verifying",
            self.zip.decompressed_size().unwrap_or_default().try_into()?,
        );
        for index in 0..self.zip.len() {
            io::copy(&mut self.progress.wrap_read(self.zip.by_index(index)?), &mut io::sink())?;
        }
        for table in self.manifest.tables.keys() {
            ensure!(
                self.zip.index_for_name(&table_entry(table)).is_some(),
                "it lacks the table {table}"
            );
        }
        Ok(())
    }

    async fn load_table(
        &mut self,
        db: &DatabaseTransaction,
        name: &'static str,
    ) -> anyhow::Result<()> {
        let Some(table) = Table::find(db, name).await? else { return Ok(()) };
        let notes = self.manifest.tables.get(name).context("the backup lacks it")?;
        let mut lines = BufReader::new(self.zip.by_name(&table_entry(name))?).lines().peekable();
        let columns: Vec<String> = serde_json::from_str(&lines.next().context("it is empty")??)?;
        ensure!(columns == table.column_names(), "its columns are not those of its format");
        let mut loaded = 0;
        while lines.peek().is_some() {
            let (mut rows, mut bytes) = (Vec::new(), 0);
            while rows.len() < ROWS_AT_ONCE
                && bytes < BYTES_AT_ONCE
                && let Some(line) = lines.next().transpose()?
            {
                bytes += line.len();
                rows.push(serde_json::from_str(&line)?);
            }
            loaded += rows.len() as u64;
            self.progress.inc(rows.len() as u64);
            table.insert(rows).await?;
        }
        ensure!(loaded == notes.rows, "it has {loaded} rows, and the manifest says {}", notes.rows);
        if let Some(id) = notes.last_id {
            table.set_last_id(id).await?;
        }
        Ok(())
    }

    /// Only those that a row names. The others were deleted while the backup was taken.
    async fn load_files(
        &mut self,
        db: &DatabaseTransaction,
        mark: String,
        added: &mut Added<'_>,
    ) -> anyhow::Result<()> {
        progress::begin(self.progress, "Uploads", self.manifest.files);
        let mut uploads = Uploads::default();
        while let Some(files) = uploads.next(db).await? {
            for file in files.into_iter().filter(|file| !self.manifest.missing_files.contains(file))
            {
                let mut bytes = Vec::new();
                let entry = self.zip.by_name(&upload_entry(&file));
                entry
                    .with_context(|| format!("the backup lacks the upload {file}"))?
                    .read_to_end(&mut bytes)?;
                added.add(file, bytes).await?;
                self.progress.inc(1);
            }
        }
        if uploads.after > 0 {
            added.add(mark, Vec::new()).await?;
        }
        Ok(())
    }
}

/// The files that a failure must take back. A site that moves may have kept its storage.
struct Added<'a> {
    blobs: &'a Blobs,
    files: Vec<String>,
}

impl Added<'_> {
    async fn add(&mut self, file: String, bytes: Vec<u8>) -> anyhow::Result<()> {
        let storing = async {
            if self.blobs.get(&file).await?.is_none() {
                self.files.push(file.clone());
                self.blobs.put(&file, bytes).await?;
            }
            Ok(())
        };
        storing.await.map_err(Error::told)
    }
}
