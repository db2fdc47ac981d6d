use crate::support::*;

async fn names(client: &Client, id: &Value, on: &str, list: &str) -> Value {
    let found = client.node(id, on, &format!("list: {list} {{ nodes {{ username }} }}")).await;
    pluck(&found["list"]["nodes"], "/username")
}

#[tokio::test]
async fn members_questions_and_tags_are_followed_alike() {
    let (site, node) = Site::running().await;
    let (ann, bob, cat) =
        (node.member("ann").await, node.member("bob").await, node.member("cat").await);
    let question = ann.ask_tagged("Why?", &["rust"]).await;
    ann.ask("How?").await;
    let tag = node.get(r#"{ tag(name: "rust") { id } }"#).await["id"].clone();
    for subject in [&ann.id().await, &question, &tag] {
        let state = async |viewer: &Client| {
            viewer.node(subject, "Followable", "followerCount viewerIsFollowing").await
        };
        assert_eq!(state(&bob).await, json!({ "followerCount": 0, "viewerIsFollowing": false }));
        for follower in [&bob, &cat, &bob] {
            follower.follow(subject).await;
        }
        assert_eq!(state(&bob).await, json!({ "followerCount": 2, "viewerIsFollowing": true }));
        assert_eq!(names(&node, subject, "Followable", "followers").await, json!(["cat", "bob"]));
        for _retry in 0..2 {
            let payload = cat
                .mutate(
                    "unfollow",
                    json!({ "subjectId": subject }),
                    "subject { followerCount viewerIsFollowing }",
                )
                .await;
            assert_eq!(
                payload["subject"],
                json!({ "followerCount": 1, "viewerIsFollowing": false })
            );
        }
    }
    let followed = "{ questions(followed: true) { nodes { title } } }";
    assert_eq!(
        (bob.get(followed).await["nodes"].clone(), cat.get(followed).await["nodes"].clone()),
        (json!([{ "title": "Why?" }]), json!([]))
    );
    assert_eq!(error_code(&node.send(followed, json!({})).await), "UNAUTHENTICATED");
    assert_eq!(
        bob.get("{ viewer { followedTags { nodes { name } } } }").await["followedTags"]["nodes"],
        json!([{ "name": "rust" }])
    );

    let refused = async |subject: Value| {
        mistakes(&ann.mutate("follow", json!({ "subjectId": subject }), "").await)
    };
    assert_eq!(refused(ann.id().await).await, ["INVALID subjectId"]);
    let answer = bob.answer(&question, "So.").await;
    assert_eq!(refused(answer.clone()).await, ["NOT_FOUND subjectId"]);
    assert_eq!(
        ann.mutate("unfollow", json!({ "subjectId": answer }), "subject { id }").await["subject"],
        Value::Null
    );
    site.assert_counters_are_exact().await;
}

#[tokio::test]
async fn followees_are_newest_first_and_can_be_compared() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    for (name, is_shared) in [("cat", true), ("dan", false), ("eve", true)] {
        let id = node.member(name).await.id().await;
        ann.follow(&id).await;
        bob.change(if is_shared { "follow" } else { "unfollow" }, json!({ "subjectId": id })).await;
    }
    ann.follow(&bob.ask("Why?").await).await;
    assert_eq!(
        names(&node, &ann.id().await, "User", "followees").await,
        json!(["eve", "dan", "cat"])
    );
    let shared = format!("sharedFollowees(userId: {})", bob.id().await);
    assert_eq!(names(&node, &ann.id().await, "User", &shared).await, json!(["eve", "cat"]));
}

#[tokio::test]
async fn a_block_stops_follows_messages_mentions_and_notifications() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let (ann_id, bob_id, question) = (ann.id().await, bob.id().await, ann.ask("Why?").await);
    ann.follow(&bob_id).await;
    bob.follow(&ann_id).await;
    site.finish_jobs().await;
    assert_eq!(ann.inbox().await, ["FOLLOWER bob"]);
    let payload = ann
        .mutate("block", json!({ "userId": bob_id }), "user { viewerIsBlocking viewerIsFollowing }")
        .await;
    assert_eq!(payload["user"], json!({ "viewerIsBlocking": true, "viewerIsFollowing": false }));
    assert_eq!(names(&node, &ann_id, "User", "followers").await, json!([]));
    assert_eq!(bob.node(&ann_id, "User", "viewerIsBlocking").await["viewerIsBlocking"], false);
    assert_eq!(
        ann.get("{ viewer { blockedUsers { nodes { id } } } }").await["blockedUsers"]["nodes"],
        json!([{ "id": bob_id }])
    );

    for (member, other) in [(&ann, &bob_id), (&bob, &ann_id)] {
        for (name, input) in [
            ("follow", json!({ "subjectId": other })),
            ("sendMessage", json!({ "recipientId": other, "body": "Hi" })),
        ] {
            assert_eq!(
                error_code(
                    &member.send(&Client::mutation(name, ""), json!({ "input": input })).await
                ),
                "FORBIDDEN"
            );
        }
    }
    bob.answer(&question, "So.").await;
    bob.answer(&bob.ask("How?").await, "@ann").await;
    bob.vote(&question, "UP").await;
    site.finish_jobs().await;
    assert_eq!(ann.inbox().await, [""; 0]);
    ann.change("unblock", json!({ "userId": bob_id })).await;
    assert_eq!(ann.inbox().await, ["FOLLOWER bob"], "nothing from during the block turns up");
    bob.follow(&ann_id).await;
    site.assert_counters_are_exact().await;
}
