use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use futures_util::SinkExt;

use crate::live::VOTES;
use crate::support::*;

/// The code and message of the first error, which both transports must agree on.
async fn refusal(client: &Client, query: &str, variables: Value) -> (String, String) {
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

#[tokio::test]
async fn documents_past_a_limit_are_refused_on_both_transports() {
    let (_site, node) = Site::running().await;
    let bomb: String =
        (0..28).map(|n| format!("fragment f{n} on Query {{ ...f{0} ...f{0} }} ", n + 1)).collect();
    let bomb = format!("{bomb} fragment f28 on Query {{ __typename }}");
    let chain: String =
        (0..1000).map(|n| format!("fragment f{n} on Query {{ ...f{} }} ", n + 1)).collect();
    let pages = |size: &str| {
        format!(
            "questions(first: {size}) {{ nodes {{ answers(first: {size}) {{ edges {{ node {{ ...Wide }} }} }} }} }}"
        )
    };
    let wide = "fragment Wide on Votable { ... on Answer { comments { nodes { id } } } }";
    let aliases = |count: usize, field: &str| {
        (0..count).map(|n| format!("a{n}: {field} ")).collect::<String>()
    };
    for (query, variables, code, says) in [
        (format!("{{ __typename }}{}", " ".repeat(65_536)), json!({}), "TOO_COMPLEX", "64 KiB"),
        (
            format!("{{ node(id: {}) {{ id }} }}", "[".repeat(30_000)),
            json!({}),
            "TOO_COMPLEX",
            "brackets",
        ),
        (
            format!("query($a: {}Int) {{ __typename }}", "[".repeat(30_000)),
            json!({}),
            "TOO_COMPLEX",
            "brackets",
        ),
        (
            format!(r#"{{ node(id: ["""a" {}) {{ id }} }}"#, "[".repeat(30_000)),
            json!({}),
            "BAD_USER_INPUT",
            "never closed",
        ),
        (nested_replies(30), json!({ "id": "x" }), "TOO_COMPLEX", "32 levels"),
        (
            format!("{{ ...f0 }} {chain} fragment f1000 on Query {{ __typename }}"),
            json!({}),
            "TOO_COMPLEX",
            "32 levels",
        ),
        (format!("{{ ...f0 }} {bomb}"), json!({}), "TOO_COMPLEX", "fragments expanded"),
        (format!("{{ __typename }} {bomb}"), json!({}), "BAD_USER_INPUT", "never used"),
        (
            "{ ...a } fragment a on Query { ...b } fragment b on Query { ...a }".into(),
            json!({}),
            "BAD_USER_INPUT",
            "spreads itself",
        ),
        (format!("{{ {} }} {wide}", pages("100")), json!({}), "TOO_COMPLEX", "costs"),
        (
            format!("query($n: Int) {{ {} }} {wide}", pages("$n")),
            json!({ "n": 100 }),
            "TOO_COMPLEX",
            "costs",
        ),
        (
            format!("query($n: Int = 100) {{ {} }} {wide}", pages("$n")),
            json!({}),
            "TOO_COMPLEX",
            "costs",
        ),
        (format!("{{ {} }}", aliases(1000, "viewer { id }")), json!({}), "TOO_COMPLEX", "costs"),
        (
            format!("{{ {}: __typename }}", "a".repeat(257)), json!({}), "TOO_COMPLEX", "256 characters"),
(format!("{{ viewer {} {{ id }} }}", "@a".repeat(30_000)), json!({}), "TOO_COMPLEX", "selections and values"),
(format!("{{ viewer({}) {} }}", aliases(2400, "1"), "viewer ".repeat(2400)), json!({}), "BAD_USER_INPUT", "Unknown argument"),
("{ questions(first: 1) { __typename } ...More } fragment More on Query { questions { __typename } }".into(), json!({}), "BAD_USER_INPUT", "different arguments",
        ),
        (
            format!("query($n: String!) {{ {} }}", aliases(100, "user(username: $n) { id }")),
            json!({ "n": "a".repeat(500_000) }),
            "TOO_COMPLEX",
            "costs",
        ),
        (
            format!(
                "{{ __schema {{ types {{ {}name{} }} }} }}",
                "fields { type { ".repeat(5),
                " } }".repeat(5)
            ),
            json!({}),
            "TOO_COMPLEX",
            "costs",
        ),
        ("{ viewer { user { a: id } } viewer { user { a: username } } }".into(), json!({}), "BAD_USER_INPUT", "selected twice"),
        (
            "query($a: [Nothing] = [1]) { __typename }".into(),
            json!({}),
            "BAD_USER_INPUT",
            "not an input type",
        ),
        ("{ viewer ".into(), json!({}), "BAD_USER_INPUT", "expected"),
    ] {
        let (found, message) = refusal(&node, &query, variables).await;
        assert!(
            found == code && message.contains(says),
            "{found} {message} for {}",
            &query[..query.len().min(80)]
        );
    }
    let within =
        node.run(&format!("query($n: Int) {{ {} }} {wide}", pages("$n")), json!({ "n": 20 })).await;
    assert_eq!(within["nodes"], json!([]));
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
    let found = ann.run(&nested_replies(29), json!({ "id": last })).await;
    assert_eq!(found.pointer(&("/replyTo".repeat(29) + "/id")), Some(&first));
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
            r#""$input.tags.1" holds a NUL"#,
        ),
        (
            two,
            json!({ "input": { "title": 5, "body": "x" } }),
            r#""$input.title" is not a valid String"#,
        ),
        (
            two,
            json!({ "input": { "title": "Why?" } }),
            r#""$input.body" of type String! is required"#,
        ),
        (
            two,
            json!({ "input": { "title": "Why?", "body": "x", "extra": 1 } }),
            r#""$input.extra" is not a field"#,
        ),
        (two, json!({ "input": "text" }), "is not a valid AskQuestionInput"),
        (two, json!({}), "is required"),
        (r#"{ user(username: "a\u0000") { id } }"#, json!({}), "holds a NUL"),
        (
            "query($o: QuestionOrder) { questions(order: $o) { __typename } }",
            json!({ "o": "WORST" }),
            "not a valid QuestionOrder",
        ),
        (
            "query($n: Int) { questions(first: $n) { __typename } }",
            json!({ "n": 1_u64 << 40 }),
            "integers",
        ),
    ] {
        let (code, message) = refusal(&ann, query, variables).await;
        assert!(code == "BAD_USER_INPUT" && message.contains(says), "{code} {message}");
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
            let (code, message) = refusal(&ann, query, json!({ "after": after })).await;
            assert!(code == "BAD_USER_INPUT" && message.contains("cursor"), "{code} {message}");
        }
        let refused = ann
            .watch(crate::notifications::STREAM, json!({ "after": after }))
            .await
            .receive()
            .await;
        assert_eq!(refused["payload"][0]["message"], "That is not an event cursor.");
    }
    let extreme = json!({ "after": opaque(&format!("top:{0}:{0}", i64::MAX)) });
    let page = node
        .run(
            "query($after: String) { questions(order: TOP, after: $after) { nodes { title } } }",
            extreme,
        )
        .await;
    assert_eq!(page["nodes"], json!([{ "title": "Why?" }]));
}
