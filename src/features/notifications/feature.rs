use super::{handler, recount, settings};
use crate::registry::InExport::{Included, LeftOut};
use crate::registry::OnErasure::{Kept, Removed};
use crate::registry::{Counter, Registry};

pub fn register(feature: &mut Registry) {
    let reason = "it is part of another member's inbox";
    feature.table("notification").member("recipient_id", Removed, Included).member(
        "actor_id",
        Kept(reason),
        LeftOut(reason),
    );
    feature.table("notified_upvote").member("voter_id", Kept(reason), LeftOut(reason));
    feature.table("muted_notification").member("member_id", Removed, Included);
    feature.handler(handler::HANDLER);
    feature.external_job(|services, job| Box::pin(recount::finish(&services.store, job)));
    feature.erases(|tx, erasure| Box::pin(settings::forget(tx, erasure.member)));
    feature.exports(|export| Box::pin(super::export::write(export)));
    feature.counter(Counter {
        only: "kind = 3",
        base: "(SELECT COUNT(*) FROM notified_upvote \
               WHERE notified_upvote.post_id = notification.post_id)",
        ..Counter::of("notification", "actor_count")
    });
}
