//! Counts any number of votes in memory, and then stores them in a fixed number of statements.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use entity::post::{self, Kind};
use entity::reputation_change::Reason;
use entity::vote::{Column, Entity, Model};
use entity::{MemberId, PostId};
use platform::db::{Dialect, Keyed};
use platform::error::Result;
use sea_orm::sea_query::OnConflict;
use sea_orm::{EntityTrait, IntoActiveModel};

use super::Direction;
use crate::Transaction;
use crate::accounts::reputation::{self, Gain};
use crate::events::Event;
use crate::posts::rows;

#[derive(Clone, Copy)]
pub struct Vote {
    pub voter: MemberId,
    pub post: PostId,
    pub direction: Direction,
}

/// What a standing vote is worth to the post's author.
fn worth(kind: Kind, direction: Direction) -> i32 {
    match (kind, direction) {
        (Kind::Comment, _) | (_, Direction::None) => 0,
        (_, Direction::Up) => 10,
        (_, Direction::Down) => -2,
    }
}

pub struct Tally<'a> {
    tx: &'a Transaction,
    posts: HashMap<PostId, post::Model>,
    standing: HashMap<(MemberId, PostId), Direction>,
    changed: BTreeMap<(MemberId, PostId), Direction>,
    recounted: BTreeSet<PostId>,
    gains: Vec<Gain>,
    is_automatic: bool,
}

impl<'a> Tally<'a> {
    /// For these votes, on those of their posts that are given.
    pub async fn open(
        tx: &'a Transaction,
        posts: Vec<post::Model>,
        votes: &[Vote],
    ) -> Result<Self> {
        let keys = votes.iter().map(|vote| [vote.voter.0, vote.post.0]).collect();
        let standing = tx.find_each::<Entity, 2>([Column::MemberId, Column::PostId], keys).await?;
        let standing = standing.iter().map(|vote| {
            ((vote.member_id, vote.post_id), Direction::from_stored(vote.value.into()))
        });
        Ok(Self {
            tx,
            posts: posts.into_iter().map(|post| (post.id, post)).collect(),
            standing: standing.collect(),
            changed: BTreeMap::new(),
            recounted: BTreeSet::new(),
            gains: Vec::new(),
            is_automatic: false,
        })
    }

    /// For votes that the site takes back or restores.
    pub fn automatic(self) -> Self {
        Self { is_automatic: true, ..self }
    }

    /// With the votes counted so far.
    pub fn post(&self, id: PostId) -> Option<&post::Model> {
        self.posts.get(&id)
    }

    pub fn count(&mut self, Vote { voter, post, direction: after }: Vote) {
        let Some(post) = self.posts.get_mut(&post) else { return };
        let before = self.standing.insert((voter, post.id), after).unwrap_or_default();
        if before == after {
            return;
        }
        self.changed.insert((voter, post.id), after);
        self.recounted.insert(post.id);
        let change = |side| i32::from(after == side) - i32::from(before == side);
        post.upvotes += change(Direction::Up);
        post.downvotes += change(Direction::Down);
        post.score = post.upvotes - post.downvotes;
        self.gains.extend(post.author_id.map(|member| Gain {
            member,
            post: post.id,
            reason: match after {
                Direction::Up => Reason::Upvoted,
                Direction::Down => Reason::Downvoted,
                Direction::None => Reason::VoteWithdrawn,
            },
            points: worth(post.kind, after) - worth(post.kind, before),
            upvotes: change(Direction::Up),
        }));
        self.tx.record(Event::Voted {
            post: (&*post).into(),
            voter,
            is_upvote: after == Direction::Up,
            is_downvote: after == Direction::Down,
            upvotes: post.upvotes,
            downvotes: post.downvotes,
            is_automatic: self.is_automatic,
        });
    }

    pub async fn store(self) -> Result<()> {
        let (tx, mut cast) = (self.tx, Vec::new());
        for ((member_id, post_id), direction) in self.changed {
            if direction == Direction::None {
                Entity::delete_by_id((member_id, post_id)).exec(tx).await?;
            } else {
                let value = direction as i16;
                cast.push(
                    Model { member_id, post_id, value, created_at: tx.now() }.into_active_model(),
                );
            }
        }
        let mut replace = OnConflict::columns([Column::MemberId, Column::PostId]);
        replace.update_columns([Column::Value, Column::CreatedAt]);
        tx.merge_all(cast, replace).await?;
        rows::set_votes(tx, self.recounted.iter().map(|id| &self.posts[id]).collect()).await?;
        reputation::award(tx, self.gains).await
    }
}
