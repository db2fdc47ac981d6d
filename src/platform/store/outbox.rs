//! Deferred work. A job commits with the event that causes it, and any node may run it.

use std::time::Duration;

use async_trait::async_trait;
use entity::Millis;
use entity::job::{ActiveModel, Column, Entity};
use futures_util::future::BoxFuture;
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseTransaction, EntityTrait, IntoActiveModel, QueryFilter,
    QueryOrder, QuerySelect, Set,
};

use super::{Action, Event, Store, Transaction};
use crate::clock::{self, millis};
use crate::db::Dialect;
use crate::error::{Error, Result};

/// The safety net for jobs that no commit on this node announced.
pub(super) const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// After a run, so that on a busy site each handler takes its jobs many at a time.
const GATHER_FOR: Duration = Duration::from_millis(50);
const JOBS_PER_RUN: u64 = 128;
/// With waits that double from a second, the last attempt comes after about an hour.
const MAX_ATTEMPTS: i32 = 13;

/// Tells how many of the events it took: at least the first. The rest wait for another commit.
pub type Handle<E> = for<'a> fn(&'a Transaction<E>, Vec<E>) -> BoxFuture<'a, Result<usize>>;

/// Reacts to events after they commit. Its writes commit with the removal of its jobs.
#[derive(Clone)]
pub struct Handler<E> {
    /// Stored in job rows, so it must not change.
    pub name: &'static str,
    pub wants: fn(&E) -> bool,
    pub handle: Handle<E>,
}

/// Stores a job for each handler that wants an event, and tells whether there were any.
pub(super) async fn enqueue<E: Event>(
    tx: &DatabaseTransaction,
    handlers: &[Handler<E>],
    events: &[E],
    now: Millis,
) -> Result<bool> {
    let mut jobs = Vec::new();
    for event in events {
        for handler in handlers.iter().filter(|handler| (handler.wants)(event)) {
            jobs.push(ActiveModel {
                handler: Set(handler.name.to_owned()),
                payload: Set(serde_json::to_string(event)?),
                attempts: Set(0),
                run_at: Set(Some(now)),
                ..ActiveModel::default()
            });
        }
    }
    let has_jobs = !jobs.is_empty();
    tx.insert_all(jobs).await?;
    Ok(has_jobs)
}

/// The events that a handler has yet to process, dead jobs left out.
pub async fn waiting_for<E: Event>(
    db: &impl ConnectionTrait,
    handler: &Handler<E>,
) -> Result<Vec<E>> {
    let jobs =
        Entity::find().filter(Column::Handler.eq(handler.name)).filter(Column::RunAt.is_not_null());
    jobs.all(db).await?.iter().map(|job| Ok(serde_json::from_str(&job.payload)?)).collect()
}

impl<E: Event> Store<E> {
    /// Runs jobs as they fall due, until dropped.
    pub async fn run_jobs(&self) {
        loop {
            match self.run_due_jobs().await {
                Ok(JOBS_PER_RUN) => continue,
                Ok(0) => {}
                Ok(_) => {
                    tokio::time::sleep(GATHER_FOR).await;
                    // A handler may have left some.
                    continue;
                }
                Err(error) => tracing::debug!("cannot run jobs: {}", error.cause()),
            }
            let _ = tokio::time::timeout(POLL_INTERVAL, self.jobs_waiting.notified()).await;
        }
    }

    /// The id and handler of each, the longest due first.
    pub(super) async fn due_jobs(
        &self,
        handlers: Vec<&str>,
        now: Millis,
        limit: u64,
    ) -> Result<Vec<(i64, String)>> {
        let db = &self.db.follower;
        Ok(Entity::find()
            .select_only()
            .columns([Column::Id, Column::Handler])
            .filter(Column::RunAt.lte(now))
            .filter(db.any_of(Column::Handler, handlers))
            .order_by_asc(Column::RunAt)
            .order_by_asc(Column::Id)
            .limit(limit)
            .into_tuple()
            .all(db)
            .await?)
    }

    async fn run_due_jobs(&self) -> Result<u64> {
        let now = clock::now();
        let names = self.handlers.iter().map(|handler| handler.name).collect();
        let due = self.due_jobs(names, now, JOBS_PER_RUN).await?;
        for &Handler { name, handle, .. } in &self.handlers {
            let ids: Vec<i64> = due.iter().filter(|job| job.1 == name).map(|job| job.0).collect();
            if ids.is_empty() || self.write(Run { ids: ids.clone(), now, handle }).await.is_ok() {
                continue;
            }
            // One at a time, so that a bad job holds up no other.
            for id in ids {
                match self.write(Run { ids: vec![id], now, handle }).await {
                    Ok(()) => {}
                    Err(outage @ Error::Unavailable { .. }) => return Err(outage),
                    Err(error) => {
                        tracing::error!("job {id} of {name} failed: {}", error.cause());
                        self.write(Postpone { id, cause: error.cause() }).await?;
                    }
                }
            }
        }
        Ok(due.len() as u64)
    }
}

struct Run<E> {
    ids: Vec<i64>,
    now: Millis,
    handle: Handle<E>,
}

#[async_trait]
impl<E: Event> Action<E> for Run<E> {
    type Output = ();

    async fn run(&self, tx: &Transaction<E>) -> Result<()> {
        // Another node may have run or postponed some since they were listed.
        let mut jobs = Entity::delete_many()
            .filter(tx.any_of(Column::Id, self.ids.iter().copied()))
            .filter(Column::RunAt.lte(self.now))
            .exec_with_returning(tx)
            .await?;
        jobs.sort_by_key(|job| job.id);
        let events = jobs.iter().map(|job| serde_json::from_str(&job.payload));
        let taken = (self.handle)(tx, events.collect::<Result<_, _>>()?).await?;
        let left = jobs.into_iter().skip(taken).map(IntoActiveModel::into_active_model);
        Ok(tx.insert_all(left.collect()).await?)
    }
}

pub(super) struct Postpone {
    pub id: i64,
    pub cause: String,
}

#[async_trait]
impl<E: Event> Action<E> for Postpone {
    type Output = ();

    async fn run(&self, tx: &Transaction<E>) -> Result<()> {
        let Some(job) = Entity::find_by_id(self.id).one(tx).await? else { return Ok(()) };
        let attempts = job.attempts + 1;
        let next = || tx.now() + millis(Duration::from_secs(1 << job.attempts));
        let postponed = ActiveModel {
            attempts: Set(attempts),
            run_at: Set((attempts < MAX_ATTEMPTS).then(next)),
            died_at: Set((attempts >= MAX_ATTEMPTS).then(|| tx.now())),
            last_error: Set(Some(self.cause.clone())),
            ..job.into_active_model()
        };
        Entity::update(postponed).exec(tx).await?;
        Ok(())
    }
}
