//! Profiles, mentions, bookmarks, views and tag pages.

use crate::support::*;

#[tokio::test]
async fn a_profile_shows_a_members_posts_and_how_reputation_came_about() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let query = r#"{ user(username: "ann") { displayName bio reputation upvotesReceived questions { nodes { title } }
        answers { nodes { body } } reputationHistory { nodes { reason points post { id } } } } }"#;
    assert_eq!(node.get(query).await["bio"], "");
    let (first, _second) = (ann.ask("Why?").await, ann.ask("How?").await);
    let answer = ann.answer(&bob.ask("What?").await, "That.").await;
    bob.vote(&first, "UP").await;
    bob.vote(&first, "DOWN").await;
    bob.vote(&ann.comment(&first, "Hm.").await, "UP").await;
    bob.change("acceptAnswer", json!({ "answerId": answer })).await;
    ann.change("updateProfile", json!({ "displayName": "Kim 👨‍👩‍👧", "bio": " <Tea> " })).await;
    ann.change("updateProfile", json!({ "bio": null })).await;

    let step =
        |reason, points, id| json!({ "reason": reason, "points": points, "post": { "id": id } });
    let expected = json!({
        "displayName": "Kim 👨‍👩‍👧", "bio": "<Tea>", "reputation": 14, "upvotesReceived": 1,
        "questions": { "nodes": [{ "title": "How?" }, { "title": "Why?" }] },
        "answers": { "nodes": [{ "body": "That." }] },
        "reputationHistory": { "nodes": [step("ACCEPTED", 15, &answer), step("DOWNVOTED", -12, &first), step("UPVOTED", 10, &first)] },
    });
    assert_eq!(node.get(query).await, expected);
    let blank = json!({ "displayName": "\u{3164}\u{3164}\u{3164}", "bio": "字".repeat(501) });
    assert_eq!(
        mistakes(&ann.mutate("updateProfile", blank, "").await),
        ["INVALID displayName", "INVALID bio"]
    );
    site.assert_counters_are_exact().await;
}

#[tokio::test]
async fn a_mention_notifies_once_and_never_from_code() {
    let (site, node) = Site::running().await;
    let mut members = Vec::new();
    for name in ["Override", "张三", "张三丰", "ann", "ann.lee", "late"] {
        members
            .push(node.register(name, &format!("{}@example.com", members.len()), PASSWORD).await);
    }
    let members: Vec<_> =
        members.iter().map(|payload| node.with_token(&payload["token"])).collect();
    let bob = node.member("bob").await;
    let body = "```\n@Override\n```\n`@Override` me@Override @Overrides @bob 请＠张三丰看看，**@ANN.LEE.**";
    let answer = bob.answer(&bob.ask("Why?").await, body).await;
    for revision in 1..=2 {
        let body = format!("{body} @late {revision}");
        bob.change("editPost", json!({ "postId": answer, "baseRevision": revision, "body": body }))
            .await;
    }
    bob.answer(&members[3].ask("Mine?").await, "@ann, it is yours").await;
    site.finish_jobs().await;

    let expected: [&[&str]; 6] =
        [&[], &[], &["MENTION bob"], &["ANSWER bob"], &["MENTION bob"], &["MENTION bob"]];
    for (member, expected) in members.iter().zip(expected) {
        assert_eq!(member.inbox().await, expected);
    }
    assert_eq!(bob.inbox().await, [""; 0]);
}

#[tokio::test]
async fn bookmarks_belong_to_their_owner() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    let answer = ann.answer(&question, "So.").await;
    let has = async |viewer: &Client| {
        viewer.node(&question, "Post", "viewerHasBookmarked").await["viewerHasBookmarked"] == true
    };
    let saved = async |viewer: &Client| {
        pluck(
            &viewer.get("{ viewer { bookmarks { nodes { id } } } }").await["bookmarks"]["nodes"],
            "/id",
        )
    };
    assert!(!has(&bob).await);
    for post in [&question, &answer, &question] {
        bob.change("addBookmark", json!({ "postId": post })).await;
    }
    assert_eq!((has(&bob).await, has(&ann).await, has(&node).await), (true, false, false));
    assert_eq!((saved(&bob).await, saved(&ann).await), (json!([answer, question]), json!([])));
    let payload = bob
        .mutate("removeBookmark", json!({ "postId": question }), "post { viewerHasBookmarked }")
        .await;
    assert_eq!(
        (&payload["post"]["viewerHasBookmarked"], saved(&bob).await),
        (&json!(false), json!([answer]))
    );
}

#[tokio::test]
async fn a_view_counts_once_for_each_reader_and_is_saved_on_stopping() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    let views = async |client: &Client| {
        client.node(&question, "Question", "viewCount").await["viewCount"].clone()
    };
    for reader in [&*node, &ann, &node, &ann] {
        reader.change("recordView", json!({ "questionId": question })).await;
    }
    eventually("the buffered views", async || views(&node).await == 2).await;
    bob.change("recordView", json!({ "questionId": question })).await;
    node.stop().await;
    assert_eq!(views(&*site.start().await).await, 3);
}

#[tokio::test]
async fn tags_have_counts_and_descriptions() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let tags =
        async || node.get("{ tags { nodes { name questionCount } } }").await["nodes"].clone();
    ann.ask_tagged("Why?", &["rust"]).await;
    assert_eq!(tags().await, json!([{ "name": "rust", "questionCount": 1 }]));
    ann.ask_tagged("How?", &["tea", "rust"]).await;
    assert_eq!(
        tags().await,
        json!([{ "name": "rust", "questionCount": 2 }, { "name": "tea", "questionCount": 1 }])
    );

    let page = async |viewer: &Client| {
        viewer.get(r#"{ tag(name: "Rust") { id description viewerCanDescribe } }"#).await
    };
    let id = page(&bob).await["id"].clone();
    assert_eq!(page(&bob).await["viewerCanDescribe"], true);
    ann.change("describeTag", json!({ "tagId": id, "description": "The language." })).await;
    assert_eq!(
        page(&bob).await,
        json!({ "id": id, "description": "The language.", "viewerCanDescribe": false })
    );
    let input = json!({ "input": { "tagId": id, "description": "Corrosion." } });
    assert_eq!(
        error_code(&bob.send(&Client::mutation("describeTag", ""), input).await),
        "FORBIDDEN"
    );
}
