use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};

use axum::http::{HeaderMap, StatusCode};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use parking_lot::Mutex;

use crate::support::*;

#[derive(Clone)]
struct Receiver {
    port: u16,
    status: Arc<AtomicU16>,
    received: Arc<Mutex<VecDeque<(HeaderMap, String)>>>,
}

impl Receiver {
    /// Its answers all name `/elsewhere` as their location.
    async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let receiver = Self { port, status: Arc::new(204.into()), received: Arc::default() };
        let Self { status, received, .. } = receiver.clone();
        let take = async move |headers: HeaderMap, body: String| {
            let status = StatusCode::from_u16(status.load(Ordering::SeqCst)).unwrap();
            received.lock().push_back((headers, body));
            (status, [("location", "/elsewhere")])
        };
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(take)).into_future());
        receiver
    }

    /// The id and body of the next message, whose signature must be right.
    async fn next(&self, secret: &Value) -> (String, Value) {
        eventually("a message", async || !self.received.lock().is_empty()).await;
        let (headers, body) = self.received.lock().pop_front().unwrap();
        let header = |name: &str| headers[format!("webhook-{name}")].to_str().unwrap();
        let key =
            STANDARD.decode(secret.as_str().unwrap().strip_prefix("whsec_").unwrap()).unwrap();
        let signed = format!("{}.{}.{body}", header("id"), header("timestamp"));
        let mac = Hmac::<sha2::Sha256>::new_from_slice(&key).unwrap().chain_update(signed);
        assert_eq!(
            header("signature"),
            format!("v1,{}", STANDARD.encode(mac.finalize().into_bytes()))
        );
        (header("id").into(), serde_json::from_str(&body).unwrap())
    }
}

struct Hooked {
    site: Site,
    node: Node,
    admin: Client,
    receiver: Receiver,
    id: Value,
    secret: Value,
}

impl Hooked {
    async fn new(networks: &str, host: &str, events: &[&str]) -> Self {
        let (site, receiver) = (Site::new().await, Receiver::start().await);
        let node =
            site.start_with(|it| it.operations.webhook_networks = Some(networks.into())).await;
        let admin = node.member("admin").await;
        site.appoint(&node, "admin", "admin").await;
        site.finish_jobs().await;
        let input =
            json!({ "url": format!("http://{host}:{}/hunter2", receiver.port), "events": events });
        let made = admin.mutate("createWebhook", input, "secret webhook { id }").await;
        Self {
            site,
            node,
            admin,
            receiver,
            id: made["webhook"]["id"].clone(),
            secret: made["secret"].clone(),
        }
    }

    /// The latest delivery, once it has been tried so often.
    async fn tried(&self, attempts: i32) -> Value {
        let query = "{ admin { webhooks { deliveries { nodes { id messageId state attempts outcome retryAt } } } } }";
        let latest =
            async || self.admin.get(query).await["webhooks"][0]["deliveries"]["nodes"][0].clone();
        eventually("an attempt", async || latest().await["attempts"] == attempts).await;
        latest().await
    }

    /// Makes a retry due if it is set for a documented time, which a leased one is not.
    async fn hasten(&self) {
        let waits =
            [5, 60, 300, 1800, 7200, 18_000, 50_400, 86_400].map(|it| format!("{it}000")).join(",");
        let waits_since_the_last =
            format!("run_at - (SELECT attempted_at FROM webhook_delivery) IN ({waits})");
        self.site
            .sql(&format!(
                "UPDATE job SET run_at = 0 WHERE handler = 'webhook' AND {waits_since_the_last}"
            ))
            .await;
    }
}

