//! Writes small dumps in Stack Exchange's format.

use std::path::{Path, PathBuf};

use sevenz_rust2::{ArchiveEntry, ArchiveWriter, SourceReader};
use tempfile::TempDir;

use super::Site;

pub struct Dump {
    folder: TempDir,
    pub files: Vec<(String, Vec<u8>)>,
}

impl Dump {
    /// Takes each file's name without `.xml`, and the attributes of its rows.
    pub fn new(tables: &[(&str, Vec<String>)]) -> Self {
        let files = tables.iter().map(|(name, rows)| {
            let root = name.to_lowercase();
            let rows: String = rows.iter().map(|row| format!("  <row {row} />\r\n")).collect();
            let xml = format!(
                "\u{feff}<?xml version=\"1.0\" encoding=\"utf-8\"?>\r\n<{root}>\r\n{rows}</{root}>"
            );
            (format!("{name}.xml"), xml.into_bytes())
        });
        Self { folder: TempDir::new().unwrap(), files: files.collect() }
    }

    pub fn unpacked(&self, name: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(&path).unwrap();
        self.files
            .iter()
            .for_each(|(name, content)| std::fs::write(path.join(name), content).unwrap());
        path
    }

    /// One solid block, in which a file can be reached only through those before it.
    pub fn archived(&self, name: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        let mut archive = ArchiveWriter::create(&path).unwrap();
        let entries = self.files.iter().map(|(name, _)| ArchiveEntry::new_file(name));
        let contents = self.files.iter().map(|(_, content)| SourceReader::new(content.as_slice()));
        archive.push_archive_entries(entries.collect(), contents.collect()).unwrap();
        archive.finish().unwrap();
        path
    }
}

impl Site {
    /// The summary, or the error, with its spacing evened out.
    pub async fn import(&self, path: &Path) -> Result<String, String> {
        let output =
            self.command().args(["import", "stackexchange"]).arg(path).output().await.unwrap();
        let text = |bytes| {
            String::from_utf8(bytes).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
        };
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }
}
