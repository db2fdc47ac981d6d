//! The suite, through real HTTP and WebSocket.
//!
//! It runs on SQLite, or on PostgreSQL and Redis when WENDA_TEST_DATABASE_URL and
//! WENDA_TEST_REDIS_URL are set. The tests that need those two, or an S3 server, are ignored by default.

#![allow(clippy::unwrap_used)]

mod abuse;
mod accounts;
mod backup;
mod bar_paths;
mod batching;
mod budgets;
mod cache;
mod check;
mod cluster;
mod community;
mod consistency;
mod durability;
mod edits;
mod follows;
mod formats;
mod fragments;
mod handshake;
mod hiding;
mod http;
mod images;
mod images_large;
mod import;
mod import_crawl;
mod import_file;
mod lifting;
mod limits;
mod lists;
mod live;
mod mail;
mod mail_refusals;
mod markdown;
mod mentions;
mod messages;
mod metering;
mod moderation;
mod monitoring;
mod multipart;
mod notifications;
mod overload;
mod own_data;
mod parsers;
mod password_changes;
mod permissions;
mod phone;
mod posts;
mod profiles;
mod ranking;
mod recovery;
mod roles;
mod sample;
mod search;
mod second_factor;
mod sessions;
mod shared_json;
mod sockets;
mod startup;
mod statistics;
mod structure;
mod support;
mod timeline;
mod translation;
mod typed_text;
mod upload_uses;
mod uploads;
mod validation;
mod votes;
mod web_app;
mod webhooks;
mod word_filter;
mod word_matching;
mod write_lock;
