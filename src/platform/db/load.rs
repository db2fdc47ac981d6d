//! Fills an empty database with the rows of some format, all in one transaction.

use anyhow::{Context, ensure};
use migration::{Migrator, MigratorTrait};
use sea_orm::{ConnectionTrait, DatabaseTransaction};

use super::format::{self, MIGRATIONS_TABLE, REBUILT_TABLES, TABLES};
use super::{Db, Location, NodeLock, Sharing, catalog, connect};

/// A site that was started and never used has no row in these.
const SIGNS_OF_USE: [&str; 3] = ["member", "post", "word"];

/// Dropped before [`Load::commit`], it changes nothing.
pub struct Load {
    pub transaction: DatabaseTransaction,
    db: Db,
    /// The statements that make the indexes and foreign keys again.
    left_off: Vec<String>,
    _alone: NodeLock,
}

impl Load {
    /// Makes the empty tables that the first `migrations` give.
    pub async fn begin(location: &Location, migrations: usize) -> anyhow::Result<Self> {
        let _alone = NodeLock::acquire(location, Sharing::Alone).await?;
        let _alone = _alone.context("a server is using this database; stop it first")?;
        let db = Db::connect(location).await?;
        if !catalog::is_postgres(&db.writer) {
            let pragmas =
                "PRAGMA foreign_keys = OFF; PRAGMA temp_store = FILE; PRAGMA cache_size = -32768";
            db.writer.execute_unprepared(pragmas).await?;
        }
        let transaction = db.begin_write().await?;
        if catalog::is_postgres(&transaction) {
            transaction.execute_unprepared(connect::FOR_WHOLE_TABLES).await?;
        }
        drop_unused_site(&transaction).await?;
        Migrator::up(&transaction, Some(migrations.try_into()?)).await?;
        let (drops, left_off): (Vec<_>, _) =
            catalog::removable_parts(&transaction).await?.into_iter().unzip();
        let tables = catalog::tables(&transaction).await?;
        let seeded = tables.iter().filter(|table| TABLES.contains(&table.as_str()));
        for statement in drops.into_iter().chain(seeded.map(|table| format!("DELETE FROM {table}")))
        {
            transaction.execute_unprepared(&statement).await?;
        }
        Ok(Self { transaction, db, left_off, _alone })
    }

    /// Once all rows are in: indexes them, checks them, and brings them to the current format.
    pub async fn complete(&self) -> anyhow::Result<()> {
        let transaction = &self.transaction;
        for statement in &self.left_off {
            transaction.execute_unprepared(statement).await?;
        }
        if catalog::is_postgres(transaction) {
            transaction
                .execute_unprepared(&format!(
                    "ANALYZE {}",
                    catalog::tables(transaction).await?.join(", ")
                ))
                .await?;
        } else {
            let broken = r#"SELECT "table" FROM pragma_foreign_key_check LIMIT 1"#;
            let broken = catalog::texts(transaction, broken).await?;
            ensure!(broken.is_empty(), "a row of {} names one that is missing", broken.concat());
        }
        Ok(Migrator::up(transaction, None).await?)
    }

    pub async fn commit(self) -> anyhow::Result<()> {
        self.transaction.commit().await?;
        self.db.close().await;
        Ok(())
    }
}

async fn drop_unused_site(db: &DatabaseTransaction) -> anyhow::Result<()> {
    let tables = catalog::tables(db).await?;
    let is_site = !format::applied(db).await?.is_empty();
    for table in tables.iter().map(String::as_str) {
        let is_ours =
            TABLES.contains(&table) || REBUILT_TABLES.contains(&table) || table == MIGRATIONS_TABLE;
        ensure!(is_site && is_ours, "the database is not empty: it has the table {table}");
        if SIGNS_OF_USE.contains(&table) {
            let row = catalog::texts(db, &format!("SELECT 'used' FROM {table} LIMIT 1")).await?;
            ensure!(row.is_empty(), "the database is not empty: it holds a site");
        }
    }
    let cascade = if catalog::is_postgres(db) { "CASCADE" } else { "" };
    for table in tables {
        db.execute_unprepared(&format!("DROP TABLE {table} {cascade}")).await?;
    }
    Ok(())
}
