use super::{push, readers};
use crate::registry::InExport::LeftOut;
use crate::registry::OnErasure::{Kept, Removed};
use crate::registry::Registry;

pub fn register(feature: &mut Registry) {
    let derived = LeftOut("it is made from posts, votes and follows");
    feature.table("activity").member(
        "actor_id",
        Kept("timelines check each activity as they are read"),
        derived,
    );
    feature.table("timeline").member("member_id", Removed, derived);
    feature.table("timeline_entry").member("member_id", Removed, derived);
    feature.tables(&["activity_source", "pulled_source"]);
    feature.handler(push::HANDLER);
    feature.prunes(|services| Box::pin(readers::prune(&services.store)));
    feature.erases(|tx, erasure| Box::pin(readers::clear(tx, erasure.member)));
}
