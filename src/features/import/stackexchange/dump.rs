//! The files of a dump, in a .7z archive or in a folder.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use sevenz_rust2::{Archive, BlockDecoder, Password};

enum Location {
    File(PathBuf),
    Entry { block: Option<usize>, name: String },
}

pub struct Dump {
    path: PathBuf,
    archive: Option<Archive>,
    /// Each file's place and size, by its name in lower case.
    files: HashMap<String, (Location, u64)>,
}

impl Dump {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let unreadable = || format!("cannot read {}", path.display());
        let mut dump = Self { path: path.to_owned(), archive: None, files: HashMap::new() };
        if path.metadata().with_context(unreadable)?.is_dir() {
            for entry in path.read_dir().with_context(unreadable)? {
                let path = entry?.path();
                let size = path.metadata().map_or(0, |file| file.len());
                dump.add(&path.clone(), Location::File(path), size)?;
            }
        } else {
            let archive = Archive::open(path).with_context(|| {
                format!("{} is not a whole .7z archive; give the archive, or the folder that holds Posts.xml", path.display())
            })?;
            for (entry, block) in archive.files.iter().zip(&archive.stream_map.file_block_index) {
                let location = Location::Entry { block: *block, name: entry.name.clone() };
                dump.add(Path::new(&entry.name), location, entry.size)?;
            }
            dump.archive = Some(archive);
        }
        Ok(dump)
    }

    fn add(&mut self, path: &Path, location: Location, size: u64) -> anyhow::Result<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if name.ends_with(".xml") && self.files.insert(name.clone(), (location, size)).is_some() {
            bail!("{} holds more than one {name}; import one site at a time", self.path.display());
        }
        Ok(())
    }

    /// The host name that dumps are published under, such as `beer.stackexchange.com`.
    pub fn site(&self) -> Option<String> {
        let path = self.path.canonicalize().ok()?;
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let host = name.strip_suffix(".7z").unwrap_or(&name);
        let is_host = host.chars().all(|c| c.is_ascii_alphanumeric() || c == '.' || c == '-');
        (is_host && (host.ends_with(".com") || host.ends_with(".net"))).then(|| host.to_owned())
    }

    /// `None` if the dump has no such file.
    pub fn size(&self, name: &str) -> Option<u64> {
        self.files.get(&name.to_lowercase()).map(|(_, size)| *size)
    }

    /// Streams a file to `consume`. A missing file is an error.
    pub fn read<T>(
        &self,
        name: &str,
        consume: impl FnOnce(&mut dyn Read) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let missing = || format!("{} holds no {name}", self.path.display());
        let (location, _) = self.files.get(&name.to_lowercase()).with_context(missing)?;
        let outcome = match (location, &self.archive) {
            (Location::File(path), _) => {
                File::open(path).map_err(Into::into).and_then(|mut file| consume(&mut file))
            }
            (Location::Entry { block: Some(block), name }, Some(archive)) => {
                self.unpack(archive, *block, name, consume)
            }
            (Location::Entry { .. }, _) => consume(&mut std::io::empty()),
        };
        outcome.with_context(|| format!("cannot import {name}"))
    }

    fn unpack<T>(
        &self,
        archive: &Archive,
        block: usize,
        name: &str,
        consume: impl FnOnce(&mut dyn Read) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let (mut file, password) = (File::open(&self.path)?, Password::empty());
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
}
