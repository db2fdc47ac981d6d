//! Editing, deleting, restoring and accepting.

use futures_util::future::join_all;

use crate::support::*;

pub const THREAD: &str =
    "subscription($id: ID!, $after: String) { threadChanged(questionId: $id, after: $after) {
    cursor mustRefetch change postId post { body viewerCanEdit } parent { commentCount } } }";

async fn refusal(member: &Client, mutation: &str, input: Value) -> String {
    error_code(&member.send(&Client::mutation(mutation, ""), json!({ "input": input })).await)
        .into()
}

#[tokio::test]
async fn an_edit_keeps_every_revision() {
    let (site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let question = ann.ask_tagged("Why?", &["rust", "old"]).await;
    let fields = "revision title excerpt bodyHtml tags { name } revisions { nodes { number title body tags } }";
    assert_eq!(node.node(&question, "Question", fields).await["revision"], 1);
    ann.change(
        "editPost",
        json!({ "postId": question, "baseRevision": 1, "body": "*New* detail." }),
    )
    .await;
    let retag =
        json!({ "postId": question, "baseRevision": 2, "title": "How?", "tags": ["New", "rust"] });
    for _retry in 0..2 {
        ann.change("editPost", retag.clone()).await;
    }

    let expected = json!({
        "revision": 3, "title": "How?", "excerpt": "New detail.", "bodyHtml": "<p><em>New</em> detail.</p>\n",
        "tags": [{ "name": "new" }, { "name": "rust" }],
        "revisions": { "nodes": [
            { "number": 3, "title": "How?", "body": "*New* detail.", "tags": ["new", "rust"] },
            { "number": 2, "title": "Why?", "body": "*New* detail.", "tags": ["rust", "old"] },
            { "number": 1, "title": "Why?", "body": "Some detail.", "tags": ["rust", "old"] },
        ] },
    });
    assert_eq!(node.node(&question, "Question", fields).await, expected);
    let first = node
        .node(&question, "Post", "editedAt revisions(first: 2) { pageInfo { endCursor } }")
        .await;
    assert!(first["editedAt"].is_string());
    let rest = format!(
        "revisions(after: {}) {{ nodes {{ number }} }}",
        first["revisions"]["pageInfo"]["endCursor"]
    );
    assert_eq!(
        node.node(&question, "Post", &rest).await["revisions"]["nodes"],
        json!([{ "number": 1 }])
    );
    assert_eq!(node.get(r#"{ questions(tag: "old") { nodes { id } } }"#).await["nodes"], json!([]));
    assert_eq!(node.get(r#"{ tag(name: "old") { id } }"#).await, Value::Null);
    site.assert_counters_are_exact().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn of_several_edits_to_one_revision_only_one_goes_through() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let answer = ann.answer(&ann.ask("Why?").await, "So.").await;
    let edit = |n| {
        ann.mutate(
            "editPost",
            json!({ "postId": answer, "baseRevision": 1, "body": format!("Edit {n}") }),
            "post { body }",
        )
    };
    let (won, lost): (Vec<_>, Vec<_>) = join_all((0..6).map(edit))
        .await
        .into_iter()
        .partition(|payload| payload["post"].is_object());
    assert_eq!(won.len(), 1);
    assert!(lost.iter().all(|payload| mistakes(payload) == ["CONFLICT baseRevision"]));
    assert_eq!(node.node(&answer, "Post", "body").await, won[0]["post"]);

    let titled = json!({ "postId": answer, "baseRevision": 2, "title": "No", "body": " " });
    assert_eq!(
        mistakes(&ann.mutate("editPost", titled, "").await),
        ["INVALID title", "INVALID body"]
    );
}

#[tokio::test]
async fn viewer_can_fields_agree_with_the_mutations() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    let own = ann.answer(&question, "Mine").await;
    let rights = async |viewer: &Client| {
        let fields = viewer
            .node(
                &question,
                "Question",
                "viewerCanEdit viewerCanDelete viewerCanVote viewerCanAcceptAnswer",
            )
            .await;
        let granted = fields.as_object().unwrap().iter().filter(|(_, may)| **may == true);
        granted.map(|(name, _)| name.replace("viewerCan", "")).collect::<Vec<_>>()
    };
    assert_eq!(rights(&ann).await, ["AcceptAnswer", "Delete", "Edit"]);
    assert_eq!(rights(&bob).await, ["Vote"]);
    assert_eq!(rights(&node).await, [""; 0]);
    for (mutation, input) in [
        ("editPost", json!({ "postId": question, "baseRevision": 1, "body": "Mine now" })),
        ("deletePost", json!({ "postId": question })),
        ("restorePost", json!({ "postId": question })),
        ("acceptAnswer", json!({ "answerId": own })),
        ("unacceptAnswer", json!({ "answerId": own })),
    ] {
        assert_eq!(refusal(&bob, mutation, input.clone()).await, "FORBIDDEN", "{mutation}");
        assert_eq!(refusal(&node, mutation, input).await, "UNAUTHENTICATED", "{mutation}");
    }

    let answer = bob.answer(&question, "So.").await;
    assert_eq!(rights(&ann).await, ["AcceptAnswer", "Edit"]);
    assert_eq!(
        mistakes(&ann.mutate("deletePost", json!({ "postId": question }), "").await),
        ["INVALID postId"]
    );
    bob.change("deletePost", json!({ "postId": answer })).await;
    assert_eq!(rights(&ann).await, ["AcceptAnswer", "Delete", "Edit"]);
}

#[tokio::test]
async fn an_only_answer_that_is_deleted_leaves_the_question_unanswered() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    let state = async || {
        let listed =
            node.get("{ questions { nodes { answerCount } } }").await["nodes"][0]["answerCount"]
                .clone();
        let unanswered =
            node.get("{ questions(unanswered: true) { nodes { id } } }").await["nodes"]
                .as_array()
                .unwrap()
                .len();
        site.finish_jobs().await;
        let inbox =
            ann.get("{ viewer { unreadNotificationCount notifications { nodes { id } } } }").await;
        assert_eq!(
            inbox["unreadNotificationCount"],
            inbox["notifications"]["nodes"].as_array().unwrap().len()
        );
        json!([listed, unanswered, inbox["unreadNotificationCount"]])
    };
    assert_eq!(state().await, json!([0, 1, 0]));
    let answer = bob.answer(&question, "So.").await;
    assert_eq!(state().await, json!([1, 0, 1]));
    for _retry in 0..2 {
        let payload = bob
            .mutate(
                "deletePost",
                json!({ "postId": answer }),
                "deletedPost { postId } parent { ... on Question { answerCount } }",
            )
            .await;
        assert_eq!(
            (&payload["deletedPost"]["postId"], &payload["parent"]["answerCount"]),
            (&answer, &json!(0))
        );
    }
    assert_eq!(state().await, json!([0, 1, 0]));
    for _retry in 0..2 {
        bob.change("restorePost", json!({ "postId": answer })).await;
    }
    assert_eq!(state().await, json!([1, 0, 1]));
}

#[tokio::test]
async fn what_stands_under_a_post_goes_and_returns_with_it() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask_tagged("Secret?", &["secret"]).await;
    let (kept, dropped) =
        (ann.answer(&question, "Secret").await, bob.answer(&question, "Dropped").await);
    let posts = [
        question.clone(),
        kept.clone(),
        bob.comment(&kept, "Secret").await,
        dropped.clone(),
        ann.comment(&dropped, "Hm").await,
    ];
    bob.change("addBookmark", json!({ "postId": kept })).await;
    bob.vote(&kept, "UP").await;
    let readable = async || {
        join_all(posts.iter().map(async |id| ann.node(id, "Post", "id").await.is_object())).await
    };
    let everywhere = async || {
        let query = r#"{ questions { nodes { title } } tags { nodes { name } } viewer { bookmarks { nodes { body } } }
            user(username: "ann") { questions { nodes { title } } answers { nodes { body } } reputationHistory { nodes { post { body } } } } }"#;
        bob.send(query, json!({})).await.to_string().to_lowercase().matches("secret").count()
    };
    assert_eq!((readable().await, everywhere().await), (vec![true; 5], 6));

    bob.change("deletePost", json!({ "postId": dropped })).await;
    ann.change("deletePost", json!({ "postId": question })).await;
    assert_eq!((readable().await, everywhere().await), (vec![false; 5], 0));
    let trash = "{ viewer { deletedPosts { nodes { kind title body } } } }";
    assert_eq!(
        ann.get(trash).await["deletedPosts"]["nodes"],
        json!([{ "kind": "QUESTION", "title": "Secret?", "body": "Some detail." }])
    );
    assert_eq!(
        mistakes(&bob.mutate("restorePost", json!({ "postId": dropped }), "").await),
        ["INVALID postId"]
    );
    assert_eq!(
        mistakes(&bob.mutate("restorePost", json!({ "postId": question }), "").await),
        ["NOT_FOUND postId"]
    );
    assert_eq!(
        mistakes(&bob.mutate("postComment", json!({ "parentId": kept, "body": "x" }), "").await),
        ["NOT_FOUND parentId"]
    );
    site.assert_counters_are_exact().await;

    ann.change("restorePost", json!({ "postId": question })).await;
    assert_eq!((readable().await, everywhere().await), (vec![true, true, true, false, false], 6));
    bob.change("restorePost", json!({ "postId": dropped })).await;
    assert_eq!(readable().await, [true; 5]);
    site.assert_counters_are_exact().await;
}

#[tokio::test]
async fn one_answer_is_accepted_at_a_time() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    let (own, bobs) = (ann.answer(&question, "Mine").await, bob.answer(&question, "His").await);
    let state = async || {
        let fields = "acceptedAnswer { body } answers { nodes { body author { reputation } } }";
        let thread = node.node(&question, "Question", fields).await;
        let answers = &thread["answers"]["nodes"];
        json!([
            thread["acceptedAnswer"]["body"],
            pluck(answers, "/body"),
            pluck(answers, "/author/reputation")
        ])
    };
    let none = json!([null, ["Mine", "His"], [1, 1]]);
    assert_eq!(state().await, none);
    for _retry in 0..2 {
        ann.change("acceptAnswer", json!({ "answerId": bobs })).await;
    }
    assert_eq!(state().await, json!(["His", ["His", "Mine"], [16, 1]]));
    let payload = ann
        .mutate("acceptAnswer", json!({ "answerId": own }), "replacedAnswer { id isAccepted }")
        .await;
    assert_eq!(payload["replacedAnswer"], json!({ "id": bobs, "isAccepted": false }));
    assert_eq!(state().await, json!(["Mine", ["Mine", "His"], [1, 1]]));
    ann.change("unacceptAnswer", json!({ "answerId": own })).await;
    assert_eq!(state().await, none);

    ann.change("acceptAnswer", json!({ "answerId": bobs })).await;
    for mutation in ["deletePost", "restorePost"] {
        bob.change(mutation, json!({ "postId": bobs })).await;
    }
    assert_eq!(state().await, none);
    site.finish_jobs().await;
    assert_eq!(bob.inbox().await, ["ACCEPTED ann"]);
    site.assert_counters_are_exact().await;
}

