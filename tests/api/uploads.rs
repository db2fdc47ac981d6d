//! Serving, avatars, the quota, the sweep, and where files are kept.

use futures_util::{StreamExt, stream};
use wenda::config::Settings;

use crate::support::*;

const VERSIONS: [&str; 3] = ["url", "thumbnailUrl", "squareUrl"];

pub fn stored_files(site: &Site) -> usize {
    let folders =
        site.folder.path().join("uploads").read_dir().unwrap().map(|folder| folder.unwrap().path());
    folders
        .filter(|folder| !folder.ends_with("si"))
        .map(|folder| folder.read_dir().unwrap().count())
        .sum()
}

pub fn shown(image: &Value) -> String {
    format!("Look: ![it]({})", image["thumbnailUrl"].as_str().unwrap())
}

/// The status that all three URLs agree on.
pub async fn status(node: &Client, image: &Value) -> u16 {
    let status = node.fetch(&image["url"]).await.status();
    for version in VERSIONS {
        assert_eq!(node.fetch(&image[version]).await.status(), status);
    }
    status.as_u16()
}

/// A new server, which has swept as if so many days had passed.
pub async fn after_days(site: &Site, node: Node, days: i64) -> Node {
    node.stop().await;
    site.sql(&format!("UPDATE upload SET sweep_at = sweep_at - {}", days * 86_400_000)).await;
    let node = site.start().await;
    let due =
        format!("upload WHERE sweep_at < {}", std::time::UNIX_EPOCH.elapsed().unwrap().as_millis());
    eventually("the sweep", async || site.count(&due).await == 0).await;
    site.finish_jobs().await;
    node
}

async fn avatar_url(member: &Client) -> Value {
    member.get("{ viewer { user { avatarUrl } } }").await["user"]["avatarUrl"].take()
}

#[tokio::test]
async fn an_image_is_served_for_good_and_as_what_it_is() {
    let (_site, node) = Site::running().await;
    let river = node.member("river").await;
    let image = river.with_header("content-type", "text/html").upload(picture(40)).await.unwrap();
    let response = node.fetch(&image["url"]).await;
    for (name, value) in [
        ("content-type", "image/png"),
        ("cache-control", "public, max-age=31536000, s-maxage=60, immutable"),
        ("x-content-type-options", "nosniff"),
    ] {
        assert_eq!(response.headers()[name], value);
    }
    assert_eq!(response.bytes().await.unwrap(), picture(40));

    let listed = river
        .get("{ viewer { uploads { nodes { id url thumbnailUrl squareUrl width height } } } }")
        .await;
    assert_eq!(listed["uploads"]["nodes"], json!([image]));
    let answer = river.answer(&river.ask("Why?").await, &shown(&image)).await;
    let html = node.node(&answer, "Answer", "bodyHtml").await["bodyHtml"].take();
    assert!(
        html.as_str().unwrap().contains(&format!("<img src={}", image["thumbnailUrl"])),
        "{html}"
    );

    let url = image["url"].as_str().unwrap();
    for other in [
        url.replace(".png", ".html"),
        url.replace(".png", ".gif"),
        node.url("/uploads/..%2Fwenda.db"),
        node.url("/uploads/汉字.png"),
    ] {
        assert_eq!(node.fetch(&json!(other)).await.status(), 404, "{other}");
    }
}

#[tokio::test]
async fn a_file_past_the_limit_or_in_a_form_is_refused_with_its_reason() {
    let (_site, node) = Site::running().await;
    let river = node.member("river").await;
    let mut padded = picture(4);
    padded.resize(20 << 20, 0);
    assert!(river.upload(padded.clone()).await.is_ok());
    padded.push(0);
    let (status, reply) = river.try_upload(padded.clone()).await;
    assert_eq!(
        (status, &reply["errors"][0]["message"]),
        (413, &json!("The file is larger than 20 MiB."))
    );
    let unannounced = stream::iter(
        padded
            .chunks(1 << 20)
            .map(|chunk| Ok::<_, std::io::Error>(chunk.to_vec()))
            .collect::<Vec<_>>(),
    );
    assert_eq!(river.try_upload(reqwest::Body::wrap_stream(unannounced)).await.0, 413);
    assert_eq!(node.try_upload(padded).await.0, 401);
    let form = river.with_header("content-type", "multipart/form-data; boundary=x");
    assert_eq!(
        form.upload(picture(4)).await.unwrap_err(),
        "Send the file itself as the body, not a form."
    );
}

