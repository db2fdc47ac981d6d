use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::support::*;

/// Follows `endCursor` to the end, and returns every node's `field`. `LIST` in the query stands for
/// the selection, and `pointer` leads from the root field to the connection.
async fn page_through(client: &Client, query: &str, pointer: &str, field: &str) -> Value {
    let selection = format!(
        "{{ pageInfo {{ hasNextPage hasPreviousPage endCursor }} edges {{ cursor node {{ {field} }} }} }}"
    );
    let query = format!("query($after: String) {{ {} }}", query.replace("LIST", &selection));
    let (mut seen, mut after) = (Vec::new(), Value::Null);
    loop {
        let root = client.run(&query, json!({ "after": after })).await;
        let page = root.pointer(pointer).unwrap();
        let edges = page["edges"].as_array().unwrap();
        assert_eq!(page["pageInfo"]["hasPreviousPage"], !after.is_null());
        assert_eq!(
            page["pageInfo"]["endCursor"],
            edges.last().map_or(Value::Null, |edge| edge["cursor"].clone())
        );
        seen.extend(edges.iter().map(|edge| edge["node"][field].clone()));
        if page["pageInfo"]["hasNextPage"] == false {
            return seen.into();
        }
        after = page["pageInfo"]["endCursor"].clone();
    }
}

