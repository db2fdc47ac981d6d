use super::finish;
use crate::registry::Registry;

pub fn register(feature: &mut Registry) {
    feature.external_job(|services, erasure| Box::pin(finish(&services.store, erasure)));
}
