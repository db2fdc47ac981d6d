//! Confirming an e-mail address, which activates a new account, and changing it.

use std::time::Duration;

use async_trait::async_trait;
use content::letters::Notice;
use content::names::Email;
use entity::MemberId;
use entity::credential::{Column, Model};
use platform::error::{Error, Mistake, MistakeKind, Result, checked};
use platform::rate_limit::Limit;
use platform::store::Action;
use serde::{Deserialize, Serialize};

use super::gate::{self, Caller};
use super::proof::{self, Proof};
use super::tickets::{self, Ticket};
use super::{admission, confirmation, credentials, mail, removed_methods, sign_ins};
use crate::events::Event;
use crate::{Services, Transaction};

const MAIL_PER_MEMBER: Limit =
    Limit { name: "mail-by", attempts: 10, per: Duration::from_secs(24 * 3600) };

#[derive(Serialize, Deserialize)]
pub(super) struct ConfirmationLink {
    pub member: MemberId,
    pub address: String,
}

impl Ticket for ConfirmationLink {
    const PURPOSE: &'static str = "confirm-email";
    const LIFETIME: Duration = Duration::from_secs(24 * 3600);

    fn owner(&self) -> Option<MemberId> {
        Some(self.member)
    }
}

pub(super) fn is_taken(field: &'static str) -> Mistake {
    Mistake::taken(field, "That e-mail address already has an account.")
}

pub(super) fn dead_link() -> Mistake {
    Mistake::invalid("token", "This link has expired, or has been used. Ask for a new one.")
}

/// The one address that a link can confirm.
pub(super) fn unconfirmed(credential: Model) -> Option<String> {
    credential.pending_email.or(credential.email.filter(|_| !credential.is_email_verified))
}

/// Records that the member reads their address's mail.
pub(super) async fn mark_verified(tx: &Transaction, credential: Model) -> Result<Model> {
    if credential.needs_activation {
        sign_ins::refresh_rights(tx, credential.member_id).await?;
    }
    credentials::save(tx, Model { is_email_verified: true, needs_activation: false, ..credential })
        .await
}

/// Needs no sign-in, since mail is often read on another device.
pub async fn confirm(services: &Services, caller: &Caller, token: String) -> Result<MemberId> {
    gate::anyone(services, caller, &admission::PER_ADDRESS).await?;
    services.store.write(Confirm { token }).await
}

struct Confirm {
    token: String,
}

#[async_trait]
impl Action<Event> for Confirm {
    type Output = MemberId;

    async fn run(&self, tx: &Transaction) -> Result<MemberId> {
        let ConfirmationLink { member, address } =
            tickets::find(tx, &self.token).await?.ok_or_else(dead_link)?;
        let credential = credentials::find(tx, member).await?.ok_or_else(dead_link)?;
        if unconfirmed(credential.clone()).as_ref() != Some(&address) {
            return Err(dead_link().into());
        }
        let Email { address, key } = Email::parse(&address).map_err(Error::internal)?;
        refuse_if_taken(tx, "token", &key, member).await?;
        // A reset link that went to the old address dies with the rest.
        tickets::void(tx, member, &removed_methods::PURPOSES).await?;
        if credential.email_key.as_ref() != Some(&key) {
            mail::notify(tx, &credential, Notice::Address).await?;
        }
        let moved =
            Model { email: Some(address), email_key: Some(key), pending_email: None, ..credential };
        mark_verified(tx, moved).await.map(|_| member)
    }
}

async fn refuse_if_taken(
    tx: &Transaction,
    field: &'static str,
    key: &str,
    member: MemberId,
) -> Result<()> {
    let holder = credentials::find_by(tx, Column::EmailKey, key).await?;
    if holder.is_some_and(|holder| holder.member_id != member) {
        Err(is_taken(field).into())
    } else {
        Ok(())
    }
}

async fn spend_allowance(services: &Services, member: MemberId, to: &Email) -> Result<()> {
    services.limiter.attempt(&MAIL_PER_MEMBER, &member.0.to_string()).await?;
    mail::spend_allowance(services, to).await
}

pub async fn resend_confirmation(services: &Services, caller: &Caller) -> Result<MemberId> {
    let member = gate::session(services, caller).await?.member();
    let address = credentials::find(&services.store.db.reader, member).await?.and_then(unconfirmed);
    let address = address.ok_or(Mistake::general(
        MistakeKind::Invalid,
        "No address of yours awaits confirmation.",
    ))?;
    spend_allowance(services, member, &Email::parse(&address).map_err(Error::internal)?).await?;
    services.store.write(Resend(member)).await.map(|()| member)
}

struct Resend(MemberId);

#[async_trait]
impl Action<Event> for Resend {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        confirmation::queue(tx, self.0, None).await
    }
}

/// The old address stays until the link that goes to the new one is opened.
pub async fn change(
    services: &Services,
    caller: &Caller,
    password: Option<String>,
    email: &str,
) -> Result<MemberId> {
    let proof = proof::demand(services, caller, password).await?;
    let email = checked("email", Email::parse(email))?;
    spend_allowance(services, proof.member, &email).await?;
    services.store.write(Change { proof, email }).await.map(|()| proof.member)
}

struct Change {
    proof: Proof,
    email: Email,
}

#[async_trait]
impl Action<Event> for Change {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        let (member, credential) = (self.proof.member, self.proof.credential(tx).await?);
        refuse_if_taken(tx, "email", &self.email.key, member).await?;
        // Asking for the current address calls a change off.
        let pending_email =
            Some(self.email.address.clone()).filter(|new| credential.email.as_ref() != Some(new));
        credentials::save(tx, Model { pending_email, ..credential }).await?;
        confirmation::queue(tx, member, None).await
    }
}

/// For the owner of an address that a stranger registered and then locked with a second factor.
/// They get the address back, and the account stays with whoever holds that factor.
pub async fn release(services: &Services, caller: &Caller, ticket: String) -> Result<()> {
    gate::anyone(services, caller, &admission::PER_ADDRESS).await?;
    services.store.write(Release { ticket }).await
}

struct Release {
    ticket: String,
}

#[async_trait]
impl Action<Event> for Release {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        let credential = admission::abandon_reset(tx, &self.ticket).await?;
        if credential.is_email_verified {
            let message = "That account has confirmed this address. Ask the site's administrators.";
            return Err(Mistake::general(MistakeKind::Conflict, message).into());
        }
        // Its other reset links went to the address too.
        tickets::void(tx, credential.member_id, &removed_methods::PURPOSES).await?;
        // Or a change to another spelling of the address would go on asking its owner to confirm.
        let pending_email = credential.pending_email.clone().filter(|pending| {
            Email::parse(pending).ok().map(|email| email.key) != credential.email_key
        });
        let released = Model { email: None, email_key: None, pending_email, ..credential };
        credentials::save(tx, released).await.map(drop)
    }
}