#[tokio::test]
async fn questions_page_by_age_score_and_tag() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let titles = async |arguments: &str| {
        page_through(
            &node,
            &format!("questions(first: 2, after: $after, {arguments}) LIST"),
            "",
            "title",
        )
        .await
    };
    assert_eq!(titles(r#"tag: "odd""#).await, json!([]));
    let mut ids = Vec::new();
    for n in 0..7 {
        ids.push(ann.ask_tagged(&format!("q{n}"), &[["even", "odd"][n % 2], "all"]).await);
        assert_eq!(titles("").await[0], format!("q{n}"));
    }
    assert_eq!(titles("order: TOP").await, json!(["q6", "q5", "q4", "q3", "q2", "q1", "q0"]));
    bob.vote(&ids[1], "UP").await;
    bob.vote(&ids[2], "UP").await;
    bob.vote(&ids[5], "DOWN").await;

    assert_eq!(titles("order: NEWEST").await, json!(["q6", "q5", "q4", "q3", "q2", "q1", "q0"]));
    assert_eq!(titles("order: TOP").await, json!(["q2", "q1", "q6", "q4", "q3", "q0", "q5"]));
    assert_eq!(titles(r#"tag: "ODD""#).await, json!(["q5", "q3", "q1"]));
    assert_eq!(titles(r#"tag: "odd", order: TOP"#).await, json!(["q1", "q3", "q5"]));
    assert_eq!(titles(r#"tag: "%""#).await, json!([]));

    bob.answer(&ids[1], "So.").await;
    bob.ask_tagged("b1", &["odd"]).await;
    let by_ann =
        format!("authorId: {}", node.get(r#"{ user(username: "ann") { id } }"#).await["id"]);
    assert_eq!(titles(r#"tag: "odd", unanswered: true"#).await, json!(["b1", "q5", "q3"]));
    assert_eq!(titles(&format!(r#"tag: "odd", {by_ann}"#)).await, json!(["q5", "q3", "q1"]));
    assert_eq!(
        titles(&format!("order: TOP, unanswered: true, {by_ann}")).await,
        json!(["q2", "q6", "q4", "q3", "q0", "q5"])
    );
    assert_eq!(titles(&format!("authorId: {}", ids[0])).await, json!([]));

    for followed in [&ids[1], &ids[2], &ids[3], &ann.id().await] {
        bob.follow(followed).await;
    }
    let followed = r#"{ questions(followed: true, tag: "odd", order: TOP) { nodes { title } } }"#;
    assert_eq!(pluck(&bob.get(followed).await["nodes"], "/title"), json!(["q1", "q3"]));
}

#[tokio::test]
async fn answers_page_by_score_then_age_and_comments_by_age() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    let bodies = async |list: &str| {
        let query = format!("question(id: {question}) {{ {list}(first: 2, after: $after) LIST }}");
        page_through(&node, &query, &format!("/{list}"), "body").await
    };
    let mut answers = Vec::new();
    for body in ["a", "b", "c", "d", "e"] {
        answers.push(ann.answer(&question, body).await);
        let comment = ann.comment(&question, body).await;
        bob.vote(&comment, if body == "d" { "UP" } else { "DOWN" }).await;
    }
    assert_eq!(bodies("answers").await, json!(["a", "b", "c", "d", "e"]));
    bob.vote(&answers[3], "UP").await;
    bob.vote(&answers[0], "DOWN").await;
    assert_eq!(bodies("answers").await, json!(["d", "b", "c", "e", "a"]));
    for (order, expected) in
        [("OLDEST", ["a", "b", "c", "d", "e"]), ("NEWEST", ["e", "d", "c", "b", "a"])]
    {
        let query = format!(
            "question(id: {question}) {{ answers(order: {order}, first: 2, after: $after) LIST }}"
        );
        assert_eq!(page_through(&node, &query, "/answers", "body").await, json!(expected));
    }
    assert_eq!(bodies("comments").await, json!(["a", "b", "c", "d", "e"]));
}

#[tokio::test]
async fn a_list_that_moves_between_pages_repeats_nothing() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    for n in 0..4 {
        ann.ask(&format!("q{n}")).await;
    }
    let query = "query($after: String) { questions(order: TOP, first: 2, after: $after) { pageInfo { endCursor } nodes { id title } } }";
    let first = node.run(query, json!({})).await;
    bob.vote(&first["nodes"][1]["id"], "UP").await;
    ann.ask("q4").await;
    let second = node.run(query, json!({ "after": first["pageInfo"]["endCursor"] })).await;
    assert_eq!(pluck(&second["nodes"], "/title"), json!(["q1", "q0"]));
}

#[tokio::test]
async fn page_sizes_and_omitted_variables_take_their_defaults() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    for n in 0..21 {
        ann.ask(&format!("q{n}")).await;
    }
    let query = "query($order: QuestionOrder, $first: Int, $brief: Boolean = true) {
        questions(order: $order, first: $first) { pageInfo { hasNextPage } nodes { title id @skip(if: $brief) } } }";
    let page = node.run(query, json!({})).await;
    assert_eq!(
        (page["nodes"].as_array().unwrap().len(), &page["nodes"][0]),
        (20, &json!({ "title": "q20" }))
    );
    assert_eq!(
        node.run(query, json!({ "first": 0 })).await,
        json!({ "pageInfo": { "hasNextPage": true }, "nodes": [] })
    );
    assert_eq!(node.run(query, json!({ "first": 100 })).await["pageInfo"]["hasNextPage"], false);
    for first in [-1, 101] {
        assert_eq!(
            error_code(&node.send(query, json!({ "first": first })).await),
            "BAD_USER_INPUT"
        );
    }
}

#[tokio::test]
async fn nodes_answers_each_id_in_its_place() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let (kept, deleted) = (ann.ask("Kept?").await, ann.ask("Deleted?").await);
    ann.change("deletePost", json!({ "postId": deleted })).await;
    let query = "query($ids: [ID!]!) { nodes(ids: $ids) { __typename } }";
    let found = node.run(query, json!({ "ids": [ann.id().await, deleted, kept] })).await;
    assert_eq!(found, json!([{ "__typename": "User" }, null, { "__typename": "Question" }]));
    for ids in [json!(vec![&kept; 101]), json!([kept, "?"])] {
        assert_eq!(error_code(&node.send(query, json!({ "ids": ids })).await), "BAD_USER_INPUT");
    }

    let nested = "query($ids: [ID!]!) { nodes(ids: $ids) { ... on Question { answers(first: 100) \
                  { nodes { id score createdAt isAccepted author { id } } } } } }";
    assert_eq!(node.send(nested, json!({ "ids": [kept] })).await.get("errors"), None);
    let many = node.send(nested, json!({ "ids": vec![&kept; 100] })).await;
    assert_eq!(error_code(&many), "TOO_COMPLEX");
}

#[tokio::test]
async fn lists_by_score_keep_the_order_of_their_first_page_whatever_moves() {
    let (site, node) = Site::running().await;
    let (ann, bob, cy) =
        (node.member("ann").await, node.member("bob").await, node.member("cy").await);
    let (mut questions, mut answers) = (Vec::new(), Vec::new());
    for _ in 0..9 {
        questions.push(ann.ask_tagged("Why?", &["all"]).await);
        answers.push(ann.answer(&questions[0], "So.").await);
    }
    let mut random = StdRng::seed_from_u64(7);
    for (list, pointer, posts) in [
        (format!("question(id: {}) {{ answers(PAGE }}", questions[0]), "/answers", &answers),
        ("questions(order: TOP, PAGE".into(), "", &questions),
        (r#"questions(order: TOP, tag: "all", PAGE"#.into(), "", &questions),
    ] {
        let read = async |first: usize, after: &Value| {
            let page = format!(
                "first: {first}, after: {after}) {{ nodes {{ id }} pageInfo {{ hasNextPage endCursor }} }}"
            );
            node.get(&format!("{{ {} }}", list.replace("PAGE", &page)))
                .await
                .pointer_mut(pointer)
                .unwrap()
                .take()
        };
        for _ in 0..3 {
            let (expected, mut page) = (read(100, &Value::Null).await, read(2, &Value::Null).await);
            let mut seen = page["nodes"].as_array().unwrap().clone();
            while page["pageInfo"]["hasNextPage"] == true {
                for voter in [&bob, &cy, &bob, &cy] {
                    let direction = ["UP", "DOWN", "NONE"].choose(&mut random).unwrap();
                    voter.vote(posts.choose(&mut random).unwrap(), direction).await;
                }
                ann.change("acceptAnswer", json!({ "answerId": answers.choose(&mut random) }))
                    .await;
                page = read(2, &page["pageInfo"]["endCursor"]).await;
                seen.extend(page["nodes"].as_array().unwrap().clone());
            }
            assert_eq!(json!(seen), expected["nodes"], "{list}");
            assert_ne!(read(100, &Value::Null).await["nodes"], expected["nodes"], "nothing moved");
        }
    }

    // The earlier scores are kept as long as the journal, whose last event stays.
    ann.ask("How?").await;
    node.stop().await;
    site.sql("UPDATE event SET created_at = 0").await;
    assert!(site.count("score_change").await > 0);
    let _node = site.start().await;
    eventually("pruning", async || site.count("score_change").await == 0).await;
}
