//! What became of the latest confirmation mail, so that a member never waits for one in vain.

use std::collections::HashMap;
use std::time::Duration;

use async_trait::async_trait;
use entity::MemberId;
use platform::cache::Scope;
use platform::error::Result;
use platform::store::{Action, Lookup};
use sea_orm::DatabaseConnection;
use serde::{Deserialize, Serialize};

use super::mail::{Mail, ReturnPath};
use super::tickets::{self, Ticket};
use super::{credentials, email};
use crate::events::Event;
use crate::{Services, Transaction};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    Queued,
    Sent,
    Refused,
}

/// Kept as a ticket, so that it expires and goes with the account. Its handle is the member's id.
#[derive(Serialize, Deserialize)]
pub(super) struct Progress {
    member: MemberId,
    status: Status,
    /// That of the registration, which later links keep.
    return_path: Option<ReturnPath>,
}

impl Ticket for Progress {
    const PURPOSE: &'static str = "confirmation-status";
    const LIFETIME: Duration = Duration::from_secs(30 * 24 * 3600);

    fn owner(&self) -> Option<MemberId> {
        Some(self.member)
    }
}

pub(super) async fn return_path(tx: &Transaction, member: MemberId) -> Result<Option<ReturnPath>> {
    let progress = tickets::find::<Progress>(tx, &member.0.to_string()).await?;
    Ok(progress.and_then(|progress| progress.return_path))
}

async fn note(
    tx: &Transaction,
    member: MemberId,
    status: Status,
    new_path: Option<ReturnPath>,
) -> Result<()> {
    let return_path = new_path.or(return_path(tx, member).await?);
    tickets::issue_as(tx, &member.0.to_string(), &Progress { member, status, return_path }).await
}

/// Queues a link to whichever of the member's addresses awaits one.
pub(super) async fn queue(
    tx: &Transaction,
    member: MemberId,
    return_path: Option<ReturnPath>,
) -> Result<()> {
    note(tx, member, Status::Queued, return_path).await?;
    tx.defer(&Mail::Confirmation { member }).await
}

pub(super) async fn settle(
    services: &Services,
    member: MemberId,
    address: String,
    status: Status,
) -> Result<()> {
    services.store.write(Settle { member, address, status }).await
}

struct Settle {
    member: MemberId,
    address: String,
    status: Status,
}

#[async_trait]
impl Action<Event> for Settle {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        // The member may have asked for another address meanwhile.
        let awaited = credentials::find(tx, self.member).await?.and_then(email::unconfirmed);
        if awaited.as_ref() != Some(&self.address) {
            return Ok(());
        }
        note(tx, self.member, self.status, None).await
    }
}

/// Private: show only the viewer's own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StatusOf(MemberId);

impl StatusOf {
    /// `None` if no address of the account awaits confirmation.
    pub fn account(credential: &entity::credential::Model) -> Option<Self> {
        email::unconfirmed(credential.clone()).map(|_| Self(credential.member_id))
    }
}

#[async_trait]
impl Lookup for StatusOf {
    type Value = Status;

    fn scope(&self) -> Option<Scope> {
        None
    }

    /// A request has one viewer, and so one key.
    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Status>> {
        let mut found = HashMap::new();
        for key @ Self(member) in keys {
            let progress = tickets::find::<Progress>(db, &member.0.to_string()).await?;
            found.extend(progress.map(|progress| (key.clone(), progress.status)));
        }
        Ok(found)
    }
}
