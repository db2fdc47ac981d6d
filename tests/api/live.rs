use futures_util::future::join_all;

use crate::support::*;

pub const VOTES: &str = "subscription($id: ID!) { votesChanged(questionId: $id) { id score } }";
const ANSWERS: &str = "subscription($id: ID!) { answerPosted(questionId: $id) { body clientKey author { username } question { answerCount } } }";

#[tokio::test]
async fn one_vote_sends_one_event_to_the_watchers_of_its_thread() {
    let (_site, node) = Site::running().await;
    let (ann, bob, cat) =
        (node.member("ann").await, node.member("bob").await, node.member("cat").await);
    let (question, other) = (ann.ask("Why?").await, ann.ask("How?").await);
    let answer = ann.answer(&question, "So.").await;
    let comment = ann.comment(&answer, "Hm.").await;
    let mut watcher = node.watch(VOTES, json!({ "id": question })).await;

    for (voter, subject, direction, score) in [
        (&bob, &answer, "UP", 1),
        (&cat, &answer, "UP", 2),
        (&bob, &comment, "DOWN", -1),
        (&bob, &question, "UP", 1),
        (&bob, &answer, "NONE", 1),
    ] {
        voter.vote(&other, direction).await;
        voter.vote(subject, direction).await;
        voter.vote(subject, direction).await;
        assert_eq!(watcher.event().await, json!({ "id": subject, "score": score }));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_burst_never_steps_back_and_ends_on_the_stored_count() {
    let (_site, node) = Site::running().await;
    let question = node.member("ann").await.ask("Why?").await;
    let mut voters = Vec::new();
    for n in 0..12 {
        voters.push(node.member(&format!("voter{n}")).await);
    }
    let mut watcher = node.watch(VOTES, json!({ "id": question })).await;
    join_all(voters.iter().map(|voter| voter.vote(&question, "UP"))).await;
    let mut score = 0;
    while score < 12 {
        let next = watcher.event().await["score"].as_i64().unwrap();
        assert!(next > score, "{next} after {score}");
        score = next;
    }
    voters[0].vote(&question, "DOWN").await;
    assert_eq!(watcher.event().await["score"], 10);
}

#[tokio::test]
async fn a_shared_event_is_right_for_each_viewer() {
    let (_site, node) = Site::running().await;
    let (ann, bob, cat) =
        (node.member("ann").await, node.member("bob").await, node.member("cat").await);
    let question = ann.ask("Why?").await;
    let answer = ann.answer(&question, "So.").await;
    cat.vote(&answer, "DOWN").await;
    cat.vote(&question, "UP").await;
    let query = "subscription($id: ID!) { votesChanged(questionId: $id) { viewerVote ... on Answer { question { viewerVote } } } }";
    let mut watchers = Vec::new();
    for viewer in [&bob, &cat, &node, &ann, &bob] {
        watchers.push(viewer.watch(query, json!({ "id": question })).await);
    }
    bob.vote(&answer, "UP").await;
    let own_votes =
        [("UP", "NONE"), ("DOWN", "UP"), ("NONE", "NONE"), ("NONE", "NONE"), ("UP", "NONE")];
    for (watcher, (on_answer, on_question)) in watchers.iter_mut().zip(own_votes) {
        assert_eq!(
            watcher.event().await,
            json!({ "viewerVote": on_answer, "question": { "viewerVote": on_question } })
        );
    }
}

#[tokio::test]
async fn a_new_answer_echoes_its_client_key_to_its_author_alone() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    let mut watchers = Vec::new();
    for viewer in [&bob, &ann, &node] {
        watchers.push(viewer.watch(ANSWERS, json!({ "id": question })).await);
    }
    for (count, key) in [(1, "k1"), (2, "k2")] {
        bob.comment(&question, "Not an answer").await;
        for _retry in 0..2 {
            bob.mutate(
                "postAnswer",
                json!({ "questionId": question, "body": "So.", "clientKey": key }),
                "",
            )
            .await;
        }
        for (watcher, echoed) in watchers.iter_mut().zip([Some(key), None, None]) {
            let expected = json!({ "body": "So.", "clientKey": echoed, "author": { "username": "bob" }, "question": { "answerCount": count } });
            assert_eq!(watcher.event().await, expected);
        }
    }
}

#[tokio::test]
async fn a_subscription_needs_a_question_and_one_field() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let question = ann.ask("Why?").await;
    let two = "subscription($id: ID!) { votesChanged(questionId: $id) { id } answerPosted(questionId: $id) { id } }";
    let skipped = "subscription($id: ID!) { votesChanged(questionId: $id) @skip(if: true) { id } }";
    for (query, id) in [
        (VOTES, ann.answer(&question, "So.").await),
        (VOTES, json!("junk")),
        (two, question.clone()),
        (skipped, question),
    ] {
        let message = node.watch(query, json!({ "id": id })).await.receive().await;
        assert_eq!(
            (&message["type"], &message["payload"][0]["extensions"]["code"]),
            (&json!("error"), &json!("BAD_USER_INPUT")),
            "{query}"
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_slow_reader_is_dropped_while_others_go_on() {
    const ROUNDS: usize = 40;
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    let answer = ann.answer(&question, &"x".repeat(50_000)).await;
    let bodies: String = (0..10).map(|n| format!("b{n}: body ")).collect();
    let heavy = format!(
        "subscription($id: ID!) {{ votesChanged(questionId: $id) {{ score ... on Answer {{ {bodies} }} }} }}"
    );
    let mut slow = node.watch(&heavy, json!({ "id": question })).await;
    let mut quick = node.watch(&heavy, json!({ "id": question })).await;

    for (direction, score) in [("UP", 1), ("DOWN", -1)].into_iter().cycle().take(ROUNDS) {
        bob.vote(&answer, direction).await;
        assert_eq!(quick.event().await["score"], score);
    }
    let mut received = 0;
    while slow.read().await.is_ok() {
        received += 1;
    }
    assert!(received < ROUNDS, "the slow reader got all {received} events");
}
