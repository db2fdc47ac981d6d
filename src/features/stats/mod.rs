//! The site's figures by day.
//!
//! No request writes them. Visits wait in memory and counts in the journal, until the next save.

mod counts;
mod day;
pub(crate) mod feature;
mod report;
mod unsaved;
mod visits;

use platform::error::Result;

pub use self::counts::save as save_counts;
pub use self::day::Day;
pub use self::report::{Figures, MAX_LISTED_DAYS, Report, report};
pub use self::unsaved::UnsavedVisits;
use crate::Services;

pub async fn save(services: &Services) -> Result<()> {
    let visits = services.visits.save(&services.store).await;
    save_counts(services).await.and(visits)
}
