//! Jobs that have used up their attempts: listing, retrying, dropping and pruning them.

use std::time::Duration;

use entity::Millis;
use entity::job::{Column, Entity};
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect};

use super::{Action, Event, Store, Transaction};
use crate::platform::clock::{self, millis};
use crate::platform::db::Dialect;
use crate::platform::error::Result;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
const SETTLED_AT_ONCE: usize = 500;
/// A job has no column for its age, so pruning starts its last error with this, a time and a space.
const DATED: &str = "dead-since:";

/// Without its payload, which may hold a member's address.
pub struct DeadJob {
    pub id: i64,
    pub handler: String,
    pub error: String,
    /// When pruning first found it dead.
    since: Option<Millis>,
}

impl DeadJob {
    fn new((id, handler, error): (i64, String, Option<String>)) -> Self {
        let error = error.unwrap_or_default();
        let dated = error.strip_prefix(DATED).and_then(|rest| rest.split_once(' '));
        match dated {
            Some((since, error)) => {
                Self { id, handler, error: error.into(), since: since.parse().ok() }
            }
            None => Self { id, handler, error, since: None },
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    /// With all its attempts again.
    Retry,
    Drop,
    /// Starts the time that it is kept for.
    Date,
}

pub(super) fn is_dead() -> Expr {
    Column::RunAt.is_null()
}

impl<E: Event> Store<E> {
    /// Oldest first.
    pub async fn dead_jobs(&self) -> Result<Vec<DeadJob>> {
        let dead = Entity::find().filter(is_dead()).order_by_asc(Column::Id);
        let dead = dead.select_only().columns([Column::Id, Column::Handler, Column::LastError]);
        let rows = dead.into_tuple().all(&self.db.background).await?;
        Ok(rows.into_iter().map(DeadJob::new).collect())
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
        let (dead, oldest_kept) = (self.dead_jobs().await?, clock::now() - millis(KEPT_FOR));
        let fate_of = |job: &DeadJob| match job.since {
            None => Some(Fate::Date),
            Some(since) if since >= oldest_kept => None,
            Some(_) if never_dropped.contains(&job.handler.as_str()) => Some(Fate::Retry),
            Some(_) => Some(Fate::Drop),
        };
        for fate in [Fate::Date, Fate::Retry, Fate::Drop] {
            let ids =
                dead.iter().filter(|job| fate_of(job) == Some(fate)).map(|job| job.id).collect();
            self.settle_dead_jobs(ids, fate).await?;
        }
        Ok(())
    }
}

struct Settle {
    ids: Vec<i64>,
    fate: Fate,
}

impl<E: Event> Action<E> for Settle {
    type Output = u64;

    async fn run(&self, tx: &Transaction<E>) -> Result<u64> {
        let (chosen, update) = (tx.any_of(Column::Id, self.ids.clone()), Entity::update_many());
        let update = match self.fate {
            Fate::Drop => {
                let delete = Entity::delete_many().filter(chosen).filter(is_dead());
                return Ok(delete.exec(tx).await?.rows_affected);
            }
            Fate::Retry => update
                .col_expr(Column::Attempts, Expr::val(0))
                .col_expr(Column::RunAt, Expr::val(tx.now())),
            Fate::Date => {
                let dated = format!("'{DATED}{} ' || COALESCE(last_error, '')", tx.now());
                // Another node may have dated it since it was listed.
                let is_undated = format!("COALESCE(last_error, '') NOT LIKE '{DATED}%'");
                update.col_expr(Column::LastError, Expr::cust(dated)).filter(Expr::cust(is_undated))
            }
        };
        Ok(update.filter(chosen).filter(is_dead()).exec(tx).await?.rows_affected)
    }
}
