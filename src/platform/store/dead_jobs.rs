//! Jobs that have used up their attempts: listing, retrying, dropping and pruning them.

use std::time::Duration;

use async_trait::async_trait;
use entity::Millis;
use entity::job::{Column, Entity};
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, DerivePartialModel, EntityTrait, QueryFilter, QueryOrder};

use super::{Action, Event, Store, Transaction};
use crate::clock::{self, millis};
use crate::db::Dialect;
use crate::error::Result;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
const SETTLED_AT_ONCE: usize = 500;

/// Without its payload, which may hold a member's address.
#[derive(DerivePartialModel)]
#[sea_orm(entity = "Entity")]
pub struct DeadJob {
    pub id: i64,
    pub handler: String,
    pub last_error: Option<String>,
    died_at: Option<Millis>,
}

#[derive(Clone, Copy)]
pub enum Fate {
    /// With all its attempts again.
    Retry,
    Drop,
}

pub(super) fn is_dead() -> Expr {
    Column::RunAt.is_null()
}

impl<E: Event> Store<E> {
    /// Oldest first.
    pub async fn dead_jobs(&self) -> Result<Vec<DeadJob>> {
        let dead = Entity::find().filter(is_dead()).order_by_asc(Column::Id);
        Ok(dead.into_partial_model().all(&self.db.background).await?)
    }

    /// Returns how many of the jobs were dead.
    pub async fn settle_dead_jobs(&self, ids: Vec<i64>, fate: Fate) -> Result<u64> {
        let mut count = 0;
        for some in ids.chunks(SETTLED_AT_ONCE) {
            count += self.write(Settle { ids: some.into(), fate }).await?;
        }
        Ok(count)
    }

    /// Drops those that have long been dead, but retries those of the `never_dropped` handlers.
    pub async fn prune_dead_jobs(&self, never_dropped: &[&str]) -> Result<()> {
        let oldest_kept = clock::now() - millis(KEPT_FOR);
        let old = self
            .dead_jobs()
            .await?
            .into_iter()
            .filter(|job| job.died_at.is_some_and(|at| at < oldest_kept));
        let (retried, dropped): (Vec<_>, Vec<_>) =
            old.partition(|job| never_dropped.contains(&job.handler.as_str()));
        for (jobs, fate) in [(retried, Fate::Retry), (dropped, Fate::Drop)] {
            self.settle_dead_jobs(jobs.iter().map(|job| job.id).collect(), fate).await?;
        }
        Ok(())
    }
}

struct Settle {
    ids: Vec<i64>,
    fate: Fate,
}

#[async_trait]
impl<E: Event> Action<E> for Settle {
    type Output = u64;

    async fn run(&self, tx: &Transaction<E>) -> Result<u64> {
        let chosen = tx.any_of(Column::Id, self.ids.iter().copied());
        Ok(match self.fate {
            Fate::Drop => {
                Entity::delete_many().filter(chosen).filter(is_dead()).exec(tx).await?.rows_affected
            }
            Fate::Retry => {
                let revive = Entity::update_many()
                    .col_expr(Column::Attempts, Expr::val(0))
                    .col_expr(Column::RunAt, Expr::val(tx.now()))
                    .col_expr(Column::DiedAt, Expr::val(None::<Millis>));
                revive.filter(chosen).filter(is_dead()).exec(tx).await?.rows_affected
            }
        })
    }
}
