use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use futures_util::SinkExt;

use crate::live::VOTES;
use crate::support::*;

/// The code and message of the first error, which both transports must agree on.
pub async fn refusal(client: &Client, query: &str, variables: Value) -> (String, String) {
    let reply = client.send(query, variables.clone()).await;
    let mut socket = client.socket().await;
    socket.subscribe("1", query, variables).await;
    let message = socket.receive().await;
    let over_socket = if reply.get("data").is_some() {
        &message["payload"]["errors"]
    } else {
        &message["payload"]
    };
    assert_eq!(&reply["errors"], over_socket);
    (error_code(&reply).into(), reply["errors"][0]["message"].as_str().unwrap().into())
}

fn nested_replies(depth: usize) -> String {
    format!(
        "query($id: ID!) {{ node(id: $id) {{ ... on Comment {{ {}id{} }} }} }}",
        "replyTo { ".repeat(depth),
        " }".repeat(depth)
    )
}

pub fn aliases(count: usize, field: &str) -> String {
    (0..count).map(|n| format!("a{n}: {field} ")).collect()
}

/// Fragments `f0` to `f{length}`, each of which spreads the next `width` times.
fn fragment_chain(length: usize, width: usize) -> String {
    let link =
        |n| format!("fragment f{n} on Query {{ {} }}", format!("...f{} ", n + 1).repeat(width));
    (0..length).map(link).collect::<String>()
        + &format!("fragment f{length} on Query {{ __typename }}")
}

pub async fn assert_refused(
    client: &Client,
    query: &str,
    variables: Value,
    code: &str,
    says: &str,
) {
    let (found, message) = refusal(client, query, variables).await;
    let start = &query[..query.len().min(80)];
    assert!(found == code && message.contains(says), "{found} {message} for {start}");
}

#[tokio::test]
async fn documents_past_a_limit_are_refused_on_both_transports() {
    let (_site, node) = Site::running().await;
    let brackets = "[".repeat(30_000);
    let type_tree = format!("{}name{}", "fields { type { ".repeat(5), " } }".repeat(5));
    let implementers =
        format!("{}name{}", "interfaces { possibleTypes { ".repeat(7), " } }".repeat(7));
    let level =
        "... on Post { author { answers(first: 1) { nodes { comments(first: 1) { nodes { parent { ";
    let through_posts = format!(
        r#"node(id: "x") {{ {}{}{} }}"#,
        level.repeat(4),
        aliases(500, "id"),
        " }".repeat(28)
    );
    let operations: String = (0..90).map(|n| format!("query q{n} {{ ...Deep }} ")).collect();
    for (query, says) in [
        (format!("{{ __typename }}{}", " ".repeat(65_536)), "64 KiB"),
        (format!("{{ node(id: {brackets}) {{ id }} }}"), "brackets"),
        (format!("query($a: {brackets}Int) {{ __typename }}"), "brackets"),
        (nested_replies(30), "32 levels"),
        (format!("{{ ...f0 }} {}", fragment_chain(1000, 1)), "32 levels"),
        (format!("{{ ...f0 }} {}", fragment_chain(28, 2)), "fragments expanded"),
        (format!("{{ viewer {} {{ id }} }}", "@a".repeat(30_000)), "fragments expanded"),
        (format!("{{ {}: __typename }}", "a".repeat(257)), "256 characters"),
        (format!("{{ {} }}", aliases(1000, "viewer { id }")), "costs"),
        (format!("{{ __schema {{ types {{ {type_tree} }} }} }}"), "Introspection"),
        (format!(r#"{{ __type(name: "Question") {{ {implementers} }} }}"#), "Introspection"),
        (format!("{{ ...Deep }} fragment Deep on Query {{ {through_posts} }}"), "interfaces"),
        (
            format!("{operations} fragment Deep on Query {{ {through_posts} }}"),
            "fragments expanded",
        ),
    ] {
        assert_refused(&node, &query, json!({}), "TOO_COMPLEX", says).await;
    }
}

#[tokio::test]
async fn cost_multiplies_by_page_sizes_and_counts_large_variables() {
    let (_site, node) = Site::running().await;
    let pages = |declared: &str, size: &str| {
        format!(
            "query{declared} {{ questions(first: {size}) {{ nodes {{ answers(first: {size}) {{
            edges {{ node {{ ...Wide }} }} }} }} }} }}
            fragment Wide on Votable {{ ... on Answer {{ comments {{ nodes {{ id }} }} }} }}"
        )
    };
    let users = format!("query($n: String!) {{ {} }}", aliases(100, "user(username: $n) { id }"));
    for (query, variables) in [
        (pages("", "100"), json!({})),
        (pages("($n: Int)", "$n"), json!({ "n": 100 })),
        (pages("($n: Int = 100)", "$n"), json!({})),
        (users, json!({ "n": "a".repeat(500_000) })),
    ] {
        assert_refused(&node, &query, variables, "TOO_COMPLEX", "costs").await;
    }
    assert_eq!(node.run(&pages("($n: Int)", "$n"), json!({ "n": 20 })).await["nodes"], json!([]));
}

