//! All that resolvers can learn of the viewer.
//!
//! An execution notes which attributes it asked for. Another viewer with the same values of those
//! can be given the same result. For example, a post that asked only for `VoteOn` has three
//! results, however many read it.

use entity::{MemberId, PostId, Source};
use features::accounts::Caller;
use features::blocks::Blocks;
use features::bookmarks::Bookmarked;
use features::follows::lookups::Follows;
use features::votes::{Direction, VotesNear};
use platform::error::Result;
use platform::store::Lookup;

use super::loaders::Loaders;

/// Something about the viewer that a result can depend on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ViewerAttribute {
    Identity,
    Is(MemberId),
    MayWrite,
    MayModerate,
    MayAdminister,
    /// Which session they are using, if any.
    Session,
    VoteOn(PostId),
    BookmarkOn(PostId),
    Follows(Source),
    Blocks(MemberId),
}

/// All of a caller that an attribute can depend on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ViewerKey {
    pub viewer: Option<MemberId>,
    pub may_write: bool,
    may_moderate: bool,
    may_administer: bool,
    session: Option<i64>,
}

impl ViewerKey {
    pub fn of(caller: &Caller) -> Self {
        Self {
            viewer: caller.viewer(),
            may_write: caller.may_write(),
            may_moderate: caller.may_moderate(),
            may_administer: caller.may_administer(),
            session: caller.session().ok().map(|session| session.row.id),
        }
    }
}

impl ViewerAttribute {
    pub async fn value_for(
        self,
        ViewerKey { viewer, may_write, may_moderate, may_administer, session }: ViewerKey,
        loaders: &Loaders,
    ) -> Result<i64> {
        Ok(match self {
            Self::Identity => viewer.map_or(0, |member| member.0),
            Self::Is(member) => (viewer == Some(member)).into(),
            Self::MayWrite => may_write.into(),
            Self::MayModerate => may_moderate.into(),
            Self::MayAdminister => may_administer.into(),
            Self::Session => session.unwrap_or(0),
            Self::VoteOn(post) => stored_vote(viewer, post, loaders).await? as i64,
            Self::BookmarkOn(post) => {
                exists(loaders, viewer.map(|me| Bookmarked(me, post))).await?
            }
            Self::Follows(source) => exists(loaders, viewer.map(|me| Follows(me, source))).await?,
            Self::Blocks(other) => exists(loaders, viewer.map(|me| Blocks(me, other))).await?,
        })
    }
}

async fn exists(loaders: &Loaders, key: Option<impl Lookup>) -> Result<i64> {
    let Some(key) = key else { return Ok(0) };
    Ok(loaders.load_unrecorded(&key).await?.is_some().into())
}

pub async fn stored_vote(
    viewer: Option<MemberId>,
    post: PostId,
    loaders: &Loaders,
) -> Result<Direction> {
    let Some(member) = viewer else { return Ok(Direction::None) };
    let votes = loaders.load_unrecorded(&VotesNear::new(member, post)).await?;
    Ok(votes.map_or(Direction::None, |votes| votes.on(post)))
}
