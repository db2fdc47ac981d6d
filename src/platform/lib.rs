//! What every feature stands on. The differences between the two deployments stay in here.

pub mod alarm;
pub mod blobs;
pub mod budget;
pub mod bus;
pub mod cache;
pub mod clock;
pub mod db;
pub mod digest;
pub mod error;
pub mod folders;
pub mod mail;
pub mod oidc;
pub mod page;
pub mod progress;
pub mod rate_limit;
pub mod redis;
pub mod request_id;
pub mod sms;
pub mod store;
pub mod texts;
pub mod throttle;
pub mod web;
pub mod webhook;
pub mod workers;
