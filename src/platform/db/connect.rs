//! How each database's pools are set up.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use sea_orm::{DatabaseConnection, SqlxPostgresConnector, SqlxSqliteConnector};
use sqlx::pool::PoolOptions;
use sqlx::postgres::{PgConnectOptions, PgConnection};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, Database, Executor};

use super::location::{self, Location, SQLITE_FILE};
use crate::folders;

const READERS: u32 = 8;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// How long a write waits for another process's commit.
const LOCK_TIMEOUT: Duration = Duration::from_secs(30);
/// Inserts of several rows are a statement for each row count.
const PREPARED_STATEMENTS: usize = 400;
/// SQLite runs on a thread of its own, which stops when this many rows are waiting to be read.
const ROWS_AHEAD: usize = 2048;

/// Run on each new connection to PostgreSQL. As startup parameters, PgBouncer would refuse or drop them.
const SESSION_SETTINGS: &str = concat!(
    // The journal's order relies on each statement seeing the last holder's commit.
    "SET default_transaction_isolation = 'read committed';",
    // A write waits as long as on SQLite, and a node that stalls with the write lock loses it.
    "SET lock_timeout = '30s'; SET idle_in_transaction_session_timeout = '10s';",
    // Every statement is written for an index. A plan is kept for as long as its connection,
    // and one made while a table was small would go on scanning it as it grows.
    "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off;",
    "SET enable_bitmapscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;",
    // Starting either takes longer than reading a page.
    "SET jit = off; SET max_parallel_workers_per_gather = 0",
);

/// Lifts, for one transaction on PostgreSQL, the settings that suit requests.
pub const FOR_WHOLE_TABLES: &str = "SET LOCAL idle_in_transaction_session_timeout = 0; \
    SET LOCAL enable_seqscan = on; SET LOCAL enable_hashjoin = on; SET LOCAL enable_mergejoin = on";

pub struct Pools {
    pub reader: DatabaseConnection,
    pub follower: DatabaseConnection,
    pub background: DatabaseConnection,
    pub writer: DatabaseConnection,
}

pub async fn pools(location: &Location) -> anyhow::Result<Pools> {
    match location {
        Location::Sqlite { folder } => sqlite(folder).await.with_context(|| {
            format!("cannot open the database in {} (WENDA_DATA_DIR)", folder.display())
        }),
        Location::Postgres { options, .. } => postgres(options).await,
    }
}

/// Opens a file to lock in the data folder, making the folder first if need be.
pub fn lock_file(folder: &Path, name: &str) -> std::io::Result<File> {
    folders::create_private(folder)?;
    File::create(folder.join(name))
}

async fn sqlite(folder: &Path) -> anyhow::Result<Pools> {
    location::ensure_unmarked(folder)?;
    // Two processes that switch a new file to WAL together fail instead of waiting.
    let opening = lock_file(folder, "open.lock")?;
    let _opening = tokio::task::spawn_blocking(|| opening.lock().map(|()| opening)).await??;

    let shared = SqliteConnectOptions::new()
        .filename(folder.join(SQLITE_FILE))
        .busy_timeout(LOCK_TIMEOUT)
        .row_buffer_size(ROWS_AHEAD)
        .statement_cache_capacity(PREPARED_STATEMENTS)
        .disable_statement_logging();
    let writing = shared
        .clone()
        .create_if_missing(true)
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full)
        // Or what a member erased could still be read from the file.
        .pragma("secure_delete", "ON")
        // An insert of many rows keeps a journal of its own, which would spill to a file.
        .pragma("temp_store", "MEMORY")
        .pragma("journal_size_limit", "16777216")
        .pragma("cache_size", "-2048");
    let writer = pool(1).connect_with(writing).await?;
    // Each commit empties a reader's page cache, so the system's does the work.
    let reading = shared.read_only(true).pragma("cache_size", "-512");
    let reading = |size| pool(size).connect_lazy_with(reading.clone());
    let wrap = SqlxSqliteConnector::from_sqlx_sqlite_pool;
    // Each is a thread with caches of its own, and works only while it has a core.
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
    let [reader, follower, background] =
        [(2 * cores).clamp(READERS / 2, READERS), 1, 2].map(|size| wrap(reading(size)));
    Ok(Pools { reader, follower, background, writer: wrap(writer) })
}

async fn postgres(options: &PgConnectOptions) -> anyhow::Result<Pools> {
    // A pool retries until it times out, and then hides the cause.
    let mut probe = postgres_connection(options).await?;
    let encoding: String = sqlx::query_scalar("SHOW server_encoding").fetch_one(&mut probe).await?;
    probe.close().await?;
    // SQL_ASCII stores any bytes. The others would refuse some members' text.
    ensure!(
        ["UTF8", "SQL_ASCII"].contains(&encoding.as_str()),
        "the database of WENDA_DATABASE_URL is in {encoding}; create it with ENCODING 'UTF8'"
    );

    let options = session_options(options);
    let [reader, follower, background, writer] = [READERS, 1, 2, 1].map(|size| {
        let pool = pool(size).after_connect(|session, _| Box::pin(set_up(session)));
        SqlxPostgresConnector::from_sqlx_postgres_pool(pool.connect_lazy_with(options.clone()))
    });
    Ok(Pools { reader, follower, background, writer })
}

fn session_options(options: &PgConnectOptions) -> PgConnectOptions {
    options
        .clone()
        .application_name("wenda")
        // PgBouncer refuses it, and it affects only floats that are sent as text.
        .extra_float_digits(None)
        .statement_cache_capacity(PREPARED_STATEMENTS)
        .disable_statement_logging()
}

async fn set_up(session: &mut PgConnection) -> sqlx::Result<()> {
    session.execute(SESSION_SETTINGS).await.map(drop)
}

pub async fn postgres_connection(options: &PgConnectOptions) -> anyhow::Result<PgConnection> {
    // A pooler lets a client in while PostgreSQL is away, so the first statement is timed too.
    let connecting = async {
        let mut session = session_options(options).connect().await?;
        set_up(&mut session).await.map(|()| session)
    };
    let attempt = async {
        let outcome = tokio::time::timeout(CONNECT_TIMEOUT, connecting).await;
        // The driver's message already holds its cause.
        outcome.context("it did not answer")?.map_err(|error| anyhow!("{error}"))
    };
    attempt.await.with_context(|| {
        let address = location::address(options);
        format!("cannot connect to PostgreSQL at {address} (WENDA_DATABASE_URL)")
    })
}

fn pool<D: Database>(size: u32) -> PoolOptions<D> {
    PoolOptions::<D>::new()
        .max_connections(size)
        .acquire_timeout(CONNECT_TIMEOUT)
        // A ping before every use would add a round trip to each statement.
        .test_before_acquire(false)
        .before_acquire(|connection, use_| {
            Box::pin(async move {
                if use_.idle_for > Duration::from_secs(1) {
                    connection.ping().await?;
                }
                Ok(true)
            })
        })
}
