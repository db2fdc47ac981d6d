//! Tells other systems of public events.
//! Only administrators see either.

mod delivery;
pub mod endpoints;
pub(crate) mod feature;
pub mod lookups;
mod message;

use platform::rate_limit::{HOUR, Limit};

pub use self::delivery::resend;

const PER_ADMINISTRATOR: Limit = Limit { name: "webhook", attempts: 1000, per: HOUR };
