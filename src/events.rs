//! The events that features record and react to, and what each one outdates in the cache.
//!
//! They are stored as JSON in the journal and the outbox, so a released shape must stay readable.

use entity::post::Kind;
use entity::{MemberId, NotificationId, PostId};
use serde::{Deserialize, Serialize};

use crate::platform::cache::{Cache, Scope};
use crate::platform::store;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    MemberJoined {
        member: MemberId,
    },
    SignInRevoked {
        token_hash: String,
    },
    Posted {
        post: PostRef,
    },
    TagsCreated,
    /// Carries the counts, so that watchers get them in commit order.
    Voted {
        post: PostRef,
        voter: MemberId,
        is_upvote: bool,
        upvotes: i32,
        downvotes: i32,
    },
    Notified {
        recipient: MemberId,
        notification: NotificationId,
    },
    /// Rows arrived in bulk. Nobody is told of them.
    Imported,
}

/// A post and where it stands.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PostRef {
    pub id: PostId,
    pub kind: Kind,
    pub thread: PostId,
    pub parent: Option<PostId>,
    pub reply_to: Option<PostId>,
    pub author: Option<MemberId>,
}

impl From<&entity::post::Model> for PostRef {
    fn from(post: &entity::post::Model) -> Self {
        let (id, kind, thread) = (post.id, post.kind, post.thread_id());
        Self {
            id,
            kind,
            thread,
            parent: post.parent_id,
            reply_to: post.reply_to_id,
            author: post.author_id,
        }
    }
}

/// The groups of cached values that events outdate.
#[derive(Hash)]
pub enum Subject<'a> {
    Member(MemberId),
    Usernames,
    SignIn(&'a str),
    /// A post's row, with its counts.
    Post(PostId),
    /// A post's body, tags and credit.
    PostContent(PostId),
    /// The order of a post's answers or of its comments.
    Children(PostId, Kind),
    NewestQuestions,
    TopQuestions,
    Tags,
    VotesBy(MemberId),
}

impl Subject<'_> {
    pub fn scope(self) -> Option<Scope> {
        Some(Scope::of(self))
    }
}

/// The name of the stream that replays a member's notifications.
pub fn member_stream(member: MemberId) -> String {
    format!("member:{}", member.0)
}

impl store::Event for Event {
    fn stream(&self) -> Option<String> {
        match self {
            Self::Notified { recipient, .. } => Some(member_stream(*recipient)),
            _ => None,
        }
    }

    fn invalidate(&self, cache: &Cache) {
        let outdate = |subject: Subject<'_>| cache.invalidate(Scope::of(subject));
        match self {
            Self::MemberJoined { member } => {
                outdate(Subject::Member(*member));
                outdate(Subject::Usernames);
            }
            Self::SignInRevoked { token_hash } => outdate(Subject::SignIn(token_hash)),
            Self::Posted { post } => {
                outdate(Subject::Post(post.id));
                outdate(Subject::PostContent(post.id));
                if let Some(parent) = post.parent {
                    outdate(Subject::Post(parent));
                    outdate(Subject::Children(parent, post.kind));
                } else {
                    outdate(Subject::NewestQuestions);
                    outdate(Subject::TopQuestions);
                }
            }
            Self::TagsCreated => outdate(Subject::Tags),
            Self::Voted { post, voter, .. } => {
                outdate(Subject::Post(post.id));
                outdate(Subject::VotesBy(*voter));
                if let Some(author) = post.author {
                    outdate(Subject::Member(author));
                }
                match post.kind {
                    Kind::Question => outdate(Subject::TopQuestions),
                    Kind::Answer => outdate(Subject::Children(post.thread, Kind::Answer)),
                    Kind::Comment => {}
                }
            }
            Self::Notified { .. } => {}
            Self::Imported => cache.invalidate_all(),
        }
    }
}
