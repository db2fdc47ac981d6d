//! Which events a subscriber can resume from a cursor.

use entity::{MemberId, PostId};

use super::Event;

/// A sequence of events that a subscriber can resume.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stream {
    /// A member's notifications.
    Member(MemberId),
    /// What happens to the posts of a question, apart from votes.
    Thread(PostId),
    Messages(MemberId),
}

impl Stream {
    /// As stored in the journal.
    pub fn name(self) -> String {
        match self {
            Self::Member(member) => format!("member:{}", member.0),
            Self::Thread(question) => format!("thread:{}", question.0),
            Self::Messages(member) => format!("messages:{}", member.0),
        }
    }

    pub fn of(event: &Event) -> Option<Self> {
        match event {
            Event::MessagesChanged { owner, .. } => Some(Self::Messages(*owner)),
            Event::Notified { recipient, .. } => Some(Self::Member(*recipient)),
            Event::Posted { post, .. }
            | Event::Edited { post, .. }
            | Event::Deleted { post, .. }
            | Event::Restored { post, .. }
            | Event::Marked { post }
            | Event::AcceptanceChanged { post, .. } => Some(Self::Thread(post.thread)),
            _ => None,
        }
    }
}
