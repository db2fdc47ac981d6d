//! One socket, from its handshake to its close.

use std::collections::{HashMap, VecDeque};
use std::io::ErrorKind;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use async_graphql::parser::types::OperationType;
use futures_util::{SinkExt, StreamExt};
use graphql::live::{Letter, Mailbox, Subscription};
use graphql::{Client, Params, Reply};
use platform::alarm::Alarm;
use platform::error::Error;
use platform::request_id::RequestId;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::{self, Message};

use super::protocol::{self, Close, Incoming, Protocol};
use super::stream::Socket;
use crate::http::lease::Lease;
use crate::http::{MAX_SUBSCRIPTION_BYTES, SEND_TIMEOUT, State, client};

const INIT_TIMEOUT: Duration = Duration::from_secs(5);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
/// After an oversized message nothing more can be read, the client's close included.
const UNREADABLE_CLOSE_PAUSE: Duration = Duration::from_millis(50);
const UNANSWERED_PINGS: u8 = 3;
const MAX_SUBSCRIPTIONS: usize = 100;

/// A query or mutation under way. It has its own task, so that a slow reader cannot make it hold a
/// database connection. The next message waits for it, which keeps operations in order.
struct Running {
    id: Arc<str>,
    reply: JoinHandle<Reply>,
}

enum Occasion {
    Letters(VecDeque<Letter>),
    Message(Option<Result<Message, tungstenite::Error>>),
    Reply(Arc<str>, Box<Reply>),
    Ping,
    Stop,
}

pub struct Session {
    state: Arc<State>,
    socket: Socket,
    protocol: Protocol,
    client: Client,
    is_foreign_page: bool,
    is_acknowledged: bool,
    unanswered_pings: u8,
    mailbox: Arc<Mailbox>,
    lease: Lease,
    subscriptions: HashMap<Arc<str>, Subscription>,
    running: Option<Running>,
}

impl Session {
    pub fn new(
        state: Arc<State>,
        socket: Socket,
        protocol: Protocol,
        client: Client,
        is_foreign_page: bool,
    ) -> Self {
        Self {
            state,
            socket,
            protocol,
            client,
            is_foreign_page,
            is_acknowledged: false,
            unanswered_pings: 0,
            mailbox: Arc::default(),
            lease: Lease::default(),
            subscriptions: HashMap::new(),
            running: None,
        }
    }

    pub async fn run(mut self: Box<Self>) {
        let Err(close) = self.converse().await;
        self.subscriptions.clear();
        let _ = Box::pin(timeout(SEND_TIMEOUT, self.close(close))).await;
    }

    async fn converse(&mut self) -> Result<std::convert::Infallible, Close> {
        let mut stopping = pin!(self.state.stopping.child_token().cancelled_owned());
        let mut timer = pin!(sleep(INIT_TIMEOUT));
        // Most wakes are for a letter, and need not poll the rest.
        let alarm = Alarm::default();
        loop {
            let (socket, running) = (&mut self.socket, &mut self.running);
            let other = alarm.run(async {
                let is_busy = running.is_some();
                tokio::select! {
                    message = socket.next(), if !is_busy => Occasion::Message(message),
                    Some((id, reply)) = finished(running), if is_busy => Occasion::Reply(id, reply.into()),
                    () = &mut timer => Occasion::Ping,
                    () = &mut stopping => Occasion::Stop,
                }
            });
            let occasion = tokio::select! {
                letters = self.mailbox.collect() => Occasion::Letters(letters?),
                other = other => other,
            };
            match occasion {
                Occasion::Letters(letters) => {
                    let protocol = self.protocol;
                    let next = move |letter: Letter| {
                        protocol.next(&letter.id.clone(), letter.into_payload())
                    };
                    self.send(letters.into_iter().flat_map(next)).await?;
                }
                Occasion::Message(message) => {
                    let was_acknowledged = self.is_acknowledged;
                    // Boxed, so that an idle socket does not carry the room that this needs.
                    let budget = self.client.budget.clone();
                    budget.timed(Box::pin(self.receive(message))).await?;
                    if !was_acknowledged && self.is_acknowledged {
                        timer.as_mut().reset(self.lease.next_ping(self.state.ping_interval));
                    }
                }
                Occasion::Reply(id, reply) => {
                    let budget = self.client.budget.clone();
                    budget.timed(Box::pin(self.answer(&id, *reply))).await?;
                }
                Occasion::Ping => {
                    Box::pin(self.ping()).await?;
                    timer.as_mut().reset(self.lease.next_ping(self.state.ping_interval));
                }
                Occasion::Stop => return Err(Close::STOPPING),
            }
        }
    }

