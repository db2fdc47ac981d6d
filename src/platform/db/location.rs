//! Which database a process uses.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use sqlx::postgres::PgConnectOptions;

pub(super) const SQLITE_FILE: &str = "wenda.db";
/// In the data folder of a site on PostgreSQL.
const POSTGRES_MARK: &str = "uses-postgresql";

#[derive(Clone)]
pub enum Location {
    Sqlite { folder: PathBuf },
    Postgres { options: Box<PgConnectOptions>, folder: PathBuf },
}

impl Location {
    /// Keeps a process that lacks the URL from making a SQLite site in the data folder, or from
    /// taking a leftover one for the site.
    pub fn mark_data_folder(&self) {
        if let Self::Postgres { folder, .. } = self
            && folder.is_dir()
            && let Err(error) = std::fs::write(folder.join(POSTGRES_MARK), format!("{self}\n"))
        {
            tracing::warn!("cannot write to {} (WENDA_DATA_DIR): {error}", folder.display());
        }
    }
}

pub(super) fn ensure_unmarked(folder: &Path) -> anyhow::Result<()> {
    let mark = folder.join(POSTGRES_MARK);
    ensure!(
        !mark.exists(),
        "its site is on PostgreSQL, but WENDA_DATABASE_URL is not set. To use SQLite again, delete {}",
        mark.display()
    );
    Ok(())
}

/// Never with a password.
impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sqlite { folder } => {
                let file = folder.join(SQLITE_FILE);
                write!(
                    out,
                    "the SQLite file {}",
                    std::path::absolute(&file).unwrap_or(file).display()
                )
            }
            Self::Postgres { options, .. } => {
                let name = options.get_database().unwrap_or(options.get_username());
                write!(out, "the PostgreSQL database {name} at {}", address(options))
            }
        }
    }
}

pub(super) fn address(options: &PgConnectOptions) -> String {
    let socket_folder = options.get_socket().map(|folder| folder.to_string_lossy());
    format!("{}:{}", socket_folder.as_deref().unwrap_or(options.get_host()), options.get_port())
}
