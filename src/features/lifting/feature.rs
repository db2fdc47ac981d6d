use super::{analysis, bar_paths, lifts, videos};
use crate::registry::InExport::{Included, LeftOut};
use crate::registry::OnErasure::Removed;
use crate::registry::Registry;

pub fn register(feature: &mut Registry) {
    feature.table("lift").member("member_id", Removed, Included);
    feature.table("lift_standing").member(
        "member_id",
        Removed,
        LeftOut("it is made from the lifts"),
    );
    feature.table("bar_path").member("member_id", Removed, Included);
    feature.task(|services| async move {
        if services.site.has_lifting {
            services.store.run_external_jobs(|job| analysis::analyse(&services, job)).await;
        }
    });
    // The rest also runs while the module is off, since it may have been on.
    feature.prunes(|services| Box::pin(videos::prune(&services.store)));
    feature.erases(|tx, erasure| Box::pin(lifts::forget(tx, erasure.member)));
    feature.erases(|tx, erasure| Box::pin(bar_paths::forget(tx, erasure.member)));
    feature.exports(|export| Box::pin(super::export::write(export)));
}
