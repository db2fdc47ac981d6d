use reqwest::Response;

use crate::live::VOTES;
use crate::notifications::{STREAM, event_cursor};
use crate::support::*;

const ACCEPT: &str = "multipart/mixed;boundary=graphql;subscriptionSpec=1.0";
const BOUNDARY: &str = "\r\n--graphql";

async fn post(client: &Client, accept: &str, query: &str, variables: Value) -> Response {
    let body = json!({ "query": query, "variables": variables });
    let request = client.request().header("accept", accept).timeout(4 * PATIENCE);
    request.json(&body).send().await.unwrap()
}

/// Like Apollo, it sees a part only once the boundary after it has come.
struct Parts {
    response: Response,
    unread: Vec<u8>,
}

impl Parts {
    async fn open(client: &Client, query: &str, variables: Value) -> Self {
        let response = post(client, ACCEPT, query, variables).await;
        let mut parts = Self { response, unread: Vec::new() };
        assert_eq!(parts.until_boundary().await, "");
        assert_eq!(parts.next().await, json!({}));
        parts
    }

    async fn until_boundary(&mut self) -> String {
        loop {
            if let Some(end) = String::from_utf8_lossy(&self.unread).find(BOUNDARY) {
                let text = String::from_utf8(self.unread[..end].to_vec()).unwrap();
                self.unread.drain(..end + BOUNDARY.len());
                return text;
            }
            let chunk = self.response.chunk().await.unwrap().expect("the stream ended");
            self.unread.extend_from_slice(&chunk);
        }
    }

    async fn next(&mut self) -> Value {
        let part = self.until_boundary().await;
        let json = part.strip_prefix("\r\nContent-Type: application/json\r\n\r\n").unwrap();
        serde_json::from_str(json).unwrap()
    }

    /// The root field of the next event.
    async fn event(&mut self) -> Value {
        loop {
            let part = self.next().await;
            if part != json!({}) {
                let data = part["payload"]["data"].as_object();
                return data.unwrap_or_else(|| panic!("{part}")).values().next().unwrap().clone();
            }
        }
    }

    /// Reads to the end, and returns the last part.
    async fn ending(mut self) -> Value {
        loop {
            let part = self.next().await;
            if part.get("errors").is_some() {
                assert_eq!(part.get("payload"), Some(&Value::Null));
                self.unread.extend_from_slice(&self.response.bytes().await.unwrap());
                assert_eq!(self.unread, b"--\r\n");
                return part;
            }
        }
    }
}

#[tokio::test]
async fn an_event_is_whole_without_waiting_for_a_heartbeat() {
    let site = Site::new().await;
    let node = site.start_with(|settings| settings.ping_seconds = Some("255".into())).await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let question = ann.ask("Why?").await;
    let mut parts = Parts::open(&node, VOTES, json!({ "id": question })).await;
    let headers = parts.response.headers();
    assert_eq!(
        headers["content-type"],
        r#"multipart/mixed; boundary="graphql"; subscriptionSpec="1.0""#
    );
    assert_eq!(headers["cache-control"], "no-store, no-transform");
    assert_eq!(headers["x-accel-buffering"], "no");
    bob.vote(&question, "UP").await;
    let data = json!({ "votesChanged": { "id": question, "score": 1 } });
    assert_eq!(parts.next().await, json!({ "payload": { "data": data } }));
}

#[tokio::test]
async fn a_quiet_stream_gets_heartbeats() {
    let site = Site::new().await;
    let node = site.start_with(|settings| settings.ping_seconds = Some("1".into())).await;
    let mut parts = Parts::open(&node.member("ann").await, STREAM, json!({})).await;
    assert_eq!([parts.next().await, parts.next().await], [json!({}), json!({})]);
}

#[tokio::test]
async fn a_stream_replays_from_a_cursor_and_goes_on_live() {
    let (site, node) = Site::running().await;
    let (ann, bob) = (node.member("ann").await, node.member("bob").await);
    let (question, cursor) = (ann.ask("Why?").await, event_cursor(&ann).await);
    let missed = bob.answer(&question, "Missed").await;
    site.finish_jobs().await;
    let mut parts = Parts::open(&ann, STREAM, json!({ "after": cursor })).await;
    for answer in [missed, bob.answer(&question, "Live").await] {
        assert_eq!(parts.event().await["notification"]["post"]["id"], answer);
    }
}