#[tokio::test]
async fn public_events_are_sent_signed_and_private_ones_are_not() {
    let events = [
        "QUESTION_ASKED",
        "ANSWER_POSTED",
        "POST_EDITED",
        "POST_REMOVED",
        "POST_RESTORED",
        "ANSWER_ACCEPTED",
        "MEMBER_JOINED",
    ];
    let Hooked { site, node, admin, receiver, secret, .. } =
        Hooked::new("127.0.0.1", "127.0.0.1", &events).await;
    let next = async |kind: &str| {
        let (_, mut message) = receiver.next(&secret).await;
        assert_eq!(message["type"], kind);
        message["data"].take()
    };
    admin.list_words(&[("darn", "MASK"), ("casino", "HOLD")]).await;
    let ann = node.member("ann").await;
    assert_eq!(next("member.joined").await, json!({ "id": ann.id().await, "username": "ann" }));
    let question = ann.ask("Why darn?").await;
    let asked = next("question.asked").await;
    assert_eq!((&asked["id"], &asked["question"]["title"]), (&question, &json!("Why ***?")));
    assert_eq!(
        asked["question"]["url"],
        node.url(&format!("/questions/{}", question.as_str().unwrap()))
    );

    ann.message(&admin, "Private").await;
    ann.answer(&question, "A casino").await;
    admin.comment(&question, "Not chosen").await;
    admin.vote(&question, "UP").await;
    let answer = admin.answer(&question, "**So.**").await;
    let posted = next("answer.posted").await;
    assert_eq!(
        json!([posted["id"], posted["excerpt"], posted["author"]["username"]]),
        json!([answer, "So.", "admin"])
    );
    admin.change("editPost", json!({ "postId": answer, "baseRevision": 1, "body": "Thus." })).await;
    assert_eq!(next("post.edited").await["excerpt"], "Thus.");
    admin.change("deletePost", json!({ "postId": answer })).await;
    assert_eq!(next("post.removed").await, json!({ "id": answer }));
    admin.change("restorePost", json!({ "postId": answer })).await;
    assert_eq!(next("post.restored").await["kind"], "answer");
    ann.change("acceptAnswer", json!({ "answerId": answer })).await;
    assert_eq!(next("answer.accepted").await["id"], answer);
    site.finish_jobs().await;
    let query = "{ admin { webhooks { deliveries { nodes { id event } } } } }";
    let removal = admin.get(query).await["webhooks"][0]["deliveries"]["nodes"][2].take();
    assert_eq!(removal["event"], "POST_REMOVED");
    admin.change("resendWebhookDelivery", json!({ "deliveryId": removal["id"] })).await;
    site.finish_jobs().await;
    assert!(receiver.received.lock().is_empty());
    let log = admin.get("{ staff { auditLog { nodes { details } } } }").await.to_string();
    assert!(log.contains("Added: 127.0.0.1") && !log.contains("hunter2"), "{log}");
}

#[tokio::test]
async fn a_failed_delivery_is_retried_given_up_and_sent_again_but_never_once_hidden() {
    let it = Hooked::new("127.0.0.0/8", "localhost", &["QUESTION_ASKED"]).await;
    it.receiver.status.store(307, Ordering::SeqCst);
    let question = it.admin.ask("Why?").await;
    let query = "{ admin { webhooks { deliveries(state: PENDING) { nodes { retryAt } } } } }";
    eventually("a retry", async || {
        it.admin.get(query).await["webhooks"][0]["deliveries"]["nodes"][0]["retryAt"].is_string()
    })
    .await;
    eventually("the last attempt", async || {
        it.hasten().await;
        it.site.count("webhook_delivery WHERE state = 2").await == 1
    })
    .await;
    let failed = it.tried(9).await;
    assert_eq!(failed["retryAt"], Value::Null);
    assert_eq!(
        (&failed["state"], &failed["outcome"]),
        (&json!("FAILED"), &json!("307 Temporary Redirect"))
    );
    // No more than that, so no redirect was followed.
    for _ in 0..9 {
        assert_eq!(it.receiver.next(&it.secret).await.0, failed["messageId"]);
    }
    it.site.finish_jobs().await;
    assert!(it.receiver.received.lock().is_empty());

    it.receiver.status.store(200, Ordering::SeqCst);
    let renewal = json!({ "webhookId": it.id, "renewsSecret": true });
    let secret = it.admin.mutate("updateWebhook", renewal, "secret").await["secret"].take();
    assert_ne!(secret, it.secret);
    let again = json!({ "deliveryId": failed["id"] });
    it.admin.change("resendWebhookDelivery", again.clone()).await;
    assert_eq!(it.receiver.next(&secret).await.0, failed["messageId"]);
    assert_eq!(it.tried(10).await["state"], "DELIVERED");

    it.admin.hide(&question).await;
    it.admin.change("resendWebhookDelivery", again).await;
    assert_eq!(it.tried(11).await["state"], "SKIPPED");
    assert!(it.receiver.received.lock().is_empty());
}

