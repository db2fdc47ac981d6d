//! Reading a member's own votes, and keeping what was read current.

use std::collections::{BTreeSet, HashMap};

use async_trait::async_trait;
use entity::vote::{Column, Entity};
use entity::{MemberId, PostId, post};
use platform::cache::{Amended, Cache, Scope};
use platform::db::{Dialect, each_key};
use platform::error::Result;
use platform::store::Lookup;
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{ColumnTrait, DatabaseConnection, EntityTrait, QueryFilter, QuerySelect, QueryTrait};

use super::Direction;
use crate::events::{Event, Subject, VOTE_BLOCK, start_of_vote_block};
use crate::posts::lookups::PostById;

/// A member's votes on one block of post ids. The posts of a page or a thread are close in id, and
/// most have no vote by the viewer, so one small entry answers for many.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VotesNear {
    member: MemberId,
    block_start: i64,
}

impl VotesNear {
    pub fn new(member: MemberId, post: PostId) -> Self {
        Self { member, block_start: start_of_vote_block(post) }
    }
}

/// Sorted by post.
#[derive(Default)]
pub struct Votes(Vec<(PostId, Direction)>);

impl Votes {
    pub fn on(&self, post: PostId) -> Direction {
        self.0.binary_search_by_key(&post, |vote| vote.0).map_or(Direction::None, |at| self.0[at].1)
    }
}

/// A vote's event holds all that it changed of the post's row and of the voter's votes.
pub fn amend(event: &Event, cache: &Cache) -> Vec<Amended> {
    let &Event::Voted { post, voter, is_upvote, is_downvote, upvotes, downvotes, .. } = event
    else {
        return Vec::new();
    };
    let row = PostById(post.id).amend(cache, |row| {
        Some(post::Model { upvotes, downvotes, score: upvotes - downvotes, ..row?.clone() })
    });
    let votes = VotesNear::new(voter, post.id).amend(cache, |votes| {
        let mut votes = votes.map_or_else(Vec::new, |votes| votes.0.clone());
        votes.retain(|vote| vote.0 != post.id);
        if is_upvote || is_downvote {
            let direction = if is_upvote { Direction::Up } else { Direction::Down };
            votes.insert(votes.partition_point(|vote| vote.0 < post.id), (post.id, direction));
        }
        votes.shrink_to_fit();
        Some(Votes(votes))
    });
    row.into_iter().chain(votes).collect()
}

#[async_trait]
impl Lookup for VotesNear {
    type Value = Votes;

    fn scope(&self) -> Option<Scope> {
        Subject::VotesBy(self.member, self.block_start).scope()
    }

    /// A request asks for one member and many blocks; a live event, the other way round.
    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Votes>> {
        let members: BTreeSet<_> = keys.iter().map(|key| key.member).collect();
        let blocks: BTreeSet<_> = keys.iter().map(|key| key.block_start).collect();
        let block_end = each_key().add(Expr::Constant((VOTE_BLOCK - 1).into()));
        let query = Entity::find()
            .select_only()
            .column_as(Column::MemberId, "c0")
            .column_as(Column::PostId, "c1")
            .column_as(Column::Value, "c2")
            .limit(members.len() as u64 * VOTE_BLOCK as u64)
            .filter(db.any_of(Column::MemberId, members))
            .filter(Column::PostId.into_expr().between(each_key(), block_end))
            .into_query();
        let mut found = HashMap::<Self, Votes>::new();
        for (block_start, row) in
            db.integers_per_key(blocks.into_iter().collect(), &query, 3).await?
        {
            let votes = found.entry(Self { member: MemberId(row[0]), block_start }).or_default();
            votes.0.push((PostId(row[1]), Direction::from_stored(row[2])));
        }
        found.values_mut().for_each(|votes| votes.0.sort_unstable_by_key(|vote| vote.0));
        Ok(found)
    }

    fn heap_bytes(votes: &Votes) -> usize {
        size_of_val(votes.0.as_slice())
    }
}
