//! Each folder of tests/formats holds a site as one format stored it. None is ever changed.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use crate::structure::ROOT;
use crate::support::*;

/// Undoes the later migrations' changes to the schema, but not to the rows.
pub const BACK_TO_FORMAT_9: &str = "DELETE FROM seaql_migrations WHERE version > 'm0010'; \
    DROP TABLE score_change; CREATE TABLE score_fall (post_id BIGINT); \
    DROP INDEX search_backlog_post; ALTER TABLE rank_progress DROP COLUMN last_compacted_change; \
    ALTER TABLE job DROP COLUMN died_at; ALTER TABLE post_revision DROP COLUMN is_hidden; \
    ALTER TABLE report DROP COLUMN revision; ALTER TABLE webhook_delivery DROP COLUMN retry_at";

/// Later versions may read more than was stored, but all of that must be there.
async fn assert_opens_whole(site: &Site, folder: &Path) {
    let expected: Value =
        serde_json::from_reader(File::open(folder.join("expected.json")).unwrap()).unwrap();
    let node = site.start().await;
    crate::search::indexed(site).await;
    let found = node.read_everything().await;
    for (part, stored) in expected.as_object().unwrap() {
        assert_eq!(found[part], *stored, "{part} of {}", folder.display());
    }
    site.shell(&["check"]).await.unwrap();
}

async fn store_current_format(folder: &Path) {
    let site = Site::on_sqlite();
    let node = site.live_in().await;
    let expected = node.read_everything().await;
    node.stop().await;
    std::fs::create_dir(folder).unwrap();
    std::fs::write(folder.join("expected.json"), expected.to_string()).unwrap();
    site.shell(&["backup", folder.join("backup.zip").to_str().unwrap()]).await.unwrap();
    let mut zip = zip::ZipWriter::new(File::create(folder.join("data.zip")).unwrap());
    let folders = std::fs::read_dir(site.path("uploads")).unwrap();
    let uploads = folders.flatten().flat_map(|folder| folder.path().read_dir().unwrap().flatten());
    for file in uploads.map(|file| file.path()).chain([site.path("wenda.db").into()]) {
        let name = file.strip_prefix(site.folder.path()).unwrap().to_str().unwrap();
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&std::fs::read(&file).unwrap()).unwrap();
    }
    zip.finish().unwrap();
}

#[tokio::test]
async fn every_stored_format_opens_whole_as_a_data_folder_and_as_a_backup() {
    let formats = Path::new(ROOT).join("tests/formats");
    let (current, _node) = Site::running().await;
    let current = formats.join(current.count("seaql_migrations").await.to_string());
    if std::env::var_os("WENDA_TEST_STORE_FORMAT").is_some() {
        store_current_format(&current).await;
    }
    assert!(current.exists(), "run this test once with WENDA_TEST_STORE_FORMAT=1");

    for folder in formats.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let (in_place, restored) = (Site::on_sqlite(), Site::new().await);
        let mut data = zip::ZipArchive::new(File::open(folder.join("data.zip")).unwrap()).unwrap();
        data.extract(in_place.folder.path()).unwrap();
        assert_opens_whole(&in_place, &folder).await;
        restored.shell(&["restore", folder.join("backup.zip").to_str().unwrap()]).await.unwrap();
        assert_opens_whole(&restored, &folder).await;
    }
}

#[tokio::test]
async fn a_database_of_a_newer_version_is_refused() {
    let site = Site::new().await;
    site.shell(&["user", "create", "ann"]).await.unwrap();
    site.sql("INSERT INTO seaql_migrations VALUES ('m9999_later', 0)").await;
    for command in
        [&["serve"][..], &["check"], &["user", "create", "bob"], &["backup", &site.path("b.zip")]]
    {
        assert!(site.shell(command).await.unwrap_err().contains("newer wenda"), "{command:?}");
    }
}

#[tokio::test]
async fn a_database_is_not_migrated_under_a_running_server() {
    let (site, node) = Site::running().await;
    site.sql(BACK_TO_FORMAT_9).await;
    site.sql("DELETE FROM seaql_migrations WHERE version > 'm0008'; DROP TABLE webhook; DROP TABLE webhook_delivery; DROP TABLE lift; DROP TABLE lift_standing; DROP TABLE bar_path").await;
    for command in [&["serve"][..], &["user", "create", "ann"]] {
        assert!(
            site.shell(command).await.unwrap_err().contains("stop all its nodes"),
            "{command:?}"
        );
    }
    assert!(
        site.shell(&["backup", &site.path("b.zip")]).await.unwrap_err().contains("older wenda")
    );
    node.stop().await;
    site.shell(&["user", "create", "ann"]).await.unwrap();
    assert_eq!(site.count("webhook").await, 0);
}
