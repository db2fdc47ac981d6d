//! Times and counts operations, for the metrics and the log. No label comes from a client.

use std::time::Duration;

use async_graphql::parser::types::OperationType;
use platform::request_id::RequestId;
use platform::throttle::OncePerSecond;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use super::Reply;
use super::document::Plan;

pub struct Meters {
    slow: Duration,
    slow_logging: OncePerSecond,
    durations: Family<[(&'static str, &'static str); 1], Histogram>,
    errors: Family<[(&'static str, String); 1], Counter>,
}

impl Meters {
    pub fn new(slow: Duration) -> Self {
        // From a quarter of a millisecond to 16 seconds.
        let histogram: fn() -> Histogram = || Histogram::new(exponential_buckets(0.00025, 2.0, 17));
        let durations = Family::new_with_constructor(histogram);
        Self { slow, slow_logging: OncePerSecond::new(), durations, errors: Family::default() }
    }

    pub fn register(&self, registry: &mut Registry) {
        let help = "The time to execute a query or a mutation";
        registry.register("operation_duration_seconds", help, self.durations.clone());
        registry.register("errors", "Errors in replies to operations", self.errors.clone());
    }

    pub(super) fn count_errors(&self, reply: &Reply) {
        for code in reply.codes() {
            self.errors.get_or_create(&[("code", code.to_owned())]).inc();
        }
    }

    pub(super) fn time(&self, operation: &Plan, spent: Duration) {
        let kind = if operation.kind() == OperationType::Query { "query" } else { "mutation" };
        self.durations.get_or_create(&[("kind", kind)]).observe(spent.as_secs_f64());
        if spent >= self.slow && self.slow_logging.is_due() {
            tracing::warn!(
                request_id = %RequestId::current(),
                kind,
                name = operation.name(),
                fields = operation.root_fields(),
                ms = spent.as_millis() as u64,
                "slow operation"
            );
        }
    }
}
