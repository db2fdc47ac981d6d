//! Who sent a request.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use ipnet::IpNet;

use crate::graphql::Client;
use crate::platform::digest::sha256_hex;

pub fn identify(peer: SocketAddr, headers: &HeaderMap, trusted_proxies: &[IpNet]) -> Client {
    let authorization = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok());
    Client {
        address: address(peer, headers, trusted_proxies),
        token_hash: authorization.and_then(token_hash),
    }
}

/// The SHA-256 of the token in `Bearer <token>`.
pub fn token_hash(authorization: &str) -> Option<String> {
    let (scheme, token) = authorization.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| sha256_hex(token.trim()))
}

/// Walks X-Forwarded-For from the right, for as long as each hop was added by a trusted proxy.
fn address(peer: SocketAddr, headers: &HeaderMap, trusted_proxies: &[IpNet]) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").into_iter().rev();
    let mut hops =
        lines.flat_map(|line| line.as_bytes().rsplit(|byte| *byte == b',')).map(parse_hop);
    let mut address = peer.ip().to_canonical();
    while trusted_proxies.iter().any(|proxies| proxies.contains(&address))
        && let Some(Some(hop)) = hops.next()
    {
        address = hop.to_canonical();
    }
    match address {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        IpAddr::V4(_) => address,
    }
}

/// Some proxies add the port.
fn parse_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().ok().or_else(|| Some(hop.parse::<SocketAddr>().ok()?.ip()))
}
