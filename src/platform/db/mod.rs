//! Connections to SQLite or PostgreSQL.

mod catalog;
mod connect;
mod dialect;
pub mod format;
mod keyed;
pub mod load;
mod location;
mod node_lock;
pub mod rows;
mod site_id;
pub mod text_index;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, ensure};
use migration::{Migrator, MigratorTrait};
use sea_orm::{
    AccessMode, ConnectionTrait, DatabaseConnection, DatabaseTransaction, DbBackend, DbErr,
    IsolationLevel, SqliteTransactionMode, TransactionOptions, TransactionTrait,
};

pub use self::dialect::{
    Dialect, contains, each_key, finds_a_row, is_not_among, is_set, literal, plus_zero,
};
pub use self::keyed::Keyed;
pub use self::location::Location;
pub use self::node_lock::{NodeLock, Outage, Sharing};
pub use self::site_id::SiteId;

/// PostgreSQL advisory locks: "wenda" in ASCII, then a number.
const WRITE_LOCK: i64 = 0x77_65_6e_64_61_01;
const NODE_LOCK: i64 = 0x77_65_6e_64_61_02;

const POOLS: [&str; 4] = ["reader", "follower", "background", "writer"];

pub struct Db {
    /// Serves requests.
    pub reader: DatabaseConnection,
    /// Follows the journal and the outbox, however busy `reader` is.
    pub follower: DatabaseConnection,
    /// For upkeep that may take long enough to make a node's journal stale.
    pub background: DatabaseConnection,
    writer: DatabaseConnection,
    /// A restored copy has that of its original.
    pub site_id: String,
    /// A restored copy has its own.
    pub instance_id: String,
    statements: [Arc<AtomicU64>; POOLS.len()],
}

impl Db {
    /// Connects, and brings the schema up to date.
    pub async fn open(location: &Location) -> anyhow::Result<Self> {
        let db = Self::connect(location).await?;
        db.migrate(location).await?;
        db.with_site_id().await
    }

    /// For commands that would mislead on a new site, and must not change an old one.
    pub async fn open_as_it_is(location: &Location) -> anyhow::Result<Self> {
        Self::find(location).await?.with_context(|| format!("there is no site in {location}"))
    }

    /// Neither makes a site nor migrates one.
    pub async fn find(location: &Location) -> anyhow::Result<Option<Self>> {
        if matches!(location, Location::Sqlite { folder } if !folder.join(location::SQLITE_FILE).exists())
        {
            return Ok(None);
        }
        let db = Self::connect(location).await?;
        let applied = format::count_known(&format::applied(&db.background).await?, "database")?;
        if applied == 0 {
            return Ok(None);
        }
        ensure!(
            applied == format::current().len(),
            "the database is of an older wenda; run this with the version that serves it"
        );
        db.with_site_id().await.map(Some)
    }

    async fn connect(location: &Location) -> anyhow::Result<Self> {
        let mut pools = connect::pools(location).await?;
        let connect::Pools { reader, follower, background, writer } = &mut pools;
        let statements = [reader, follower, background, writer].map(|pool| {
            let count = Arc::new(AtomicU64::new(0));
            let counter = count.clone();
            pool.set_metric_callback(move |_| {
                counter.fetch_add(1, Ordering::Relaxed);
            });
            count
        });
        let connect::Pools { reader, follower, background, writer } = pools;
        let (site_id, instance_id) = Default::default();
        Ok(Self { reader, follower, background, writer, site_id, instance_id, statements })
    }

    /// Under the write lock, so that nodes may start together.
    async fn migrate(&self, location: &Location) -> anyhow::Result<()> {
        let transaction = self.begin_write().await.context("cannot write to the database")?;
        let applied = format::count_known(&format::applied(&transaction).await?, "database")?;
        let _alone = if (1..format::current().len()).contains(&applied) {
            let lock = NodeLock::acquire(location, Sharing::Alone).await?;
            Some(lock.context("an older wenda is serving this database; stop all its nodes first")?)
        } else {
            None
        };
        Migrator::up(&transaction, None).await.context("cannot migrate the database")?;
        transaction.commit().await?;
        if applied == 0 {
            tracing::warn!("made a new site, since there was none in {location}");
        }
        Ok(())
    }

    async fn with_site_id(self) -> anyhow::Result<Self> {
        let id = SiteId::read(&self.follower).await?;
        Ok(Self { site_id: id.original().into(), instance_id: id.0, ..self })
    }

    /// Starts a transaction that sees one moment, may read whole tables, and holds up no write.
    pub async fn begin_snapshot(&self) -> Result<DatabaseTransaction, DbErr> {
        if self.background.get_database_backend() == DbBackend::Sqlite {
            return self.background.begin().await;
        }
        let (isolation, access) = (IsolationLevel::RepeatableRead, AccessMode::ReadOnly);
        let snapshot = self.background.begin_with_config(Some(isolation), Some(access)).await?;
        snapshot.execute_unprepared(connect::FOR_WHOLE_TABLES).await?;
        Ok(snapshot)
    }

    /// Starts a transaction that holds the database's one write lock until it ends.
    pub async fn begin_write(&self) -> Result<DatabaseTransaction, DbErr> {
        let options = TransactionOptions {
            sqlite_transaction_mode: Some(SqliteTransactionMode::Immediate),
            ..TransactionOptions::default()
        };
        let transaction = self.writer.begin_with_options(options).await?;
        if transaction.get_database_backend() == DbBackend::Postgres {
            let lock = format!("SELECT pg_advisory_xact_lock({WRITE_LOCK})");
            transaction.execute_unprepared(&lock).await?;
        }
        Ok(transaction)
    }

    /// Gives SQLite 64 MiB of cache, and as much log, so that a page that many commits in a row
    /// change is read once and written back once.
    pub async fn expect_bulk_writes(&self) -> Result<(), DbErr> {
        if self.writer.get_database_backend() == DbBackend::Sqlite {
            let pragmas = "PRAGMA cache_size = -65536; PRAGMA wal_autocheckpoint = 16384; \
                           PRAGMA journal_size_limit = -1";
            self.writer.execute_unprepared(pragmas).await?;
        }
        Ok(())
    }

    /// How many statements each pool has run, `reader` first.
    pub fn statements(&self) -> [(&'static str, u64); POOLS.len()] {
        std::array::from_fn(|at| (POOLS[at], self.statements[at].load(Ordering::Relaxed)))
    }

    pub async fn close(&self) {
        // The writer goes last: on SQLite it then folds the log into the database file.
        for pool in [&self.reader, &self.follower, &self.background, &self.writer] {
            let _ = pool.close_by_ref().await;
        }
    }
}
