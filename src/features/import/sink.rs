//! The write path that every source shares: batches that skip the rows already imported.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;

use anyhow::anyhow;
use async_trait::async_trait;
use entity::{PostId, import_mark, imported_row, post};
use platform::db::Dialect;
use platform::error::Result;
use platform::store::Action;
use sea_orm::sea_query::ExprTrait;
use sea_orm::{
    ColumnTrait, ConnectionTrait, EntityTrait, IntoActiveModel, QueryFilter, QuerySelect,
    QueryTrait, Select,
};
use tokio::runtime::Handle;

use super::Summary;
use crate::events::Event;
use crate::posts::rows::{self, NewPost, Placement};
use crate::{Store, Transaction};

/// Small enough that a running server's writes never wait long for the write lock.
pub const BATCH: usize = 1024;

/// Something that a source's row becomes.
pub trait Importable: Sized + Send + Sync + 'static {
    const AT_ONCE: usize = BATCH;

    fn is_question(&self) -> bool {
        false
    }

    /// Returns the new ids in the same order.
    fn insert(tx: &Transaction, rows: &[&Self]) -> impl Future<Output = Result<Vec<i64>>> + Send;
}

impl Importable for NewPost {
    fn is_question(&self) -> bool {
        matches!(self.placement, Placement::Question { .. })
    }

    async fn insert(tx: &Transaction, posts: &[&Self]) -> Result<Vec<i64>> {
        Ok(rows::insert_imported(tx, posts).await?.iter().map(|post| post.0).collect())
    }
}

#[derive(Clone, Copy)]
pub struct Stored {
    pub local_id: i64,
    pub is_new: bool,
}

#[derive(Clone, Copy)]
pub struct LocalPost {
    pub id: PostId,
    pub thread: PostId,
}

#[derive(Clone, Copy)]
pub enum Target<'a> {
    Site(&'a Store),
    /// Nothing is written. The site, if there is one yet, tells which rows it has.
    DryRun(Option<&'a Store>),
}

/// Blocks on each statement, so use it off the async threads.
pub struct Sink<'a> {
    target: Target<'a>,
    source: String,
    /// In a dry run, the id that each new row is said to have, and whether it is a question.
    pretended: HashMap<i64, bool>,
}

impl<'a> Sink<'a> {
    /// `marks` are facts that only this source's data holds. If an earlier import shared one, this
    /// is the same source, whatever its file is called.
    pub fn open(target: Target<'a>, marks: Vec<String>) -> anyhow::Result<Self> {
        let source = match target {
            Target::Site(store) => write(store, Recognise { marks })?,
            Target::DryRun(None) => String::new(),
            Target::DryRun(Some(store)) => {
                let db = &store.db.reader;
                let known = db.find_any::<import_mark::Entity, _>(import_mark::Column::Mark, marks);
                let known = Handle::current().block_on(known)?;
                known.into_iter().next().map(|mark| mark.source).unwrap_or_default()
            }
        };
        Ok(Self { target, source, pretended: HashMap::new() })
    }

    /// Stores rows under their ids in the source, and returns what became of each, in order.
    pub fn put<T: Importable>(
        &mut self,
        table: &'static str,
        rows: Vec<(String, T)>,
    ) -> anyhow::Result<Vec<Stored>> {
        let Target::Site(store) = self.target else { return self.pretend(table, &rows) };
        let (mut rows, mut stored) = (rows.into_iter(), Vec::new());
        while rows.len() > 0 {
            let rows = rows.by_ref().take(T::AT_ONCE).collect();
            stored.extend(write(store, Put { source: self.source.clone(), table, rows })?);
        }
        Ok(stored)
    }

    /// As [`Sink::put`], for a table that the summary counts under its own name. Gives the ids.
    pub fn put_counted<T: Importable>(
        &mut self,
        summary: &mut Summary,
        table: &'static str,
        rows: Vec<(String, T)>,
    ) -> anyhow::Result<Vec<i64>> {
        let stored = self.put(table, rows)?;
        stored.iter().for_each(|row| summary.take(table, row.is_new));
        Ok(stored.iter().map(|row| row.local_id).collect())
    }

    fn pretend<T: Importable>(
        &mut self,
        table: &str,
        rows: &[(String, T)],
    ) -> anyhow::Result<Vec<Stored>> {
        let known = self.posts(table, rows.iter().map(|(id, _)| id.clone()).collect())?;
        let outcomes = rows.iter().map(|(id, row)| match known.get(id) {
            Some(known) => Stored { local_id: known.id.0, is_new: false },
            None => {
                let local_id = pretended_id(table, id);
                Stored {
                    local_id,
                    is_new: self.pretended.insert(local_id, row.is_question()).is_none(),
                }
            }
        });
        Ok(outcomes.collect())
    }

