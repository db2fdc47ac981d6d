//! Taking back a member's votes wholesale. Each function does a few, and tells whether there were any.

use std::time::Duration;

use entity::vote::{Column, Entity};
use entity::{MemberId, PostId, post, set_aside_vote};
use platform::clock::millis;
use platform::db::Dialect;
use platform::error::Result;
use sea_orm::sea_query::OnConflict;
use sea_orm::{ColumnTrait, EntityTrait, IntoActiveModel, QueryFilter, QuerySelect};

use super::Direction;
use super::tally::{Tally, Vote};
use crate::Transaction;

const SETTLED_AFTER: Duration = Duration::from_secs(30 * 24 * 3600);
const AT_ONCE: u64 = 30;

/// Whether or not the posts are in sight.
async fn cast_all(
    tx: &Transaction,
    voter: MemberId,
    votes: Vec<(PostId, Direction)>,
) -> Result<bool> {
    let votes: Vec<_> =
        votes.into_iter().map(|(post, direction)| Vote { voter, post, direction }).collect();
    let posts =
        tx.find_any::<post::Entity, _>(post::Column::Id, votes.iter().map(|vote| vote.post));
    let mut tally = Tally::open(tx, posts.await?, &votes).await?.automatic();
    votes.iter().for_each(|vote| tally.count(*vote));
    tally.store().await?;
    Ok(!votes.is_empty())
}

/// A closed account's recent votes. If they stood, one address or phone could vote again and again by
/// registering anew.
pub async fn forget(tx: &Transaction, voter: MemberId) -> Result<bool> {
    let own = Entity::find().filter(Column::MemberId.eq(voter));
    let recent = own
        .filter(Column::CreatedAt.gt(tx.now() - millis(SETTLED_AFTER)))
        .limit(AT_ONCE)
        .all(tx)
        .await?;
    cast_all(tx, voter, recent.iter().map(|vote| (vote.post_id, Direction::None)).collect()).await
}

pub async fn set_aside(tx: &Transaction, voter: MemberId) -> Result<bool> {
    let votes = Entity::find().filter(Column::MemberId.eq(voter)).limit(AT_ONCE).all(tx).await?;
    let kept = votes.iter().map(|vote| set_aside_vote::Model {
        member_id: voter,
        post_id: vote.post_id,
        value: vote.value,
    });
    tx.merge_all(
        kept.map(IntoActiveModel::into_active_model).collect(),
        OnConflict::new().do_nothing().to_owned(),
    )
    .await?;
    cast_all(tx, voter, votes.iter().map(|vote| (vote.post_id, Direction::None)).collect()).await
}

pub async fn bring_back(tx: &Transaction, voter: MemberId) -> Result<bool> {
    let kept = set_aside_vote::Entity::find().filter(set_aside_vote::Column::MemberId.eq(voter));
    let kept = tx.delete_some(kept, AT_ONCE).await?;
    cast_all(
        tx,
        voter,
        kept.iter().map(|vote| (vote.post_id, Direction::from_stored(vote.value.into()))).collect(),
    )
    .await
}
