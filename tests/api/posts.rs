use futures_util::future::join_all;

use crate::support::*;

#[tokio::test]
async fn a_thread_holds_answers_comments_and_replies() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask_tagged("为何", &["Rust", "async io", "RUST", "Ｃ＋＋"]).await;
    let own = ann.answer(&question, "My own").await;
    bob.answer(&question, "First").await;
    let payload = bob
        .mutate(
            "postAnswer",
            json!({ "questionId": question, "body": "Second" }),
            "answer { question { answerCount } }",
        )
        .await;
    assert_eq!(payload["answer"]["question"]["answerCount"], 3);
    let remark = bob.comment(&own, "Why?").await;
    let reply = ann.comment(&remark, "Because.").await;
    let payload = bob
        .mutate(
            "postComment",
            json!({ "parentId": reply, "body": "I see." }),
            "comment { parent { id commentCount } }",
        )
        .await;
    assert_eq!(payload["comment"]["parent"], json!({ "id": own, "commentCount": 3 }));
    bob.comment(&question, "Good question").await;

    let fields = "title tags { name } author { username } commentCount credit { license } answers { nodes { body isAccepted
        comments { nodes { body replyTo { author { username } } } } } }";
    let thread = node.node(&question, "Question", fields).await;
    assert_eq!(
        (&thread["title"], &thread["author"]["username"], &thread["commentCount"]),
        (&json!("为何"), &json!("ann"), &json!(1))
    );
    assert_eq!(thread["credit"], Value::Null);
    assert_eq!(pluck(&thread["tags"], "/name"), json!(["rust", "async-io", "c++"]));
    assert_eq!(pluck(&thread["answers"]["nodes"], "/body"), json!(["My own", "First", "Second"]));
    let comments = json!([
        { "body": "Why?", "replyTo": null },
        { "body": "Because.", "replyTo": { "author": { "username": "bob" } } },
        { "body": "I see.", "replyTo": { "author": { "username": "ann" } } },
    ]);
    assert_eq!(thread["answers"]["nodes"][0]["comments"]["nodes"], comments);
    site.assert_counters_are_exact().await;
}

#[tokio::test]
async fn node_finds_every_type_and_question_only_questions() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let question = ann.ask_tagged("Why?", &["rust"]).await;
    let answer = ann.answer(&question, "So.").await;
    let found =
        node.node(&question, "Question", "author { id avatarUrl } tags { id } createdAt").await;
    let ids = [
        ("Question", question.clone()),
        ("Answer", answer.clone()),
        ("Comment", ann.comment(&answer, "Hm.").await),
        ("User", found["author"]["id"].clone()),
        ("Tag", found["tags"][0]["id"].clone()),
    ];
    for (kind, id) in ids {
        assert_eq!(
            node.node(&id, "Node", "__typename id").await,
            json!({ "__typename": kind, "id": id })
        );
        let as_question =
            node.run("query($id: ID!) { question(id: $id) { id } }", json!({ "id": id })).await;
        assert_eq!(as_question.is_object(), kind == "Question");
    }

    let created_at = found["createdAt"].as_str().unwrap();
    assert!(created_at.ends_with('Z') && chrono::DateTime::parse_from_rfc3339(created_at).is_ok());
    let avatar =
        node.http.get(found["author"]["avatarUrl"].as_str().unwrap()).send().await.unwrap();
    assert_eq!(avatar.headers()["content-type"], "image/svg+xml");
    assert!(avatar.text().await.unwrap().starts_with("<svg"));
}

