//! An image follows what shows it: to a new address, out of sight, and past the sweep.

use crate::support::*;
use crate::uploads::{after_days, shown, status};

/// Every text that a member's answer, message and announcement are read as.
async fn texts(member: &Client, answer: &Value) -> Vec<String> {
    let post = member
        .node(answer, "Answer", "sourceBody body bodyHtml revisions { nodes { body } }")
        .await;
    let viewer = member
        .get(
            "{ viewer { conversations { nodes { lastMessage { body bodyHtml } } }
            notifications(kind: ANNOUNCEMENT) { nodes { announcement { body bodyHtml } } } } }",
        )
        .await;
    let (message, announcement) = (
        &viewer["conversations"]["nodes"][0]["lastMessage"],
        &viewer["notifications"]["nodes"][0]["announcement"],
    );
    let both =
        [&post, message, announcement].into_iter().flat_map(|it| [&it["body"], &it["bodyHtml"]]);
    let all = both.chain([&post["sourceBody"], &post["revisions"]["nodes"][1]["body"]]);
    all.map(|text| text.as_str().unwrap().to_owned()).collect()
}

#[tokio::test]
async fn stored_text_follows_the_site_to_each_new_address() {
    let (site, node, admin) = Site::staffed().await;
    let image = admin.upload(picture(4)).await.unwrap();
    let file = image["url"].as_str().unwrap().rsplit_once('/').unwrap().1;
    let foreign = format!("https://other.example/uploads/{}.png", "0".repeat(32));
    // The last is from a move that came before this one.
    let body = format!(
        "![]({foreign}) <img src={}> 看[图](http://[::1]:81/old/ask/uploads/{file})",
        image["url"]
    );
    let answer = admin.answer(&admin.ask("Why?").await, &body).await;
    admin
        .change(
            "editPost",
            json!({ "postId": answer, "baseRevision": 1, "body": format!("{body}!") }),
        )
        .await;
    admin.message(&node.member("ann").await, &body).await;
    admin.change("announce", json!({ "body": body })).await;
    site.finish_jobs().await;
    node.stop().await;

    for public_url in ["https://example.com/forum", "https://ask.example.com:8443"] {
        let node = site.start_with(|settings| settings.public_url = Some(public_url.into())).await;
        let admin = admin.at(&node);
        for text in texts(&admin, &answer).await {
            let moved = ['(', '"'].map(|before| {
                text.matches(&format!("{before}{public_url}/uploads/{file}")).count()
            });
            assert!(moved[0] + moved[1] == 2 && text.contains(&foreign), "{text}");
        }
        // A form that sends back what it loaded has changed nothing.
        let source = admin.node(&answer, "Answer", "sourceBody").await["sourceBody"].take();
        let edit = json!({ "postId": answer, "baseRevision": 2, "body": source });
        assert_eq!(
            admin.mutate("editPost", edit, "post { revision }").await["post"]["revision"],
            2
        );
        node.stop().await;
    }
}

/// The status that a member gets, and whether a cache may keep the image.
async fn seen_by(member: &Client, image: &Value) -> (u16, bool) {
    let request = member.http.get(image["url"].as_str().unwrap());
    let response = request.bearer_auth(member.token.as_ref().unwrap()).send().await.unwrap();
    let caching = response.headers().get("cache-control").map(|value| value.to_str().unwrap());
    (response.status().as_u16(), caching.is_some_and(|value| value.starts_with("public")))
}

#[tokio::test]
async fn an_image_goes_out_of_sight_with_its_last_post_and_returns_with_it() {
    let (_site, node, admin) = Site::staffed().await;
    let (ann, bob, cy) =
        (node.member("ann").await, node.member("bob").await, node.member("cy").await);
    let image = ann.upload(picture(4)).await.unwrap();
    let expect = async |is_public: bool| {
        let others = if is_public { 200 } else { 404 };
        assert_eq!(
            (status(&node, &image).await, seen_by(&cy, &image).await),
            (others, (others, is_public))
        );
        for reader in [&admin, &ann, &bob] {
            assert_eq!(seen_by(reader, &image).await, (200, is_public));
        }
    };
    expect(true).await;
    admin.list_words(&[("casino", "HOLD")]).await;
    let question = cy.ask("Why?").await;
    let answer = bob.answer(&question, &format!("casino {}", shown(&image))).await;
    expect(false).await;
    let post = |id| json!({ "postId": id });
    admin.change("showPost", post(&answer)).await;
    expect(true).await;
    for hidden in [&answer, &question] {
        admin.hide(hidden).await;
        expect(false).await;
        admin.change("showPost", post(hidden)).await;
        expect(true).await;
    }
    bob.change("deletePost", post(&answer)).await;
    expect(false).await;

    // Nobody can take another's image down by showing it in a post of their own.
    ann.change("setAvatar", json!({ "uploadId": image["id"] })).await;
    expect(true).await;
    ann.change("setAvatar", json!({})).await;
    expect(false).await;
    ann.comment(&question, &shown(&image)).await;
    expect(true).await;
}

