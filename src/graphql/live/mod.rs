//! Delivers the journal's events to subscribers, executing each once for each audience.

mod audience;
mod hub;
mod mailbox;
mod subscriber;

use entity::post::Kind;
use entity::{MemberId, PostId};

pub use self::hub::{Hub, Registration, Subscription};
pub use self::mailbox::{Closing, Letter, Mailbox};
use crate::events::{self, Event};
use crate::platform::store::Recorded;

/// What a subscription listens to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    Votes(PostId),
    Answers(PostId),
    Inbox(MemberId),
}

impl Topic {
    fn of(event: &Event) -> Option<Self> {
        match event {
            Event::Voted { post, .. } => Some(Self::Votes(post.thread)),
            Event::Posted { post } if post.kind == Kind::Answer => Some(Self::Answers(post.thread)),
            Event::Notified { recipient, .. } => Some(Self::Inbox(*recipient)),
            _ => None,
        }
    }

    /// The journal's stream that replays this topic, if it can be resumed.
    fn stream(self) -> Option<String> {
        match self {
            Self::Inbox(member) => Some(events::member_stream(member)),
            Self::Votes(_) | Self::Answers(_) => None,
        }
    }
}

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
    /// The events that the client asked for are gone.
    Gap {
        resumes_at: i64,
    },
}
