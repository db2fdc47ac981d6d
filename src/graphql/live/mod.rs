//! Delivers the journal's events to subscribers, executing each once for each audience.

mod audience;
mod hub;
mod mailbox;
mod presence;
mod subscriber;
mod topic;

use features::events::Event;
use platform::store::Recorded;

pub use self::hub::{Hub, Registration, Subscription};
pub use self::mailbox::{Closing, Letter, Mailbox};
pub use self::presence::Presence;
pub use self::topic::{Gauge, Topic};

pub struct Interest {
    pub topic: Topic,
    /// The position to replay from.
    pub after: Option<i64>,
}

/// Why a subscription's resolver is running.
#[derive(Clone)]
pub enum Moment {
    Opening,
    Event(Recorded<Event>),
    /// A gauge may have changed.
    Refresh,
    /// The events that the client asked for are gone.
    Gap {
        resumes_at: i64,
    },
}