#[tokio::test]
async fn invalid_documents_get_a_clear_error() {
    let (_site, node) = Site::running().await;
    let clashing = format!("{{ viewer({}) {} }}", aliases(2400, "1"), "viewer ".repeat(2400));
    for (query, says) in [
        (
            &*format!(r#"{{ node(id: ["""a" {}) {{ id }} }}"#, "[".repeat(30_000)),
            "unterminated string",
        ),
        (&format!("{{ __typename }} {}", fragment_chain(28, 2)), "must be used"),
        (&clashing, "subselection"),
        ("{ ...a } fragment a on Query { ...b } fragment b on Query { ...a }", "spreads itself"),
        (
            "{ questions(first: 1) { __typename } ... { questions { __typename } } }",
            "conflicting field arguments",
        ),
        ("{ viewer { user { a: id } } viewer { user { a: username } } }", "different types"),
        ("query($a: [Nothing] = [1]) { __typename }", "cannot find type `Nothing`"),
        ("{ viewer ", "expected"),
    ] {
        assert_refused(&node, query, json!({}), "BAD_USER_INPUT", says).await;
    }
}

#[tokio::test]
async fn the_deepest_allowed_document_runs() {
    let site = Site::new().await;
    let (_process, visitor) = site.spawn().await;
    let ann = visitor.member("ann").await;
    let first = ann.comment(&ann.ask("Why?").await, "Hm.").await;
    let mut last = first.clone();
    for _ in 0..29 {
        last = ann.comment(&last, "Hm.").await;
    }
    // Introspection makes an operation run under the meter, which takes more stack.
    let metered = nested_replies(29).strip_suffix('}').unwrap().to_owned()
        + "z: __schema { types { name } } }";
    for query in [nested_replies(29), metered] {
        let found = ann.run(&query, json!({ "id": last })).await;
        assert_eq!(found.pointer(&("/replyTo".repeat(29) + "/id")), Some(&first));
    }
    let brackets = "[".repeat(100);
    assert_eq!(ann.get(&format!("# {brackets}\n{{ a: user(username: \"\\\"{brackets}\") {{ id }} b: user(username: \"\"\"\" {brackets}\"\"\") {{ id }} }}")).await, Value::Null);
}

#[tokio::test]
async fn a_body_or_message_over_1_mib_is_refused() {
    let (_site, node) = Site::running().await;
    let padded = |size: usize| {
        let request = r#"{"query":"{ __typename }"}"#;
        request.to_owned() + &" ".repeat(size - request.len())
    };
    for (size, status) in [(1 << 20, 200), ((1 << 20) + 1, 413), (8 << 20, 413)] {
        let response = node
            .request()
            .header("content-type", "application/json")
            .body(padded(size))
            .send()
            .await
            .unwrap();
        assert_eq!(response.status(), status);
        assert_eq!(response.text().await.unwrap().contains("1 MiB"), status == 413);
    }
    let mut socket = node.socket().await;
    socket.stream.send(padded((1 << 20) + 1).into()).await.unwrap();
    assert_eq!(socket.close_code().await, 1009);
}

#[tokio::test]
async fn a_response_holds_at_most_16_mib_of_text() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let answer = ann.answer(&ann.ask("Why?").await, &"字".repeat(50_000)).await;
    let bodies: String = (0..200).map(|n| format!("b{n}: body ")).collect();
    let query = format!("query($id: ID!) {{ node(id: $id) {{ ... on Answer {{ {bodies} }} }} }}");
    assert_eq!(refusal(&node, &query, json!({ "id": answer })).await.0, "TOO_COMPLEX");
}

