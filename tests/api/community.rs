//! Whole-community scenarios, which the cluster tests also run across two nodes.

use futures_util::future::join_all;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::messages::MESSAGES;
use crate::notifications::{STREAM, event_cursor};
use crate::support::*;

/// Bob acts at `a`. Ann listens at `b`, and so does Cat, who must learn nothing.
pub async fn every_kind_of_notification_and_nothing_for_a_third(a: &Client, b: &Client) {
    let (ann, bob, cat) = (b.member("ann").await, a.member("bob").await, b.member("cat").await);
    let start = json!({ "after": event_cursor(&cat).await });
    let (mut inbox, mut mail) =
        (ann.watch(STREAM, start.clone()).await, ann.watch(MESSAGES, start.clone()).await);
    let mut typing = ann.watch("subscription { userTyping { username } }", json!({})).await;
    let (mut cats_inbox, mut cats_mail) =
        (cat.watch(STREAM, start.clone()).await, cat.watch(MESSAGES, start).await);
    let (anns, bobs) = (ann.ask("Why?").await, bob.ask("How?").await);
    let (answer, remark) = (ann.answer(&bobs, "So.").await, ann.comment(&bobs, "Hm.").await);
    ann.follow(&bobs).await;

    let mut private = Vec::new();
    for (kind, mutation, input) in [
        ("ANSWER", "postAnswer", json!({ "questionId": anns, "body": "So." })),
        ("COMMENT", "postComment", json!({ "parentId": answer, "body": "Hm." })),
        ("REPLY", "postComment", json!({ "parentId": remark, "body": "Yes." })),
        ("MENTION", "askQuestion", json!({ "title": "Who?", "body": "@ann" })),
        ("UPVOTE", "vote", json!({ "subjectId": answer, "direction": "UP" })),
        ("FOLLOWER", "follow", json!({ "subjectId": ann.id().await })),
        ("ACCEPTED", "acceptAnswer", json!({ "answerId": answer })),
        ("FOLLOWED_QUESTION", "postAnswer", json!({ "questionId": bobs, "body": "Also." })),
    ] {
        bob.change(mutation, input).await;
        let notification = inbox.event().await["notification"].clone();
        assert_eq!(
            (&notification["kind"], &notification["actor"]["username"]),
            (&json!(kind), &json!("bob"))
        );
        private.push(notification["id"].clone());
    }
    let groups =
        ann.get("{ viewer { notificationGroups { unreadCount } } }").await["notificationGroups"]
            .clone();
    assert_eq!(
        pluck(&groups, "/unreadCount"),
        json!([vec![1; private.len()], vec![0; 4]].concat()),
        "every kind was seen, but for the four that staff cause"
    );

    let message = bob.message(&ann, "Secret").await;
    assert_eq!(mail.event().await["message"]["body"], "Secret");
    for typist in [&cat, &bob] {
        typist.change("signalTyping", json!({ "recipientId": ann.id().await })).await;
    }
    assert_eq!(typing.event().await["username"], "bob", "a stranger's typing is not passed on");

    for id in private.iter().chain([&message]) {
        assert!(ann.node(id, "Node", "id").await.is_object());
        assert_eq!(
            (cat.node(id, "Node", "id").await, b.node(id, "Node", "id").await),
            (Value::Null, Value::Null)
        );
    }
    for mutation in ["markMessagesRead", "deleteMessage"] {
        assert_eq!(
            mistakes(&cat.mutate(mutation, json!({ "messageId": message }), "").await),
            ["NOT_FOUND messageId"]
        );
    }
    let payload =
        cat.mutate("markNotificationsRead", json!({ "notificationId": private[0] }), "").await;
    assert_eq!(mistakes(&payload), ["NOT_FOUND notificationId"]);
    let query = format!(
        "{{ viewer {{ conversation(userId: {}) {{ id }} conversations {{ nodes {{ id }} }} }} }}",
        bob.id().await
    );
    assert_eq!(
        cat.get(&query).await,
        json!({ "conversation": null, "conversations": { "nodes": [] } })
    );
    bob.follow(&cat.id().await).await;
    let own = bob.message(&cat, "For you").await;
    assert_eq!(
        cats_inbox.event().await["notification"]["kind"],
        "FOLLOWER",
        "her first event is her own"
    );
    assert_eq!(cats_mail.event().await["messageId"], own);
}

#[tokio::test]
async fn every_kind_of_notification_arrives_and_a_third_member_learns_nothing() {
    let (_site, node) = Site::running().await;
    every_kind_of_notification_and_nothing_for_a_third(&node, &node).await;
}

