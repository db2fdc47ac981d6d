//! The events that features record and react to, and what each one outdates in the cache.
//!
//! They are stored as JSON in the journal and the outbox, so a released shape must stay readable.

use entity::post::Kind;
use entity::{MemberId, MessageId, NotificationId, PostId, Source, TagId};
use serde::{Deserialize, Serialize};

use crate::platform::cache::{Cache, Scope};
use crate::platform::store;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    MemberJoined {
        member: MemberId,
    },
    ProfileChanged {
        member: MemberId,
    },
    SignInRevoked {
        token_hash: String,
    },
    /// It was used, and lasts longer.
    SignInRenewed {
        token_hash: String,
    },
    /// Its member was activated, or has another role.
    SignInRightsChanged {
        token_hash: String,
    },
    SettingsChanged,
    PostHeld {
        post: PostId,
    },
    /// By a moderator. `Deleted` says that it went out of sight.
    PostHidden {
        post: PostRef,
    },
    MessageHeld {
        message: MessageId,
        reason: String,
    },
    CasesChanged,
    /// Its notifications go on with the members after this one.
    Announced {
        announcement: i64,
        after: MemberId,
    },
    /// A moderator pinned, featured, locked or closed a question, or took that back.
    Marked {
        post: PostRef,
    },
    UploadsChanged {
        stems: Vec<String>,
    },
    /// Some of what a deleted account left behind was removed.
    Erased,
    Posted {
        post: PostRef,
        mentioned: Vec<MemberId>,
    },
    /// `mentioned` holds only those whom the edit added.
    Edited {
        post: PostRef,
        editor: MemberId,
        mentioned: Vec<MemberId>,
    },
    /// Or held or hidden. `under` holds the answers and comments that went with it.
    Deleted {
        post: PostRef,
        under: Vec<PostId>,
    },
    Restored {
        post: PostRef,
        under: Vec<PostId>,
    },
    /// These members' answers went out of sight with their question, or returned with it.
    AnswersMoved {
        authors: Vec<MemberId>,
    },
    AcceptanceChanged {
        post: PostRef,
        asker: Option<MemberId>,
        is_accepted: bool,
    },
    Viewed {
        questions: Vec<PostId>,
    },
    TagsChanged {
        tags: Vec<TagId>,
    },
    /// Carries the counts, so that watchers get them in commit order.
    Voted {
        post: PostRef,
        voter: MemberId,
        is_upvote: bool,
        /// A vote that is neither was withdrawn.
        #[serde(default)]
        is_downvote: bool,
        upvotes: i32,
        downvotes: i32,
    },
    BookmarksChanged {
        member: MemberId,
    },
    Notified {
        recipient: MemberId,
        notification: NotificationId,
    },
    /// Notifications were read, or went or returned with their post.
    InboxChanged {
        member: MemberId,
    },
    /// An answer's notifications go on with the question's follows after this one.
    FollowersLeftToTell {
        post: PostRef,
        after: i64,
    },
    FollowChanged {
        member: MemberId,
        source: Source,
        is_following: bool,
    },
    BlocksChanged {
        member: MemberId,
    },
    TimelinesGrew,
    /// Questions or members moved in the ranked lists.
    Ranked,
    /// One for each participant whom it concerns.
    MessagesChanged {
        owner: MemberId,
        other: MemberId,
        change: MessageChange,
        message: MessageId,
    },
    /// This one and the next are signals, which are never stored.
    Typing {
        typist: MemberId,
        recipient: MemberId,
    },
    /// How many of a node's subscribers are viewing each question.
    Viewing {
        node: u64,
        counts: Vec<(PostId, u32)>,
    },
    LiftsChanged,
    BarPathChanged {
        id: i64,
    },
    /// Rows arrived in bulk. Nobody is told of them.
    Imported,
    /// `wenda check` mended counters, some perhaps of these members.
    Recounted {
        members: Vec<MemberId>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MessageChange {
    Added,
    Read,
    Deleted,
    Cleared,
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

/// How many post ids share an entry of a member's votes.
pub const VOTE_BLOCK: i64 = 1024;

pub fn start_of_vote_block(post: PostId) -> i64 {
    post.0 - post.0 % VOTE_BLOCK
}

/// The groups of cached values that events outdate.
#[derive(Hash)]
pub enum Subject<'a> {
    /// A member's row and reputation history.
    Member(MemberId),
    Usernames,
    Settings,
    SignIn(&'a str),
    Upload(&'a str),
    /// A post's row, with its counts.
    Post(PostId),
    /// A post's body, tags, credit and revisions.
    PostContent(PostId),
    /// A post's answers or its comments: which, and in what order.
    Children(PostId, Kind),
    PostsBy(MemberId),
    /// The lists of questions that no vote or answer changes.
    Questions,
    QuestionsByCounts,
    /// The ranked lists of questions, and the leaderboards.
    Standings,
    Tag(TagId),
    /// The names and the order of all tags.
    Tags,
    /// A member's votes on the block of post ids that starts here.
    VotesBy(MemberId, i64),
    BookmarksOf(MemberId),
    BlocksBy(MemberId),
    FollowsBy(MemberId),
    FollowersOf(Source),
    /// The strength leaderboards.
    Lifts,
}

impl Subject<'_> {
    pub fn scope(self) -> Option<Scope> {
        Some(Scope::of(self))
    }
}

impl store::Event for Event {
    fn stream(&self) -> Option<String> {
        Stream::of(self).map(Stream::name)
    }

    fn invalidate(&self, cache: &Cache) {
        let outdate = |subject: Subject<'_>| cache.invalidate(Scope::of(subject));
        match self {
            Self::MemberJoined { member } | Self::ProfileChanged { member } => {
                outdate(Subject::Member(*member));
                outdate(Subject::Usernames);
                outdate(Subject::Standings);
            }
            Self::SignInRevoked { token_hash }
            | Self::SignInRenewed { token_hash }
            | Self::SignInRightsChanged { token_hash } => outdate(Subject::SignIn(token_hash)),
            Self::UploadsChanged { stems } => {
                stems.iter().for_each(|stem| outdate(Subject::Upload(stem)))
            }
            Self::SettingsChanged => outdate(Subject::Settings),
            Self::Posted { post, .. } | Self::Edited { post, .. } | Self::Marked { post } => {
                outdate_post_and_lists(post, outdate)
            }
            Self::Deleted { post, under } | Self::Restored { post, under } => {
                outdate_post_and_lists(post, outdate);
                for id in under.iter().copied().chain([post.id]) {
                    outdate(Subject::Post(id));
                    outdate(Subject::Children(id, Kind::Answer));
                    outdate(Subject::Children(id, Kind::Comment));
                }
            }
            Self::AnswersMoved { authors } => {
                authors.iter().for_each(|author| outdate(Subject::PostsBy(*author)))
            }
            Self::AcceptanceChanged { post, .. } => outdate_standing(post, outdate),
            Self::Viewed { questions } => {
                questions.iter().for_each(|id| outdate(Subject::Post(*id)))
            }
            Self::TagsChanged { tags } => {
                tags.iter().for_each(|id| outdate(Subject::Tag(*id)));
                outdate(Subject::Tags);
            }
            Self::Voted { post, voter, .. } => {
                outdate_standing(post, outdate);
                outdate(Subject::VotesBy(*voter, start_of_vote_block(post.id)));
            }
            Self::Ranked => outdate(Subject::Standings),
            Self::BookmarksChanged { member } => outdate(Subject::BookmarksOf(*member)),
            Self::BlocksChanged { member } => outdate(Subject::BlocksBy(*member)),
            Self::FollowChanged { member, source, .. } => {
                outdate(Subject::FollowsBy(*member));
                outdate(Subject::FollowersOf(*source));
            }
            Self::LiftsChanged => outdate(Subject::Lifts),
            Self::BarPathChanged { .. }
            | Self::Notified { .. }
            | Self::PostHeld { .. }
            | Self::PostHidden { .. }
            | Self::MessageHeld { .. }
            | Self::CasesChanged
            | Self::Announced { .. }
            | Self::InboxChanged { .. }
            | Self::FollowersLeftToTell { .. }
            | Self::TimelinesGrew
            | Self::MessagesChanged { .. }
            | Self::Typing { .. }
            | Self::Viewing { .. } => {}
            Self::Imported | Self::Erased | Self::Recounted { .. } => cache.invalidate_all(),
        }
    }
}

/// A post, the lists that may hold it, and the parent that counts it.
fn outdate_post_and_lists(post: &PostRef, outdate: impl Fn(Subject<'_>)) {
    outdate(Subject::Post(post.id));
    outdate(Subject::PostContent(post.id));
    post.author.into_iter().for_each(|author| outdate(Subject::PostsBy(author)));
    match post.parent {
        Some(parent) => {
            outdate(Subject::Post(parent));
            outdate(Subject::Children(parent, post.kind));
        }
        None => outdate(Subject::Questions),
    }
    if post.kind != Kind::Comment {
        outdate(Subject::QuestionsByCounts);
        outdate(Subject::Standings);
    }
}

/// A post's rank among its peers, and its author's reputation.
fn outdate_standing(post: &PostRef, outdate: impl Fn(Subject<'_>)) {
    outdate(Subject::Post(post.id));
    post.author.into_iter().for_each(|author| outdate(Subject::Member(author)));
    match post.kind {
        Kind::Question => outdate(Subject::QuestionsByCounts),
        Kind::Answer => outdate(Subject::Children(post.thread, Kind::Answer)),
        Kind::Comment => {}
    }
}
