//! Compares the index with what the posts would give now.

use std::collections::{BTreeSet, HashMap};

use async_trait::async_trait;
use entity::search_document::{Column, Entity, Model};
use entity::{PostId, job, member};
use indicatif::ProgressBar;
use platform::db::{Dialect, text_index};
use platform::error::Result;
use platform::progress;
use platform::store::Action;
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QuerySelect, QueryTrait};

use super::documents::{self, Documents};
use super::{backlog, indexer};
use crate::events::Event;
use crate::{Store, Transaction};

const IDS_AT_ONCE: i64 = 1000;
const REPAIRED_AT_ONCE: usize = 32;

/// The posts that are indexed wrongly, or should be and are not, or should not be and are.
pub async fn wrong_posts(store: &Store, progress: &ProgressBar) -> Result<Vec<PostId>> {
    let last = indexer::progress(&store.db.background).await?.last_post_id.0;
    progress::begin(progress, "Search index", last.unsigned_abs());
    let mut wrong = Vec::new();
    for first in (1..=last).step_by(IDS_AT_ONCE as usize) {
        let snapshot = store.db.begin_snapshot().await?;
        let mut found = differing(&snapshot, first, last.min(first + IDS_AT_ONCE - 1)).await?;
        if !found.is_empty() {
            let due = due_anyway(&snapshot).await?;
            found.retain(|post| !due.contains(post));
        }
        snapshot.commit().await?;
        wrong.extend(found);
        progress.set_position(first.unsigned_abs());
    }
    Ok(wrong)
}

async fn differing(db: &impl ConnectionTrait, first: i64, last: i64) -> Result<Vec<PostId>> {
    let ids = || (first..=last).map(PostId);
    let wanted = Documents::from_texts(documents::read(db, ids().collect()).await?).await?;
    let held = Documents {
        rows: Entity::find().filter(Column::PostId.between(first, last)).all(db).await?,
        entries: text_index::entries(db, first..=last).await?,
    };
    let [wanted, held] = [&wanted, &held].map(|Documents { rows, entries }| {
        let rows: HashMap<_, _> = rows.iter().map(|row| (row.post_id, comparable(row))).collect();
        let terms: HashMap<_, _> = entries.iter().map(|it| (PostId(it.id()), it.terms())).collect();
        (rows, terms)
    });
    let differs =
        |id: &PostId| wanted.0.get(id) != held.0.get(id) || wanted.1.get(id) != held.1.get(id);
    Ok(ids().filter(differs).collect())
}

/// A heading holds its tags in whichever order the database gave them.
fn comparable(row: &Model) -> Model {
    let mut parts: Vec<_> = row.heading.split("  ").map(str::trim).collect();
    parts.retain(|part| !part.is_empty());
    parts.sort_unstable();
    Model { heading: parts.join("  "), ..row.clone() }
}

/// Those that changed so lately that the indexer has yet to see them.
async fn due_anyway(db: &impl ConnectionTrait) -> Result<BTreeSet<PostId>> {
    let mut due = backlog::waiting(db).await?;
    // An erasure disowns a member's posts first, and indexes them again later.
    if job::Entity::find().filter(job::Column::Handler.eq("erasure")).one(db).await?.is_some() {
        let erased = member::Entity::find().filter(member::Column::IsErased.eq(true));
        let erased = erased.select_only().column(member::Column::Id).into_query();
        for column in [Column::AuthorId, Column::AskerId] {
            let theirs = Entity::find().filter(column.in_subquery(erased.clone()));
            due.extend(
                theirs.select_only().column(Column::PostId).into_tuple::<PostId>().all(db).await?,
            );
        }
    }
    Ok(due)
}

pub async fn repair(store: &Store, posts: &[PostId]) -> Result<()> {
    for some in posts.chunks(REPAIRED_AT_ONCE) {
        store.write(IndexAfresh(some.into())).await?;
    }
    indexer::catch_up(store).await
}

struct IndexAfresh(Vec<PostId>);

#[async_trait]
impl Action<Event> for IndexAfresh {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        Entity::delete_many().filter(tx.any_of(Column::PostId, self.0.clone())).exec(tx).await?;
        text_index::remove(tx, self.0.iter().map(|post| post.0).collect()).await?;
        backlog::add(tx, self.0.iter().copied().collect()).await
    }
}
