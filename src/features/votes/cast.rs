//! Setting a member's vote.

use std::time::Duration;

use entity::{MemberId, PostId, post};
use platform::error::{Mistake, Result};
use platform::rate_limit::Limit;
use platform::store::Batched;

use super::Direction;
use super::tally::{Tally, Vote};
use crate::accounts::{Caller, gate};
use crate::events::Event;
use crate::posts::access;
use crate::{Services, Transaction};

const PER_MEMBER: Limit = Limit { name: "vote", attempts: 300, per: Duration::from_secs(60) };

/// Returns the post with its new counts. `post` is `None` when the given id names no post.
pub async fn vote(
    services: &Services,
    caller: &Caller,
    post: Option<PostId>,
    direction: Direction,
) -> Result<post::Model> {
    let voter = gate::member(services, caller, &PER_MEMBER).await?;
    let post = post.ok_or_else(|| access::no_such_post("subjectId"))?;
    services.store.write_batched(Vote { voter, post, direction }).await
}

/// `is` tells whether the voter is a given member.
pub fn may_vote(post: &post::Model, is: impl Fn(MemberId) -> bool) -> bool {
    !post.author_id.is_some_and(is)
}

impl Batched<Event> for Vote {
    type Output = post::Model;

    async fn run_all(votes: &[Self], tx: &Transaction) -> Result<Vec<Result<post::Model>>> {
        let posts = access::find_all(tx, votes.iter().map(|vote| vote.post).collect()).await?;
        let mut tally = Tally::open(tx, posts, votes).await?;
        let outcomes = votes.iter().map(|vote| {
            let is_own = |post| !may_vote(post, |member| member == vote.voter);
            if tally.post(vote.post).is_some_and(is_own) && vote.direction != Direction::None {
                return Err(
                    Mistake::invalid("subjectId", "You cannot vote on your own post.").into()
                );
            }
            tally.count(*vote);
            Ok(tally.post(vote.post).cloned().ok_or_else(|| access::no_such_post("subjectId"))?)
        });
        let outcomes = outcomes.collect();
        tally.store().await?;
        Ok(outcomes)
    }
}