/// An image in an announcement, a bio, a tag's description and a reported message, each held by
/// nothing else, and each due to be swept in a week.
async fn images_outside_posts(site: &Site, node: &Node, admin: &Client) -> Vec<Value> {
    let (ann, mut images) = (node.member("ann").await, Vec::new());
    for _ in 0..4 {
        let image = ann.upload(picture(4)).await.unwrap();
        ann.change("setAvatar", json!({ "uploadId": image["id"] })).await;
        images.push(image);
    }
    ann.change("setAvatar", json!({})).await;
    admin.change("announce", json!({ "body": shown(&images[0]) })).await;
    ann.change("updateProfile", json!({ "bio": shown(&images[1]) })).await;
    let tags = node.node(&ann.ask_tagged("Why?", &["ale"]).await, "Question", "tags { id }").await;
    ann.change(
        "describeTag",
        json!({ "tagId": tags["tags"][0]["id"], "description": shown(&images[2]) }),
    )
    .await;
    let message = ann.message(admin, &shown(&images[3])).await;
    admin.change("report", json!({ "subjectId": message, "reason": "SPAM" })).await;
    for member in [&ann, admin] {
        member.change("deleteMessage", json!({ "messageId": message })).await;
    }
    site.finish_jobs().await;
    images
}

async fn statuses(node: &Client, images: &[Value]) -> Vec<u16> {
    futures_util::future::join_all(images.iter().map(|image| status(node, image))).await
}

#[tokio::test]
async fn every_text_that_names_an_image_keeps_it_until_it_changes() {
    let (site, node, admin) = Site::staffed().await;
    let images = images_outside_posts(&site, &node, &admin).await;
    let node = after_days(&site, node, 8).await;
    assert_eq!(statuses(&node, &images).await, [200; 4]);

    let (admin, ann) = (admin.at(&node), node.login("ann").await);
    ann.change("updateProfile", json!({ "bio": "" })).await;
    let tag = node.get(r#"{ tag(name: "ale") { id } }"#).await;
    ann.change("describeTag", json!({ "tagId": tag["id"], "description": "Beer" })).await;
    admin.settle(&admin.cases(1, "").await[0], "KEEP").await;
    site.finish_jobs().await;
    let node = after_days(&site, node, 8).await;
    assert_eq!(statuses(&node, &images).await, [200, 404, 404, 404]);
}

#[tokio::test]
async fn an_upgrade_finds_the_holders_that_were_not_recorded() {
    let (site, node, admin) = Site::staffed().await;
    let mut images = images_outside_posts(&site, &node, &admin).await;
    for _ in 0..3 {
        images.push(admin.upload(picture(4)).await.unwrap());
    }
    // In a draft, in a hidden post, and no longer an avatar.
    admin.hide(&admin.answer(&admin.ask("How?").await, &shown(&images[5])).await).await;
    admin.change("setAvatar", json!({ "uploadId": images[6]["id"] })).await;
    admin.change("setAvatar", json!({})).await;
    site.finish_jobs().await;
    node.stop().await;
    site.sql(&format!(
        "{}; DELETE FROM upload_use WHERE holder % 16 > 3; UPDATE upload_use SET holder = holder / 16 * 4 + holder % 16;
        UPDATE upload SET sweep_at = created_at + 604800000 + CASE WHEN sweep_at IS NULL THEN 0 ELSE 1 END",
        crate::formats::BACK_TO_FORMAT_9
    ))
    .await;
    let node = after_days(&site, site.start().await, 8).await;
    assert_eq!(statuses(&node, &images).await, [200, 200, 200, 200, 200, 404, 404]);
    assert_eq!(site.count("upload").await, 6);
}

#[tokio::test]
async fn an_image_that_may_be_in_a_draft_stays_until_its_room_is_needed() {
    let site = Site::new().await;
    let node = site.start_with(|settings| settings.upload_quota_mib = Some("1".into())).await;
    let (ann, mut images) = (node.member("ann").await, Vec::new());
    while let Ok(image) = ann.upload(picture(200)).await {
        images.push(image);
    }
    ann.answer(&ann.ask("Why?").await, &shown(&images[0])).await;
    site.sql("UPDATE upload SET created_at = 0").await;
    let mut expected = vec![200; images.len()];
    assert_eq!(statuses(&node, &images).await, expected);
    ann.upload(picture(200)).await.unwrap();
    expected[1] = 404;
    assert_eq!(statuses(&node, &images).await, expected);
}

#[tokio::test]
async fn an_image_that_thousands_of_posts_show_can_be_deleted() {
    let (site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let image = ann.upload(picture(4)).await.unwrap();
    site.sql(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2500)
        INSERT INTO upload_use SELECT i * 16 + 1, 1 FROM n",
    )
    .await;
    ann.change("deleteUpload", json!({ "url": image["url"] })).await;
    assert_eq!((status(&node, &image).await, site.count("upload_use").await), (404, 0));
}
