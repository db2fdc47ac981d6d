//! A mail server and a text message gateway on loopback.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode};
use mailin::{Action, AuthMechanism, Handler, Response, SessionBuilder, response};
use mailparse::MailHeaderMap;
use parking_lot::Mutex;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use wenda::config::Settings;

use super::{Client, Node, Site, Value, eventually, json};

#[derive(Debug)]
pub struct Mail {
    pub to: String,
    pub from: String,
    pub subject: String,
    pub text: String,
}

impl Mail {
    pub fn link(&self) -> &str {
        self.text.lines().find(|line| line.starts_with("http")).unwrap()
    }

    pub fn token(&self) -> &str {
        self.link().split_once("#token=").unwrap().1
    }
}

#[derive(Default)]
pub struct Received {
    pub mail: VecDeque<Mail>,
    /// How many more to turn away with a passing error.
    pub refusals: u32,
    /// A reply to give every `MAIL`, `RCPT` or `TEXT`, in place of taking it.
    pub reply: Option<(&'static str, u16, &'static str)>,
}

#[derive(Clone)]
pub struct MailSink {
    url: String,
    pub received: Arc<Mutex<Received>>,
}

struct Conversation {
    received: Arc<Mutex<Received>>,
    to: Vec<String>,
    data: Vec<u8>,
}

impl Conversation {
    fn set_reply(&self, stage: &str) -> Option<Response> {
        let (_, code, text) = self.received.lock().reply.filter(|reply| reply.0 == stage)?;
        Some(Response::custom(code, text.into()))
    }
}

impl Handler for Conversation {
    fn mail(&mut self, _: std::net::IpAddr, _: &str, _: &str) -> Response {
        self.set_reply("MAIL").unwrap_or(response::OK)
    }

    fn auth_plain(&mut self, _: &str, user: &str, password: &str) -> Response {
        if (user, password) == ("wenda", "p@ss/word") {
            response::AUTH_OK
        } else {
            response::INVALID_CREDENTIALS
        }
    }

    fn rcpt(&mut self, to: &str) -> Response {
        if let Some(reply) = self.set_reply("RCPT") {
            return reply;
        }
        let refusals = &mut self.received.lock().refusals;
        if *refusals > 0 {
            *refusals -= 1;
            return response::INTERNAL_ERROR;
        }
        self.to.push(to.into());
        response::OK
    }

    fn data(&mut self, line: &[u8]) -> std::io::Result<()> {
        self.data.extend(line);
        Ok(())
    }

    fn data_end(&mut self) -> Response {
        if let Some(reply) = self.set_reply("TEXT") {
            return reply;
        }
        let parsed = mailparse::parse_mail(&self.data).unwrap();
        let header = |name| parsed.headers.get_first_value(name).unwrap();
        let (to, text) = (self.to.join(","), parsed.get_body().unwrap());
        self.received.lock().mail.push_back(Mail {
            to,
            from: header("From"),
            subject: header("Subject"),
            text,
        });
        response::OK
    }
}

async fn converse(stream: TcpStream, received: Arc<Mutex<Received>>) -> std::io::Result<()> {
    let mut builder = SessionBuilder::new("sink");
    builder.enable_auth(AuthMechanism::Plain).insecure_enable_plaintext_auth();
    let conversation = Conversation { received, to: Vec::new(), data: Vec::new() };
    let mut session = builder.build(stream.peer_addr()?.ip(), conversation);
    let (mut stream, mut answer) = (BufReader::new(stream), session.greeting());
    loop {
        if answer.action != Action::NoReply {
            stream.write_all(&answer.buffer()?).await?;
        }
        let mut line = Vec::new();
        if answer.action == Action::Close || stream.read_until(b'\n', &mut line).await? == 0 {
            return Ok(());
        }
        answer = session.process(&line);
    }
}

impl MailSink {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("smtp://wenda:p%40ss%2Fword@{}", listener.local_addr().unwrap());
        let sink = Self { url, received: Arc::default() };
        let received = sink.received.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(converse(stream, received.clone()));
            }
        });
        sink
    }

    pub fn serve(&self, settings: &mut Settings) {
        settings.services.smtp_url = Some(self.url.clone());
        settings.services.mail_from = Some("Ask Us <ask@example.org>".into());
    }

    /// Takes the oldest mail to this address.
    pub async fn next(&self, to: &str) -> Mail {
        let place = || self.received.lock().mail.iter().position(|mail| mail.to == to);
        eventually(&format!("mail to {to}"), async || place().is_some()).await;
        let place = place().unwrap();
        self.received.lock().mail.remove(place).unwrap()
    }

    /// Registers, and opens the link.
    pub async fn active_member(&self, node: &Client, username: &str) -> Client {
        let member = node.member(username).await;
        let mail = self.next(&format!("{username}@example.com")).await;
        node.change("confirmEmail", json!({ "token": mail.token() })).await;
        member
    }
}

/// It does not serve France.
#[derive(Clone)]
pub struct SmsGateway {
    url: String,
    pub sent: Arc<Mutex<Vec<Value>>>,
    pub is_down: Arc<AtomicBool>,
}

impl SmsGateway {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let gateway = Self {
            url: format!("http://{}/send", listener.local_addr().unwrap()),
            sent: Arc::default(),
            is_down: Arc::default(),
        };
        let SmsGateway { sent, is_down, .. } = gateway.clone();
        let send = axum::routing::post(async move |headers: HeaderMap, body: Bytes| {
            if headers.get("authorization").is_none_or(|key| key != "Bearer gateway-key") {
                return StatusCode::UNAUTHORIZED;
            }
            if is_down.load(Ordering::Relaxed) {
                return StatusCode::BAD_GATEWAY;
            }
            let message: Value = serde_json::from_slice(&body).unwrap();
            if message["to"].as_str().unwrap().starts_with("+33") {
                return StatusCode::UNPROCESSABLE_ENTITY;
            }
            sent.lock().push(message);
            StatusCode::ACCEPTED
        });
        tokio::spawn(axum::serve(listener, axum::Router::new().route("/send", send)).into_future());
        gateway
    }

    pub fn serve(&self, settings: &mut Settings) {
        settings.services.sms_url = Some(self.url.clone());
        settings.services.sms_authorization = Some("Bearer gateway-key".into());
    }

    /// Asks for a code, and returns the one that was sent.
    pub async fn code(&self, node: &Client, phone: &str) -> Value {
        node.change("requestPhoneCode", json!({ "phone": phone })).await;
        self.sent.lock().last().unwrap()["code"].clone()
    }
}

impl Site {
    /// A new site that sends mail and text messages.
    pub async fn with_services() -> (Self, Node, MailSink, SmsGateway) {
        let (site, sink, gateway) =
            (Self::new().await, MailSink::start().await, SmsGateway::start().await);
        let serve = |settings: &mut Settings| {
            sink.serve(settings);
            gateway.serve(settings);
        };
        let node = site.start_with(serve).await;
        (site, node, sink, gateway)
    }
}
