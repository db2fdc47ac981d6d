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
        self.archive_of(name, &self.files)
    }

    /// As a large site is published. Gives the folder.
    pub fn archived_by_table(&self, site: &str) -> &Path {
        for file in self.files.chunks(1) {
            self.archive_of(&format!("{site}-{}", file[0].0.replace(".xml", ".7z")), file);
        }
        self.folder.path()
    }

    fn archive_of(&self, name: &str, files: &[(String, Vec<u8>)]) -> PathBuf {
        let path = self.folder.path().join(name);
        let mut archive = ArchiveWriter::create(&path).unwrap();
        let entries = files.iter().map(|(name, _)| ArchiveEntry::new_file(name));
        let contents = files.iter().map(|(_, content)| SourceReader::new(content.as_slice()));
        archive.push_archive_entries(entries.collect(), contents.collect()).unwrap();
        archive.finish().unwrap();
        path
    }
}

impl Site {
    pub async fn import(&self, path: &Path) -> Result<String, String> {
        self.import_from("stackexchange", path, &[]).await
    }

    /// The summary, with any error after it, and with its spacing evened out.
    pub async fn import_from(
        &self,
        source: &str,
        path: &Path,
        flags: &[&str],
    ) -> Result<String, String> {
        let even = |text: String| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let arguments = [&["import", source, path.to_str().unwrap()], flags].concat();
        self.shell(&arguments).await.map(even).map_err(even)
    }

    /// Starts an import, and kills it once some post is in.
    pub async fn kill_import_from(&self, source: &str, path: &Path) {
        self.shell(&["user", "create", "operator"]).await.unwrap();
        let mut process = self.command().args(["import", source]).arg(path).spawn().unwrap();
        super::eventually("a first post", async || self.count("post").await > 0).await;
        process.kill().await.unwrap();
    }
}
