//! What a feature declares about itself, in its `feature.rs`. The server, erasure, export and
//! `wenda check` work from these declarations, and so name no feature.

mod archive;
mod counter;
mod export;
mod table;

use std::sync::Arc;
use std::time::Duration;

use entity::MemberId;
use futures_util::future::BoxFuture;
use platform::error::Result;
use platform::store::{ExternalJob, Handler};

pub use self::archive::Archive;
pub use self::counter::Counter;
pub use self::export::{MemberExport, variant_name};
pub use self::table::{InExport, MemberColumn, OnErasure, Table};
use crate::events::Event;
use crate::{Services, Store, Transaction};

/// Runs on each node until it stops.
pub type Task = Box<dyn Fn(Arc<Services>) -> BoxFuture<'static, ()> + Send + Sync>;
pub type Chore = for<'a> fn(&'a Services) -> BoxFuture<'a, Result<()>>;
/// Removes a few of a deleted account's rows, and tells whether it found any.
pub type ErasureStep = for<'a> fn(&'a Transaction, Erasure) -> BoxFuture<'a, Result<bool>>;
pub type AfterErasure = for<'a> fn(&'a Store, MemberId) -> BoxFuture<'a, Result<()>>;
pub type Exporter = for<'a> fn(&'a mut MemberExport<'_>) -> BoxFuture<'a, Result<()>>;

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Erasure {
    pub member: MemberId,
    pub purges_posts: bool,
}

/// Writes to the database what a node has gathered in memory.
pub struct Saver {
    pub what: &'static str,
    pub interval: Duration,
    pub save: Chore,
}

#[derive(Default)]
pub struct Registry {
    pub tables: Vec<Table>,
    pub handlers: Vec<Handler<Event>>,
    pub tasks: Vec<Task>,
    pub savers: Vec<Saver>,
    pub pruners: Vec<Chore>,
    /// The names of the external jobs that are never given up.
    pub essential_jobs: Vec<&'static str>,
    pub erasure_steps: Vec<ErasureStep>,
    pub after_erasure: Vec<AfterErasure>,
    pub exporters: Vec<Exporter>,
    pub counters: Vec<Counter>,
}

impl Registry {
    /// A table that this feature writes, and no other does.
    pub fn table(&mut self, name: &'static str) -> &mut Table {
        self.tables.push_mut(Table { name, member_columns: Vec::new() })
    }

    /// Tables with no member's id in them.
    pub fn tables(&mut self, names: &[&'static str]) {
        for name in names {
            self.table(name);
        }
    }

    /// Reacts to events, under the write lock.
    pub fn handler(&mut self, handler: Handler<Event>) {
        self.handlers.push(handler);
    }

    pub fn external_job<J: ExternalJob>(
        &mut self,
        run: for<'a> fn(&'a Services, J) -> BoxFuture<'a, Result<()>>,
    ) {
        if J::IS_ESSENTIAL {
            self.essential_jobs.push(J::NAME);
        }
        self.task(move |services| async move {
            services.store.run_external_jobs(|job| run(&services, job)).await
        });
    }

    pub fn task<F>(&mut self, task: impl Fn(Arc<Services>) -> F + Send + Sync + 'static)
    where
        F: Future<Output = ()> + Send + 'static,
    {
        self.tasks.push(Box::new(move |services| Box::pin(task(services))));
    }

    /// Runs after each `interval`, and once more as the node stops.
    pub fn saves(&mut self, what: &'static str, interval: Duration, save: Chore) {
        self.savers.push(Saver { what, interval, save });
    }

    /// Runs as a node starts, and then every hour.
    pub fn prunes(&mut self, prune: Chore) {
        self.pruners.push(prune);
    }

    /// Runs in one short commit after another, until it finds nothing.
    pub fn erases(&mut self, step: ErasureStep) {
        self.erasure_steps.push(step);
    }

    /// Runs outside the write lock, once every feature's steps have found nothing.
    pub fn erases_last(&mut self, erase: AfterErasure) {
        self.after_erasure.push(erase);
    }

    pub fn exports(&mut self, exporter: Exporter) {
        self.exporters.push(exporter);
    }

    /// Declare a counter after those that it is made from.
    pub fn counter(&mut self, counter: Counter) {
        self.counters.push(counter);
    }
}
