//! What a subscription listens to.

use entity::post::Kind;
use entity::{MemberId, PostId};
use features::events::{Event, Stream};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    Votes(PostId),
    Answers(PostId),
    Stream(Stream),
    Typing(MemberId),
    Gauge(Gauge),
}

/// A value rather than a series of events. It is sent at the start, and whenever it has changed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Gauge {
    Unread(MemberId),
    Viewers(PostId),
    NewQuestions,
    NewTimelineItems,
    ReviewQueue,
    BarPath(i64),
}

impl Topic {
    pub(super) fn all_of(event: &Event) -> impl Iterator<Item = Self> {
        let unresumable = match *event {
            Event::Voted { post, .. } => Some(Self::Votes(post.thread)),
            Event::Posted { post, .. } if post.kind == Kind::Answer => {
                Some(Self::Answers(post.thread))
            }
            Event::Posted { post, .. }
            | Event::Edited { post, .. }
            | Event::Deleted { post, .. }
            | Event::Restored { post, .. }
                if post.kind == Kind::Question =>
            {
                Some(Self::Gauge(Gauge::NewQuestions))
            }
            Event::CasesChanged => Some(Self::Gauge(Gauge::ReviewQueue)),
            Event::BarPathChanged { id } => Some(Self::Gauge(Gauge::BarPath(id))),
            Event::Typing { recipient, .. } => Some(Self::Typing(recipient)),
            Event::Notified { recipient: member, .. }
            | Event::InboxChanged { member }
            | Event::BlocksChanged { member }
            | Event::MessagesChanged { owner: member, .. } => {
                Some(Self::Gauge(Gauge::Unread(member)))
            }
            _ => None,
        };
        let moves_timelines = matches!(
            event,
            Event::TimelinesGrew
                | Event::Deleted { .. }
                | Event::Restored { .. }
                | Event::FollowChanged { .. }
                | Event::BlocksChanged { .. }
                | Event::Voted { .. }
        );
        let timelines = moves_timelines.then_some(Self::Gauge(Gauge::NewTimelineItems));
        unresumable.into_iter().chain(timelines).chain(Stream::of(event).map(Self::Stream))
    }

    /// The journal's stream that replays this topic, if it can be resumed.
    pub(super) fn stream(self) -> Option<String> {
        if let Self::Stream(stream) = self { Some(stream.name()) } else { None }
    }
}
