//! The bytes of a socket's handshake, which some clients read by letter case.

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use crate::support::*;

#[tokio::test]
async fn the_subprotocol_header_is_spelled_as_in_the_rfc() {
    let (_site, node) = Site::running().await;
    let mut stream = TcpStream::connect(&node.address).await.unwrap();
    let request = "GET /graphql HTTP/1.1\r\nhost: wenda\r\nconnection: upgrade\r\nupgrade: websocket\r\n\
        sec-websocket-version: 13\r\nsec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\
        sec-websocket-protocol: graphql-transport-ws\r\n\r\n";
    stream.write_all(request.as_bytes()).await.unwrap();
    let (mut reply, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") {
        assert_ne!(reply.read_line(&mut head).await.unwrap(), 0, "{head}");
    }
    assert!(head.contains("\r\nSec-WebSocket-Protocol: graphql-transport-ws\r\n"), "{head}");
}