    /// What was stored under some of these ids. Each one's `thread` holds only if they are posts.
    pub fn posts(
        &self,
        table: &str,
        ids: HashSet<String>,
    ) -> anyhow::Result<HashMap<String, LocalPost>> {
        use imported_row::Column::{LocalId, SourceId};
        let pretended = ids.iter().filter_map(|key| {
            let id = PostId(pretended_id(table, key));
            let thread = if *self.pretended.get(&id.0)? { id } else { PostId(0) };
            Some((key.clone(), LocalPost { id, thread }))
        });
        let mut posts: HashMap<_, _> = pretended.collect();
        let (Target::Site(store) | Target::DryRun(Some(store))) = self.target else {
            return Ok(posts);
        };
        let db = &store.db.reader;
        let thread = post::Entity::find()
            .select_only()
            .column(post::Column::QuestionId)
            .filter(post::Column::Id.into_expr().eq(LocalId.into_expr()));
        let found = stored_under(db, &self.source, table, &ids)
            .select_only()
            .columns([SourceId, LocalId])
            .expr(thread.into_query())
            .into_tuple::<(String, PostId, Option<PostId>)>();
        let found = Handle::current().block_on(found.all(db))?.into_iter();
        posts.extend(
            found.map(|(key, id, thread)| (key, LocalPost { id, thread: thread.unwrap_or(id) })),
        );
        Ok(posts)
    }
}

/// Negative, as no real one is.
fn pretended_id(table: &str, id: &str) -> i64 {
    foldhash::quality::FixedState::default().hash_one((table, id)).cast_signed() | i64::MIN
}

fn stored_under<'a>(
    db: &impl ConnectionTrait,
    source: &str,
    table: &str,
    ids: impl IntoIterator<Item = &'a String>,
) -> Select<imported_row::Entity> {
    use imported_row::{Column, Entity};
    Entity::find()
        .filter(Column::Source.eq(source))
        .filter(Column::SourceTable.eq(table))
        .filter(db.any_of(Column::SourceId, ids))
}

fn write<A: Action<Event>>(store: &Store, action: A) -> anyhow::Result<A::Output> {
    let outcome = Handle::current().block_on(store.write(action));
    outcome.map_err(|error| anyhow!("cannot write to the database: {}", error.cause()))
}

struct Recognise {
    marks: Vec<String>,
}

#[async_trait]
impl Action<Event> for Recognise {
    type Output = String;

    async fn run(&self, tx: &Transaction) -> Result<String> {
        use import_mark::{Column, Entity, Model};
        let known = Entity::find().filter(tx.any_of(Column::Mark, &self.marks)).all(tx).await?;
        let fresh_name = || format!("{:016x}", rand::random::<u64>());
        let source = known.first().map_or_else(fresh_name, |mark| mark.source.clone());
        let mut seen: HashSet<_> = known.iter().map(|row| &row.mark).collect();
        let new = self.marks.iter().filter(|mark| seen.insert(mark));
        let new = new
            .map(|mark| Model { mark: mark.clone(), source: source.clone() }.into_active_model());
        tx.insert_all(new.collect()).await?;
        Ok(source)
    }
}

struct Put<T> {
    source: String,
    table: &'static str,
    rows: Vec<(String, T)>,
}

#[async_trait]
impl<T: Importable> Action<Event> for Put<T> {
    type Output = Vec<Stored>;

    async fn run(&self, tx: &Transaction) -> Result<Vec<Stored>> {
        use imported_row::Model;
        let ids = self.rows.iter().map(|(id, _)| id);
        let known = stored_under(tx, &self.source, self.table, ids).all(tx).await?;
        let mut stored: HashMap<&String, Stored> = known
            .iter()
            .map(|row| (&row.source_id, Stored { local_id: row.local_id, is_new: false }))
            .collect();

        // A row that the source repeats is taken once.
        let mut seen = HashSet::new();
        let is_new = |(id, _): &&(String, T)| !stored.contains_key(id) && seen.insert(id.clone());
        let (ids, new): (Vec<&String>, Vec<&T>) =
            self.rows.iter().filter(is_new).map(|(id, row)| (id, row)).unzip();
        if !new.is_empty() {
            let mut keys = Vec::new();
            for (id, local_id) in ids.into_iter().zip(T::insert(tx, &new).await?) {
                stored.insert(id, Stored { local_id, is_new: true });
                let (source, source_table) = (self.source.clone(), self.table.to_owned());
                keys.push(
                    Model { source, source_table, source_id: id.clone(), local_id }
                        .into_active_model(),
                );
            }
            tx.insert_all(keys).await?;
            tx.record(Event::Imported);
        }
        let outcomes = self.rows.iter().filter_map(|(id, _)| {
            let row = stored.get_mut(id)?;
            Some(Stored { is_new: std::mem::take(&mut row.is_new), ..*row })
        });
        Ok(outcomes.collect())
    }
}