#[tokio::test]
async fn a_receiver_that_is_gone_disables_its_webhook_and_old_deliveries_are_pruned() {
    let it = Hooked::new("127.0.0.1", "127.0.0.1", &["QUESTION_ASKED"]).await;
    it.receiver.status.store(410, Ordering::SeqCst);
    it.admin.ask("Why?").await;
    let delivery = it.tried(1).await;
    assert_eq!(delivery["state"], "FAILED");
    it.admin.ask("How?").await;
    it.site.finish_jobs().await;
    assert_eq!(it.site.count("webhook_delivery").await, 1);
    let again = json!({ "deliveryId": delivery["id"] });
    assert_eq!(it.admin.mistakes("resendWebhookDelivery", again).await, ["INVALID deliveryId"]);

    it.site.sql("UPDATE webhook_delivery SET created_at = 0").await;
    it.node.stop().await;
    let _node = it.site.start().await;
    eventually("pruning", async || it.site.count("webhook_delivery").await == 0).await;
}

#[tokio::test]
async fn loopback_is_refused_by_address_and_by_name() {
    let it = Hooked::new("", "localhost", &["QUESTION_ASKED"]).await;
    it.admin.ask("Why?").await;
    eventually("a refusal", async || {
        it.site.count("webhook_delivery WHERE outcome LIKE '%address is private%'").await == 1
    })
    .await;
    assert_eq!(it.site.count("webhook_delivery WHERE outcome LIKE '%hunter2%'").await, 0);
    // As if it had been allowed when it was added.
    it.site.sql("UPDATE webhook SET url = REPLACE(url, 'localhost', '127.0.0.1')").await;
    it.admin.ask("How?").await;
    eventually("another", async || {
        it.site.count("webhook_delivery WHERE outcome LIKE '%address is private%'").await == 2
    })
    .await;
    assert!(it.receiver.received.lock().is_empty());

    for url in [
        "http://127.0.0.1/",
        "http://2130706433/",
        "https://[::1]/",
        "ftp://localhost/",
        "localhost",
    ] {
        let input = json!({ "url": url, "events": [] });
        assert_eq!(
            it.admin.mistakes("createWebhook", input).await,
            ["INVALID url", "INVALID events"],
            "{url}"
        );
        let input = json!({ "webhookId": it.id, "url": url });
        assert_eq!(it.admin.mistakes("updateWebhook", input).await, ["INVALID url"], "{url}");
    }
}

#[tokio::test]
async fn a_restored_site_calls_the_webhooks_only_if_it_takes_over() {
    let hooked = Hooked::new("127.0.0.1", "127.0.0.1", &["QUESTION_ASKED"]).await;
    hooked.receiver.status.store(500, Ordering::SeqCst);
    hooked.admin.ask("Waiting?").await;
    hooked.tried(1).await;
    let Hooked { site, node, admin, receiver, secret, .. } = hooked;
    node.stop().await;
    site.sql("UPDATE job SET run_at = 0").await;
    let path = crate::backup::backup_of(&site, "backup.zip").await;
    receiver.status.store(204, Ordering::SeqCst);
    receiver.received.lock().clear();

    for (flags, expected) in [(&[][..], &[][..]), (&["--take-over"], &["New?", "Waiting?"])] {
        let restored = Site::new().await;
        restored.shell(&[&["restore", &path], flags].concat()).await.unwrap();
        let node = restored
            .start_with(|it| it.operations.webhook_networks = Some("127.0.0.1".into()))
            .await;
        admin.at(&node).ask("New?").await;
        restored.finish_jobs().await;
        let mut titles = Vec::new();
        while !receiver.received.lock().is_empty() {
            titles.push(
                receiver.next(&secret).await.1["data"]["question"]["title"]
                    .as_str()
                    .unwrap()
                    .to_owned(),
            );
        }
        titles.sort();
        assert_eq!(titles, expected);
    }
}
