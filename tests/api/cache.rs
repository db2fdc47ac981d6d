//! What the cache spares the database, counted in statements.

use futures_util::future::join_all;

use crate::support::*;

const THREAD: &str = "query($id: ID!) { question(id: $id) { title bodyHtml author { username } \
    tags { name } answers { nodes { bodyHtml author { username } } } } }";

/// The statements that so many reads take, all at once, on a server that has just started.
async fn cold_statements(site: &Site, reads: usize, question: &Value) -> u64 {
    let node = site.start().await;
    let before = node.server.read_statements();
    let replies = join_all((0..reads).map(|_| node.run(THREAD, json!({ "id": question })))).await;
    assert!(
        replies.iter().all(|reply| reply["answers"]["nodes"][0]["author"]["username"] == "bob")
    );
    let statements = node.server.read_statements() - before;
    node.stop().await;
    statements
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cold_question_is_loaded_once_however_many_ask() {
    rlimit::increase_nofile_limit(8192).unwrap();
    let (site, node) = Site::running().await;
    let question = node.member("ann").await.ask_tagged("Why?", &["tea"]).await;
    node.member("bob").await.answer(&question, "So.").await;
    node.stop().await;
    let alone = cold_statements(&site, 1, &question).await;
    assert!(alone >= 6, "{alone}");
    // Keys that share a statement for one reader may fall into different readers' waves.
    let crowd = cold_statements(&site, 1000, &question).await;
    assert!(crowd <= alone + 2, "{crowd} statements for 1,000 readers, and {alone} for one");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_missing_id_is_looked_for_once_and_found_when_it_returns() {
    let (site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let question = ann.ask("Why?").await;
    ann.change("deletePost", json!({ "postId": question })).await;
    node.stop().await;
    let node = site.start_with(|settings| settings.cache_seconds = Some("36000".into())).await;
    let before = node.server.read_statements();
    let read = json!({ "query": "query($id: ID!) { question(id: $id) { id } }", "variables": { "id": question } });
    let readers = (0..10).map(async |_| {
        for _ in 0..100 {
            let replies = node.post(json!(vec![&read; 10])).await;
            assert_eq!(replies, json!(vec![json!({ "data": { "question": null } }); 10]));
        }
    });
    join_all(readers).await;
    assert_eq!(node.server.read_statements() - before, 1);

    ann.at(&node).change("restorePost", json!({ "postId": question })).await;
    assert_eq!(node.post(read).await["data"]["question"]["id"], question);
}

#[tokio::test]
async fn keys_that_were_filled_together_expire_apart() {
    let site = Site::new().await;
    let seeded = site.command().args(["seed", "--questions", "100"]).output().await.unwrap();
    assert!(seeded.status.success());
    let node = site.start_with(|settings| settings.cache_seconds = Some("4".into())).await;
    let ids = pluck(&node.get("{ questions(first: 100) { nodes { id } } }").await["nodes"], "/id");
    // The cache hears of no such change, so a row shows it only once it has expired.
    site.sql("UPDATE post SET title = 'By hand' WHERE kind = 1").await;

    let mut refills = 0;
    eventually("every expiry", async || {
        let before = node.server.read_statements();
        let query = "query($ids: [ID!]!) { nodes(ids: $ids) { ... on Question { title } } }";
        let titles = pluck(&node.run(query, json!({ "ids": ids })).await, "/title");
        refills += node.server.read_statements() - before;
        titles == json!(vec!["By hand"; 100])
    })
    .await;
    assert!(refills > 1, "all expired at once");
}

#[tokio::test]
async fn a_vote_amends_what_is_cached_of_the_post_and_the_voter() {
    let site = Site::new().await;
    let node = site.start_with(|settings| settings.cache_seconds = Some("36000".into())).await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let questions = [ann.ask("Why?").await, ann.ask("How?").await, ann.ask("When?").await];
    let query = "query($ids: [ID!]!) { nodes(ids: $ids) { ... on Question { score viewerVote } } }";
    let mut expected = bob.run(query, json!({ "ids": questions })).await;
    for (at, direction, score) in
        [(2, "UP", 1), (0, "DOWN", -1), (1, "UP", 1), (0, "UP", 1), (1, "NONE", 0)]
    {
        bob.change("vote", json!({ "subjectId": questions[at], "direction": direction })).await;
        expected[at] = json!({ "score": score, "viewerVote": direction });
        let before = node.server.read_statements();
        assert_eq!(bob.run(query, json!({ "ids": questions })).await, expected);
        assert_eq!(node.server.read_statements(), before);
    }
}
