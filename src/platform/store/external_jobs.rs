//! Jobs that wait on something outside the database, and so cannot run under the write lock.
//! A node leases one while it runs. If the node dies, another runs it again when the lease ends.

use std::panic::AssertUnwindSafe;
use std::sync::atomic::Ordering;
use std::time::Duration;

use async_trait::async_trait;
use entity::MemberId;
use entity::job::{ActiveModel, Column, Entity, Model};
use futures_util::{FutureExt, StreamExt, stream};
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, Set};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::time::{sleep, timeout};

use super::outbox::{POLL_INTERVAL, Postpone};
use super::{Action, Event, Store, Transaction};
use crate::clock::{self, millis};
use crate::db::Dialect;
use crate::error::{Error, Result};

const LEASE: Duration = Duration::from_secs(90);
const RENEW_AFTER: Duration = Duration::from_secs(30);

/// Stored as JSON until it is done, so a released shape must stay readable.
pub trait ExternalJob: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Stored in job rows, so it must not change.
    const NAME: &'static str;
    /// For a job without which something that was meant to be removed would stay for good.
    /// It is tried again where another dead job would be pruned.
    const IS_ESSENTIAL: bool = false;
    /// On each node.
    const AT_ONCE: usize = 4;
    const TIME_LIMIT: Duration = Duration::from_secs(60);

    /// Before its first run.
    fn delay(&self) -> Duration {
        Duration::ZERO
    }

    /// The member whose private data it holds.
    fn owner(&self) -> Option<MemberId> {
        None
    }
}

impl<E: Event> Transaction<E> {
    /// Commits `job` with this action's rows. It runs at least once.
    pub async fn defer<T: ExternalJob>(&self, job: &T) -> Result<()> {
        self.defer_all(std::slice::from_ref(job)).await
    }

    pub async fn defer_all<T: ExternalJob>(&self, jobs: &[T]) -> Result<()> {
        let job = |job: &T| {
            Ok(ActiveModel {
                handler: Set(T::NAME.to_owned()),
                payload: Set(serde_json::to_string(job)?),
                attempts: Set(0),
                run_at: Set(Some(self.now() + millis(job.delay()))),
                owner_id: Set(job.owner()),
                ..ActiveModel::default()
            })
        };
        let jobs = jobs.iter().map(job).collect::<Result<Vec<_>>>()?;
        self.has_external_jobs.fetch_or(!jobs.is_empty(), Ordering::Relaxed);
        Ok(self.insert_all(jobs).await?)
    }

    /// Dead ones too.
    pub async fn drop_external_jobs_of(&self, owner: MemberId) -> Result<()> {
        Entity::delete_many().filter(Column::OwnerId.eq(owner)).exec(self).await?;
        Ok(())
    }
}

impl<E: Event> Store<E> {
    /// Runs external jobs of one kind as they fall due, until dropped.
    pub async fn run_external_jobs<T: ExternalJob, F: Future<Output = Result<()>>>(
        &self,
        run: impl Fn(T) -> F,
    ) {
        // Each is leased only when there is room for it, so a slow one holds up no other.
        let leased =
            stream::unfold(self.external_jobs_waiting.subscribe(), |mut waiting| async move {
                loop {
                    match self.lease(T::NAME).await {
                        Ok(Some(job)) => return Some((job, waiting)),
                        Ok(None) => {}
                        Err(error) => {
                            tracing::debug!("cannot run external jobs: {}", error.cause())
                        }
                    }
                    let _ = timeout(POLL_INTERVAL, waiting.changed()).await;
                }
            });
        leased.for_each_concurrent(T::AT_ONCE, |job| self.run_external_job(job, &run)).await;
    }

    async fn lease(&self, name: &str) -> Result<Option<Model>> {
        while let Some((id, _)) = self.due_jobs(vec![name], clock::now(), 1).await?.pop() {
            if let Some(job) = self.write(Lease { id, due_within: Duration::ZERO }).await?.pop() {
                return Ok(Some(job));
            }
        }
        Ok(None)
    }

    async fn run_external_job<T: ExternalJob, F: Future<Output = Result<()>>>(
        &self,
        Model { id, payload, .. }: Model,
        run: &impl Fn(T) -> F,
    ) {
        let running = AssertUnwindSafe(async { run(serde_json::from_str(&payload)?).await });
        let renewing = async {
            loop {
                sleep(RENEW_AFTER).await;
                let _ = self.write(Lease { id, due_within: LEASE }).await;
            }
        };
        let ended = tokio::select! {
            ended = timeout(T::TIME_LIMIT, running.catch_unwind()) => ended,
            never = renewing => never,
        };
        let outcome = match ended {
            Ok(caught) => caught.unwrap_or_else(|panic| Err(Error::from_panic(panic))),
            Err(_) => Err(Error::unavailable("it took too long")),
        };
        // If this write fails, the lease runs out and the job runs again.
        let _ = match outcome {
            Ok(()) => self.write(Finish(id)).await,
            Err(error) => {
                tracing::error!("job {id} of {} failed: {}", T::NAME, error.cause());
                self.write(Postpone { id, cause: error.cause() }).await
            }
        };
    }
}

struct Lease {
    id: i64,
    due_within: Duration,
}

#[async_trait]
impl<E: Event> Action<E> for Lease {
    type Output = Vec<Model>;

    async fn run(&self, tx: &Transaction<E>) -> Result<Vec<Model>> {
        Ok(Entity::update_many()
            .col_expr(Column::RunAt, Expr::val(tx.now() + millis(LEASE)))
            .filter(Column::Id.eq(self.id))
            // Another node may have leased it since it was listed.
            .filter(Column::RunAt.lte(tx.now() + millis(self.due_within)))
            .exec_with_returning(tx)
            .await?)
    }
}

struct Finish(i64);

#[async_trait]
impl<E: Event> Action<E> for Finish {
    type Output = ();

    async fn run(&self, tx: &Transaction<E>) -> Result<()> {
        Entity::delete_by_id(self.0).exec(tx).await?;
        Ok(())
    }
}
