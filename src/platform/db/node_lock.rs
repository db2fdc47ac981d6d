//! Keeps a second server off a database unless all of them share Redis.

use std::fs::{File, TryLockError};
use std::time::Duration;

use anyhow::{Context, bail};
use sqlx::Connection;
use sqlx::postgres::{PgConnectOptions, PgConnection};
use tokio_util::task::AbortOnDropHandle;

use super::connect::{lock_file, postgres_connection};
use super::{Location, NODE_LOCK};

/// PostgreSQL frees a killed server's lock a moment after its death.
const TRIES: u32 = 10;
const RETRY_PAUSE: Duration = Duration::from_millis(100);
const CHECK_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    Alone,
    WithOtherNodes,
}

/// Held for as long as a server runs. Shell commands do not take it.
#[expect(dead_code, reason = "held only to be dropped")]
pub enum NodeLock {
    File(File),
    Session(AbortOnDropHandle<()>),
}

impl NodeLock {
    pub async fn acquire(location: &Location, sharing: Sharing) -> anyhow::Result<Self> {
        for _ in 0..TRIES {
            if let Some(lock) = Self::try_acquire(location, sharing).await? {
                return Ok(lock);
            }
            tokio::time::sleep(RETRY_PAUSE).await;
        }
        bail!(
            "another wenda server is using this database; \
             to run several nodes, set WENDA_REDIS_URL on every one of them"
        )
    }

    async fn try_acquire(location: &Location, sharing: Sharing) -> anyhow::Result<Option<Self>> {
        match location {
            Location::Sqlite { folder } => {
                let context = || format!("cannot write to {} (WENDA_DATA_DIR)", folder.display());
                let file = lock_file(folder, "node.lock").with_context(context)?;
                let attempt = match sharing {
                    Sharing::Alone => file.try_lock(),
                    Sharing::WithOtherNodes => file.try_lock_shared(),
                };
                match attempt {
                    Ok(()) => Ok(Some(Self::File(file))),
                    Err(TryLockError::WouldBlock) => Ok(None),
                    Err(TryLockError::Error(error)) => Err(error).with_context(context),
                }
            }
            Location::Postgres(options) => {
                Ok(lock_session(options, sharing).await?.map(|session| {
                    let keeper = tokio::spawn(keep(session, options.as_ref().clone(), sharing));
                    Self::Session(AbortOnDropHandle::new(keeper))
                }))
            }
        }
    }
}

async fn lock_session(
    options: &PgConnectOptions,
    sharing: Sharing,
) -> anyhow::Result<Option<PgConnection>> {
    let mut session = postgres_connection(options).await?;
    let statement = match sharing {
        Sharing::Alone => "SELECT pg_try_advisory_lock($1)",
        Sharing::WithOtherNodes => "SELECT pg_try_advisory_lock_shared($1)",
    };
    let won: bool = sqlx::query_scalar(statement).bind(NODE_LOCK).fetch_one(&mut session).await?;
    Ok(won.then_some(session))
}

/// Takes the lock again after PostgreSQL restarts.
async fn keep(mut session: PgConnection, options: PgConnectOptions, sharing: Sharing) {
    loop {
        tokio::time::sleep(CHECK_INTERVAL).await;
        if session.ping().await.is_ok() {
            continue;
        }
        match lock_session(&options, sharing).await {
            Ok(Some(renewed)) => session = renewed,
            Ok(None) => tracing::error!("another server without Redis is using this database"),
            Err(error) => tracing::warn!("{error:#}"),
        }
    }
}
