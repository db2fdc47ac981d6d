//! An operation stops at the limits by what it really does, and long posts leave pages readable.

use crate::limits::{aliases, assert_refused};
use crate::markdown::reopened_link;
use crate::support::*;

#[tokio::test]
async fn work_that_the_estimate_misses_is_stopped() {
    let (_site, node) = Site::running().await;
    let types = "__schema { types { fields { name args { name } } inputFields { name } } }";
    let wide = format!("{{ {} }}", aliases(50, types));
    let reply = node.send(&wide, json!({})).await;
    assert_eq!((error_code(&reply), &reply["data"]), ("TOO_COMPLEX", &Value::Null));
    assert!(reply["errors"][0]["message"].as_str().unwrap().contains("resolves over"), "{reply}");
}

#[tokio::test]
async fn short_texts_count_towards_the_size_of_a_response() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    ann.change("updateProfile", json!({ "bio": "😀".repeat(500) })).await;
    let query = format!(
        "query($ids: [ID!]!) {{ nodes(ids: $ids) {{ ... on User {{ {} }} }} }}",
        aliases(300, "bio")
    );
    assert_refused(
        &node,
        &query,
        json!({ "ids": vec![ann.id().await; 100] }),
        "TOO_COMPLEX",
        "16 MiB",
    )
    .await;
}

#[tokio::test]
async fn text_counts_as_long_as_it_is_in_json() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let answer = ann.answer(&ann.ask("Why?").await, &format!("x{}", "\u{1}".repeat(49_999))).await;
    let query = format!(
        "query($id: ID!) {{ node(id: $id) {{ ... on Answer {{ {} }} }} }}",
        aliases(60, "body")
    );
    assert_refused(&node, &query, json!({ "id": answer }), "TOO_COMPLEX", "16 MiB").await;
}

#[tokio::test]
async fn json_with_too_many_values_is_refused() {
    let (_site, node) = Site::running().await;
    let query = "query($body: String!) { markdownPreview(body: $body) }";
    assert_refused(
        &node,
        query,
        json!({ "body": "x", "unused": vec![0; 20_001] }),
        "TOO_COMPLEX",
        "20000 values",
    )
    .await;
    let commas = json!({ "body": "\\\",".repeat(15_000) + &",".repeat(5_000) });
    assert!(node.member("ann").await.run(query, commas).await.is_string());
}

/// The ids in a connection, page by page, and how many pages that took.
async fn walk(client: &Client, query: &str, id: &Value, list: &str) -> (Vec<Value>, usize) {
    let (mut ids, mut pages, mut after) = (Vec::new(), 0, Value::Null);
    loop {
        let found = client.run(query, json!({ "id": id, "after": after })).await;
        let page = found.pointer(list).unwrap();
        ids.extend(page["nodes"].as_array().unwrap().iter().map(|node| node["id"].clone()));
        (pages, after) = (pages + 1, page["pageInfo"]["endCursor"].clone());
        if page["pageInfo"]["hasNextPage"] == false {
            return (ids, pages);
        }
    }
}

const PAGE: &str = "nodes { id bodyHtml } pageInfo { hasNextPage endCursor }";

#[tokio::test]
async fn a_page_of_very_long_posts_comes_shorter_and_loses_none() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    let (mut comments, mut messages) = (Vec::new(), Vec::new());
    for _ in 0..17 {
        comments.push(bob.comment(&question, &reopened_link(85, 495)).await);
        messages.insert(0, bob.message(&ann, &reopened_link(85, 495)).await);
    }
    let thread = format!(
        "query($id: ID!, $after: String) {{ question(id: $id) {{ comments(after: $after) {{ {PAGE} }} }} }}"
    );
    let inbox = format!(
        "query($id: ID!, $after: String) {{ viewer {{ conversation(userId: $id) {{ messages(after: $after) {{ {PAGE} }} }} }} }}"
    );
    let (sender, list) = (bob.id().await, "/conversation/messages");
    assert_eq!(walk(&ann, &thread, &question, "/comments").await, (comments.clone(), 1));
    assert_eq!(walk(&ann, &inbox, &sender, list).await, (messages.clone(), 1));

    // Format 9 stored up to 1 MiB of HTML for each.
    let html = format!("'{}'", "x".repeat(1_000_000));
    site.sql(&format!("UPDATE post_text SET html = {html}")).await;
    site.sql(&format!("UPDATE message SET html = {html}")).await;
    node.stop().await;
    let restarted = site.start().await;
    let ann = ann.at(&restarted);
    assert_eq!(walk(&ann, &thread, &question, "/comments").await, (comments, 2));
    assert_eq!(walk(&ann, &inbox, &sender, list).await, (messages.clone(), 2));
    let only_ids = inbox.replace("bodyHtml", "");
    assert_eq!(walk(&ann, &only_ids, &sender, list).await, (messages, 1));

    let watch = "subscription($id: ID!) { votesChanged(questionId: $id) { ... on Question { comments { nodes { bodyHtml } } } } }";
    let mut watcher = restarted.watch(watch, json!({ "id": question })).await;
    bob.at(&restarted).vote(&question, "UP").await;
    assert_eq!(watcher.event().await["comments"]["nodes"].as_array().unwrap().len(), 10);
}
