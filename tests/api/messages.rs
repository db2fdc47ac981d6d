use crate::notifications::event_cursor;
use crate::support::*;

pub const MESSAGES: &str = "subscription($after: String) { messageEvents(after: $after) {
    cursor change messageId message { body clientKey readAt } conversation { unreadCount } viewer { unreadMessageCount } } }";

/// Each conversation as its other member, last message, unread count and history.
async fn mailbox(member: &Client) -> Value {
    let query = "{ viewer { unreadMessageCount conversations { nodes {
        user { username } lastMessage { body } unreadCount messages { nodes { body } } } } } }";
    let viewer = member.get(query).await;
    let nodes = viewer["conversations"]["nodes"].as_array().unwrap();
    assert_eq!(
        viewer["unreadMessageCount"],
        nodes.iter().map(|node| node["unreadCount"].as_i64().unwrap()).sum::<i64>()
    );
    let brief = |node: &Value| {
        json!([
            node["user"]["username"],
            node["lastMessage"]["body"],
            node["unreadCount"],
            pluck(&node["messages"]["nodes"], "/body")
        ])
    };
    nodes.iter().map(brief).collect()
}

#[tokio::test]
async fn conversations_are_listed_read_and_deleted_for_oneself() {
    let (site, node) = Site::running().await;
    let (ann, bob, cat) =
        (node.member("ann").await, node.member("bob").await, node.member("cat").await);
    let first = bob.message(&ann, "1").await;
    cat.message(&ann, "Hi").await;
    let (second, third) = (bob.message(&ann, "2").await, bob.message(&ann, "3").await);
    assert_eq!(
        mailbox(&ann).await,
        json!([["bob", "3", 3, ["3", "2", "1"]], ["cat", "Hi", 1, ["Hi"]]])
    );
    assert_eq!(mailbox(&bob).await, json!([["ann", "3", 0, ["3", "2", "1"]]]));

    bob.change("markMessagesRead", json!({ "messageId": third })).await;
    let payload = ann
        .mutate(
            "markMessagesRead",
            json!({ "messageId": second }),
            "conversation { unreadCount } viewer { unreadMessageCount }",
        )
        .await;
    assert_eq!(
        (&payload["conversation"]["unreadCount"], &payload["viewer"]["unreadMessageCount"]),
        (&json!(1), &json!(2))
    );
    for (message, is_read) in [(&first, true), (&third, false)] {
        assert_eq!(bob.node(message, "Message", "readAt").await["readAt"].is_string(), is_read);
    }

    ann.change("deleteMessage", json!({ "messageId": third })).await;
    assert_eq!(mailbox(&ann).await[0], json!(["bob", "2", 0, ["2", "1"]]));
    assert_eq!(ann.node(&third, "Message", "id").await, Value::Null);
    ann.change("deleteMessage", json!({ "messageId": second, "andEarlier": true })).await;
    assert_eq!(mailbox(&ann).await, json!([["cat", "Hi", 1, ["Hi"]]]));
    assert_eq!(mailbox(&bob).await, json!([["ann", "3", 0, ["3", "2", "1"]]]));
    bob.change("deleteMessage", json!({ "messageId": first })).await;
    assert_eq!(site.count("message").await, 3, "what neither holds is gone");
    site.assert_counters_are_exact().await;
}

#[tokio::test]
async fn history_pages_and_a_retry_sends_once() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    for key in ["k1", "k1", "k2", "k3"] {
        bob.change(
            "sendMessage",
            json!({ "recipientId": ann.id().await, "body": format!("*{key}*"), "clientKey": key }),
        )
        .await;
    }
    let query = "query($id: ID!, $after: String) { viewer { conversation(userId: $id) {
        messages(first: 2, after: $after) { pageInfo { endCursor } nodes { bodyHtml clientKey } } } } }";
    let page = async |after: Value| {
        ann.run(query, json!({ "id": bob.id().await, "after": after })).await["conversation"]["messages"].clone()
    };
    let last = page(page(Value::Null).await["pageInfo"]["endCursor"].clone()).await;
    assert_eq!(last["nodes"], json!([{ "bodyHtml": "<p>*k1*</p>", "clientKey": null }]));

    let refused = async |recipient: Value, body: &str| {
        mistakes(
            &bob.mutate("sendMessage", json!({ "recipientId": recipient, "body": body }), "").await,
        )
    };
    let again = json!({ "recipientId": ann.id().await, "body": "x", "clientKey": "k3" });
    let sent = bob.mutate("sendMessage", again.clone(), "message { id }").await;
    bob.change("deleteMessage", json!({ "messageId": sent["message"]["id"] })).await;
    assert_eq!(mistakes(&bob.mutate("sendMessage", again, "").await), ["INVALID clientKey"]);
    assert_eq!(refused(bob.id().await, " ").await, ["INVALID body", "INVALID recipientId"]);
    assert_eq!(refused(bob.ask("Why?").await, "Hi").await, ["NOT_FOUND recipientId"]);
}

#[tokio::test]
async fn messages_and_receipts_arrive_live_and_resume() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let mut socket = ann.watch(MESSAGES, json!({ "after": event_cursor(&ann).await })).await;
    let mut senders = bob.watch(MESSAGES, json!({})).await;
    bob.change(
        "sendMessage",
        json!({ "recipientId": ann.id().await, "body": "1", "clientKey": "k1" }),
    )
    .await;
    let first = socket.event().await;
    assert_eq!(
        (&first["message"]["clientKey"], &first["viewer"]["unreadMessageCount"]),
        (&Value::Null, &json!(1))
    );
    assert_eq!(senders.event().await["message"]["clientKey"], "k1");
    ann.change("markMessagesRead", json!({ "messageId": first["messageId"] })).await;
    let receipt = senders.event().await;
    assert!(receipt["change"] == "READ" && receipt["message"]["readAt"].is_string(), "{receipt}");

    drop(socket);
    bob.message(&ann, "2").await;
    bob.message(&ann, "3").await;
    let mut resumed = ann.watch(MESSAGES, json!({ "after": first["cursor"] })).await;
    bob.message(&ann, "4").await;
    for (change, body) in [("READ", "1"), ("ADDED", "2"), ("ADDED", "3"), ("ADDED", "4")] {
        let event = resumed.event().await;
        assert_eq!((&event["change"], &event["message"]["body"]), (&json!(change), &json!(body)));
    }
}
