use futures_util::SinkExt;
use tokio_tungstenite::tungstenite::Error;

use crate::live::VOTES;
use crate::support::*;

const CURRENT: &str = "graphql-transport-ws";
const LEGACY: &str = "graphql-ws";

fn refusal_status(outcome: Result<Socket, Error>) -> u16 {
    match outcome {
        Err(Error::Http(response)) => response.status().as_u16(),
        _ => panic!("the handshake was not refused"),
    }
}

#[tokio::test]
async fn each_breach_of_the_protocol_has_its_close_code() {
    let (_site, node) = Site::running().await;
    let question = node.member("ann").await.ask("Why?").await;
    let mut silent = Socket::connect(&node, CURRENT, None).await.unwrap();

    let mut early = Socket::connect(&node, CURRENT, None).await.unwrap();
    early.subscribe("1", "{ __typename }", json!({})).await;
    assert_eq!(early.close_code().await, 4401);

    let mut stranger = Socket::connect(&node, CURRENT, None).await.unwrap();
    stranger.init(&node.with_token(&json!("unknown"))).await;
    assert_eq!(stranger.close_code().await, 4403);

    let mut twice = node.socket().await;
    twice.init(&node).await;
    assert_eq!(twice.close_code().await, 4429);

    let mut duplicate = node.watch(VOTES, json!({ "id": question })).await;
    duplicate.subscribe("1", VOTES, json!({ "id": question })).await;
    assert_eq!(duplicate.close_code().await, 4409);

    for text in [
        "not json",
        "[]",
        r#"["ping",null,null]"#,
        r#"{"type":"start","id":"1","payload":{}}"#,
        r#"{"type":"subscribe","payload":{}}"#,
        r#"{"type":"subscribe","id":"1"}"#,
    ] {
        let mut garbled = node.socket().await;
        garbled.stream.send(text.into()).await.unwrap();
        assert_eq!(garbled.close_code().await, 4400, "{text}");
    }
    assert_eq!(silent.close_code().await, 4408);
    assert_eq!(refusal_status(Socket::connect(&node, "chat", None).await), 400);
}

#[tokio::test]
async fn queries_and_mutations_run_in_order_and_complete() {
    let (_site, node) = Site::running().await;
    let mut socket = node.member("ann").await.socket().await;
    let id = "a \"quoted\" id";
    socket
        .subscribe(
            id,
            &Client::mutation("askQuestion", ""),
            json!({ "input": { "title": "Why?", "body": "x" } }),
        )
        .await;
    socket.subscribe("2", "{ questions { nodes { title } } }", json!({})).await;
    socket.subscribe("3", "{ nothing }", json!({})).await;
    assert_eq!(socket.event().await["userErrors"], json!([]));
    assert_eq!(socket.receive().await, json!({ "type": "complete", "id": id }));
    assert_eq!(socket.event().await["nodes"], json!([{ "title": "Why?" }]));
    assert_eq!(socket.receive().await, json!({ "type": "complete", "id": "2" }));
    let half_an_emoji = r#"{"type":"subscribe","id":"4","payload":{"query":"{__typename}","variables":{"a":"\ud83d"}}}"#;
    socket.stream.send(half_an_emoji.into()).await.unwrap();
    for id in ["3", "4"] {
        let refusal = socket.receive().await;
        assert_eq!((&refusal["type"], &refusal["id"]), (&json!("error"), &json!(id)));
    }
}

#[tokio::test]
async fn a_completed_subscription_is_silent_and_its_id_is_free() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let (first, second) = (ann.ask("Why?").await, ann.ask("How?").await);
    let mut socket = node.watch(VOTES, json!({ "id": first })).await;
    socket.send(json!({ "type": "complete", "id": "1" })).await;
    socket.subscribe("1", VOTES, json!({ "id": second })).await;
    socket.settle().await;
    bob.vote(&first, "UP").await;
    bob.vote(&second, "UP").await;
    assert_eq!(socket.event().await["id"], second);
}

