use std::time::Duration;

use crate::registry::Registry;

pub fn register(feature: &mut Registry) {
    feature.tables(&["daily_visit", "daily_count", "count_mark"]);
    feature.saves("statistics", Duration::from_secs(5), |services| Box::pin(super::save(services)));
}
