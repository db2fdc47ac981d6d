//! Ways in which moderation could be dodged, or go further than was meant.

use crate::support::*;

#[tokio::test]
async fn a_moderator_cannot_undo_what_was_done_to_their_own() {
    let (site, node, admin) = Site::staffed().await;
    let moderator = admin.new_moderator(&node).await;
    let (question, original) = (moderator.ask("Mine?").await, admin.ask("First?").await);
    let lift = moderator.lift("SQUAT", 500.0, 80.0, "MALE").await;
    moderator.edit_body(&question, 1, "Mended").await;
    let history = node.node(&question, "Question", "revisions { nodes { id } }").await;
    let revision = &history["revisions"]["nodes"][1]["id"];
    let marks = json!({ "questionId": question, "isLocked": true, "duplicateOfId": original });
    admin.change("markQuestion", marks).await;
    admin.change("strikeLift", json!({ "liftId": lift, "reason": "No" })).await;
    admin.change("hideRevision", json!({ "revisionId": revision, "reason": "Rude" })).await;

    for (name, input) in [
        ("markQuestion", json!({ "questionId": question, "isLocked": false })),
        ("markQuestion", json!({ "questionId": question, "duplicateOfId": null })),
        ("markQuestion", json!({ "questionId": question, "isPinned": true })),
        ("strikeLift", json!({ "liftId": lift, "isStruck": false })),
        ("hideRevision", json!({ "revisionId": revision, "isHidden": false })),
    ] {
        assert_eq!(moderator.refusal(name, input.clone()).await, "FORBIDDEN", "{input}");
    }
    let fields = "isLocked isDuplicate isPinned revisions { nodes { isHidden } }";
    let hidden = json!({ "nodes": [{ "isHidden": false }, { "isHidden": true }] });
    assert_eq!(
        node.node(&question, "Question", fields).await,
        json!({ "isLocked": true, "isDuplicate": true, "isPinned": false, "revisions": hidden })
    );
    assert_eq!(site.count("lift WHERE strike_reason IS NOT NULL").await, 1);

    moderator.change("markQuestion", json!({ "questionId": original, "isLocked": true })).await;
    admin.change("markQuestion", json!({ "questionId": original, "isLocked": false })).await;
}

#[tokio::test]
async fn several_words_in_one_are_refused() {
    let (site, _node, admin) = Site::staffed().await;
    for words in ["foo, scam, fraud", "代开，发票", "代开、发票", "foo;scam"] {
        let input = json!({ "words": ["fine", words], "rule": "REJECT" });
        assert_eq!(admin.mistakes("setWords", input).await, ["INVALID words"], "{words}");
    }
    assert_eq!(site.count("word").await, 0);
    admin.change("removeWords", json!({ "words": ["foo, scam"] })).await;
}

#[tokio::test]
async fn an_approved_post_is_held_again_only_for_a_new_word() {
    let (_site, node, admin) = Site::staffed().await;
    admin.list_words(&[("casino", "HOLD"), ("poker", "HOLD"), ("发票", "HOLD")]).await;
    let ann = node.member("ann").await;
    let question = ann.ask("On casino maths").await;
    admin.change("showPost", json!({ "postId": question })).await;
    assert_eq!(ann.edit_body(&question, 1, "The odds in a **Casino**").await, "VISIBLE");
    assert_eq!(ann.edit_body(&question, 2, "The odds in a casino, again").await, "VISIBLE");

    let additions = [("A casino and po**ker**", "poker"), ("casino poker 发票", "发票")];
    for (revision, (body, word)) in (3..).zip(additions) {
        assert_eq!(ann.edit_body(&question, revision, body).await, "HELD");
        let case = admin.cases(1, "heldFor").await[0].take();
        assert_eq!(case["heldFor"], format!("It has the word “{word}”."));
        admin.settle(&case, "KEEP").await;
    }
}

#[tokio::test]
async fn a_removed_spammer_leaves_boards_and_inboxes_and_returns_counted_once() {
    let (site, node, admin) = Site::staffed().await;
    let (ann, spammer) = (node.member("ann").await, node.member("spammer").await);
    ann.lift("SQUAT", 100.0, 60.0, "FEMALE").await;
    spammer.lift("SQUAT", 700.0, 80.0, "MALE").await;
    let (lone, shared) = (ann.ask("Why?").await, ann.ask("How?").await);
    for (voter, post) in [(&admin, &shared), (&spammer, &shared), (&spammer, &lone)] {
        voter.vote(post, "UP").await;
    }
    spammer.follow(&ann.id().await).await;
    site.finish_jobs().await;
    let subject = json!({ "userId": spammer.id().await });
    let query = "query($userId: ID!) {
        strengthLeaderboard(by: SQUAT) { nodes { rank user { username } } }
        lifts(userId: $userId) { nodes { weight } }
        viewer { unreadNotificationCount notifications { nodes { actor { username } } } } }";
    let seen = async || ann.send(query, subject.clone()).await["data"].take();
    let votes =
        async || admin.get("{ statistics { total { votes } } }").await["total"]["votes"].take();
    let before = seen().await;
    assert_eq!(before.to_string().matches("spammer").count(), 4);
    assert_eq!(votes().await, 3);

    admin.change("removeSpammer", subject.clone()).await;
    assert_eq!(
        seen().await,
        json!({
            "strengthLeaderboard": { "nodes": [{ "rank": 1, "user": { "username": "ann" } }] },
            "lifts": { "nodes": [] },
            "viewer": { "unreadNotificationCount": 1, "notifications": { "nodes": [{ "actor": null }] } },
        })
    );

    admin.change("reinstateUser", subject.clone()).await;
    site.sql("UPDATE job SET run_at = 0").await;
    site.finish_jobs().await;
    assert_eq!((seen().await, votes().await), (before, json!(3)));
}

#[tokio::test]
async fn a_duplicate_is_open_while_its_original_is_out_of_sight() {
    let (_site, node, admin) = Site::staffed().await;
    let ann = node.member("ann").await;
    let (original, duplicate) = (ann.ask("First?").await, ann.ask("Again?").await);
    let close = async |question: &Value, original: &Value| {
        admin
            .change("markQuestion", json!({ "questionId": question, "duplicateOfId": original }))
            .await;
    };
    // In a list, whose JSON is cached.
    let state = async || {
        let list = ann.get("{ questions { nodes { id isDuplicate viewerCanAnswer } } }").await;
        let it = list["nodes"].as_array().unwrap().iter().find(|it| it["id"] == duplicate).unwrap();
        json!([it["isDuplicate"], it["viewerCanAnswer"]])
    };
    close(&duplicate, &original).await;
    assert_eq!(state().await, json!([true, false]));
    ann.change("deletePost", json!({ "postId": original })).await;
    assert_eq!(state().await, json!([false, true]));
    admin.answer(&duplicate, "So.").await;
    ann.change("restorePost", json!({ "postId": original })).await;
    assert_eq!(state().await, json!([true, false]));

    // Once it is an original itself, it stays open.
    admin.hide(&original).await;
    close(&ann.ask("A third time?").await, &duplicate).await;
    admin.change("showPost", json!({ "postId": original })).await;
    assert_eq!(state().await, json!([false, true]));
}