/// Members do all sorts of things at once. Many attempts are refused, and none may fail.
pub async fn random_life_keeps_every_counter_exact(site: &Site, nodes: &[&Client], seed: u64) {
    let (mut members, mut users, mut posts) = (Vec::new(), Vec::new(), Vec::new());
    for n in 0..6 {
        let member = nodes[n % nodes.len()].member(&format!("member{n}")).await;
        users.push(member.id().await);
        members.push(member);
    }
    for member in &members[..2] {
        let question = member.ask_tagged("Why?", &["a", "b"]).await;
        posts.extend([
            members[2].answer(&question, "So.").await,
            members[3].answer(&question, "So.").await,
            question,
        ]);
    }
    let lives = members.iter().zip(seed..).map(async |(member, seed)| {
        let (mut random, mut posts) = (StdRng::seed_from_u64(seed), posts.clone());
        for step in 0..60 {
            let (post, user) = (posts.choose(&mut random).unwrap().clone(), users.choose(&mut random).unwrap());
            let either = |names: [&'static str; 2], random: &mut StdRng| *names.choose(random).unwrap();
            let (name, input, fields) = match random.random_range(0..11) {
                0 => ("postAnswer", json!({ "questionId": post, "body": "@member1" }), "made: answer { id }"),
                1 => ("postComment", json!({ "parentId": post, "body": "Hm." }), "made: comment { id }"),
                2 => ("askQuestion", json!({ "title": "How?", "body": "x", "tags": ["b"] }), "made: question { id }"),
                3 => ("vote", json!({ "subjectId": post, "direction": (["UP", "DOWN", "NONE"].choose(&mut random)) }), ""),
                4 => ("editPost", json!({ "postId": post, "baseRevision": 1, "tags": [format!("t{step}"), "a"] }), ""),
                5 | 6 => (either(["deletePost", "restorePost"], &mut random), json!({ "postId": post }), ""),
                7 => (either(["acceptAnswer", "unacceptAnswer"], &mut random), json!({ "answerId": post }), ""),
                8 => (either(["follow", "unfollow"], &mut random), json!({ "subjectId": ([&post, user].choose(&mut random)) }), ""),
                9 => (either(["block", "unblock"], &mut random), json!({ "userId": user }), ""),
                _ => ("sendMessage", json!({ "recipientId": user, "body": "Hi" }), ""),
            };
            let reply = member.send(&Client::mutation(name, fields), json!({ "input": input })).await;
            assert!(reply.get("errors").is_none() || error_code(&reply) == "FORBIDDEN", "{reply}");
            posts.extend(reply["data"][name]["made"].get("id").cloned());
        }
    });
    join_all(lives).await;
    site.finish_jobs().await;
    site.assert_counters_are_exact().await;
    for happened in ["post WHERE visibility = 3", "follow", "message", "vote", "notification"] {
        assert!(site.count(happened).await > 0, "{happened}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_counter_equals_a_recount_after_random_actions() {
    let (site, node) = Site::running().await;
    random_life_keeps_every_counter_exact(&site, &[&node], 7).await;
}

pub const VIEWERS: &str = "subscription($id: ID!) { viewerCount(questionId: $id) }";

#[tokio::test]
async fn viewers_are_counted_as_they_come_and_go() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let (question, other) =
        (json!({ "id": ann.ask("Why?").await }), json!({ "id": ann.ask("How?").await }));
    let _elsewhere = node.watch(VIEWERS, other).await;
    let mut first = node.watch(VIEWERS, question.clone()).await;
    assert_eq!(first.event().await, 1);
    let mut second = ann.watch(VIEWERS, question).await;
    assert_eq!((first.event().await, second.event().await), (json!(2), json!(2)));
    drop(second);
    assert_eq!(first.event().await, 1);
}

#[tokio::test]
async fn feeds_get_a_count_of_what_is_new() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    ann.follow(&bob.id().await).await;
    bob.ask_tagged("Seen", &["rust"]).await;
    site.finish_jobs().await;
    let questions =
        node.get("{ questions { pageInfo { startCursor } } }").await["pageInfo"]["startCursor"]
            .clone();
    let timeline = ann.get("{ viewer { timeline { pageInfo { startCursor } } } }").await["timeline"]["pageInfo"]["startCursor"].clone();
    let mut counts = [
        node.watch(&format!("subscription {{ newQuestionCount(since: {questions}) }}"), json!({}))
            .await,
        node.watch(
            &format!(r#"subscription {{ newQuestionCount(since: {questions}, tag: "rust") }}"#),
            json!({}),
        )
        .await,
        ann.watch(
            &format!("subscription {{ newTimelineItemCount(since: {timeline}) }}"),
            json!({}),
        )
        .await,
    ];
    for socket in &mut counts {
        assert_eq!(socket.event().await, 0);
    }
    ann.ask("Her own").await;
    bob.ask("Untagged").await;
    bob.ask_tagged("Tagged", &["rust"]).await;
    for (socket, expected) in counts.iter_mut().zip([3, 1, 2]) {
        let mut count = 0;
        while count != expected {
            let next = socket.event().await.as_i64().unwrap();
            assert!(count < next && next <= expected, "{next} after {count}");
            count = next;
        }
    }
}