#[tokio::test]
async fn a_thread_is_watched_live_and_replayed_without_deleted_text() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    let cursor = node.node(&question, "Question", "eventCursor").await["eventCursor"].clone();
    let (mut anns, mut bobs) = (
        ann.watch(THREAD, json!({ "id": question })).await,
        bob.watch(THREAD, json!({ "id": question })).await,
    );
    let mut expect = async |change: &str, id: &Value, body: Option<&str>| {
        for (socket, is_author) in [(&mut anns, false), (&mut bobs, true)] {
            let event = socket.event().await;
            let post = body.map(|body| json!({ "body": body, "viewerCanEdit": is_author }));
            assert_eq!(
                (&event["change"], &event["postId"], &event["post"]),
                (&json!(change), id, &json!(post))
            );
        }
    };
    let answer = bob.answer(&question, "So.").await;
    expect("POSTED", &answer, Some("So.")).await;
    let comment = bob.comment(&answer, "Regretted").await;
    expect("POSTED", &comment, Some("Regretted")).await;
    ann.vote(&answer, "UP").await;
    bob.change("editPost", json!({ "postId": answer, "baseRevision": 1, "body": "Thus." })).await;
    expect("EDITED", &answer, Some("Thus.")).await;
    ann.change("acceptAnswer", json!({ "answerId": answer })).await;
    expect("ACCEPTED", &answer, Some("Thus.")).await;
    bob.change("deletePost", json!({ "postId": comment })).await;
    expect("DELETED", &comment, None).await;

    let mut resumed = node.watch(THREAD, json!({ "id": question, "after": cursor })).await;
    for change in ["POSTED", "EDITED", "ACCEPTED", "DELETED"] {
        let event = resumed.event().await;
        assert!(event["change"] == change && !event.to_string().contains("Regretted"), "{event}");
    }
    bob.change("restorePost", json!({ "postId": comment })).await;
    let event = resumed.event().await;
    assert_eq!(
        (&event["change"], &event["parent"]["commentCount"]),
        (&json!("RESTORED"), &json!(1))
    );
}

#[tokio::test]
async fn a_thread_resumes_across_the_deletion_of_its_question() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let question = ann.ask("Why?").await;
    let cursor = node.node(&question, "Question", "eventCursor").await["eventCursor"].clone();
    ann.change("deletePost", json!({ "postId": question })).await;
    let mut resumed = node.watch(THREAD, json!({ "id": question, "after": cursor })).await;
    assert_eq!(resumed.event().await["change"], "DELETED");
    ann.change("restorePost", json!({ "postId": question })).await;
    assert_eq!(resumed.event().await["change"], "RESTORED");
}
