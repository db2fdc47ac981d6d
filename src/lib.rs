//! wenda, a Q&A community server. See docs/architecture.md for how the parts fit.

pub mod app;
pub mod cli;
pub mod config;
mod content;
mod events;
mod features;
mod graphql;
mod http;
mod platform;
#[cfg(any(test, fuzzing))]
pub mod properties;
