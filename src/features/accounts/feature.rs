use super::{closing, mail, sign_ins};
use crate::registry::InExport::{Included, LeftOut};
use crate::registry::OnErasure::{Kept, Removed};
use crate::registry::{Counter, Registry};

pub fn register(feature: &mut Registry) {
    feature.table("member").member(
        "id",
        Kept("the row is blanked, so that old votes stand"),
        Included,
    );
    feature.table("credential").member("member_id", Removed, Included);
    feature.table("sign_in").member("member_id", Removed, Included);
    feature.table("ticket").member("member_id", Removed, LeftOut("tickets are secrets"));
    feature.table("reputation_change").member("member_id", Removed, Included);
    feature.external_job(|services, job| Box::pin(mail::deliver(services, job)));
    feature.prunes(|services| Box::pin(sign_ins::prune(&services.store)));
    feature.prunes(|services| Box::pin(services.mailer.prune()));
    feature.erases(|tx, erasure| Box::pin(closing::forget(tx, erasure.member)));
    feature.exports(|export| Box::pin(super::export::write(export)));
    feature.counter(Counter {
        only: "NOT is_erased",
        base: "base_reputation",
        counted: Some("SELECT member_id AS k0, 0 AS k1, points AS amount FROM reputation_change"),
        ..Counter::of("member", "reputation")
    });
}
