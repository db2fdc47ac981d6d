use super::{compaction, runner, standings};
use crate::registry::Registry;

pub fn register(feature: &mut Registry) {
    feature.tables(&["standing", "past_standing", "rank_due", "rank_progress"]);
    feature.task(|services| async move { runner::keep_ranking(&services.store).await });
    feature.task(|services| async move { compaction::keep_compacting(&services.store).await });
    feature.erases(|tx, erasure| Box::pin(standings::forget(tx, erasure.member)));
}
