//! What each event outdates in the cache.

use entity::post::Kind;
use entity::{MemberId, PostId, Source, TagId};
use platform::cache::{Cache, Scope};
use platform::store;

use super::{Event, PostRef, Stream};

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
    /// Which uploads only posts that are out of sight show.
    WithheldUploads,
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
            Self::UploadUsesChanged | Self::PostHeld { .. } => outdate(Subject::WithheldUploads),
            Self::Posted { post, .. } => {
                outdate_post_and_lists(post, outdate);
                outdate(Subject::WithheldUploads);
            }
            Self::Edited { post, .. } | Self::Marked { post } => {
                outdate_post_and_lists(post, outdate)
            }
            Self::Deleted { post, under } | Self::Restored { post, under } => {
                outdate_post_and_lists(post, outdate);
                outdate_moved(under.iter().chain([&post.id]), outdate);
            }
            Self::Cascaded { parents, under, .. } => {
                outdate_moved(under.iter().chain(parents), outdate)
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
            Self::ReputationCompacted { member } => outdate(Subject::Member(*member)),
            Self::Ranked => outdate(Subject::Standings),
            Self::BookmarksChanged { member } => outdate(Subject::BookmarksOf(*member)),
            Self::BlocksChanged { member } => outdate(Subject::BlocksBy(*member)),
            Self::FollowChanged { member, source, .. } => {
                outdate(Subject::FollowsBy(*member));
                outdate(Subject::FollowersOf(*source));
            }
            Self::RevisionChanged { post } => outdate(Subject::PostContent(*post)),
            Self::LiftsChanged => outdate(Subject::Lifts),
            Self::BarPathChanged { .. }
            | Self::Notified { .. }
            | Self::AnswersLeftToIndex { .. }
            | Self::PostHidden { .. }
            | Self::PostApproved { .. }
            | Self::Moderated { .. }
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

/// Posts that went out of sight or came back, with their lists and their images.
fn outdate_moved<'a>(posts: impl Iterator<Item = &'a PostId>, outdate: impl Fn(Subject<'_>)) {
    for &id in posts {
        outdate(Subject::Post(id));
        outdate(Subject::Children(id, Kind::Answer));
        outdate(Subject::Children(id, Kind::Comment));
    }
    outdate(Subject::WithheldUploads);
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
