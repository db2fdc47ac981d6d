//! A socket's bytes. Its read buffer grows to the longest message and never shrinks, so that much
//! counts against its address.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use platform::budget::{Budget, Reservation};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use crate::http::MAX_MESSAGE_BYTES;

/// The default is 128 KiB for each socket.
const READ_BUFFER_BYTES: usize = 1 << 10;
/// This one grows only as far as it is used.
const WRITE_BUFFER_BYTES: usize = 4 << 10;

pub type Socket = WebSocketStream<Counted>;

pub async fn open(upgraded: Upgraded, budget: &Budget) -> Socket {
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(WRITE_BUFFER_BYTES)
        .max_message_size(Some(MAX_MESSAGE_BYTES))
        .max_frame_size(Some(MAX_MESSAGE_BYTES));
    let (io, memory) = (TokioIo::new(upgraded), budget.reservation());
    let counted = Counted { io, message_bytes: 0, longest: 0, memory };
    WebSocketStream::from_raw_socket(counted, Role::Server, Some(config)).await
}

/// Fails to read, with [`io::ErrorKind::OutOfMemory`], when the address is over its budget.
pub struct Counted {
    io: TokioIo<Upgraded>,
    message_bytes: usize,
    longest: usize,
    memory: Reservation,
}

impl Counted {
    pub fn end_message(&mut self) {
        self.message_bytes = 0;
    }
}

impl AsyncRead for Counted {
    fn poll_read(
        mut self: Pin<&mut Self>,
        task: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let (this, before) = (&mut *self, buffer.filled().len());
        ready!(Pin::new(&mut this.io).poll_read(task, buffer))?;
        this.message_bytes += buffer.filled().len() - before;
        if this.message_bytes > this.longest.max(READ_BUFFER_BYTES) {
            this.longest = this.message_bytes.min(MAX_MESSAGE_BYTES);
            this.memory.resize(this.longest).map_err(|_| io::ErrorKind::OutOfMemory)?;
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Counted {
    fn poll_write(
        mut self: Pin<&mut Self>,
        task: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.io).poll_write(task, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.io).poll_flush(task)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.io).poll_shutdown(task)
    }
}
