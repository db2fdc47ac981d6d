//! The files of a dump: in a folder, in one .7z archive, or in an archive each.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail};
use indicatif::ProgressBar;
use sevenz_rust2::{Archive, BlockDecoder, Password};

use super::xml::{Row, Rows};
use crate::import::ahead;
use crate::import::sink::BATCH;

/// A large site has an archive for each, named as in `stackoverflow.com-Posts.7z`.
const TABLES: [&str; 8] =
    ["badges", "comments", "posthistory", "postlinks", "posts", "tags", "users", "votes"];

/// A row, with what could be made of it alone, or the reason to skip it.
pub type Prepared<T> = (Row, Result<T, String>);

enum Location {
    File(PathBuf),
    Entry { path: PathBuf, archive: Arc<Archive>, block: Option<usize>, name: String },
}

pub struct Dump {
    path: PathBuf,
    /// What it is named after, in lower case.
    name: String,
    /// Each file's place and size, by its name in lower case.
    files: HashMap<String, (Location, u64)>,
}

fn lower_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The site that an archive of one table is named after.
fn site_of_table(path: &Path) -> Option<String> {
    let name = lower_name(path);
    let (site, table) = name.strip_suffix(".7z")?.rsplit_once('-')?;
    TABLES.contains(&table).then(|| site.to_owned())
}

impl Dump {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let unreadable = || format!("cannot read {}", path.display());
        let whole = path.canonicalize().with_context(unreadable)?;
        let name = lower_name(&whole).trim_end_matches(".7z").to_owned();
        let mut dump = Self { path: path.to_owned(), name, files: HashMap::new() };
        let entries = |folder: &Path| -> anyhow::Result<Vec<PathBuf>> {
            folder.read_dir().with_context(unreadable)?.map(|entry| Ok(entry?.path())).collect()
        };
        let beside = if whole.is_dir() {
            entries(&whole)?
        } else if let (Some(site), Some(folder)) =
            (site_of_table(path), std::path::absolute(path)?.parent())
        {
            entries(folder)?
                .into_iter()
                .filter(|it| site_of_table(it).as_ref() == Some(&site))
                .collect()
        } else {
            return dump.add_archive(path).map(|()| dump);
        };
        for file in &beside {
            dump.add(file, Location::File(file.clone()), file.metadata().map_or(0, |it| it.len()))?;
        }
        // Unless they have been unpacked there.
        if dump.files.is_empty() {
            for (site, archive) in beside.iter().filter_map(|it| Some((site_of_table(it)?, it))) {
                dump.name = site;
                dump.add_archive(archive)?;
            }
        }
        Ok(dump)
    }

    fn add_archive(&mut self, path: &Path) -> anyhow::Result<()> {
        let archive = Arc::new(Archive::open(path).with_context(|| {
            format!("{} is not a whole .7z archive; give the archive, or the folder that holds Posts.xml", path.display())
        })?);
        for (entry, &block) in archive.files.iter().zip(&archive.stream_map.file_block_index) {
            let (path, archive, name) = (path.to_owned(), archive.clone(), entry.name.clone());
            self.add(
                Path::new(&entry.name),
                Location::Entry { path, archive, block, name },
                entry.size,
            )?;
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, location: Location, size: u64) -> anyhow::Result<()> {
        let name = lower_name(path);
        if name.ends_with(".xml") && self.files.insert(name.clone(), (location, size)).is_some() {
            bail!("{} holds more than one {name}; import one site at a time", self.path.display());
        }
        Ok(())
    }

    /// The host name that dumps are published under, such as `beer.stackexchange.com`.
    pub fn site(&self) -> Option<&str> {
        let host = self.name.as_str();
        let is_host = host.chars().all(|c| c.is_ascii_alphanumeric() || c == '.' || c == '-');
        (is_host && (host.ends_with(".com") || host.ends_with(".net"))).then_some(host)
    }

    /// `None` if the dump has no such file.
    pub fn size(&self, name: &str) -> Option<u64> {
        self.files.get(&name.to_lowercase()).map(|(_, size)| *size)
    }

    /// Hands a file's rows to `store` in batches. A missing file has none.
    pub fn rows<T: Send>(
        &self,
        name: &'static str,
        progress: &ProgressBar,
        prepare: impl Fn(&Row) -> anyhow::Result<Result<T, String>> + Send,
        store: impl FnMut(Vec<Prepared<T>>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        if self.size(name).is_none() {
            return Ok(());
        }
        progress.set_message(name);
        let read = move |hand_on: &dyn Fn(Vec<Prepared<T>>) -> anyhow::Result<()>| {
            self.read(name, |file| {
                let mut rows = Rows::new(progress.wrap_read(file));
                loop {
                    let batch = std::iter::from_fn(|| rows.next_row().transpose()).take(BATCH);
                    let batch =
                        batch.map(|row| row.and_then(|row| prepare(&row).map(|made| (row, made))));
                    match batch.collect::<anyhow::Result<Vec<_>>>()? {
                        batch if batch.is_empty() => return Ok(()),
                        batch => hand_on(batch)?,
                    }
                }
            })
        };
        ahead::overlap(read, store)
    }

    /// Streams a file to `consume`. A missing file is an error.
    pub fn read<T>(
        &self,
        name: &str,
        consume: impl FnOnce(&mut dyn Read) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let missing = || format!("{} holds no {name}", self.path.display());
        let (location, _) = self.files.get(&name.to_lowercase()).with_context(missing)?;
        let outcome = match location {
            Location::File(path) => {
                File::open(path).map_err(Into::into).and_then(|mut file| consume(&mut file))
            }
            Location::Entry { path, archive, block: Some(block), name } => {
                unpack(path, archive, *block, name, consume)
            }
            Location::Entry { block: None, .. } => consume(&mut std::io::empty()),
        };
        outcome.with_context(|| format!("cannot import {name}"))
    }
}

fn unpack<T>(
    path: &Path,
    archive: &Archive,
    block: usize,
    name: &str,
    consume: impl FnOnce(&mut dyn Read) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let (mut file, password) = (File::open(path)?, Password::empty());
    let (mut consume, mut outcome) = (Some(consume), None);
    let decoder = BlockDecoder::new(1, block, archive, &password, &mut file);
    let unpacked = decoder.for_each_entries(&mut |entry, content| {
        if let Some(consume) = consume.take_if(|_| entry.name == name) {
            outcome = Some(consume(content));
        }
        Ok(outcome.is_none())
    });
    let value = outcome.transpose()?;
    unpacked.context("the archive is damaged")?;
    value.context("the archive is damaged")
}
