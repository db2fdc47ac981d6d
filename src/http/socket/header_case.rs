//! Spells the headers of a handshake as RFC 6455 does. Python's `gql` finds
//! `Sec-WebSocket-Protocol` in no other letter case, and hyper writes names in lower case.
//!
//! hyper keeps the spelling for a response that carries its map of spellings, but makes that map
//! only as it parses a request. So it parses one, once, and ordinary requests pay nothing.

use std::convert::Infallible;

use axum::http::{Extensions, Request};
use axum::response::Response;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use tokio::sync::OnceCell;

const SAMPLE: &[u8] = b"GET / HTTP/1.1\r\nConnection: close\r\nUpgrade:\r\n\
    Sec-WebSocket-Accept:\r\nSec-WebSocket-Protocol:\r\n\r\n";

pub async fn spell_as_in_rfc(response: &mut Response) {
    static SPELLINGS: OnceCell<Extensions> = OnceCell::const_new();
    response.extensions_mut().extend(SPELLINGS.get_or_init(parse_sample).await.clone());
}

async fn parse_sample() -> Extensions {
    let parsed = Mutex::new(Extensions::new());
    let keep = service_fn(|request: Request<Incoming>| {
        *parsed.lock() = request.into_parts().0.extensions;
        std::future::ready(Ok::<Response, Infallible>(Response::default()))
    });
    let stream = TokioIo::new(tokio::io::join(SAMPLE, tokio::io::sink()));
    let _ = http1::Builder::new().preserve_header_case(true).serve_connection(stream, keep).await;
    parsed.into_inner()
}
