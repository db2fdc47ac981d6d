use super::delivery;
use crate::registry::Registry;

pub fn register(feature: &mut Registry) {
    feature.tables(&["webhook", "webhook_delivery"]);
    feature.handler(delivery::HANDLER);
    feature.external_job(|services, attempt| Box::pin(delivery::deliver(services, attempt)));
    feature.prunes(|services| Box::pin(delivery::prune(&services.store)));
}
