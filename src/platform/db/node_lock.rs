//! Keeps a second server off a database unless all of them share Redis. On PostgreSQL, the session
//! that holds the lock also tells when the database is away.

use std::fs::{File, TryLockError};
use std::time::Duration;

use anyhow::Context;
use sqlx::Connection;
use sqlx::postgres::{PgConnectOptions, PgConnection};
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::connect::{lock_file, postgres_connection};
use super::{Location, NODE_LOCK};
use crate::error::{Error, Result};

/// PostgreSQL frees a killed server's lock a moment after its death.
const TRIES: u32 = 10;
const RETRY_PAUSE: Duration = Duration::from_millis(100);
const CHECK_INTERVAL: Duration = Duration::from_millis(250);
const PING_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    Alone,
    WithOtherNodes,
}

/// Held for as long as a server runs. Shell commands do not take it.
pub enum NodeLock {
    File(File),
    Session(AbortOnDropHandle<()>, Outage),
}

/// A pool would retry for seconds, where a request is better refused at once.
#[derive(Clone, Default)]
pub struct Outage(watch::Sender<bool>);

impl Outage {
    /// Gives up on `work` as soon as the database is known to be away.
    pub async fn guard<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let away = || Error::unavailable("PostgreSQL cannot be reached");
        if *self.0.borrow() {
            return Err(away());
        }
        tokio::select! {
            biased;
            outcome = work => Ok(outcome),
            () = async { drop(self.0.subscribe().wait_for(|is_away| *is_away).await) } => Err(away()),
        }
    }

    /// Tells whether that is news.
    fn set(&self, is_away: bool) -> bool {
        self.0.send_if_modified(|was_away| std::mem::replace(was_away, is_away) != is_away)
    }
}

impl NodeLock {
    /// `None` if a server holds it.
    pub async fn acquire(location: &Location, sharing: Sharing) -> anyhow::Result<Option<Self>> {
        for _ in 0..TRIES {
            if let Some(lock) = Self::try_acquire(location, sharing).await? {
                return Ok(Some(lock));
            }
            tokio::time::sleep(RETRY_PAUSE).await;
        }
        Ok(None)
    }

    pub fn outage(&self) -> Outage {
        match self {
            Self::File(_) => Outage::default(),
            Self::Session(_, outage) => outage.clone(),
        }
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
            Location::Postgres { options, .. } => {
                Ok(lock_session(options, sharing).await?.map(|session| {
                    let (options, outage) = (options.as_ref().clone(), Outage::default());
                    let keeper = tokio::spawn(keep(session, options, sharing, outage.clone()));
                    Self::Session(AbortOnDropHandle::new(keeper), outage)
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
async fn keep(
    mut session: PgConnection,
    options: PgConnectOptions,
    sharing: Sharing,
    outage: Outage,
) {
    loop {
        while let Ok(Ok(())) = timeout(PING_TIMEOUT, session.ping()).await {
            tokio::time::sleep(CHECK_INTERVAL).await;
        }
        drop(session);
        session = loop {
            let attempt = lock_session(&options, sharing).await;
            let is_news = outage.set(attempt.is_err());
            match attempt {
                Ok(Some(renewed)) => break renewed,
                Ok(None) => tracing::error!("another server without Redis is using this database"),
                Err(error) if is_news => tracing::warn!("{error:#}"),
                Err(_) => {}
            }
            tokio::time::sleep(CHECK_INTERVAL).await;
        };
        tracing::info!("PostgreSQL answers again");
    }
}