#[tokio::test]
async fn mistakes_name_their_field_and_store_nothing() {
    let (site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let ask = async |title: &str, body: &str, tags: Value| {
        mistakes(
            &ann.mutate("askQuestion", json!({ "title": title, "body": body, "tags": tags }), "")
                .await,
        )
    };
    assert_eq!(
        ask("?", " \n", json!(["a,b"])).await,
        ["INVALID title", "INVALID tags", "INVALID body"]
    );
    assert_eq!(ask("\u{3164}\u{200b}\u{3164}", "Text", json!([])).await, ["INVALID title"]);
    assert_eq!(
        ask(&"问".repeat(201), &"答".repeat(50_001), json!([])).await,
        ["INVALID title", "INVALID body"]
    );
    assert_eq!(ask("Why?", "Text", json!(["a", "b", "c", "d", "e", "f"])).await, ["INVALID tags"]);
    assert_eq!(site.count("post").await + site.count("tag").await, 0);
    assert_eq!(ask(&"问".repeat(200), &"答".repeat(50_000), json!([])).await, [""; 0]);

    let question = ann.ask("Why?").await;
    let answer = ann.answer(&question, "So.").await;
    let user = ann.get("{ viewer { user { id } } }").await["user"]["id"].clone();
    let payload = ann.mutate("postAnswer", json!({ "questionId": answer, "body": "x" }), "").await;
    assert_eq!(mistakes(&payload), ["NOT_FOUND questionId"]);
    let payload = ann.mutate("postComment", json!({ "parentId": user, "body": "x" }), "").await;
    assert_eq!(mistakes(&payload), ["NOT_FOUND parentId"]);
    let payload = ann
        .mutate("postComment", json!({ "parentId": answer, "body": "x".repeat(5001) }), "")
        .await;
    assert_eq!(mistakes(&payload), ["INVALID body"]);
}

#[tokio::test]
async fn visitors_cannot_write() {
    let (_site, node) = Site::running().await;
    let question = node.member("ann").await.ask("Why?").await;
    for (name, input) in [
        ("askQuestion", json!({ "title": "Why?", "body": "x" })),
        ("postAnswer", json!({ "questionId": question, "body": "x" })),
        ("postComment", json!({ "parentId": question, "body": "x" })),
        ("vote", json!({ "subjectId": question, "direction": "UP" })),
    ] {
        assert_eq!(
            error_code(&node.send(&Client::mutation(name, ""), json!({ "input": input })).await),
            "UNAUTHENTICATED"
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_retry_with_the_same_client_key_returns_the_first_result() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    for (name, object, input) in [
        ("askQuestion", "question", json!({ "title": "Again?", "body": "x", "clientKey": "k1" })),
        ("postAnswer", "answer", json!({ "questionId": question, "body": "x", "clientKey": "k2" })),
        ("postComment", "comment", json!({ "parentId": question, "body": "x", "clientKey": "k3" })),
    ] {
        let fields = format!("{object} {{ id clientKey }}");
        let tries = join_all((0..5).map(|_| bob.mutate(name, input.clone(), &fields))).await;
        assert_eq!(tries[0][object]["clientKey"], input["clientKey"]);
        assert!(tries.iter().all(|payload| *payload == tries[0]));
        let another_member = ann.mutate(name, input.clone(), &fields).await;
        assert_ne!(another_member[object]["id"], tries[0][object]["id"]);
    }
    site.finish_jobs().await;
    assert_eq!(
        ann.get("{ viewer { unreadNotificationCount } }").await["unreadNotificationCount"],
        2
    );
    let seen_by_ann = ann.node(&question, "Question", "comments { nodes { clientKey } }").await;
    assert_eq!(pluck(&seen_by_ann["comments"]["nodes"], "/clientKey"), json!([null, "k3"]));

    let elsewhere =
        json!({ "questionId": ann.ask("Other?").await, "body": "y", "clientKey": "k2" });
    assert_eq!(mistakes(&bob.mutate("postAnswer", elsewhere, "").await), ["INVALID clientKey"]);
}

#[tokio::test]
async fn a_post_that_is_not_visible_is_missing_everywhere() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask_tagged("Secret?", &["rust"]).await;
    bob.answer(&question, "So.").await;
    site.finish_jobs().await;
    node.stop().await;
    site.sql("UPDATE post SET visibility = 2").await;

    let node = site.start().await;
    let (ann, bob) = (ann.at(&node), bob.at(&node));
    assert_eq!(node.node(&question, "Question", "id").await, Value::Null);
    for list in ["questions", r#"questions(tag: "rust", order: TOP)"#] {
        assert_eq!(
            node.get(&format!("{{ {list} {{ nodes {{ id }} }} }}")).await["nodes"],
            json!([])
        );
    }
    let vote = bob.mutate("vote", json!({ "subjectId": question, "direction": "UP" }), "").await;
    assert_eq!(mistakes(&vote), ["NOT_FOUND subjectId"]);
    let inbox =
        ann.get("{ viewer { unreadNotificationCount notifications { nodes { id } } } }").await;
    assert_eq!(inbox, json!({ "unreadNotificationCount": 0, "notifications": { "nodes": [] } }));
}
