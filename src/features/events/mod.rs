//! The events that features record and react to, and what each one outdates in the cache.
//!
//! They are stored as JSON in the journal and the outbox, so a released shape must stay readable.

mod invalidation;
mod stream;

use entity::post::Kind;
use entity::{MemberId, MessageId, Millis, NotificationId, PostId, Source, TagId};
use serde::{Deserialize, Serialize};

pub use self::invalidation::{Subject, VOTE_BLOCK, start_of_vote_block};
pub use self::stream::Stream;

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
    /// A moderator showed a held or hidden post. `Posted` or `Restored` says that it came into sight.
    PostApproved {
        post: PostRef,
    },
    /// A moderator hid an earlier version of the post, or showed it again.
    RevisionChanged {
        post: PostId,
    },
    /// The member is to be told of the act, and the reason, in this entry of the audit log.
    Moderated {
        member: MemberId,
        entry: i64,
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
    /// Something began or ceased to show an upload.
    UploadUsesChanged,
    /// Some of what a deleted account left behind was removed, with no event for each row.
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
        /// The title and the tags are as they were.
        #[serde(default)]
        is_body_only: bool,
    },
    /// An edited question's answers are yet to be indexed again, from the one after this time and id.
    AnswersLeftToIndex {
        question: PostId,
        after: (Millis, PostId),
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
    /// Some of the many posts under a deleted or restored one have followed it.
    Cascaded {
        thread: PostId,
        parents: Vec<PostId>,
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
        /// The site took it back or restored it, and the voter did nothing.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_automatic: bool,
    },
    /// Changes that cancel out have left the member's history.
    ReputationCompacted {
        member: MemberId,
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
    Approved,
}

impl Event {
    /// The posts that went out of sight with it, or came back.
    pub fn moved_posts(&self) -> Vec<PostId> {
        match self {
            Self::Deleted { post, under } | Self::Restored { post, under } => {
                [&[post.id], &under[..]].concat()
            }
            Self::Cascaded { under, .. } => under.clone(),
            _ => Vec::new(),
        }
    }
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
