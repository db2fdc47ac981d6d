//! What was reported stays in the queue after an edit, and can be taken out of a post's history.

use crate::own_data::export;
use crate::support::*;

async fn report(by: &Client, subject: &Value) {
    by.change("report", json!({ "subjectId": subject, "reason": "ABUSE" })).await;
}

async fn reported_bodies(staff: &Client) -> Value {
    pluck(&staff.cases(1, "reportedRevisions { body }").await[0]["reportedRevisions"], "/body")
}

#[tokio::test]
async fn a_case_shows_each_version_that_was_reported() {
    let (_site, node, admin) = Site::staffed().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let answer = bob.answer(&ann.ask("Why?").await, "You fool").await;
    report(&ann, &answer).await;
    assert_eq!(reported_bodies(&admin).await, json!([]));
    bob.edit_body(&answer, 1, "You dolt").await;
    report(&ann, &answer).await;
    report(&admin, &answer).await;
    bob.edit_body(&answer, 2, "Never reported").await;
    bob.edit_body(&answer, 3, "Kind words").await;
    bob.change("deletePost", json!({ "postId": answer })).await;
    assert_eq!(reported_bodies(&admin).await, json!(["You fool", "You dolt"]));
}

#[tokio::test]
async fn a_report_of_format_9_finds_its_version() {
    let (site, node, admin) = Site::staffed().await;
    let bob = node.member("bob").await;
    let answer = bob.answer(&admin.ask("Why?").await, "Harmless").await;
    bob.edit_body(&answer, 1, "You fool").await;
    report(&admin, &answer).await;
    bob.edit_body(&answer, 2, "Kind words").await;
    node.stop().await;
    site.sql("UPDATE post SET edited_at = edited_at + 1").await;
    site.sql(crate::formats::BACK_TO_FORMAT_9).await;
    let node = site.start().await;
    assert_eq!(reported_bodies(&admin.at(&node)).await, json!(["You fool"]));
}

#[tokio::test]
async fn a_case_keeps_a_reported_profile_until_the_account_is_deleted() {
    let (site, node, admin) = Site::staffed().await;
    let bob = node.member("bob").await;
    bob.change("updateProfile", json!({ "bio": "An insult" })).await;
    report(&admin, &bob.id().await).await;
    let case = async || admin.cases(1, "reportedProfile messageText").await[0].take();
    assert_eq!(case().await["reportedProfile"], Value::Null);
    bob.change("updateProfile", json!({ "bio": "Kind words" })).await;
    let case = case().await;
    assert_eq!(
        json!([case["reportedProfile"], case["messageText"]]),
        json!(["bob @bob\nAn insult", null])
    );

    assert!(String::from_utf8_lossy(&export(&bob).await["account.json"]).contains("An insult"));
    bob.change("deleteAccount", json!({ "password": PASSWORD, "posts": "ANONYMIZE" })).await;
    assert!(!site.dump_tables().await.contains("An insult"));
}

#[tokio::test]
async fn a_hidden_version_is_read_only_by_its_author_and_the_staff() {
    let (site, node, admin) = Site::staffed().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = bob.ask_tagged("You fool", &["fools"]).await;
    let edit = json!({ "postId": question, "baseRevision": 1, "title": "Why?", "tags": [] });
    let edited = bob.mutate("editPost", edit, "post { revisions { nodes { id } } }").await;
    let ids = pluck(&edited["post"]["revisions"]["nodes"], "/id");
    // In a list, whose JSON is shared between readers.
    let first_version = async |reader: &Client| {
        let query = "{ questions { nodes { revisions { nodes { isHidden title body tags } } } } }";
        reader.get(query).await["nodes"][0]["revisions"]["nodes"][1].take()
    };
    let mut whole = json!({ "isHidden": false, "title": "You fool", "body": "Some detail.", "tags": ["fools"] });
    assert_eq!(first_version(&node).await, whole);

    let hide = |id: &Value, reason: &str| json!({ "revisionId": id, "reason": reason });
    assert_eq!(admin.mistakes("hideRevision", hide(&ids[0], "Rude")).await, ["INVALID revisionId"]);
    assert_eq!(
        admin.mistakes("hideRevision", hide(&question, "Rude")).await,
        ["NOT_FOUND revisionId"]
    );
    assert_eq!(admin.mistakes("hideRevision", hide(&ids[1], "")).await, ["INVALID reason"]);
    for _ in 0..2 {
        let hidden =
            admin.mutate("hideRevision", hide(&ids[1], "Rude"), "revision { isHidden }").await;
        assert_eq!(hidden["revision"]["isHidden"], true);
    }
    whole["isHidden"] = true.into();
    let blank = json!({ "isHidden": true, "title": "", "body": "", "tags": [] });
    for (reader, seen) in [(&admin, &whole), (&ann, &blank), (&bob, &whole), (&node, &blank)] {
        assert_eq!(first_version(reader).await, *seen);
    }
    site.finish_jobs().await;
    let told = bob
        .get("{ viewer { notifications { nodes { moderation { act reason post { title } } } } } }")
        .await;
    assert_eq!(
        pluck(&told["notifications"]["nodes"], "/moderation"),
        json!([{ "act": "HIDE_REVISION", "reason": "Rude", "post": { "title": "Why?" } }])
    );

    admin.change("hideRevision", json!({ "revisionId": ids[1], "isHidden": false })).await;
    assert_eq!(first_version(&node).await["title"], "You fool");
}
