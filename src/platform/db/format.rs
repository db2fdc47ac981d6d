//! The format of stored data, which is the list of migrations that it has had.

use anyhow::ensure;
use migration::{Migrator, MigratorTrait};
pub use migration::{REBUILT_TABLES, TABLES};
use sea_orm::ConnectionTrait;

use super::catalog;

pub(super) const MIGRATIONS_TABLE: &str = "seaql_migrations";

pub fn current() -> Vec<String> {
    Migrator::migrations().iter().map(|migration| migration.name().to_owned()).collect()
}

pub(super) async fn applied(db: &impl ConnectionTrait) -> anyhow::Result<Vec<String>> {
    if catalog::columns(db, MIGRATIONS_TABLE).await?.is_empty() {
        return Ok(Vec::new());
    }
    let sql = format!("SELECT version FROM {MIGRATIONS_TABLE} ORDER BY version");
    let applied = catalog::texts(db, &sql).await?;
    ensure!(
        applied.first().is_none_or(|first| *first == current()[0]),
        "the table {MIGRATIONS_TABLE} is another application's; give wenda a database or a schema of its own"
    );
    Ok(applied)
}

/// Refuses a format that this version does not know.
pub fn count_known(applied: &[String], holder: &str) -> anyhow::Result<usize> {
    ensure!(
        current().starts_with(applied),
        "the {holder} is of a newer wenda than this one ({}); use that version or a later one",
        env!("CARGO_PKG_VERSION")
    );
    Ok(applied.len())
}
