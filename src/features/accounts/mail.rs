//! Mail to members. A link is made only as its mail is sent, so the outbox holds no secret.

use std::time::Duration;

use async_trait::async_trait;
use content::letters::{Letter, Notice};
use content::names::Email;
use entity::MemberId;
use entity::credential::{Column, Model};
use platform::error::{Error, Result};
use platform::mail::Delivery;
use platform::rate_limit::Limit;
use platform::store::{Action, ExternalJob};
use serde::{Deserialize, Serialize};
use url::form_urlencoded;

use super::confirmation::{self, Status};
use super::email::{self, ConfirmationLink};
use super::password_change::ResetLink;
use super::{credentials, members, tickets};
use crate::events::Event;
use crate::{Services, Transaction};

const DAILY: &str = "mail";
const PER_RECIPIENT: Limit = Limit { name: "mail-to", attempts: 5, per: Duration::from_secs(3600) };

const MAX_RETURN_PATH_LENGTH: usize = 200;

/// The page of the site that a mailed link leads on to.
#[derive(Clone, Serialize, Deserialize)]
pub struct ReturnPath(String);

impl ReturnPath {
    /// `None` for what could lead to another site, or fill a stranger's mail with a message.
    pub fn parse(path: String) -> Option<Self> {
        let is_local = path.starts_with('/') && !path.starts_with("//");
        let is_plain = path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
        (is_local && is_plain && path.len() <= MAX_RETURN_PATH_LENGTH).then_some(Self(path))
    }

    fn into_query(self) -> String {
        format!("?next={}", String::from_iter(form_urlencoded::byte_serialize(self.0.as_bytes())))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Mail {
    /// To whichever of the member's addresses awaits it.
    Confirmation {
        member: MemberId,
    },
    /// Queued whether or not the address has an account, so that the request takes as long.
    Reset {
        email_key: String,
        return_path: Option<ReturnPath>,
        /// Until the site may send mail again.
        #[serde(skip)]
        wait: Duration,
    },
    Notice {
        member: MemberId,
        to: String,
        notice: Notice,
    },
}

impl ExternalJob for Mail {
    const NAME: &'static str = "mail";

    fn delay(&self) -> Duration {
        match self {
            Self::Reset { wait, .. } => *wait,
            _ => Duration::ZERO,
        }
    }

    fn owner(&self) -> Option<MemberId> {
        match self {
            Self::Reset { .. } => None,
            Self::Confirmation { member } | Self::Notice { member, .. } => Some(*member),
        }
    }
}

async fn count_daily(services: &Services) -> Result<()> {
    if !services.mailer.delivers() {
        return Ok(());
    }
    services.limiter.attempt_daily(DAILY, services.site.daily_mail).await
}

/// Counts a confirmation against its recipient and the site.
pub(super) async fn spend_allowance(services: &Services, to: &Email) -> Result<()> {
    services.limiter.attempt(&PER_RECIPIENT, &to.key).await?;
    count_daily(services).await
}

pub(super) async fn refund_allowance(services: &Services, to: &Email) {
    services.limiter.refund(&PER_RECIPIENT, &to.key).await;
    services.limiter.refund_daily(DAILY).await;
}

/// Tells the account's verified address, if it has one, of a change that an intruder might make.
pub(super) async fn notify(tx: &Transaction, credential: &Model, notice: Notice) -> Result<()> {
    let Some(to) = credential.email.clone().filter(|_| credential.is_email_verified) else {
        return Ok(());
    };
    tx.defer(&Mail::Notice { member: credential.member_id, to, notice }).await
}

/// Queues a mail by itself.
pub(super) struct Queue(pub Mail);

#[async_trait]
impl Action<Event> for Queue {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        tx.defer(&self.0).await
    }
}

pub async fn deliver(services: &Services, mail: Mail) -> Result<()> {
    let Mail::Reset { email_key, return_path, .. } = &mail else {
        return send(services, mail).await;
    };
    // Strangers can use up the daily cap, so it never holds back the reset of an active account.
    let account = credentials::find_by(&services.store.db.reader, Column::EmailKey, email_key);
    if !account.await?.is_some_and(|account| account.needs_activation) {
        return send(services, mail).await;
    }
    // Only now is it known to be real, and a wait here tells the asker nothing.
    if let Err(Error::DailyCapReached { retry_after: wait }) = count_daily(services).await {
        let later =
            Mail::Reset { email_key: email_key.clone(), return_path: return_path.clone(), wait };
        return services.store.write(Queue(later)).await;
    }
    let outcome = send(services, mail).await;
    if outcome.is_err() {
        services.limiter.refund_daily(DAILY).await;
    }
    outcome
}

async fn send(services: &Services, mail: Mail) -> Result<()> {
    let Some(Envelope { to, username, token, return_path }) =
        services.store.write(Address(mail.clone())).await?
    else {
        return Ok(());
    };
    let site = &services.site;
    let query = return_path.map(ReturnPath::into_query).unwrap_or_default();
    // After the #, a token reaches no server's log.
    let link = |page| format!("{}/account/{page}{query}#token={token}", site.app_url);
    let letter = match mail {
        Mail::Confirmation { .. } => Letter::ConfirmAddress { link: link("confirm-email") },
        Mail::Reset { .. } => Letter::ResetPassword { link: link("reset-password") },
        Mail::Notice { notice, .. } => Letter::Notice(notice),
    };
    let (subject, text) = letter.write(site.language, &site.name, &username);
    let status = match services.mailer.send(&to, &subject, text).await? {
        Delivery::Sent => Status::Sent,
        Delivery::Refused(reason) => {
            tracing::info!("the mail server refused a recipient: {reason}");
            Status::Refused
        }
    };
    match mail {
        Mail::Confirmation { member } => confirmation::settle(services, member, to, status).await,
        _ => Ok(()),
    }
}

struct Envelope {
    to: String,
    username: String,
    /// Empty for a mail with no link.
    token: String,
    return_path: Option<ReturnPath>,
}

/// Gives nothing if the mail is no longer called for.
struct Address(Mail);

#[async_trait]
impl Action<Event> for Address {
    type Output = Option<Envelope>;

    async fn run(&self, tx: &Transaction) -> Result<Option<Envelope>> {
        let (member, to, token, return_path) = match self.0.clone() {
            Mail::Confirmation { member } => {
                let credential = credentials::find(tx, member).await?;
                let Some(address) = credential.and_then(email::unconfirmed) else {
                    return Ok(None);
                };
                let link = ConfirmationLink { member, address: address.clone() };
                let token = tickets::issue(tx, &link).await?;
                (member, address, token, confirmation::return_path(tx, member).await?)
            }
            Mail::Reset { email_key, return_path, .. } => {
                let credential = credentials::find_by(tx, Column::EmailKey, &email_key).await?;
                let found = credential.and_then(|found| Some((found.member_id, found.email?)));
                let Some((member, address)) = found else { return Ok(None) };
                (member, address, tickets::issue(tx, &ResetLink { member }).await?, return_path)
            }
            Mail::Notice { member, to, .. } => (member, to, String::new(), None),
        };
        let member = members::find(tx, Some(member)).await?;
        Ok(member.map(|member| Envelope { to, username: member.username, token, return_path }))
    }
}
