//! What one address may hold of a node. benches/rude.js measures how long the others wait.

use futures_util::SinkExt;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::abuse::limited_site;
use crate::limits::aliases;
use crate::live::VOTES;
use crate::support::*;

const RUDE: &str = "198.51.100.1";

fn from(client: &Client, address: &str) -> Client {
    client.with_header("x-forwarded-for", address)
}

#[tokio::test]
async fn costly_subscriptions_use_up_only_their_own_address() {
    let (_site, node) = limited_site().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let variables = json!({ "id": ann.ask("Why?").await });
    let costly = |alias: usize| {
        format!(
            "subscription($id: ID!) {{ a{alias}: votesChanged(questionId: $id) {{ score ... on Question {{
                answers(first: 100) {{ nodes {{ question {{ answers(first: 100) {{ nodes {{ id score }} }} }} }} }} }} }} }}"
        )
    };
    let mut rude = from(&node, RUDE).socket().await;
    for id in 0..50 {
        rude.subscribe(&id.to_string(), &costly(id), variables.clone()).await;
    }
    let refused = rude.receive().await;
    assert_eq!(
        (&refused["id"], &refused["payload"][0]["extensions"]["code"]),
        (&json!("49"), &json!("TOO_COMPLEX"))
    );

    let mut other = node.watch(&costly(0), variables.clone()).await;
    rude.send(json!({ "type": "complete", "id": "1" })).await;
    rude.subscribe("again", VOTES, variables.clone()).await;
    rude.settle().await;
    bob.vote(&variables["id"], "UP").await;
    assert_eq!(other.event().await["score"], 1);
    for _ in 0..49 {
        assert_eq!(rude.event().await["score"], 1);
    }
}

#[tokio::test]
async fn replies_that_are_never_read_use_up_only_their_own_address() {
    let (_site, node) = limited_site().await;
    let ann = node.member("ann").await;
    let answer = ann.answer(&ann.ask("Why?").await, &"字".repeat(50_000)).await;
    let query =
        format!("{{ node(id: {answer}) {{ ... on Answer {{ {} }} }} }}", aliases(100, "body"));
    let body = json!({ "query": query }).to_string();
    let head = format!(
        "POST /graphql HTTP/1.1\r\nhost: wenda\r\ncontent-type: application/json\r\n\
         x-forwarded-for: {RUDE}\r\ncontent-length: {}\r\n\r\n",
        body.len()
    );
    let mut unread = TcpStream::connect(&node.address).await.unwrap();
    unread.write_all((head + &body).as_bytes()).await.unwrap();
    unread.readable().await.unwrap();

    let rude = from(&node, RUDE);
    assert_eq!(error_code(&rude.send(&query, json!({})).await), "RATE_LIMITED");
    assert_eq!(rude.get("{ __typename }").await, "Query");
    assert_eq!(node.get(&query).await.as_object().unwrap().len(), 100);
    drop(unread);
    eventually("the reply being dropped", async || {
        rude.send(&query, json!({})).await.get("errors").is_none()
    })
    .await;
}

#[tokio::test]
async fn previews_are_limited_for_each_member_however_they_are_sent() {
    let (_site, node) = limited_site().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let previews = format!("{{ {} }}", aliases(15, r#"markdownPreview(body: "x")"#));
    for n in 0..20 {
        assert_eq!(from(&ann, &format!("198.51.100.{n}")).get(&previews).await, "<p>x</p>\n");
    }
    assert_eq!(error_code(&ann.send(&previews, json!({})).await), "RATE_LIMITED");
    assert_eq!(bob.get(&previews).await, "<p>x</p>\n");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_crowd_behind_one_address_is_served_in_turn() {
    let (_site, node) = limited_site().await;
    node.member("ann").await.ask("Why?").await;
    let query = "{ questions(first: 100) { nodes { title answers(first: 100) { nodes { id } } } } search(query: \"why\") { nodes { id } } }";
    for found in futures_util::future::join_all((0..100).map(|_| node.get(query))).await {
        assert_eq!(found["nodes"][0]["title"], "Why?");
    }
}

#[tokio::test]
async fn unfinished_socket_messages_use_up_only_their_own_address() {
    let (_site, node) = limited_site().await;
    let part = Frame::message(vec![b' '; 1_000_000], OpCode::Data(Data::Text), false);
    let mut sockets = Vec::new();
    for _ in 0..26 {
        let mut socket = from(&node, RUDE).socket().await;
        // The last may be closed while it sends.
        let _ = socket.stream.send(Message::Frame(part.clone())).await;
        sockets.push(socket);
    }
    let closes = sockets.iter_mut().map(|socket| Box::pin(socket.close_code()));
    assert_eq!(futures_util::future::select_all(closes).await.0, 1013);
    let mut other = node.socket().await;
    other.send_text(&(" ".repeat(1_000_000) + r#"{"type":"ping"}"#)).await;
    assert_eq!(other.receive().await["type"], "pong");
}

#[tokio::test]
async fn a_long_result_crosses_a_socket_whole() {
    let (_site, node) = limited_site().await;
    let (ann, body) = (node.member("ann").await, "字😀".repeat(25_000));
    let question = json!({ "id": ann.ask("Why?").await });
    let answers = "subscription($id: ID!) { answerPosted(questionId: $id) { body } }";
    let mut socket = node.watch(answers, question.clone()).await;
    ann.answer(&question["id"], &body).await;
    assert_eq!(socket.event().await["body"], body);
    let thread = "query($id: ID!) { question(id: $id) { answers { nodes { body } } } }";
    socket.subscribe("2", thread, question).await;
    assert_eq!(socket.event().await["answers"]["nodes"][0]["body"], body);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn an_address_holds_at_most_1000_connections() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let site = Site::new().await;
    let node = site.start_with(|settings| settings.rate_limits = None).await;
    let connect = async || {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind("127.0.0.2:0".parse().unwrap()).unwrap();
        let mut stream = socket.connect(node.address.parse().unwrap()).await.unwrap();
        stream.write_all(b"GET /healthz HTTP/1.1\r\nhost: wenda\r\n\r\n").await.ok()?;
        stream.read_u8().await.ok().map(|_| stream)
    };
    let mut held = Vec::new();
    for _ in 0..1000 {
        held.push(connect().await.unwrap());
    }
    assert!(connect().await.is_none());
    assert_eq!(node.get("{ __typename }").await, "Query");
    held.pop();
    eventually("room for a connection", async || connect().await.is_some()).await;
}