#[tokio::test]
async fn the_older_protocol_works() {
    let (_site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    let mut socket = Socket::connect(&node, LEGACY, None).await.unwrap();
    socket.init(&ann).await;
    socket.send(json!({ "type": "start", "id": 1, "payload": { "query": VOTES, "variables": { "id": question } } })).await;
    socket.send(json!({ "type": "start", "id": "2", "payload": { "query": "{ nothing }", "variables": null } })).await;
    assert_eq!(socket.receive().await, json!({ "type": "connection_ack" }));
    assert_eq!(socket.receive().await, json!({ "type": "ka" }));
    assert_eq!(socket.receive().await["payload"]["extensions"]["code"], "BAD_USER_INPUT");
    bob.vote(&question, "UP").await;
    let payload = json!({ "data": { "votesChanged": { "id": question, "score": 1 } } });
    assert_eq!(socket.receive().await, json!({ "type": "data", "id": 1, "payload": payload }));
    socket.send(json!({ "type": "stop", "id": 1 })).await;
    assert_eq!(socket.receive().await, json!({ "type": "complete", "id": 1 }));
    socket.send(json!({ "type": "connection_terminate" })).await;
    assert_eq!(socket.close_code().await, 1000);

    let mut stranger = Socket::connect(&node, LEGACY, None).await.unwrap();
    stranger.init(&node.with_token(&json!("unknown"))).await;
    assert_eq!(stranger.receive().await["type"], "connection_error");
}

#[tokio::test]
async fn a_quiet_socket_is_pinged_and_a_dead_one_is_closed() {
    let site = Site::new().await;
    let node = site.start_with(|settings| settings.ping_seconds = Some("1".into())).await;
    let mut dead = node.socket().await;
    let mut quiet = node.socket().await;
    for _ in 0..5 {
        assert_eq!(quiet.read().await.unwrap(), json!({ "type": "ping" }));
    }
    let mut pings = 0;
    while dead.read().await.is_ok() {
        pings += 1;
        assert!(pings <= 3, "the dead socket is still open");
    }
}

#[tokio::test]
async fn a_foreign_page_needs_a_token() {
    let site = Site::new().await;
    let node = site
        .start_with(|settings| settings.cors_origins = Some("https://app.example.com".into()))
        .await;
    let ann = node.member("ann").await;
    let own = node.url("");
    for (client, origin, is_admitted) in [
        (&*node, None, true),
        (&*node, Some(own.as_str()), true),
        (&*node, Some("https://app.example.com"), true),
        (&*node, Some("https://other.example.com"), false),
        (&*node, Some("null"), false),
        (&ann, None, true),
        (&ann, Some("https://other.example.com"), true),
    ] {
        let mut socket = Socket::connect(client, CURRENT, origin).await.unwrap();
        socket.init(client).await;
        let expected =
            if is_admitted { Ok(json!({ "type": "connection_ack" })) } else { Err(Some(4403)) };
        assert_eq!(socket.read().await, expected, "{origin:?}");
    }
}

#[tokio::test]
async fn logout_closes_the_sockets_of_that_token_alone() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let second =
        node.mutate("login", json!({ "login": "ann", "password": PASSWORD }), "token").await;
    let (mut idle, mut active) = (ann.socket().await, ann.socket().await);
    let mut other = node.with_token(&second["token"]).socket().await;
    active.subscribe("1", "mutation { logout { userErrors { code } } }", json!({})).await;
    assert_eq!(active.event().await, json!({ "userErrors": [] }));
    assert_eq!((active.close_code().await, idle.close_code().await), (4403, 4403));
    other.subscribe("1", "{ viewer { email } }", json!({})).await;
    assert_eq!(other.event().await["email"], "ann@example.com");
}

#[tokio::test]
async fn a_socket_closes_when_its_token_expires() {
    let (site, node) = Site::running().await;
    let ann = node.member("ann").await;
    site.sql("UPDATE sign_in SET expires_at = created_at + 4000").await;
    assert_eq!(ann.socket().await.close_code().await, 4403);
}

#[tokio::test]
async fn one_address_holds_at_most_500_sockets() {
    rlimit::increase_nofile_limit(4096).unwrap();
    let site = Site::new().await;
    let node = site.start_with(|settings| settings.rate_limits = None).await;
    let mut sockets = Vec::new();
    for _ in 0..500 {
        sockets.push(node.socket().await);
    }
    assert_eq!(refusal_status(Socket::connect(&node, CURRENT, None).await), 429);
    sockets.pop();
    eventually("room for another socket", async || {
        Socket::connect(&node, CURRENT, None).await.is_ok()
    })
    .await;
}

#[tokio::test]
async fn a_stopping_server_tells_its_sockets() {
    let (_site, node) = Site::running().await;
    let mut socket = node.socket().await;
    assert_eq!(tokio::join!(socket.close_code(), node.stop()).0, 1001);
}
