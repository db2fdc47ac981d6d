//! Subscriptions over Apollo's multipart HTTP protocol, for networks that block sockets.
//! async-graphql's framing lacks the `payload` wrapper, and holds each event back until the next.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::{Arc, LazyLock};

use axum::body::{Body, Bytes};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, HeaderName};
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use graphql::live::{Closing, Letter, Mailbox, Subscription};
use graphql::{Client, Operation, Reply};
use platform::error::Error;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{sleep_until, timeout};

use super::cap::Seat;
use super::lease::Lease;
use super::{MAX_SUBSCRIPTION_BYTES, SEND_TIMEOUT, State};

const HEADERS: [(HeaderName, &str); 3] = [
    (CONTENT_TYPE, r#"multipart/mixed; boundary="graphql"; subscriptionSpec="1.0""#),
    // A proxy that compresses or buffers would hold events back.
    (CACHE_CONTROL, "no-store, no-transform"),
    (HeaderName::from_static("x-accel-buffering"), "no"),
];
const BOUNDARY: &str = "\r\n--graphql";
const PART_HEADER: &str = "\r\nContent-Type: application/json\r\n\r\n";
const HEARTBEAT: &str = "{}";

/// The error code and message of a stream's last part.
struct Ending(&'static str, &'static str);

impl Ending {
    const SIGNED_OUT: Self = Self("UNAUTHENTICATED", "The token is revoked or expired.");
    const STOPPING: Self = Self("UNAVAILABLE", "The server is stopping.");
    const TOO_SLOW: Self = Self("UNAVAILABLE", "The client reads too slowly.");
    const INTERRUPTED: Self = Self("UNAVAILABLE", "Events were interrupted.");

    /// Errors beside the payload, and not in it, tell Apollo that the transport failed.
    fn last_part(self) -> String {
        let error = serde_json::json!({ "message": self.1, "extensions": { "code": self.0 } });
        part(&format!(r#"{{"payload":null,"errors":[{error}]}}"#)) + "--\r\n"
    }
}

impl From<Closing> for Ending {
    fn from(closing: Closing) -> Self {
        match closing {
            Closing::SignedOut => Self::SIGNED_OUT,
            Closing::TooSlow => Self::TOO_SLOW,
            Closing::Interrupted => Self::INTERRUPTED,
        }
    }
}

/// Apollo emits a part only on seeing the boundary that follows it.
fn part(json: &str) -> String {
    [PART_HEADER, json, BOUNDARY].concat()
}

/// In pieces, since a copy for each subscriber of a long payload would not count against any budget.
fn event(letter: Letter) -> [Bytes; 3] {
    static HEAD: LazyLock<String> = LazyLock::new(|| [PART_HEADER, r#"{"payload":"#].concat());
    static TAIL: LazyLock<String> = LazyLock::new(|| ["}", BOUNDARY].concat());
    [HEAD.as_str().into(), letter.into_payload(), TAIL.as_str().into()]
}

/// The subscription is in force by the time the response's headers are sent.
pub async fn subscribe(
    state: &Arc<State>,
    client: &Client,
    operation: Operation,
    seat: Seat,
) -> Result<Response, Reply> {
    if operation.input_bytes() > MAX_SUBSCRIPTION_BYTES {
        let message = "A subscription holds at most 512 KiB of document and variables.";
        return Err(Error::TooComplex(message.into()).into());
    }
    let mailbox = Arc::<Mailbox>::default();
    let lease = Lease::take(state, client, &mailbox).await?;
    let subscription = state.hub.subscribe(operation, client, "".into(), mailbox.clone()).await?;

    let (parts, unsent) = mpsc::channel(3);
    let (end, ending) = oneshot::channel();
    let feed = Feed { state: state.clone(), mailbox, lease, parts, _subscription: subscription };
    // A stalled reader's body is never polled, so only a task of its own can give up on it.
    state.connections.spawn(async move {
        let Err(reason) = feed.run().await;
        let _ = end.send(reason);
    });
    Ok((HEADERS, body(unsent, ending, seat)).into_response())
}

/// Holds the seat, since a stalled connection outlives its feed.
fn body(unsent: mpsc::Receiver<Bytes>, ending: oneshot::Receiver<Ending>, seat: Seat) -> Body {
    Body::from_stream(stream::unfold(Some((unsent, ending, seat)), async |open| {
        let (mut unsent, ending, seat) = open?;
        let (chunk, open) = match unsent.recv().await {
            Some(chunk) => (chunk, Some((unsent, ending, seat))),
            None => (ending.await.unwrap_or(Ending::INTERRUPTED).last_part().into(), None),
        };
        Some((Ok::<_, Infallible>(chunk), open))
    }))
}

/// Moves one subscription's events from its mailbox to its response.
struct Feed {
    state: Arc<State>,
    mailbox: Arc<Mailbox>,
    lease: Lease,
    parts: mpsc::Sender<Bytes>,
    _subscription: Subscription,
}

impl Feed {
    async fn run(mut self) -> Result<Infallible, Ending> {
        // Some proxies pass the headers on only with the first bytes of the body.
        self.send([[BOUNDARY, &part(HEARTBEAT)].concat()]).await?;
        let interval = self.state.ping_interval;
        let mut stopping = pin!(self.state.stopping.child_token().cancelled_owned());
        let mut timer = pin!(sleep_until(self.lease.next_ping(interval)));
        loop {
            tokio::select! {
                letters = self.mailbox.collect() => self.send(letters?.into_iter().flat_map(event)).await?,
                () = &mut timer => {
                    self.lease.check(&self.state).await?;
                    self.send([part(HEARTBEAT)]).await?;
                    timer.as_mut().reset(self.lease.next_ping(interval));
                }
                () = self.parts.closed() => return Err(Ending::INTERRUPTED),
                () = &mut stopping => return Err(Ending::STOPPING),
            }
        }
    }

    async fn send(&self, chunks: impl IntoIterator<Item = impl Into<Bytes>>) -> Result<(), Ending> {
        let sending = async {
            for chunk in chunks {
                self.parts.send(chunk.into()).await.map_err(|_| Ending::INTERRUPTED)?;
            }
            Ok(())
        };
        timeout(SEND_TIMEOUT, sending).await.map_err(|_| Ending::TOO_SLOW)?
    }
}