#[tokio::test]
async fn an_avatar_is_ones_own_upload_or_else_generated() {
    let (site, node) = Site::running().await;
    let (river, brook) = (node.member("river").await, node.member("brook").await);
    let (generated, image) = (avatar_url(&river).await, river.upload(picture(8)).await.unwrap());
    let choice = json!({ "uploadId": image["id"] });
    assert_eq!(brook.mistakes("setAvatar", choice.clone()).await, ["NOT_FOUND uploadId"]);
    river.change("setAvatar", choice.clone()).await;
    assert_eq!(avatar_url(&river).await, image["squareUrl"]);
    assert_eq!(
        river.mistakes("setAvatar", json!({ "uploadId": river.id().await })).await,
        ["NOT_FOUND uploadId"]
    );
    river.change("setAvatar", json!({ "uploadId": null })).await;
    assert_eq!(avatar_url(&river).await, generated);

    river.change("setAvatar", choice).await;
    assert_eq!((status(&node, &image).await, stored_files(&site)), (200, 3));
    let deleted =
        river.mutate("deleteUpload", json!({ "url": image["squareUrl"] }), "uploadId").await;
    assert_eq!((&deleted["uploadId"], status(&node, &image).await), (&image["id"], 404));
    assert_eq!(avatar_url(&river).await, generated);
    site.finish_jobs().await;
    assert_eq!(stored_files(&site), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_quota_holds_against_uploads_sent_at_once() {
    let site = Site::new().await;
    let node = site.start_with(|settings| settings.upload_quota_mib = Some("1".into())).await;
    let (river, file) = (node.member("river").await, picture(250));
    let outcomes = futures_util::future::join_all((0..6).map(|_| river.upload(file.clone()))).await;
    let kept: Vec<_> = outcomes.iter().flatten().collect();
    let viewer = river
        .get("{ viewer { uploads { nodes { bytes } } uploadQuota { usedBytes limitBytes } } }")
        .await;
    let each = viewer["uploads"]["nodes"][0]["bytes"].as_u64().unwrap() as usize;
    assert!(
        kept.len() < 6 && kept.len() == (1 << 20) / each && stored_files(&site) == 3 * kept.len()
    );
    assert_eq!(
        viewer["uploadQuota"],
        json!({ "usedBytes": (each * kept.len()) as f64, "limitBytes": 1_048_576.0 })
    );
    assert!(river.upload(file.clone()).await.unwrap_err().contains("quota"));

    assert!(node.member("brook").await.upload(file.clone()).await.is_ok());
    river.change("deleteUpload", json!({ "url": kept[0]["url"] })).await;
    assert!(river.upload(file).await.is_ok());
}

#[tokio::test]
async fn the_sweep_takes_only_what_went_out_of_use_a_week_ago() {
    let (site, node) = Site::running().await;
    let (river, brook) = (node.member("river").await, node.member("brook").await);
    let upload = async || river.upload(picture(4)).await.unwrap();
    let [unused, replaced, posted, edited_in, edited_out, in_deleted, avatar, sent] = [
        upload().await,
        upload().await,
        upload().await,
        upload().await,
        upload().await,
        upload().await,
        upload().await,
        upload().await,
    ];
    let question = river.ask("Why?").await;
    brook.comment(&question, &shown(&posted)).await;
    let answer = river.answer(&question, &shown(&edited_out)).await;
    let html = format!("<img src={}>", edited_in["url"]);
    river.change("editPost", json!({ "postId": answer, "baseRevision": 1, "body": html })).await;
    let deleted = river.answer(&question, &shown(&in_deleted)).await;
    river.change("deletePost", json!({ "postId": deleted })).await;
    river.change("setAvatar", json!({ "uploadId": replaced["id"] })).await;
    river.change("setAvatar", json!({ "uploadId": avatar["id"] })).await;
    let message = river.message(&brook, &shown(&sent)).await;

    let node = after_days(&site, node, 6).await;
    assert_eq!(status(&node, &replaced).await, 200);
    let node = after_days(&site, node, 1).await;
    assert_eq!((status(&node, &replaced).await, stored_files(&site)), (404, 21));

    river.at(&node).change("setAvatar", json!({})).await;
    for member in [&river, &brook] {
        member.at(&node).change("deleteMessage", json!({ "messageId": message })).await;
    }
    let node = after_days(&site, node, 7).await;
    river.at(&node).change("restorePost", json!({ "postId": deleted })).await;
    for (image, expected) in [
        (avatar, 404),
        (sent, 404),
        (posted, 200),
        (edited_in, 200),
        (edited_out, 200),
        (in_deleted, 200),
        (unused, 200),
    ] {
        assert_eq!(status(&node, &image).await, expected);
    }
    assert_eq!(stored_files(&site), 15);
}

#[tokio::test]
#[ignore = "needs PostgreSQL and Redis"]
async fn a_node_with_storage_of_its_own_takes_no_upload() {
    let (site, own_folder) = (crate::cluster::cluster().await, tempfile::TempDir::new().unwrap());
    let (first, sharing) = (site.start().await, site.start().await);
    let apart = site
        .start_with(|settings| settings.data_dir = Some(own_folder.path().to_str().unwrap().into()))
        .await;
    let river = first.member("river").await;
    let image = river.upload(picture(4)).await.unwrap();
    assert_eq!((status(&sharing, &image).await, status(&apart, &image).await), (200, 503));
    assert_eq!(river.at(&sharing).try_upload(picture(4)).await.0, 201);
    assert_eq!(river.at(&apart).try_upload(picture(4)).await.0, 503);
}

#[tokio::test]
#[ignore = "needs an S3 server"]
async fn uploads_live_in_s3() {
    use object_store::ObjectStore;
    let variable = |name| {
        std::env::var(format!("WENDA_TEST_S3_{name}")).expect("set the WENDA_TEST_S3_ variables")
    };
    let (url, prefix) = (variable("URL"), format!("test/{:x}", rand::random::<u64>()));
    let in_s3 = |settings: &mut Settings| {
        settings.services.s3_url = Some(format!("{url}/{prefix}"));
        (settings.services.s3_key_id, settings.services.s3_secret) =
            (Some(variable("KEY_ID")), Some(variable("SECRET")));
    };
    let (endpoint, bucket) = url.rsplit_once('/').unwrap();
    let s3 = object_store::aws::AmazonS3Builder::new()
        .with_endpoint(endpoint)
        .with_allow_http(true)
        .with_bucket_name(bucket);
    let s3 = s3
        .with_access_key_id(variable("KEY_ID"))
        .with_secret_access_key(variable("SECRET"))
        .build()
        .unwrap();
    let objects = async || s3.list(Some(&prefix.as_str().into())).count().await;

    let site = Site::new().await;
    let node = site.start_with(in_s3).await;
    let river = node.member("river").await;
    let image = river.upload(picture(300)).await.unwrap();
    node.stop().await;
    let node = site.start_with(in_s3).await;
    assert_eq!(
        (node.download(&image["url"]).await, status(&node, &image).await),
        (picture(300), 200)
    );
    assert!(objects().await == 4 && !site.folder.path().join("uploads").exists());

    let (moved, backup) = (Site::new().await, site.path("backup.zip"));
    let s3_flags = [
        "--s3-url",
        &format!("{url}/{prefix}"),
        "--s3-key-id",
        &variable("KEY_ID"),
        "--s3-secret",
        &variable("SECRET"),
    ];
    site.shell(&[&["backup", &backup], &s3_flags[..]].concat()).await.unwrap();
    moved.shell(&["restore", &backup]).await.unwrap();
    assert_eq!(moved.start().await.download(&image["url"]).await, picture(300));

    let river = river.at(&node);
    let name = image["url"].as_str().unwrap().rsplit_once('/').unwrap().1;
    assert_eq!(crate::own_data::export(&river).await[&format!("uploads/{name}")], picture(300));
    river.change("deleteAccount", json!({ "password": PASSWORD, "posts": "PURGE" })).await;
    assert_eq!(status(&node, &image).await, 404);
    eventually("only the site's mark", async || objects().await == 1).await;
    node.stop().await;

    for (url, secret) in [
        (url.clone(), "hunter2".to_owned()),
        (format!("{endpoint}/no-such-bucket"), variable("SECRET")),
    ] {
        let mut command = site.command();
        command
            .env("WENDA_S3_URL", url)
            .env("WENDA_S3_KEY_ID", variable("KEY_ID"))
            .env("WENDA_S3_SECRET", &secret);
        let output =
            tokio::time::timeout(PATIENCE, command.output()).await.expect("it started").unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains("WENDA_S3_URL") && !message.contains(&secret), "{message}");
    }
}
