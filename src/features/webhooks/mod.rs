//! Tells other systems of public events. Writes `webhook` and `webhook_delivery`.
//! Only administrators see either.

mod delivery;
pub mod endpoints;
pub mod lookups;
mod message;

use platform::rate_limit::{HOUR, Limit};

pub use self::delivery::{HANDLER, deliver, prune, resend};

const PER_ADMINISTRATOR: Limit = Limit { name: "webhook", attempts: 1000, per: HOUR };
