use super::{removal, uses};
use crate::registry::InExport::Included;
use crate::registry::OnErasure::Removed;
use crate::registry::Registry;

pub fn register(feature: &mut Registry) {
    feature.table("upload").member("owner_id", Removed, Included);
    feature.table("upload_use");
    feature.handler(uses::HANDLER);
    feature.external_job(|services, files| Box::pin(removal::delete_files(services, files)));
    feature.prunes(|services| Box::pin(removal::sweep(&services.store)));
    feature.erases(|tx, erasure| Box::pin(removal::forget(tx, erasure.member)));
    feature.exports(|export| Box::pin(super::export::write(export)));
}
