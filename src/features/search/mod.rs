//! Finding questions by their words, and members and tags by the start of their names.

mod backlog;
mod candidates;
pub mod check;
mod documents;
pub(crate) mod feature;
mod indexer;
pub mod prefixes;
mod questions;
mod similar;

use platform::error::{Error, Result};

pub use self::indexer::{build, index_during};
pub use self::questions::{Hit, Query, Search};
pub use self::similar::similar_questions;

const MAX_QUERY_LENGTH: usize = 256;
/// The phrases after these are ignored.
const MAX_PHRASES: usize = 24;
/// How many posts each look-up in the index puts forward for ranking.
const CANDIDATES: u16 = 300;

fn check_length(argument: &str, text: &str) -> Result<()> {
    if text.chars().nth(MAX_QUERY_LENGTH).is_some() {
        let message = format!("`{argument}` has at most {MAX_QUERY_LENGTH} characters.");
        return Err(Error::BadInput(message));
    }
    Ok(())
}
