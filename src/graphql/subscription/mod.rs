//! Each resolver runs once when a client subscribes, to say what it wants, and then once for each
//! event, to yield what there is to say of it. `live` does the waiting in between.

mod feeds;
mod personal;
mod threads;

use async_graphql::MergedSubscription;
use features::events::Event;
use platform::error::Result;

use super::context::Execution;
use super::id;
use super::live::{Gauge, Interest, Moment, Topic};
use super::staff::review::StaffSubscriptions;

/// Live events, over a WebSocket or multipart HTTP.
#[derive(Default, MergedSubscription)]
pub struct Subscription(
    threads::ThreadSubscriptions,
    personal::PersonalSubscriptions,
    feeds::FeedSubscriptions,
    StaffSubscriptions,
    super::lifting::BarPathSubscriptions,
);

/// A position in the journal with its event, or with none where events were lost.
type Step<'a> = (i64, Option<&'a Event>);

/// `None` while the subscription is being opened.
fn at_hand(execution: &Execution) -> Option<Step<'_>> {
    match execution.moment.as_ref()? {
        Moment::Opening | Moment::Refresh => None,
        Moment::Event(recorded) => Some((recorded.position, Some(&recorded.event))),
        Moment::Gap { resumes_at } => Some((*resumes_at, None)),
    }
}

/// The step at hand. If there is none, this opens the subscription.
fn step_of(execution: &Execution, topic: Topic, after: Option<String>) -> Result<Option<Step<'_>>> {
    let step = at_hand(execution);
    if step.is_none() {
        execution.set_interest(Interest {
            topic,
            after: after.as_deref().map(id::event_position).transpose()?,
        });
    }
    Ok(step)
}

/// Whether to read the gauge now. If not, this opens the subscription.
pub(super) fn is_reading(execution: &Execution, gauge: Gauge) -> bool {
    execution.set_interest(Interest { topic: Topic::Gauge(gauge), after: None });
    matches!(execution.moment, Some(Moment::Refresh))
}
