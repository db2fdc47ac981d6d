//! The suite, through real HTTP and WebSocket.
//!
//! It runs on SQLite, or on PostgreSQL and Redis when WENDA_TEST_DATABASE_URL and
//! WENDA_TEST_REDIS_URL are set. The tests that need those two are ignored by default.

#![allow(clippy::unwrap_used)]

mod accounts;
mod batching;
mod cluster;
mod community;
mod durability;
mod edits;
mod follows;
mod fragments;
mod http;
mod import;
mod limits;
mod lists;
mod live;
mod markdown;
mod messages;
mod multipart;
mod notifications;
mod posts;
mod profiles;
mod sockets;
mod startup;
mod structure;
mod support;
mod timeline;
mod votes;
