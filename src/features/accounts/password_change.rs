//! Changing a password, and resetting one that is forgotten.

use std::time::Duration;

use async_trait::async_trait;
use content::letters::Notice;
use content::names::Email;
use entity::credential::Model;
use entity::{MemberId, Millis};
use platform::clock::millis;
use platform::error::{Result, checked};
use platform::rate_limit::{HOUR, Limit};
use platform::store::Action;
use serde::{Deserialize, Serialize};

use super::admission::{self, Admission, Visit};
use super::confirmation::Progress;
use super::email::{self, ConfirmationLink};
use super::gate::{self, Caller};
use super::mail::{self, Mail, Queue, ReturnPath};
use super::proof::{self, Proof};
use super::sign_ins::{self, Which};
use super::tickets::{self, Ticket};
use super::{captcha, credentials, members, passwords, removed_methods};
use crate::events::Event;
use crate::{Services, Store, Transaction};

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
    /// For starting again after a stop at the second factor. The new password voids it.
    const TRIES: i32 = 3;

    fn owner(&self) -> Option<MemberId> {
        Some(self.member)
    }
}

/// Stores a new password, and ends whatever someone who knew the old one could have begun. A change
/// of address goes on only if it is to `kept_email`, which the owner has seen and vouched for.
async fn replace(
    tx: &Transaction,
    mut credential: Model,
    hash: String,
    revoked: Which,
    kept_email: Option<&str>,
) -> Result<()> {
    let member = credential.member_id;
    sign_ins::revoke(tx, member, revoked).await?;
    let spared = [[ConfirmationLink::PURPOSE, Progress::PURPOSE], removed_methods::PURPOSES];
    tickets::void(tx, member, spared.as_flattened()).await?;
    mail::notify(tx, &credential, Notice::Password).await?;
    credential.pending_email.take_if(|pending| Some(pending.as_str()) != kept_email);
    credentials::save(tx, Model { password_hash: Some(hash), ..credential }).await.map(drop)
}

/// Takes an account back, from anyone who knew its password and gave themselves another way in.
pub(super) async fn recover(tx: &Transaction, credential: Model, hash: String) -> Result<()> {
    let since = tx.now() - millis(NEW_WAY_IN);
    let credential = removed_methods::remove_added_since(tx, credential, since).await?;
    replace(tx, credential, hash, Which::All, None).await
}

/// As [`recover`], for someone who has opened a reset link. If the account never confirmed the
/// address, it may be a stranger's, so none of its other ways in stays, however old.
pub(super) async fn recover_by_mail(
    tx: &Transaction,
    credential: Model,
    hash: String,
) -> Result<()> {
    let was_verified = credential.is_email_verified;
    let mut credential = email::mark_verified(tx, credential).await?;
    if !was_verified {
        credential = removed_methods::remove_added_since(tx, credential, Millis::MIN).await?;
    }
    recover(tx, credential, hash).await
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
    kept_email: Option<String>,
) -> Result<MemberId> {
    let proof = proof::demand(services, caller, password).await?;
    let hash = accept(&services.store, proof.member, new_password).await?;
    services.limiter.attempt(&CHANGES_PER_MEMBER, &proof.member.0.to_string()).await?;
    services.store.write(Change { proof, hash, kept_email }).await.map(|()| proof.member)
}

struct Change {
    proof: Proof,
    hash: String,
    kept_email: Option<String>,
}

#[async_trait]
impl Action<Event> for Change {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        let credential = self.proof.credential(tx).await?;
        let others = Which::AllBut(self.proof.session);
        replace(tx, credential, self.hash.clone(), others, self.kept_email.as_deref()).await
    }
}

/// Never looks for the account, so neither its answer nor its time can tell of one.
pub async fn request_reset(
    services: &Services,
    caller: &Caller,
    email: &str,
    answer: Option<captcha::Answer>,
    return_path: Option<ReturnPath>,
) -> Result<()> {
    gate::anyone(services, caller, &RESETS_PER_ADDRESS).await?;
    let email = checked("email", Email::parse(email))?;
    captcha::demand(services, caller, &RESETS_BEFORE_CAPTCHA, answer).await?;
    services.limiter.attempt(&RESETS_PER_RECIPIENT, &email.key).await?;
    let mail = Mail::Reset { email_key: email.key, return_path, wait: Duration::ZERO };
    services.store.write(Queue(mail)).await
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

#[async_trait]
impl Action<Event> for Reset {
    type Output = Admission;

    async fn run(&self, tx: &Transaction) -> Result<Admission> {
        let link =
            tickets::try_once::<ResetLink>(tx, &self.token).await?.ok_or_else(email::dead_link)?;
        let credential = credentials::find(tx, link.member).await?.ok_or_else(email::dead_link)?;
        admission::admit(tx, credential, &self.visit, Some(self.hash.clone())).await
    }
}
