use crate::registry::InExport::Included;
use crate::registry::OnErasure::Removed;
use crate::registry::{Counter, Registry};

pub fn register(feature: &mut Registry) {
    feature.table("follow").member("member_id", Removed, Included);
    feature.table("follower_count");
    feature.erases(|tx, erasure| Box::pin(super::forget(tx, erasure.member)));
    feature.exports(|export| Box::pin(super::export::write(export)));
    feature.counter(Counter {
        keys: ["source", "0"],
        counted: Some("SELECT source AS k0, 0 AS k1, 1 AS amount FROM follow"),
        is_sparse: true,
        ..Counter::of("follower_count", "followers")
    });
}
