//! What members are told of a moderator's acts.

use crate::own_data::export;
use crate::support::*;

#[tokio::test]
async fn an_author_hears_that_their_post_or_message_was_approved() {
    let (_site, node, admin) = Site::staffed().await;
    admin.list_words(&[("casino", "HOLD")]).await;
    let ann = node.member("ann").await;
    let notifications =
        "subscription { notificationAdded { notification { kind actor { id } post { id } } } }";
    let mut inbox = ann.watch(notifications, json!({})).await;
    let question = ann.ask("Which casino?").await;
    admin.settle(&admin.cases(1, "").await[0], "KEEP").await;
    assert_eq!(
        inbox.event().await["notification"],
        json!({ "kind": "POST_APPROVED", "actor": null, "post": { "id": question } })
    );

    ann.message(&admin, "That casino").await;
    let messages = "subscription { messageEvents { change message { isHeld } } }";
    let mut conversation = ann.watch(messages, json!({})).await;
    admin.settle(&admin.cases(1, "").await[0], "KEEP").await;
    assert_eq!(
        conversation.event().await,
        json!({ "change": "APPROVED", "message": { "isHeld": false } })
    );
}

#[tokio::test]
async fn a_member_gets_the_reason_for_each_removal() {
    let (site, node, admin) = Site::staffed().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    for subject in [bob.message(&ann, "A threat").await, bob.id().await] {
        ann.change("report", json!({ "subjectId": subject, "reason": "ABUSE" })).await;
        admin.settle(&admin.cases(1, "").await[0], "REMOVE").await;
    }
    admin.change("resetUsername", json!({ "userId": bob.id().await, "reason": "A slur" })).await;
    site.finish_jobs().await;

    let told = "{ viewer { notifications(kind: MODERATED) { nodes { actor { id } moderation { act reason } } } } }";
    let notice =
        |act, reason| json!({ "actor": null, "moderation": { "act": act, "reason": reason } });
    assert_eq!(
        bob.get(told).await["notifications"]["nodes"],
        json!([
            notice("RESET_USERNAME", "A slur"),
            notice("CLEAR_PROFILE", "Against the rules"),
            notice("REMOVE_MESSAGE", "Against the rules"),
        ])
    );
    assert_eq!(ann.get(told).await["notifications"]["nodes"], json!([]));
    assert!(String::from_utf8_lossy(&export(&bob).await["notifications.json"]).contains("A slur"));
}

#[tokio::test]
async fn a_username_is_replaced_by_a_free_one() {
    let (site, node, admin) = Site::staffed().await;
    let rude = node.member("rudename").await;
    rude.change("updateProfile", json!({ "displayName": "The RudeName" })).await;
    let reset = async || {
        let input = json!({ "userId": rude.id().await, "reason": "A slur" });
        admin.mutate("resetUsername", input, "user { username displayName }").await["user"].take()
    };
    let first = reset().await;
    let username = first["username"].as_str().unwrap();
    assert!(username.starts_with("user-") && first["displayName"] == username, "{first}");
    assert_eq!(node.get(r#"{ user(username: "rudename") { id } }"#).await, Value::Null);
    assert!(rude.is_signed_in().await && node.login(username).await.is_signed_in().await);

    rude.change("updateProfile", json!({ "username": "ruder", "displayName": "Ann" })).await;
    node.member(username).await;
    let second = reset().await;
    assert!(second["username"].as_str().unwrap().starts_with("user-"), "{second}");
    assert!(second["username"] != username && second["displayName"] == "Ann", "{second}");

    let moderator = admin.new_moderator(&node).await;
    let coup = json!({ "userId": admin.id().await, "reason": "Coup" });
    assert_eq!(moderator.refusal("resetUsername", coup).await, "FORBIDDEN");
    let unexplained = json!({ "userId": rude.id().await, "reason": " " });
    assert_eq!(moderator.mistakes("resetUsername", unexplained).await, ["INVALID reason"]);
    site.assert_counters_are_exact().await;
}
