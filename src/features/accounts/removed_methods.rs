//! The phone and the provider link that a password reset took off an account.
//!
//! Either may be an intruder's, so the owner keeps one by adding it again, which proves that they
//! hold it. Until then it is remembered, so that its next use makes no second account.

use std::collections::HashMap;
use std::time::Duration;

use async_trait::async_trait;
use content::letters::Notice;
use entity::credential::Model;
use entity::{MemberId, Millis};
use platform::cache::Scope;
use platform::error::Result;
use platform::store::Lookup;
use sea_orm::DatabaseConnection;
use serde::{Deserialize, Serialize};

use super::credentials::Method;
use super::mail;
use super::tickets::{self, Ticket};
use crate::Transaction;

/// Not for ever, since a number may pass to someone else.
const REMEMBERED_FOR: Duration = Duration::from_secs(90 * 24 * 3600);
/// Enough for its owner to know it by. The rest may be a stranger's secret.
const SHOWN_DIGITS: usize = 4;

/// These tickets let nobody in, so they can outlive a change of password or address.
pub(super) const PURPOSES: [&str; 2] = [RemovedPhone::PURPOSE, RemovedLink::PURPOSE];

/// Its handle is the number.
#[derive(Serialize, Deserialize)]
struct RemovedPhone {
    member: MemberId,
    ending: String,
}

impl Ticket for RemovedPhone {
    const PURPOSE: &'static str = "removed-phone";
    const LIFETIME: Duration = REMEMBERED_FOR;

    fn owner(&self) -> Option<MemberId> {
        Some(self.member)
    }
}

/// Its handle is the identity's key.
#[derive(Serialize, Deserialize)]
struct RemovedLink {
    member: MemberId,
}

impl Ticket for RemovedLink {
    const PURPOSE: &'static str = "removed-oidc";
    const LIFETIME: Duration = REMEMBERED_FOR;

    fn owner(&self) -> Option<MemberId> {
        Some(self.member)
    }
}

/// The credential, to be saved, without a phone or link that was added at `since` or later.
pub(super) async fn remove_added_since(
    tx: &Transaction,
    mut credential: Model,
    since: Millis,
) -> Result<Model> {
    let member = credential.member_id;
    if let Some(number) = credential.phone.take_if(|_| credential.phone_added_at >= since) {
        let ending = number.chars().skip(number.len().saturating_sub(SHOWN_DIGITS)).collect();
        tickets::issue_as(tx, &number, &RemovedPhone { member, ending }).await?;
        mail::notify(tx, &credential, Notice::PhoneRemoved).await?;
    }
    if let Some(key) = credential.oidc_key.take_if(|_| credential.oidc_linked_at >= since) {
        // Or a matching address would link it again.
        credential.has_left_oidc = true;
        tickets::issue_as(tx, &key, &RemovedLink { member }).await?;
        mail::notify(tx, &credential, Notice::LinkRemoved).await?;
    }
    Ok(credential)
}

/// The account that a reset took this number, or this identity's key, from.
pub(super) async fn former_holder(
    tx: &Transaction,
    method: Method,
    value: &str,
) -> Result<Option<MemberId>> {
    Ok(match method {
        Method::Phone => tickets::find::<RemovedPhone>(tx, value).await?.map(|it| it.member),
        Method::Oidc => tickets::find::<RemovedLink>(tx, value).await?.map(|it| it.member),
    })
}

/// For a member who does not want it back.
pub(super) async fn forget(tx: &Transaction, member: MemberId, method: Method) -> Result<()> {
    match method {
        Method::Phone => tickets::spend_all_of::<RemovedPhone>(tx, member).await,
        Method::Oidc => tickets::spend_all_of::<RemovedLink>(tx, member).await,
    }
}

/// For a member who adds `value`. It replaces the one that they lost, and is no other account's to keep.
pub(super) async fn note_added(
    tx: &Transaction,
    member: MemberId,
    method: Method,
    value: &str,
) -> Result<()> {
    if let Some(holder) = former_holder(tx, method, value).await? {
        forget(tx, holder, method).await?;
    }
    forget(tx, member, method).await
}

pub struct Removed {
    pub phone_ending: Option<String>,
    pub has_link: bool,
}

/// Private: show only the viewer's own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RemovedFrom(pub MemberId);

#[async_trait]
impl Lookup for RemovedFrom {
    type Value = Removed;

    fn scope(&self) -> Option<Scope> {
        None
    }

    /// A request has one viewer, and so one key.
    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Removed>> {
        let mut found = HashMap::new();
        for key @ Self(member) in keys {
            let phone = tickets::find_of::<RemovedPhone>(db, *member).await?;
            let link = tickets::find_of::<RemovedLink>(db, *member).await?;
            let phone_ending = phone.map(|phone| phone.ending);
            found.insert(key.clone(), Removed { phone_ending, has_link: link.is_some() });
        }
        Ok(found)
    }
}
