//! Who sent a request.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use axum::extract::{self, ConnectInfo, Request};
use axum::http::HeaderMap;
use axum::http::header::{ACCEPT_LANGUAGE, AUTHORIZATION, USER_AGENT};
use axum::middleware::Next;
use axum::response::Response;
use content::translation::Language;
use graphql::Client;
use ipnet::IpNet;
use platform::digest::sha256_hex;

use super::{State, cookie, preferences};

const MAX_USER_AGENT_BYTES: usize = 256;

/// A request with a bearer token is never taken for the cookie's member.
pub fn identify(state: &State, peer: SocketAddr, headers: &HeaderMap) -> Client {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
    // A proxy's Basic credentials say nothing to wenda.
    let bearer = text(AUTHORIZATION).and_then(token_hash);
    let cookie = if bearer.is_none() { cookie::token(state, headers) } else { None };
    let address = address(peer, headers, &state.trusted_proxies);
    Client {
        address,
        budget: state.budgets.of(address),
        user_agent: text(USER_AGENT)
            .map(|agent| agent.get(..MAX_USER_AGENT_BYTES).unwrap_or(agent).into()),
        is_by_cookie: cookie.is_some(),
        language: preferences::best(text(ACCEPT_LANGUAGE).unwrap_or_default(), Language::of_tag)
            .unwrap_or_default(),
        token_hash: bearer.or(cookie.as_deref().map(sha256_hex)),
    }
}

/// Makes a request wait for its address's turn, and charges its time.
pub async fn within_budget(
    extract::State(state): extract::State<Arc<State>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let budget = state.budgets.of(address(peer, request.headers(), &state.trusted_proxies));
    let is_upload = !request.method().is_safe();
    let _turn = if is_upload { budget.admit_upload().await } else { budget.admit(0).await };
    budget.timed(next.run(request)).await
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
    network(address)
}

/// The address that a connection counts against. `None` for a trusted proxy, which serves many.
pub fn of_peer(state: &State, peer: SocketAddr) -> Option<IpAddr> {
    let address = peer.ip().to_canonical();
    (!state.trusted_proxies.iter().any(|it| it.contains(&address))).then(|| network(address))
}

/// An IPv6 client has a whole /64.
fn network(address: IpAddr) -> IpAddr {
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
