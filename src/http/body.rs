//! Reading a request's body, within limits of size, time and memory.

use std::fs::File;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::StatusCode;
use futures_util::stream;
use http_body_util::{BodyExt, Limited};
use platform::blobs;
use platform::error::Error;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::error::Elapsed;
use tokio::time::timeout;

use super::rejection::{Rejection, reject};

const DISCARD_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_DISCARDED_BYTES: usize = 64 << 20;

/// Small bodies take no room, so a crowd of large ones cannot keep them out.
const FREE_BYTES: usize = 16 << 10;

pub struct Limits {
    pub what: &'static str,
    pub max_bytes: usize,
    pub time: Duration,
    /// The bytes of all such bodies that this process holds.
    pub room: Semaphore,
}

/// The room that a body takes, until this is dropped.
type Room<'a> = Option<SemaphorePermit<'a>>;

/// A body as it arrives.
struct Arriving<'a> {
    body: Body,
    limits: &'a Limits,
    bytes: usize,
    room: Room<'a>,
}

impl<'a> Arriving<'a> {
    async fn next(&mut self) -> Result<Option<Bytes>, Rejection> {
        let Limits { what, max_bytes, ref room, .. } = *self.limits;
        if self.bytes as u64 + self.body.size_hint().lower() > max_bytes as u64 {
            let message = format!("The {what} is larger than {} MiB.", max_bytes >> 20);
            return Err(Rejection(StatusCode::PAYLOAD_TOO_LARGE, Error::TooComplex(message)));
        }
        let Some(frame) = self.body.frame().await else { return Ok(None) };
        let frame =
            frame.map_err(|_| reject(StatusCode::BAD_REQUEST, "The body was cut short."))?;
        let chunk = frame.into_data().unwrap_or_default();
        self.bytes += chunk.len();
        if self.bytes > FREE_BYTES {
            let mut more = room
                .try_acquire_many(chunk.len() as u32)
                .map_err(|_| Error::unavailable("too many large requests are under way"))?;
            self.room.take().into_iter().for_each(|earlier| more.merge(earlier));
            self.room = Some(more);
        }
        Ok(Some(chunk))
    }

    fn end<T>(
        self,
        outcome: Result<Result<T, Rejection>, Elapsed>,
    ) -> Result<(T, Room<'a>), Rejection> {
        let late = |_| reject(StatusCode::REQUEST_TIMEOUT, "The body took too long to arrive.");
        Ok((outcome.map_err(late)?.inspect_err(|_| discard(self.body))?, self.room))
    }
}

pub async fn read(body: Body, limits: &Limits) -> Result<(Bytes, Room<'_>), Rejection> {
    let mut arriving = Arriving { body, limits, bytes: 0, room: None };
    let reading = timeout(limits.time, async {
        let mut bytes = Vec::new();
        while let Some(chunk) = arriving.next().await? {
            bytes.extend_from_slice(&chunk);
        }
        Ok(bytes.into())
    });
    let outcome = reading.await;
    arriving.end(outcome)
}

/// Into a temporary file.
pub async fn spool(body: Body, limits: &Limits) -> Result<(File, Room<'_>), Rejection> {
    let mut arriving = Arriving { body, limits, bytes: 0, room: None };
    let chunks = stream::try_unfold(&mut arriving, |arriving| async move {
        Ok(arriving.next().await?.map(|chunk| (chunk, arriving)))
    });
    let outcome = timeout(limits.time, blobs::spool(chunks)).await;
    arriving.end(outcome)
}

/// Closing on unread bytes resets the connection, and the client would never see the reason.
pub fn discard(body: Body) {
    tokio::spawn(timeout(DISCARD_TIMEOUT, async {
        let mut rest = Limited::new(body, MAX_DISCARDED_BYTES);
        while let Some(Ok(_)) = rest.frame().await {}
    }));
}