    async fn receive(
        &mut self,
        message: Option<Result<Message, tungstenite::Error>>,
    ) -> Result<(), Close> {
        self.unanswered_pings = 0;
        self.client.budget.pace().await;
        let text = match message.ok_or(Close::NORMAL)?.map_err(close_for)? {
            Message::Close(_) => return Err(Close::NORMAL),
            Message::Ping(_) | Message::Pong(_) => return Ok(()),
            message => message.into_data(),
        };
        self.socket.get_mut().end_message();
        match self.protocol.parse(&text).ok_or(Close::INVALID_MESSAGE)? {
            Incoming::Init { authorization } => self.acknowledge(authorization).await,
            Incoming::Start { id, params } => self.start(id, params).await,
            Incoming::Stop { id } => {
                let was_open = self.subscriptions.remove(&id).is_some();
                self.send(
                    (was_open && self.protocol == Protocol::Legacy)
                        .then(|| protocol::complete(&id)),
                )
                .await
            }
            Incoming::Ping => self.send([protocol::pong()]).await,
            Incoming::Pong => Ok(()),
            Incoming::Terminate => Err(Close::NORMAL),
        }
    }

    async fn acknowledge(&mut self, authorization: Option<String>) -> Result<(), Close> {
        if self.is_acknowledged {
            return Err(Close::SECOND_INIT);
        }
        // A page cannot leave its cookie out of the handshake, so even an empty value sets it aside.
        if authorization.is_some() && std::mem::take(&mut self.client.is_by_cookie) {
            self.client.token_hash = None;
        }
        if let Some(authorization) = authorization.filter(|text| !text.trim().is_empty()) {
            self.client.token_hash =
                Some(client::token_hash(&authorization).ok_or(Close::BAD_TOKEN)?);
        }
        if self.client.token_hash.is_none() && self.is_foreign_page {
            return Err(Close::FOREIGN_PAGE);
        }
        self.lease = match Lease::take(&self.state, &self.client, &self.mailbox).await {
            Ok(lease) => lease,
            Err(Error::Unauthenticated) => return Err(Close::BAD_TOKEN),
            Err(_) => return Err(Close::INTERRUPTED),
        };
        self.is_acknowledged = true;
        // A client of the older protocol watches for silence only after its first keep-alive.
        let keep_alive = (self.protocol == Protocol::Legacy).then(|| self.protocol.keep_alive());
        self.send([protocol::ack()].into_iter().chain(keep_alive)).await
    }

    async fn start(&mut self, id: Arc<str>, params: Result<Params, Error>) -> Result<(), Close> {
        if !self.is_acknowledged {
            return Err(Close::UNAUTHORIZED);
        }
        // The older protocol replaces an operation whose id is used again.
        if self.subscriptions.remove(&id).is_some() && self.protocol == Protocol::Current {
            return Err(Close::DUPLICATE_ID);
        }
        // Half an emoji in a variable should not end the socket's other subscriptions.
        let params = params.map_err(Reply::from);
        let operation = match params.and_then(|params| self.state.executor.prepare(params)) {
            Ok(operation) => operation,
            Err(refusal) => return self.refuse(&id, &refusal).await,
        };
        if operation.kind() != OperationType::Subscription {
            let (executor, client) = (self.state.executor.clone(), self.client.clone());
            let reply = async move {
                client.budget.timed(pin!(executor.execute(operation, &client))).await
            };
            let reply = tokio::spawn(RequestId::random().scope(reply));
            self.running = Some(Running { id, reply });
            return Ok(());
        }

        let bytes = operation.input_bytes()
            + self.subscriptions.values().map(Subscription::bytes).sum::<usize>();
        if self.subscriptions.len() >= MAX_SUBSCRIPTIONS || bytes > MAX_SUBSCRIPTION_BYTES {
            let message = format!(
                "A socket holds at most {MAX_SUBSCRIPTIONS} subscriptions, of 512 KiB in all."
            );
            return self.refuse(&id, &Error::TooComplex(message).into()).await;
        }
        match self
            .state
            .hub
            .subscribe(operation, &self.client, id.clone(), self.mailbox.clone())
            .await
        {
            Ok(subscription) => drop(self.subscriptions.insert(id, subscription)),
            // An error would end the subscription for good, where a close makes the client retry.
            Err(refusal) if refusal.is_passing_failure() => return Err(Close::INTERRUPTED),
            Err(refusal) => self.refuse(&id, &refusal).await?,
        }
        Ok(())
    }

