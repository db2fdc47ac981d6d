use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{Read, Write};

use zip::ZipArchive;

use crate::notifications::{STREAM, event_cursor};
use crate::support::*;

fn entries(path: &str) -> BTreeMap<String, Vec<u8>> {
    let mut zip = ZipArchive::new(File::open(path).unwrap()).unwrap();
    let read = |index| {
        let (mut entry, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (entry.enclosed_name().unwrap().to_str().unwrap().to_owned(), bytes)
    };
    (0..ZipArchive::new(File::open(path).unwrap()).unwrap().len()).map(read).collect()
}

fn write_archive(path: &str, entries: BTreeMap<String, Vec<u8>>) {
    let mut zip = zip::ZipWriter::new(File::create(path).unwrap());
    for (name, bytes) in entries {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap();
}

pub async fn backup_of(site: &Site, name: &str) -> String {
    let path = site.path(name);
    site.shell(&["backup", &path]).await.unwrap();
    path
}

/// Rows come in no set order, and the manifest has the time.
fn contents(path: &str) -> BTreeMap<String, BTreeSet<Vec<u8>>> {
    let mut entries = entries(path);
    let mut manifest: Value = serde_json::from_slice(&entries["manifest.json"]).unwrap();
    manifest["taken_at"].take();
    entries.insert("manifest.json".into(), manifest.to_string().into());
    let lines = |bytes: Vec<u8>| bytes.split(|byte| *byte == b'\n').map(Vec::from).collect();
    entries.into_iter().map(|(name, bytes)| (name, lines(bytes))).collect()
}

#[tokio::test]
async fn a_site_moves_between_databases_and_back_whole() {
    let first = Site::on_sqlite();
    let node = first.live_in().await;
    let (before, session) = (node.read_everything().await, node.login("ann").await);
    // Its id must not be used again.
    let image = session.upload(picture(8)).await.unwrap();
    session.change("deleteUpload", json!({ "url": image["url"] })).await;
    first.finish_jobs().await;
    node.stop().await;
    let original = backup_of(&first, "first.zip").await;

    let (second, third) = (Site::new().await, Site::on_sqlite());
    let restored = second.shell(&["restore", &original, "--take-over"]).await.unwrap();
    assert!(restored.contains("and 3 files"));
    let moved = backup_of(&second, "second.zip").await;
    third.shell(&["restore", &moved, "--take-over"]).await.unwrap();
    assert!(contents(&original) == contents(&moved));
    assert!(contents(&original) == contents(&backup_of(&third, "third.zip").await));

    for site in [second, third] {
        let node = site.start().await;
        assert_eq!(node.read_everything().await, before);
        let ann = session.at(&node);
        assert_ne!(ann.upload(picture(8)).await.unwrap()["id"], image["id"]);
        ann.answer(&ann.ask("Next?").await, "So.").await;
        site.shell(&["check"]).await.unwrap();
        site.assert_counters_are_exact().await;
    }
}

#[tokio::test]
async fn every_table_is_in_a_backup_or_is_rebuilt() {
    let (site, _node) = Site::running().await;
    let saved = entries(&backup_of(&site, "backup.zip").await);
    let mut left_out = site.tables().await;
    left_out.retain(|table| !saved.contains_key(&format!("tables/{table}.jsonl")));
    left_out.sort();
    let expected =
        ["seaql_migrations", "search_backlog", "search_document", "search_progress", "text_index"];
    assert_eq!(left_out, expected, "add the new table to migration/src/tables.rs");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_under_load_is_of_one_moment() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let round = async || {
        let answer = bob.answer(&ann.ask_tagged("Why?", &["ale"]).await, "So.").await;
        ann.vote(&answer, "UP").await;
        let (_kept, gone) =
            (ann.upload(picture(8)).await.unwrap(), ann.upload(picture(8)).await.unwrap());
        ann.change("deleteUpload", json!({ "url": gone["url"] })).await;
    };
    round().await;
    let writing = async {
        loop {
            round().await;
        }
    };
    let path = tokio::select! { path = backup_of(&site, "backup.zip") => path, () = writing => unreachable!() };

    let copy = Site::new().await;
    copy.shell(&["restore", &path]).await.unwrap();
    copy.assert_counters_are_exact().await;
    assert!(copy.count("vote").await > 0);
    // An external job that was under way would wait for its lease to end.
    copy.sql("UPDATE job SET run_at = 0").await;
    let restored = copy.start().await;
    copy.finish_jobs().await;
    assert_eq!(
        copy.count("notification WHERE kind = 1").await,
        copy.count("post WHERE kind = 2").await
    );
    let uploads = ann.at(&restored).get("{ viewer { uploads { nodes { url } } } }").await;
    // The latest was perhaps still on its way in, or out.
    for upload in uploads["uploads"]["nodes"].as_array().unwrap().iter().skip(1) {
        restored.download(&upload["url"]).await;
    }
}

#[tokio::test]
async fn a_damaged_backup_changes_nothing() {
    let source = Site::on_sqlite();
    source.live_in().await.stop().await;
    let (good, bad) = (backup_of(&source, "good.zip").await, source.path("bad.zip"));
    let (bytes, target) = (std::fs::read(&good).unwrap(), Site::new().await);
    let refusal = async || target.shell(&["restore", &bad]).await.unwrap_err();

    let mut flipped = bytes.clone();
    flipped[200] ^= 1;
    for damaged in [&bytes[..bytes.len() / 2], &flipped, b"", b"SQLite format 3"] {
        std::fs::write(&bad, damaged).unwrap();
        assert!(refusal().await.contains("is damaged"));
    }
    assert_eq!(std::fs::read_dir(target.folder.path()).unwrap().count(), 0);

    let edited = async |name: &str, edit: fn(String) -> String| {
        let mut entries = entries(&good);
        let text = String::from_utf8(entries[name].clone()).unwrap();
        entries.insert(name.into(), edit(text).into());
        write_archive(&bad, entries);
        refusal().await
    };
    let newer = |text: String| text.replacen("\"\n  ]", "\", \"m9999\"]", 1);
    assert!(edited("manifest.json", newer).await.contains("newer wenda"));
    let header_only = |text: String| text.lines().next().unwrap().into();
    assert!(edited("tables/vote.jsonl", header_only).await.contains("it has 0 rows"));
    let renamed = |text: String| text.replacen("member_id", "x) SELECT 1; --", 1);
    assert!(edited("tables/vote.jsonl", renamed).await.contains("its columns"));
    let dangling = |text: String| text.replacen("\n[", "\n[99", 1);
    assert!(edited("tables/vote.jsonl", dangling).await.contains("cannot index and check"));
    let mut without_file = entries(&good);
    let square = without_file.keys().find(|name| name.contains("-square")).unwrap().clone();
    without_file.remove(&square);
    write_archive(&bad, without_file);
    assert!(refusal().await.contains("lacks the upload"));

    assert_eq!(target.tables().await, [""; 0]);
    let folders = std::fs::read_dir(target.path("uploads")).unwrap();
    assert!(folders.flatten().all(|folder| folder.path().read_dir().unwrap().count() == 0));
    target.shell(&["restore", &good]).await.unwrap();
}

#[tokio::test]
async fn only_an_unused_site_is_restored_over_and_no_file_is_replaced() {
    let source = Site::on_sqlite();
    assert!(
        source.shell(&["backup", &source.path("none.zip")]).await.unwrap_err().contains("no site")
    );
    source.shell(&["user", "create", "ann"]).await.unwrap();
    let path = backup_of(&source, "backup.zip").await;
    assert!(source.shell(&["backup", &path]).await.unwrap_err().contains("exists"));

    let (target, node) = Site::running().await;
    assert!(target.shell(&["restore", &path]).await.unwrap_err().contains("stop it first"));
    node.stop().await;
    target.sql("CREATE TABLE theirs (id INTEGER)").await;
    assert!(target.shell(&["restore", &path]).await.unwrap_err().contains("the table theirs"));
    target.sql("DROP TABLE theirs").await;
    target.shell(&["restore", &path]).await.unwrap();
    assert!(target.shell(&["restore", &path]).await.unwrap_err().contains("holds a site"));
    assert_eq!(target.count("member").await, 1);
}

#[tokio::test]
async fn a_lost_file_is_noted_and_the_wrong_storage_is_refused() {
    let (site, node) = Site::running().await;
    let image = node.member("ann").await.upload(picture(8)).await.unwrap();
    let name = image["url"].as_str().unwrap().rsplit('/').next().unwrap();
    std::fs::remove_file(site.path(&format!("uploads/{}/{name}", &name[..2]))).unwrap();
    let path = backup_of(&site, "backup.zip").await;
    let manifest: Value = serde_json::from_slice(&entries(&path)["manifest.json"]).unwrap();
    assert_eq!(manifest["missing_files"], json!([name]));
    assert!(Site::new().await.shell(&["restore", &path]).await.unwrap().contains("and 2 files"));

    std::fs::remove_dir_all(site.path("uploads")).unwrap();
    let refusal = site.shell(&["backup", &site.path("other.zip")]).await.unwrap_err();
    assert!(refusal.contains("not the one that holds this site's uploads"));
}

#[tokio::test]
async fn the_originals_storage_is_used_only_to_take_over() {
    let (site, node) = Site::running().await;
    let image = node.member("ann").await.upload(picture(8)).await.unwrap();
    let path = backup_of(&site, "backup.zip").await;
    node.stop().await;
    let moved = Site::new().await;
    std::fs::rename(site.path("uploads"), moved.path("uploads")).unwrap();
    assert!(moved.shell(&["restore", &path]).await.unwrap_err().contains("--take-over"));
    moved.shell(&["restore", &path, "--take-over"]).await.unwrap();
    assert!(!moved.start().await.download(&image["url"]).await.is_empty());
}

#[tokio::test]
async fn a_cursor_from_after_the_backup_asks_for_a_refetch_however_much_follows() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let (kept, question) = (event_cursor(&ann).await, ann.ask("Why?").await);
    let saved = bob.answer(&question, "Saved.").await;
    site.finish_jobs().await;
    let path = backup_of(&site, "backup.zip").await;
    bob.answer(&question, "Lost.").await;
    let mut lost = vec![event_cursor(&ann).await];

    // The second also loses what followed the first.
    for flags in [&[][..], &["--take-over"]] {
        let restored = Site::new().await;
        restored.shell(&[&["restore", &path], flags].concat()).await.unwrap();
        let node = restored.start().await;
        let (ann, bob) = (ann.at(&node), bob.at(&node));
        let first = bob.answer(&question, "New.").await;
        let soon_lost = event_cursor(&ann).await;
        for _ in 0..20 {
            bob.answer(&question, "Newer.").await;
        }
        for cursor in &lost {
            let mut stream = ann.watch(STREAM, json!({ "after": cursor })).await;
            assert_eq!(stream.event().await["mustRefetch"], true);
        }
        let mut stream = ann.watch(STREAM, json!({ "after": kept })).await;
        for answer in [&saved, &first] {
            assert_eq!(stream.event().await["notification"]["post"]["id"], *answer);
        }
        lost.push(soon_lost);
    }
}

#[tokio::test]
async fn a_database_put_back_by_other_means_also_outdates_later_cursors() {
    let site = Site::on_sqlite();
    let node = site.start().await;
    let ann = node.member("ann").await;
    site.sql(&format!("VACUUM INTO '{}'", site.path("earlier.db"))).await;
    ann.ask("Lost?").await;
    let lost = event_cursor(&ann).await;

    let restored = Site::on_sqlite();
    std::fs::rename(site.path("earlier.db"), restored.path("wenda.db")).unwrap();
    let node = restored.start().await;
    for _ in 0..20 {
        ann.at(&node).ask("New?").await;
    }
    let mut stream = ann.at(&node).watch(STREAM, json!({ "after": lost })).await;
    assert_eq!(stream.event().await["mustRefetch"], true);
}

#[tokio::test]
async fn a_cursor_of_an_earlier_release_still_resumes() {
    let site = Site::on_sqlite();
    let stored = format!("{}/tests/formats/9/data.zip", crate::structure::ROOT);
    ZipArchive::new(File::open(stored).unwrap()).unwrap().extract(site.folder.path()).unwrap();
    // Or they would be pruned a week after they were stored.
    site.sql("UPDATE event SET created_at = 9000000000000").await;
    let node = site.start().await;
    let admin = node.login("admin").await;
    admin.ask("Next?").await;
    let event_1 = "ZXZlbnQ6MQ";
    let event = admin.watch(STREAM, json!({ "after": event_1 })).await.event().await;
    assert_eq!(event["mustRefetch"], false);
    assert_eq!(event["notification"]["kind"], "FOLLOWER");
}

#[tokio::test]
async fn waiting_mail_is_sent_only_by_the_site_that_takes_over() {
    let (site, node) = Site::running().await;
    node.member("ann").await;
    site.finish_jobs().await;
    node.stop().await;
    let reset = r#"{"Reset":{"email_key":"ann@example.com"}}"#;
    site.sql(&format!(
        "INSERT INTO job (handler, payload, attempts, run_at) VALUES ('mail', '{reset}', 3, 0)"
    ))
    .await;
    let (path, sink) = (backup_of(&site, "backup.zip").await, MailSink::start().await);

    let copy = Site::new().await;
    copy.shell(&["restore", &path]).await.unwrap();
    let node = copy.start_with(|it| sink.serve(it)).await;
    sink.active_member(&node, "bob").await;
    eventually("no job due", async || copy.count("job WHERE run_at IS NOT NULL").await == 0).await;
    assert!(sink.received.lock().mail.is_empty());
    assert!(copy.shell(&["jobs", "list"]).await.unwrap().contains("\tmail\theld back"));

    let successor = Site::new().await;
    successor.shell(&["restore", &path, "--take-over"]).await.unwrap();
    let _node = successor.start_with(|it| sink.serve(it)).await;
    assert!(sink.next("ann@example.com").await.link().contains("reset-password"));
}
