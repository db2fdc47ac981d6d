//! Which questions to rank next. One waits once, however often it is touched.

use std::collections::BTreeMap;

use entity::post::{self, Kind};
use entity::rank_due::{Column, Entity, Model};
use entity::{Millis, PostId, rank_progress};
use platform::db::Dialect;
use platform::error::Result;
use sea_orm::sea_query::{Expr, ExprTrait, OnConflict};
use sea_orm::{ColumnTrait, EntityTrait, IntoActiveModel, QueryFilter, QueryOrder, QuerySelect};

use crate::Transaction;
use crate::posts::access;

/// Few enough that other writes never wait long for the lock.
const RANKED_AT_ONCE: u64 = 100;
const RANKED_WHEN_BUSY: u64 = 20;
const POSTS_AT_ONCE: u64 = 1000;

/// Each question keeps the earliest of its times.
pub async fn add(tx: &Transaction, questions: Vec<(PostId, Millis)>) -> Result<()> {
    let mut earliest = BTreeMap::new();
    for (question, at) in questions {
        earliest.entry(question).and_modify(|due| *due = Ord::min(at, *due)).or_insert(at);
    }
    let rows =
        earliest.into_iter().map(|(post_id, due_at)| Model { post_id, due_at }.into_active_model());
    let mut hasten = OnConflict::column(Column::PostId);
    hasten
        .update_column(Column::DueAt)
        .action_and_where(Expr::cust("excluded.due_at < rank_due.due_at"));
    tx.merge_all(rows.collect(), hasten).await?;
    Ok(())
}

pub async fn remove(tx: &Transaction, questions: Vec<PostId>) -> Result<()> {
    Entity::delete_many().filter(tx.any_of(Column::PostId, questions)).exec(tx).await?;
    Ok(())
}

/// It takes every question, so the new posts need not be added too.
pub async fn start_sweep(tx: &Transaction, progress: &mut rank_progress::Model) -> Result<()> {
    let last = post::Entity::find().order_by_desc(post::Column::Id).one(tx).await?;
    progress.last_post = last.map_or(0, |post| post.id.0);
    progress.sweep_below = i64::MAX;
    Ok(())
}

/// Adds the threads of some new posts, since an import's events name none. Tells whether there may
/// be more.
pub async fn add_new_posts(tx: &Transaction, progress: &mut rank_progress::Model) -> Result<bool> {
    let posts: Vec<(PostId, Option<PostId>)> = post::Entity::find()
        .select_only()
        .columns([post::Column::Id, post::Column::QuestionId])
        .filter(post::Column::Id.gt(progress.last_post))
        .order_by_asc(post::Column::Id)
        .limit(POSTS_AT_ONCE)
        .into_tuple()
        .all(tx)
        .await?;
    progress.last_post = posts.last().map_or(progress.last_post, |(id, _)| id.0);
    add(tx, posts.iter().map(|(id, thread)| (thread.unwrap_or(*id), tx.now())).collect()).await?;
    Ok(posts.len() as u64 == POSTS_AT_ONCE)
}

/// Those that are due, then as many of a sweep's as there is room for, latest first. Also tells
/// whether there may be more.
pub async fn next(
    tx: &Transaction,
    progress: &mut rank_progress::Model,
    is_busy: bool,
) -> Result<(Vec<PostId>, bool)> {
    let most = if is_busy { RANKED_WHEN_BUSY } else { RANKED_AT_ONCE };
    let due = Entity::find().filter(Column::DueAt.lte(tx.now())).order_by_asc(Column::DueAt);
    let due = due.limit(most).all(tx).await?;
    let mut questions: Vec<_> = due.into_iter().map(|row| row.post_id).collect();
    let room = most - questions.len() as u64;
    if room > 0 && progress.sweep_below > 0 {
        let (is_question, id) = access::kind_by_id(Kind::Question);
        let swept: Vec<PostId> = post::Entity::find()
            .select_only()
            .column(post::Column::Id)
            .filter(id.clone().lt(progress.sweep_below))
            .filter(is_question)
            .order_by_desc(id)
            .limit(room)
            .into_tuple()
            .all(tx)
            .await?;
        progress.sweep_below = swept.get(room as usize - 1).map_or(0, |last| last.0);
        questions.extend(swept);
    }
    let is_full = questions.len() as u64 == most;
    Ok((questions, is_full))
}