    async fn refuse(&mut self, id: &str, refusal: &Reply) -> Result<(), Close> {
        self.send(self.protocol.error(id, refusal)).await
    }

    async fn answer(&mut self, id: &str, reply: Reply) -> Result<(), Close> {
        if reply.data.is_none() {
            return self.refuse(id, &reply).await;
        }
        let json = self.client.budget.hold(reply.to_json_bytes());
        drop(reply);
        self.send(self.protocol.next(id, json).chain([protocol::complete(id)])).await
    }

    async fn ping(&mut self) -> Result<(), Close> {
        if !self.is_acknowledged {
            return Err(Close::INIT_TIMEOUT);
        }
        self.lease.check(&self.state).await?;
        if self.unanswered_pings == UNANSWERED_PINGS {
            return Err(Close::SILENT);
        }
        // Answers wait unread while an operation runs.
        self.unanswered_pings += u8::from(self.running.is_none());
        // The first is for the client's library, and every WebSocket answers the second.
        self.send([self.protocol.keep_alive(), Message::Ping(Default::default())]).await
    }

    async fn send(&mut self, messages: impl IntoIterator<Item = Message>) -> Result<(), Close> {
        let sending = async {
            for message in messages {
                self.socket.feed(message).await?;
            }
            self.socket.flush().await
        };
        timeout(SEND_TIMEOUT, sending)
            .await
            .map_err(|_| Close::TOO_SLOW)?
            .map_err(|_| Close::NORMAL)
    }

    async fn close(&mut self, close: Close) -> Result<(), Close> {
        // So that a logout sent on this very socket gets its reply.
        if let Some((id, reply)) = finished(&mut self.running).await {
            self.answer(&id, reply).await?;
        }
        if self.protocol == Protocol::Legacy && !self.is_acknowledged && close != Close::NORMAL {
            self.send([protocol::connection_error(close)]).await?;
        }
        let sent = self
            .send([Message::Close(Some(CloseFrame {
                code: close.0.into(),
                reason: close.1.into(),
            }))])
            .await;
        // Dropping a socket with unread bytes resets it, and the client may lose the close code.
        if matches!(close, Close::TOO_BIG | Close::OVER_BUDGET) {
            sleep(UNREADABLE_CLOSE_PAUSE).await;
        } else {
            let _ = timeout(CLOSE_TIMEOUT, async {
                while let Some(Ok(_)) = self.socket.next().await {}
            })
            .await;
        }
        sent
    }
}

/// Safe to cancel.
async fn finished(running: &mut Option<Running>) -> Option<(Arc<str>, Reply)> {
    let reply =
        (&mut running.as_mut()?.reply).await.unwrap_or_else(|error| Error::from(error).into());
    Some((running.take()?.id, reply))
}

fn close_for(error: tungstenite::Error) -> Close {
    match error {
        tungstenite::Error::Capacity(_) => Close::TOO_BIG,
        tungstenite::Error::Io(error) if error.kind() == ErrorKind::OutOfMemory => {
            Close::OVER_BUDGET
        }
        _ => Close::INVALID_MESSAGE,
    }
}
