use futures_util::future::join_all;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::*;

fn counts(up: i32, down: i32, own: &str) -> Value {
    json!({ "score": up - down, "upvoteCount": up, "downvoteCount": down, "viewerVote": own })
}

#[tokio::test]
async fn a_vote_sets_a_state_and_moves_reputation() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    let read = async |client: &Client, id| {
        client.node(id, "Votable", "score upvoteCount downvoteCount viewerVote").await
    };
    let reputation = async || {
        node.get(r#"{ user(username: "ann") { reputation } }"#).await["reputation"].clone()
    };

    for (direction, up, down, points) in [
        ("UP", 1, 0, 11),
        ("UP", 1, 0, 11),
        ("DOWN", 0, 1, -1),
        ("NONE", 0, 0, 1),
        ("NONE", 0, 0, 1),
    ] {
        assert_eq!(bob.vote(&question, direction).await, counts(up, down, direction));
        assert_eq!(read(&bob, &question).await, counts(up, down, direction));
        assert_eq!(read(&ann, &question).await, counts(up, down, "NONE"));
        assert_eq!(read(&node, &question).await, counts(up, down, "NONE"));
        assert_eq!(reputation().await, points);
    }
    assert_eq!(bob.vote(&ann.comment(&question, "Hm.").await, "UP").await, counts(1, 0, "UP"));
    assert_eq!(reputation().await, 1, "comments earn nothing");
}

#[tokio::test]
async fn nobody_votes_on_their_own_post() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let question = ann.ask("Why?").await;
    for subject in
        [ann.answer(&question, "So.").await, ann.comment(&question, "Hm.").await, question]
    {
        for direction in ["UP", "DOWN"] {
            let payload = ann
                .mutate("vote", json!({ "subjectId": subject, "direction": direction }), "")
                .await;
            assert_eq!(mistakes(&payload), ["INVALID subjectId"]);
        }
    }
}

#[tokio::test]
async fn each_mutation_of_a_request_sees_those_before_it() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    let query = "mutation($id: ID!) {
        a: vote(input: {subjectId: $id, direction: UP}) { ...Result }
        b: vote(input: {subjectId: $id, direction: DOWN}) { ...Result } }
        fragment Result on VotePayload { subject { viewerVote ... on Question { author { reputation } } } }";
    let data = bob.send(query, json!({ "id": question })).await["data"].clone();
    assert_eq!(data["a"]["subject"], json!({ "viewerVote": "UP", "author": { "reputation": 11 } }));
    assert_eq!(
        data["b"]["subject"],
        json!({ "viewerVote": "DOWN", "author": { "reputation": -1 } })
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn twenty_votes_at_once_leave_at_most_one() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    for subject in
        join_all((0..20).map(|n| bob.vote(&question, ["UP", "DOWN", "NONE"][n % 3]))).await
    {
        assert!(
            [counts(1, 0, "UP"), counts(0, 1, "DOWN"), counts(0, 0, "NONE")].contains(&subject),
            "{subject}"
        );
    }
    assert!(site.count("vote").await <= 1);
    site.assert_counters_are_exact().await;
}

/// Members vote, post and read at random, all at once, each at one of `nodes`.
pub async fn random_actions_keep_counts_exact(site: &Site, nodes: &[&Client], seed: u64) {
    let (author, mut members) = (nodes[0].member("author").await, Vec::new());
    for n in 0..6 {
        members.push(nodes[n % nodes.len()].member(&format!("member{n}")).await);
    }
    let question = author.ask_tagged("Why?", &["rust"]).await;
    let posts = [
        author.answer(&question, "So.").await,
        author.comment(&question, "Hm.").await,
        question.clone(),
    ];
    let runs = members.iter().zip(seed..).map(async |(member, seed)| {
        let mut random = StdRng::seed_from_u64(seed);
        for _ in 0..30 {
            let post = posts.choose(&mut random).unwrap();
            match random.random_range(0..6) {
                0 => drop(member.answer(&question, "Also.").await),
                1 => drop(member.comment(post, "And.").await),
                _ => {
                    let direction = ["UP", "DOWN", "NONE"].choose(&mut random).unwrap();
                    member.vote(post, direction).await;
                    assert_eq!(
                        member.node(post, "Votable", "viewerVote").await["viewerVote"],
                        *direction
                    );
                }
            }
        }
    });
    join_all(runs).await;
    site.assert_counters_are_exact().await;

    let stored = |value| site.count(value);
    let expected = json!({
        "answerCount": stored("post WHERE kind = 2").await,
        "upvoteCount": stored("vote JOIN post ON id = post_id WHERE kind = 1 AND value = 1").await,
    });
    for node in nodes {
        let is_current =
            async || node.node(&question, "Question", "answerCount upvoteCount").await == expected;
        eventually("the stored counts on every node", is_current).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn counts_and_reputation_stay_exact_under_races() {
    let (site, node) = Site::running().await;
    random_actions_keep_counts_exact(&site, &[&node], 1).await;
}

#[tokio::test]
async fn toggling_leaves_one_round_trip_in_the_history() {
    let (site, node) = Site::running().await;
    let (ann, bob, cy) =
        (node.member("ann").await, node.member("bob").await, node.member("cy").await);
    let answer = ann.answer(&bob.ask("Why?").await, "So.").await;
    cy.vote(&answer, "UP").await;
    for _ in 0..5 {
        for direction in ["UP", "DOWN", "NONE", "DOWN", "UP", "DOWN", "UP", "NONE"] {
            bob.vote(&answer, direction).await;
        }
        for mutation in ["acceptAnswer", "unacceptAnswer"] {
            bob.change(mutation, json!({ "answerId": answer })).await;
        }
    }
    site.finish_ranking().await;
    node.stop().await;
    let node = site.start().await;
    let query = r#"{ user(username: "ann") { reputationHistory { nodes { points } } } }"#;
    let points = async || pluck(&node.get(query).await["reputationHistory"]["nodes"], "/points");
    eventually("a short history", async || points().await == json!([-15, 15, 10])).await;
    site.assert_counters_are_exact().await;

    bob.at(&node).vote(&answer, "UP").await;
    site.finish_ranking().await;
    let leaders = node.get("{ leaderboard(period: WEEK) { edges { points } } }").await;
    assert_eq!(leaders["edges"], json!([{ "points": 20 }]));
}
