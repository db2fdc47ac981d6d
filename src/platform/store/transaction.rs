//! What an action is, and what it sees while it runs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use entity::Millis;
use parking_lot::Mutex;
use sea_orm::{
    ConnectionTrait, DatabaseTransaction, DbBackend, DbErr, ExecResult, QueryResult, Statement,
};

use crate::clock;
use crate::error::Result;

const STEP_TIME: Duration = Duration::from_millis(10);

/// A change to the database. No other action, on any node, runs while it does, so it may read,
/// decide and write without further locks.
///
/// Every other write waits meanwhile, so it must be short: parse text before it, and cut work that
/// grows with the data into several actions.
///
/// It runs again if it shares a commit with one that fails, so it must touch nothing but the
/// transaction. Refusing before the first write spares the others that second run.
#[async_trait]
pub trait Action<E>: Send + Sync + 'static {
    type Output: Send + 'static;

    async fn run(&self, tx: &Transaction<E>) -> Result<Self::Output>;
}

/// As [`Action`], where many cost little more than one.
pub trait Batched<E>: Sized + Send + Sync + 'static {
    type Output: Send + 'static;
    const MAY_SHARE: bool = true;

    /// Gives the outcome of each, in order. One that is refused must have written nothing.
    fn run_all(
        actions: &[Self],
        tx: &Transaction<E>,
    ) -> impl Future<Output = Result<Vec<Result<Self::Output>>>> + Send;
}

/// A plain action, as a batch of one. Boxed, so that the writer is not compiled again for each action.
pub(super) struct Alone<E, Output>(pub Box<dyn Action<E, Output = Output>>);

impl<E: Send + 'static, Output: Send + 'static> Batched<E> for Alone<E, Output> {
    type Output = Output;
    const MAY_SHARE: bool = false;

    async fn run_all(actions: &[Self], tx: &Transaction<E>) -> Result<Vec<Result<Output>>> {
        Ok(vec![Ok(actions[0].0.run(tx).await?)])
    }
}

pub struct Transaction<E> {
    pub(super) sql: DatabaseTransaction,
    pub(super) events: Mutex<Vec<E>>,
    pub(super) has_external_jobs: AtomicBool,
    pub(super) locked_at: Instant,
    written: AtomicBool,
    now: Millis,
}

impl<E> Transaction<E> {
    pub(super) fn new(sql: DatabaseTransaction) -> Self {
        Self {
            sql,
            events: Mutex::default(),
            has_external_jobs: AtomicBool::new(false),
            locked_at: Instant::now(),
            written: AtomicBool::new(false),
            now: clock::now(),
        }
    }

    pub fn now(&self) -> Millis {
        self.now
    }

    /// Whether an action that works through items of uneven cost should leave the rest to its next step.
    pub fn is_overdue(&self) -> bool {
        self.locked_at.elapsed() >= STEP_TIME
    }

    /// Commits `event` with this action's rows.
    pub fn record(&self, event: E) {
        self.written.store(true, Ordering::Relaxed);
        self.events.lock().push(event);
    }

    /// Whether anything was written since the last call.
    pub(super) fn take_written(&self) -> bool {
        self.written.swap(false, Ordering::Relaxed)
    }

    fn running(&self, sql: &str) -> &DatabaseTransaction {
        self.written.fetch_or(!sql.starts_with("SELECT"), Ordering::Relaxed);
        &self.sql
    }
}

#[async_trait]
impl<E: Send> ConnectionTrait for Transaction<E> {
    fn get_database_backend(&self) -> DbBackend {
        self.sql.get_database_backend()
    }

    async fn execute_raw(&self, statement: Statement) -> Result<ExecResult, DbErr> {
        self.running(&statement.sql).execute_raw(statement).await
    }

    async fn execute_unprepared(&self, sql: &str) -> Result<ExecResult, DbErr> {
        self.running(sql).execute_unprepared(sql).await
    }

    async fn query_one_raw(&self, statement: Statement) -> Result<Option<QueryResult>, DbErr> {
        self.running(&statement.sql).query_one_raw(statement).await
    }

    async fn query_all_raw(&self, statement: Statement) -> Result<Vec<QueryResult>, DbErr> {
        self.running(&statement.sql).query_all_raw(statement).await
    }
}
