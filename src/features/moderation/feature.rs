use super::{cases, sanctions};
use crate::registry::InExport::Included;
use crate::registry::OnErasure::Removed;
use crate::registry::Registry;

pub fn register(feature: &mut Registry) {
    feature.table("review_case").member("member_id", Removed, Included);
    feature.table("report").member("reporter_id", Removed, Included);
    feature.table("announcement");
    feature.handler(cases::HANDLER);
    feature.external_job(|services, sweep| Box::pin(sanctions::finish(&services.store, sweep)));
    feature.erases(|tx, erasure| Box::pin(cases::forget(tx, erasure.member)));
    feature.exports(|export| Box::pin(super::export::write(export)));
}
