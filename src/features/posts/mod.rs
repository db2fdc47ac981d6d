//! Questions, answers, comments and tags.

pub mod accept;
pub mod access;
pub mod blocks_of_ids;
pub mod cascade;
pub mod disowning;
mod draft;
pub mod edit;
pub(crate) mod export;
pub(crate) mod feature;
pub mod lists;
pub mod lookups;
pub mod marks;
pub mod preview;
mod publish;
pub mod removal;
pub mod revisions;
pub mod rows;
pub mod score_changes;
pub mod tag_lookups;
pub mod tags;
pub mod views;
pub mod withholding;

use std::time::Duration;

use platform::rate_limit::Limit;

pub use self::draft::{Body, MAX_TAGS, TITLE_LENGTH};
pub use self::publish::{Form, Target, publish};

/// Editing, deleting, restoring and accepting share one allowance.
const CHANGES_PER_MEMBER: Limit =
    Limit { name: "change", attempts: 120, per: Duration::from_secs(600) };
