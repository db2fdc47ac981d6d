//! All that the site holds of a member, as one ZIP archive behind a short-lived link.

use std::time::Duration;

use async_trait::async_trait;
use entity::MemberId;
use platform::error::Result;
use platform::rate_limit::Limit;
use platform::store::Action;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc::Sender;

use crate::accounts::proof::{self, Proof};
use crate::accounts::tickets::{self, Ticket};
use crate::accounts::{Caller, gate};
use crate::events::Event;
use crate::registry::{Archive, MemberExport};
use crate::{REGISTRY, Services, Transaction};

const PER_MEMBER: Limit =
    Limit { name: "export", attempts: 5, per: Duration::from_secs(24 * 3600) };
const DOWNLOADS_PER_ADDRESS: Limit =
    Limit { name: "download", attempts: 60, per: Duration::from_secs(3600) };

#[derive(Serialize, Deserialize)]
struct Download {
    member: MemberId,
}

impl Ticket for Download {
    const PURPOSE: &'static str = "export";
    const LIFETIME: Duration = Duration::from_secs(10 * 60);
    /// A browser may ask once to learn the type, and again to save.
    const TRIES: i32 = 3;

    fn owner(&self) -> Option<MemberId> {
        Some(self.member)
    }
}

/// Returns the token of the link.
pub async fn request(
    services: &Services,
    caller: &Caller,
    password: Option<String>,
) -> Result<String> {
    let proof = proof::demand(services, caller, password).await?;
    services.limiter.attempt(&PER_MEMBER, &proof.member.0.to_string()).await?;
    services.store.write(Request(proof)).await
}

struct Request(Proof);

#[async_trait]
impl Action<Event> for Request {
    type Output = String;

    async fn run(&self, tx: &Transaction) -> Result<String> {
        let member = self.0.credential(tx).await?.member_id;
        tickets::issue(tx, &Download { member }).await
    }
}

/// Whose archive a link leads to, if it still works.
pub async fn redeem(
    services: &Services,
    caller: &Caller,
    token: String,
) -> Result<Option<MemberId>> {
    gate::anyone(services, caller, &DOWNLOADS_PER_ADDRESS).await?;
    services.store.write(Redeem(token)).await
}

struct Redeem(String);

#[async_trait]
impl Action<Event> for Redeem {
    type Output = Option<MemberId>;

    async fn run(&self, tx: &Transaction) -> Result<Option<MemberId>> {
        Ok(tickets::try_once::<Download>(tx, &self.0).await?.map(|download| download.member))
    }
}

/// Sends the archive as it reads, so that memory holds only a few texts at a time. Compressing blocks the thread.
pub async fn write(services: &Services, member: MemberId, to: Sender<Vec<u8>>) -> Result<()> {
    let mut export = MemberExport::new(services, member, Archive::new(to));
    for exporter in &REGISTRY.exporters {
        exporter(&mut export).await?;
    }
    export.finish().await
}
