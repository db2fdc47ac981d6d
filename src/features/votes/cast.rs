//! Setting a member's vote.

use std::time::Duration;

use entity::post::{self, Kind};
use entity::vote::{Column, Entity, Model};
use entity::{MemberId, PostId};
use sea_orm::sea_query::OnConflict;
use sea_orm::{EntityTrait, IntoActiveModel};

use super::Direction;
use crate::events::Event;
use crate::features::accounts::{Caller, gate, members};
use crate::features::posts::{access, rows};
use crate::features::{Services, Transaction};
use crate::platform::error::{Mistake, Result};
use crate::platform::rate_limit::Limit;
use crate::platform::store::Action;

const PER_MEMBER: Limit = Limit { name: "vote", attempts: 300, per: Duration::from_secs(60) };

/// What a standing vote is worth to the post's author.
fn reputation(kind: Kind, direction: Direction) -> i32 {
    match (kind, direction) {
        (Kind::Comment, _) | (_, Direction::None) => 0,
        (_, Direction::Up) => 10,
        (_, Direction::Down) => -2,
    }
}

/// Returns the post with its new counts. `post` is `None` when the given id names no post.
pub async fn vote(
    services: &Services,
    caller: &Caller,
    post: Option<PostId>,
    direction: Direction,
) -> Result<post::Model> {
    let voter = gate::member(services, caller, &PER_MEMBER).await?;
    services.store.write(Cast { voter, post: post.ok_or_else(no_such_post)?, direction }).await
}

fn no_such_post() -> Mistake {
    Mistake::not_found("subjectId", "There is no such post.")
}

struct Cast {
    voter: MemberId,
    post: PostId,
    direction: Direction,
}

impl Cast {
    async fn store_vote(&self, tx: &Transaction) -> Result<()> {
        if self.direction == Direction::None {
            Entity::delete_by_id((self.voter, self.post)).exec(tx).await?;
            return Ok(());
        }
        let value = self.direction as i16;
        let vote = Model { member_id: self.voter, post_id: self.post, value, created_at: tx.now() };
        let mut replace = OnConflict::columns([Column::MemberId, Column::PostId]);
        replace.update_columns([Column::Value, Column::CreatedAt]);
        Entity::insert(vote.into_active_model())
            .on_conflict(replace)
            .exec_without_returning(tx)
            .await?;
        Ok(())
    }
}

impl Action<Event> for Cast {
    type Output = post::Model;

    async fn run(&self, tx: &Transaction) -> Result<post::Model> {
        let post = access::find(tx, self.post).await?.ok_or_else(no_such_post)?;
        if post.author_id == Some(self.voter) && self.direction != Direction::None {
            return Err(Mistake::invalid("subjectId", "You cannot vote on your own post.").into());
        }
        let standing = Entity::find_by_id((self.voter, self.post)).one(tx).await?;
        let before =
            standing.map_or(Direction::None, |vote| Direction::from_stored(vote.value.into()));
        let after = self.direction;
        if before == after {
            return Ok(post);
        }

        self.store_vote(tx).await?;
        let change = |side| i32::from(after == side) - i32::from(before == side);
        let upvotes = post.upvotes + change(Direction::Up);
        let downvotes = post.downvotes + change(Direction::Down);
        let post = rows::set_votes(tx, post, upvotes, downvotes).await?;
        if let Some(author) = post.author_id {
            members::add_reputation(
                tx,
                author,
                reputation(post.kind, after) - reputation(post.kind, before),
            )
            .await?;
        }
        let is_upvote = after == Direction::Up;
        tx.record(Event::Voted {
            post: (&post).into(),
            voter: self.voter,
            is_upvote,
            upvotes,
            downvotes,
        });
        Ok(post)
    }
}
