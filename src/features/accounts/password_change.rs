//! Changing a password, and resetting one that is forgotten.

use std::time::Duration;

use entity::MemberId;
use entity::credential::Model;
use serde::{Deserialize, Serialize};

use super::admission::{self, Admission, Visit};
use super::confirmation::Progress;
use super::email::{self, ConfirmationLink};
use super::gate::{self, Caller};
use super::mail::{self, Mail, Queue};
use super::proof::{self, Proof};
use super::sign_ins::{self, Which};
use super::tickets::{self, Ticket};
use super::{captcha, credentials, members, passwords};
use crate::content::letters::Notice;
use crate::content::names::Email;
use crate::events::Event;
use crate::features::{Services, Store, Transaction};
use crate::platform::clock::millis;
use crate::platform::error::{Result, checked};
use crate::platform::rate_limit::{HOUR, Limit};
use crate::platform::store::Action;

/// A reset removes a phone or a link that was added this lately.
const NEW_WAY_IN: Duration = Duration::from_secs(30 * 24 * 3600);
const RESETS_PER_RECIPIENT: Limit = Limit { name: "reset-to", attempts: 5, per: HOUR };
const RESETS_PER_ADDRESS: Limit = Limit { name: "reset", attempts: 30, per: HOUR };
const RESETS_BEFORE_CAPTCHA: Limit = Limit { name: "reset-free", attempts: 5, per: HOUR };
/// Each one sends a notice, which no cap holds back.
const CHANGES_PER_MEMBER: Limit = Limit { name: "password", attempts: 10, per: HOUR };

#[derive(Serialize, Deserialize)]
pub(super) struct ResetLink {
    pub member: MemberId,
}

impl Ticket for ResetLink {
    const PURPOSE: &'static str = "reset-password";
    const LIFETIME: Duration = HOUR;

    fn owner(&self) -> Option<MemberId> {
        Some(self.member)
    }
}

/// Stores a new password, and ends whatever someone who knew the old one could have begun.
async fn replace(tx: &Transaction, credential: Model, hash: String, revoked: Which) -> Result<()> {
    let member = credential.member_id;
    sign_ins::revoke(tx, member, revoked).await?;
    tickets::void(tx, member, &[ConfirmationLink::PURPOSE, Progress::PURPOSE]).await?;
    mail::notify(tx, &credential, Notice::Password).await?;
    let changed = Model { password_hash: Some(hash), pending_email: None, ..credential };
    credentials::save(tx, changed).await.map(drop)
}

/// Takes an account back, from anyone who knew its password and gave themselves another way in.
pub(super) async fn recover(tx: &Transaction, mut credential: Model, hash: String) -> Result<()> {
    let is_trusted = |added_at| added_at + millis(NEW_WAY_IN) < tx.now();
    credential.phone = credential.phone.filter(|_| is_trusted(credential.phone_added_at));
    credential.oidc_key = credential.oidc_key.filter(|_| is_trusted(credential.oidc_linked_at));
    replace(tx, credential, hash, Which::All).await
}

/// As [`recover`], for someone who has opened a reset link. If the account never confirmed the
/// address, it may be a stranger's, so none of its other ways in stays, however old.
pub(super) async fn recover_by_mail(
    tx: &Transaction,
    mut credential: Model,
    hash: String,
) -> Result<()> {
    if !credential.is_email_verified {
        (credential.phone, credential.oidc_key) = (None, None);
    }
    recover(tx, email::mark_verified(tx, credential).await?, hash).await
}

/// The hash of a member's new password, if it is good enough.
pub(super) async fn accept(store: &Store, member: MemberId, password: &str) -> Result<String> {
    let db = &store.db.reader;
    let email = credentials::find(db, member).await?.and_then(|credential| credential.email);
    let personal = [members::acting(db, member).await?.username, email.unwrap_or_default()];
    passwords::accept("newPassword", password, personal).await
}

pub async fn change(
    services: &Services,
    caller: &Caller,
    password: Option<String>,
    new_password: &str,
) -> Result<MemberId> {
    let proof = proof::demand(services, caller, password).await?;
    let hash = accept(&services.store, proof.member, new_password).await?;
    services.limiter.attempt(&CHANGES_PER_MEMBER, &proof.member.0.to_string()).await?;
    services.store.write(Change { proof, hash }).await.map(|()| proof.member)
}

struct Change {
    proof: Proof,
    hash: String,
}

impl Action<Event> for Change {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        let credential = self.proof.credential(tx).await?;
        replace(tx, credential, self.hash.clone(), Which::AllBut(self.proof.session)).await
    }
}

/// Never looks for the account, so neither its answer nor its time can tell of one.
pub async fn request_reset(
    services: &Services,
    caller: &Caller,
    email: &str,
    answer: Option<captcha::Answer>,
) -> Result<()> {
    gate::anyone(services, caller, &RESETS_PER_ADDRESS).await?;
    let email = checked("email", Email::parse(email))?;
    captcha::demand(services, caller, &RESETS_BEFORE_CAPTCHA, answer).await?;
    services.limiter.attempt(&RESETS_PER_RECIPIENT, &email.key).await?;
    services.store.write(Queue(Mail::Reset { email_key: email.key, wait: Duration::ZERO })).await
}

pub async fn reset(
    services: &Services,
    caller: &Caller,
    token: String,
    new_password: &str,
    remember: bool,
) -> Result<Admission> {
    gate::anyone(services, caller, &admission::PER_ADDRESS).await?;
    let link = tickets::find::<ResetLink>(&services.store.db.reader, &token).await?;
    let hash =
        accept(&services.store, link.ok_or_else(email::dead_link)?.member, new_password).await?;
    services.store.write(Reset { token, hash, visit: Visit::new(caller, remember) }).await
}

struct Reset {
    token: String,
    hash: String,
    visit: Visit,
}

impl Action<Event> for Reset {
    type Output = Admission;

    async fn run(&self, tx: &Transaction) -> Result<Admission> {
        let link =
            tickets::try_once::<ResetLink>(tx, &self.token).await?.ok_or_else(email::dead_link)?;
        let credential = credentials::find(tx, link.member).await?.ok_or_else(email::dead_link)?;
        admission::admit(tx, credential, &self.visit, Some(self.hash.clone())).await
    }
}