#[tokio::test]
async fn a_refusal_is_an_ordinary_json_reply() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let (stranger, question) = (node.with_token(&json!("unknown")), ann.ask("Why?").await);
    let accept = format!("{ACCEPT},application/graphql-response+json");
    for (client, query, variables, code) in [
        (&*node, STREAM, json!({}), "UNAUTHENTICATED"),
        (&stranger, VOTES, json!({ "id": question }), "UNAUTHENTICATED"),
        (&ann, "subscription { nothing }", json!({}), "BAD_USER_INPUT"),
        (&ann, STREAM, json!({ "after": "no cursor" }), "BAD_USER_INPUT"),
        (&ann, STREAM, json!({ "after": "x".repeat(600 << 10) }), "TOO_COMPLEX"),
    ] {
        let response = post(client, &accept, query, variables).await;
        let status = response.status();
        let reply: Value = response.json().await.unwrap();
        assert_eq!(error_code(&reply), code);
        assert_eq!(status == 400, reply.get("data").is_none(), "{reply}");
    }
}

#[tokio::test]
async fn only_a_subscription_that_asks_for_the_protocol_is_streamed() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    for (accept, query, expected) in [
        (r#"application/json, Multipart/Mixed; subscriptionspec="1.0""#, STREAM, "multipart/mixed"),
        ("multipart/mixed;deferSpec=20220824,application/json", STREAM, "application/json"),
        ("multipart/mixed;subscriptionSpec=1.0;q=0,*/*", STREAM, "application/json"),
        (ACCEPT, "{ __typename }", "application/json"),
        (ACCEPT, "mutation { logout { userErrors { code } } }", "application/json"),
    ] {
        let response = post(&ann, accept, query, json!({})).await;
        let media_type = response.headers()["content-type"].to_str().unwrap().split(';').next();
        assert_eq!((response.status().as_u16(), media_type), (200, Some(expected)), "{accept}");
    }
}

#[tokio::test]
async fn logout_ends_the_stream() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let parts = Parts::open(&ann, STREAM, json!({})).await;
    ann.get("mutation { logout { userErrors { code } } }").await;
    assert_eq!(error_code(&parts.ending().await), "UNAUTHENTICATED");
}

#[tokio::test]
async fn a_stream_ends_when_its_token_expires() {
    let (site, node) = Site::running().await;
    let ann = node.member("ann").await;
    site.sql("UPDATE sign_in SET expires_at = created_at + 4000").await;
    let parts = Parts::open(&ann, STREAM, json!({})).await;
    assert_eq!(error_code(&parts.ending().await), "UNAUTHENTICATED");
}

#[tokio::test]
async fn a_stopping_server_tells_its_streams() {
    let (_site, node) = Site::running().await;
    let parts = Parts::open(&node.member("ann").await, STREAM, json!({})).await;
    assert_eq!(error_code(&tokio::join!(parts.ending(), node.stop()).0), "UNAVAILABLE");
}

#[tokio::test]
async fn a_reader_that_falls_behind_is_dropped() {
    let (_site, node) = Site::running().await;
    let ann = node.member("ann").await;
    let question = ann.ask("Why?").await;
    let bodies: String = (0..20).map(|copy| format!("copy{copy}: body ")).collect();
    let query =
        format!("subscription($id: ID!) {{ answerPosted(questionId: $id) {{ {bodies} }} }}");
    let stalled = Parts::open(&node, &query, json!({ "id": question })).await;
    // 30 MB, which is more than the mailbox and the kernel's buffers hold together.
    for _ in 0..30 {
        ann.answer(&question, &"word ".repeat(9_999)).await;
    }
    let rest = stalled.response.text().await.unwrap();
    assert!(rest.rsplit(BOUNDARY).nth(1).unwrap().contains("The client reads too slowly."));
}

#[tokio::test]
async fn streams_share_the_socket_cap_until_they_hang_up() {
    rlimit::increase_nofile_limit(4096).unwrap();
    let site = Site::new().await;
    let node = site.start_with(|settings| settings.rate_limits = None).await;
    let ann = node.member("ann").await;
    let mut sockets = Vec::new();
    for _ in 0..499 {
        sockets.push(node.socket().await);
    }
    let last = Parts::open(&ann, STREAM, json!({})).await;
    let refused = post(&ann, ACCEPT, STREAM, json!({})).await;
    assert_eq!(refused.status(), 429);
    assert_eq!(error_code(&refused.json().await.unwrap()), "RATE_LIMITED");
    drop(last);
    eventually("room for another stream", async || {
        post(&ann, ACCEPT, STREAM, json!({})).await.status() == 200
    })
    .await;
}
