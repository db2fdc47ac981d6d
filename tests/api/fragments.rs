//! Documents as front ends assemble them, from fragments that overlap.

use crate::support::*;

#[tokio::test]
async fn overlapping_fragments_merge_for_each_type() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let question = ann.ask("Why?").await;
    let answer = ann.answer(&question, "So.").await;
    let query = "query($id: ID!, $more: Boolean!) { node(id: $id) { __typename ...Counts
            ... on Question { author { username } ... @include(if: true) { text: title } }
            ... on Answer { ... @skip(if: false) { text: body } } } }
        fragment Counts on Votable { score ... on Question { author @include(if: $more) { reputation username } } }";
    for (id, more, expected) in [
        (
            &question,
            true,
            json!({ "__typename": "Question", "score": 0, "author": { "reputation": 1, "username": "ann" }, "text": "Why?" }),
        ),
        (
            &question,
            false,
            json!({ "__typename": "Question", "score": 0, "author": { "username": "ann" }, "text": "Why?" }),
        ),
        (&answer, true, json!({ "__typename": "Answer", "score": 0, "text": "So." })),
    ] {
        assert_eq!(node.run(query, json!({ "id": id, "more": more })).await, expected);
    }
}

#[tokio::test]
async fn a_repeated_mutation_runs_once() {
    let (site, node) = Site::running().await;
    let query = "mutation($input: AskQuestionInput!) { askQuestion(input: $input) { question { title } } ...Again }
        fragment Again on Mutation { askQuestion(input: $input) { question { body } } }";
    let payload = node
        .member("ann")
        .await
        .run(query, json!({ "input": { "title": "Why?", "body": "So." } }))
        .await;
    assert_eq!(payload["question"], json!({ "title": "Why?", "body": "So." }));
    assert_eq!(site.count("post").await, 1);
}

#[tokio::test]
async fn an_error_in_one_repeat_nulls_the_whole_field() {
    let (_site, node) = Site::running().await;
    let question = node.member("ann").await.ask("Why?").await;
    let query = r#"query($id: ID!) { question(id: $id) { id } question(id: $id) { answers(after: "junk") { __typename } } }"#;
    let reply = node.send(query, json!({ "id": question })).await;
    assert_eq!(
        (error_code(&reply), &reply["data"]),
        ("BAD_USER_INPUT", &json!({ "question": null }))
    );
}

#[tokio::test]
async fn a_subscription_may_stand_in_a_fragment() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    let query = "subscription($id: ID!) { ... on Subscription { votesChanged(questionId: $id) { score } } }";
    let mut watcher = node.watch(query, json!({ "id": question })).await;
    bob.vote(&question, "UP").await;
    assert_eq!(watcher.event().await["score"], 1);
}