#[tokio::test]
async fn a_socket_holds_at_most_100_subscriptions() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    let mut socket = node.socket().await;
    for id in 0..=100 {
        socket.subscribe(&id.to_string(), VOTES, json!({ "id": question })).await;
    }
    let refused = socket.receive().await;
    assert_eq!(
        (&refused["id"], &refused["payload"][0]["extensions"]["code"]),
        (&json!("100"), &json!("TOO_COMPLEX"))
    );
    bob.vote(&question, "UP").await;
    for _ in 0..100 {
        assert_eq!(socket.event().await["score"], 1);
    }
}

#[tokio::test]
async fn bad_values_get_a_clear_error_before_anything_is_written() {
    let (site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let two = r#"mutation($input: AskQuestionInput!) { a: askQuestion(input: {title: "Why?", body: "x"}) { __typename }
        b: askQuestion(input: $input) { __typename } }"#;
    for (query, variables, says) in [
        (
            two,
            json!({ "input": { "title": "Why?", "body": "a\0b" } }),
            r#""$input.body" holds a NUL"#,
        ),
        (
            two,
            json!({ "input": { "title": "Why?", "body": "x", "tags": ["a", "\0"] } }),
            r#""$input.tags" holds a NUL"#,
        ),
        (
            two,
            json!({ "input": { "title": 5, "body": "x" } }),
            "AskQuestionInput.title: 5 to type String",
        ),
        (
            two,
            json!({ "input": { "title": "Why?" } }),
            "non-null input object field AskQuestionInput.body",
        ),
        (
            two,
            json!({ "input": { "title": "Why?", "body": "x", "extra": 1 } }),
            "key extra not in type",
        ),
        (two, json!({ "input": "text" }), "to type AskQuestionInput"),
        (two, json!({}), "missing value for non-null variable 'input'"),
        (r#"{ user(username: "a\u0000") { id } }"#, json!({}), "holds a NUL"),
        (
            "query($o: QuestionOrder) { questions(order: $o) { __typename } }",
            json!({ "o": "WORST" }),
            "to type QuestionOrder",
        ),
        (
            "query($n: Int) { questions(first: $n) { __typename } }",
            json!({ "n": 1_u64 << 40 }),
            "to type Int",
        ),
    ] {
        assert_refused(&ann, query, variables, "BAD_USER_INPUT", says).await;
    }
    assert_eq!(site.count("post").await, 0);
}

#[tokio::test]
async fn malformed_ids_and_cursors_get_a_clear_error() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let question = ann.ask("Why?").await;
    let opaque = |plain: &str| URL_SAFE_NO_PAD.encode(plain);
    let vote = Client::mutation("vote", "");
    for id in [
        String::new(),
        "1".into(),
        "💥".into(),
        opaque("Post:01"),
        opaque("Post:1:2"),
        opaque("Post:99999999999999999999"),
        opaque("Thing:1"),
    ] {
        let reply = node
            .send("query($id: ID!) { __typename node(id: $id) { id } }", json!({ "id": id }))
            .await;
        assert_eq!(
            (error_code(&reply), &reply["data"]),
            ("BAD_USER_INPUT", &json!({ "__typename": "Query", "node": null }))
        );
        assert!(
            refusal(&ann, &vote, json!({ "input": { "subjectId": id, "direction": "UP" } }))
                .await
                .1
                .contains("not an id")
        );
    }
    assert_eq!(
        node.node(&json!(opaque(&format!("Post:{}", i64::MAX))), "Node", "id").await,
        Value::Null
    );

    let top = node.get("{ questions(order: TOP) { pageInfo { endCursor } } }").await["pageInfo"]["endCursor"].clone();
    for after in [json!(""), json!("junk"), json!(opaque("newest:1")), top, question] {
        for query in [
            "query($after: String) { questions(after: $after) { __typename } }",
            "query($after: String) { questions { nodes { answers(after: $after) { __typename } } } }",
            "query($after: String) { viewer { notifications(after: $after) { __typename } } }",
        ] {
            assert_refused(&ann, query, json!({ "after": after }), "BAD_USER_INPUT", "cursor")
                .await;
        }
        let refused = ann
            .watch(crate::notifications::STREAM, json!({ "after": after }))
            .await
            .receive()
            .await;
        assert_eq!(refused["payload"][0]["message"], "That is not an event cursor.");
    }
    let extreme = json!({ "after": opaque(&format!("top:{0}:{0}:{0}:{0}", i64::MAX)) });
    let page = node
        .run(
            "query($after: String) { questions(order: TOP, after: $after) { nodes { title } } }",
            extreme,
        )
        .await;
    assert_eq!(page["nodes"], json!([{ "title": "Why?" }]));
}
