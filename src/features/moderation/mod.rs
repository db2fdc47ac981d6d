//! What staff do, and the reports that call for it.
//! Each act commits with its entry in the audit log.

pub mod announcements;
pub mod cases;
pub mod directory;
mod export;
pub(crate) mod feature;
pub mod post_acts;
pub mod queue;
pub mod reports;
pub mod sanctions;
pub mod site_settings;
pub mod usernames;
pub mod verdicts;
pub mod word_list;

use std::time::Duration;

use content::text;
use platform::error::{Mistake, Result, checked};
use platform::rate_limit::Limit;

const MAX_REASON_LENGTH: usize = 500;
pub(super) const PER_STAFF_MEMBER: Limit =
    Limit { name: "moderate", attempts: 1200, per: Duration::from_secs(600) };

/// What the member concerned will be told.
pub(super) fn reason(typed: String) -> Result<String> {
    if !text::shows_at_least(1, &typed) {
        return Err(Mistake::invalid("reason", "Give a reason. The member will see it.").into());
    }
    checked("reason", text::at_most(MAX_REASON_LENGTH, typed))
}
