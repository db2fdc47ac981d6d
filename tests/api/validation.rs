//! Documents are valid or not as the specification says, and an invalid one changes nothing.
//! tests/clients/validation.test.js compares many more with graphql-js.

use crate::limits::assert_refused;
use crate::support::*;

#[tokio::test]
async fn an_invalid_mutation_is_refused_before_any_of_it_runs() {
    let (site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let question = ann.ask("Why?").await;
    let ask = r#"a: askQuestion(input: {title: "How?", body: "x"}) { __typename }"#;
    let delete = format!("deletePost(input: {{postId: {question}}})");
    let edit = |fields: &str| {
        format!(
            "editPost(input: {{postId: {question}, baseRevision: 1, {fields}}}) {{ __typename }}"
        )
    };
    let vote = |direction: &str| {
        format!("vote(input: {{subjectId: {question}, direction: {direction}}}) {{ __typename }}")
    };
    for (declared, fields, variables, says) in [
        (
            "($k: String!)",
            format!("{delete} @skip(if: $k) {{ __typename }}"),
            json!({ "k": "true" }),
            "`$k`",
        ),
        (
            "($k: Boolean = true)",
            format!("{delete} @skip(if: $k) {{ __typename }}"),
            json!({ "k": null }),
            "is null",
        ),
        (
            "($k: Boolean = null)",
            format!("{delete} @skip(if: $k) {{ __typename }}"),
            json!({}),
            "`$k`",
        ),
        ("($t: String)", edit(r#"title: $t, boddy: "new""#), json!({ "t": "How?" }), "boddy"),
        ("", edit(r#"title: "One?", title: "Two?""#), json!({}), "`title`"),
        ("($t: String)", edit("tags: [$t]"), json!({}), "`String!`"),
        ("($d: VoteDirection)", vote("$d"), json!({}), "`VoteDirection!`"),
        ("($d: VoteDirection = UP)", vote("$d"), json!({ "d": null }), "is null"),
        ("", vote("\"UP\""), json!({}), "VoteDirection"),
    ] {
        let query = format!("mutation{declared} {{ {ask} {fields} }}");
        assert_refused(&ann, &query, variables.clone(), "BAD_USER_INPUT", says).await;
        assert!(ann.send(&query, variables).await.get("data").is_none());
    }
    assert_eq!(site.count("post").await, 1);
    assert_eq!(node.node(&question, "Question", "revision").await["revision"], 1);
}

#[tokio::test]
async fn fields_under_one_name_must_agree() {
    let (_site, node) = Site::running().await;
    for (query, says) in [
        (
            r#"{ node(id: "x") { ... on Question { a: title } ... on Answer { a: score } } }"#,
            "different types",
        ),
        (
            r#"{ nodes(ids: ["x"]) { id } nodes(ids: ["x", "y"]) { id } }"#,
            "conflicting field arguments",
        ),
    ] {
        assert_refused(&node, query, json!({}), "BAD_USER_INPUT", says).await;
    }
}

#[tokio::test]
async fn every_spelling_that_the_specification_allows_runs() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let question = ann.ask("Why?").await;
    for (query, variables, expected) in [
        (
            "query($ids: [ ID! ]!) { nodes(ids: $ids) { id } }",
            json!({ "ids": question }),
            json!([{ "id": question }]),
        ),
        ("{ ... on # the root\n Query { __typename } }", json!({}), json!("Query")),
        (
            "query($b: Boolean!) { __typename @include(if: $b) }",
            json!({ "b": true }),
            json!("Query"),
        ),
        (
            r#"{ markdownPreview(body: "\u{1F600}\uD83D\uDE00") }"#,
            json!({}),
            json!("<p>😀😀</p>\n"),
        ),
        (
            "query($n: Int) { questions(first: $n) { nodes { title } } }",
            json!({ "n": 1.0 }),
            json!({ "nodes": [{ "title": "Why?" }] }),
        ),
        (
            "query($o: QuestionOrder) { questions(order: $o, first: -0) { nodes { id } } }",
            json!({}),
            json!({ "nodes": [] }),
        ),
    ] {
        assert_eq!(ann.run(query, variables).await, expected, "{query}");
    }
}

#[tokio::test]
async fn a_subscription_may_select_its_one_field_twice() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    let twice = |alias: &str| {
        format!(
            "subscription($id: ID!) {{ votesChanged(questionId: $id) {{ score }} {alias}votesChanged(questionId: $id) {{ upvoteCount }} }}"
        )
    };
    let mut watcher = node.watch(&twice(""), json!({ "id": question })).await;
    bob.vote(&question, "UP").await;
    assert_eq!(watcher.event().await, json!({ "score": 1, "upvoteCount": 1 }));
    assert_refused(&node, &twice("b: "), json!({ "id": question }), "BAD_USER_INPUT", "one field")
        .await;
}

#[tokio::test]
async fn errors_point_at_their_place_in_the_document() {
    let (_site, node) = Site::running().await;
    for query in
        ["{\n  viewer { id }\n  nothing }", "{\n  viewer { id }\n  node(id: \"junk\") { id } }"]
    {
        let reply = node.send(query, json!({})).await;
        assert_eq!(reply["errors"][0]["locations"], json!([{ "line": 3, "column": 3 }]), "{reply}");
    }
}
