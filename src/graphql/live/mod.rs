//! Delivers the journal's events to subscribers, executing each once for each audience.

mod audience;
mod hub;
mod mailbox;
mod subscriber;

use entity::PostId;
use entity::post::Kind;

pub use self::hub::{Hub, Registration, Subscription};
pub use self::mailbox::{Closing, Letter, Mailbox};
use crate::events::{Event, Stream};
use crate::platform::store::Recorded;

/// What a subscription listens to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    Votes(PostId),
    Answers(PostId),
    Stream(Stream),
}

impl Topic {
    fn all_of(event: &Event) -> impl Iterator<Item = Self> {
        let unresumable = match event {
            Event::Voted { post, .. } => Some(Self::Votes(post.thread)),
            Event::Posted { post, .. } if post.kind == Kind::Answer => {
                Some(Self::Answers(post.thread))
            }
            _ => None,
        };
        unresumable.into_iter().chain(Stream::of(event).map(Self::Stream))
    }

    /// The journal's stream that replays this topic, if it can be resumed.
    fn stream(self) -> Option<String> {
        if let Self::Stream(stream) = self { Some(stream.name()) } else { None }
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
