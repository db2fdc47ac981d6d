//! wenda, a Q&A community server. See docs/architecture.md for how the parts fit.

pub mod app;
pub mod cli;
pub mod config;
mod http;
#[cfg(any(test, fuzzing))]
pub mod properties;
