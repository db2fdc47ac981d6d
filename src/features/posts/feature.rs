use std::time::Duration;

use super::{cascade, disowning, score_changes};
use crate::registry::InExport::Included;
use crate::registry::OnErasure::Removed;
use crate::registry::{Counter, Registry};

pub fn register(feature: &mut Registry) {
    feature.table("post").member("author_id", Removed, Included);
    feature.table("withheld_post").member("author_id", Removed, Included);
    feature.table("tag").member("described_by", Removed, Included);
    feature.tables(&["post_text", "post_credit", "post_revision", "post_tag", "score_change"]);
    feature.external_job(|services, job| Box::pin(cascade::finish(&services.store, job)));
    feature.saves("view counts", Duration::from_secs(5), |services| {
        Box::pin(services.views.save(&services.store))
    });
    feature.prunes(|services| Box::pin(score_changes::prune(&services.store)));
    feature.erases(|tx, erasure| {
        Box::pin(disowning::forget(tx, erasure.member, erasure.purges_posts))
    });
    feature.exports(|export| Box::pin(super::export::write(export)));
    // What went out of sight only with its parent, state 4, still counts on it.
    feature.counter(Counter {
        counted: Some(
            "SELECT parent_id AS k0, 0 AS k1, 1 AS amount FROM post \
             WHERE kind = 2 AND visibility IN (0, 4)",
        ),
        ..Counter::of("post", "answer_count")
    });
    feature.counter(Counter {
        counted: Some(
            "SELECT parent_id AS k0, 0 AS k1, 1 AS amount FROM post \
             WHERE kind = 3 AND visibility IN (0, 4)",
        ),
        ..Counter::of("post", "comment_count")
    });
    feature.counter(Counter {
        counted: Some(
            "SELECT tag_id AS k0, 0 AS k1, 1 AS amount FROM post_tag JOIN post ON id = post_id \
             WHERE visibility = 0",
        ),
        ..Counter::of("tag", "question_count")
    });
}
