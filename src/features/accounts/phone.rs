//! Signing in with a phone and a one-time code, which registers on first use.

use std::time::Duration;

use async_trait::async_trait;
use content::letters::{self, Notice};
use content::names::{self, Username};
use content::{phone, text};
use entity::MemberId;
use entity::credential::{ActiveModel, Column, Model};
use platform::digest::random_code;
use platform::error::{Error, Mistake, MistakeKind, Result, checked};
use platform::mail::Delivery;
use platform::rate_limit::{DAY, HOUR, Limit};
use platform::sms::Gateway;
use platform::store::Action;
use sea_orm::Set;
use serde::{Deserialize, Serialize};

use super::admission::{self, Admission, Visit};
use super::credentials::Method;
use super::gate::{self, Caller};
use super::proof::{self, Proof};
use super::registration::Newcomer;
use super::tickets::{self, Ticket};
use super::{captcha, credentials, mail, removed_methods};
use crate::events::Event;
use crate::{Services, Transaction, words};

const DAILY: &str = "codes";
const PER_ADDRESS: Limit = Limit { name: "code", attempts: 30, per: HOUR };
const BEFORE_CAPTCHA: Limit = Limit { name: "code-free", attempts: 5, per: HOUR };
const PER_NUMBER: [Limit; 2] = [
    Limit { name: "code-to", attempts: 3, per: Duration::from_secs(600) },
    Limit { name: "code-to-daily", attempts: 10, per: DAY },
];

/// A number as it was typed.
pub struct Number {
    pub phone: String,
    pub region: Option<String>,
}

impl Number {
    fn parse(&self, services: &Services) -> Result<String> {
        let region = checked("region", self.region.as_deref().map(phone::region).transpose())?;
        checked("phone", phone::parse(&self.phone, region.or(services.site.phone_region)))
    }
}

/// Its handle is the number, so a new code replaces the last.
#[derive(Serialize, Deserialize)]
struct SentCode {
    code: String,
}

impl Ticket for SentCode {
    const PURPOSE: &'static str = "phone";
    const LIFETIME: Duration = Duration::from_secs(5 * 60);
    const TRIES: i32 = 5;

    fn owner(&self) -> Option<MemberId> {
        None
    }
}

fn gateway(services: &Services) -> Result<&Gateway> {
    services.sms.as_ref().ok_or(Error::Forbidden("Signing in by phone is off on this site."))
}

/// Never looks for an account. Returns the number as it was understood.
pub async fn request_code(
    services: &Services,
    caller: &Caller,
    number: Number,
    answer: Option<captcha::Answer>,
) -> Result<String> {
    let (gateway, site) = (gateway(services)?, &services.site);
    gate::anyone(services, caller, &PER_ADDRESS).await?;
    let number = number.parse(services)?;
    captcha::demand(services, caller, &BEFORE_CAPTCHA, answer).await?;
    for limit in &PER_NUMBER {
        services.limiter.attempt(limit, &number).await?;
    }
    services.limiter.attempt_daily(DAILY, site.daily_codes).await?;

    let code = random_code();
    // Not through the outbox: the member is waiting, and a late code is of no use.
    let text = letters::code_message(site.language, &site.name, &code);
    let failure = match gateway.send(&number, &code, &text).await {
        Ok(Delivery::Sent) => None,
        Ok(Delivery::Refused(_)) => {
            Some(Mistake::invalid("phone", "This site cannot send a code to that number.").into())
        }
        Err(failure) => Some(failure),
    };
    if let Some(failure) = failure {
        for limit in &PER_NUMBER {
            services.limiter.refund(limit, &number).await;
        }
        services.limiter.refund_daily(DAILY).await;
        return Err(failure);
    }
    // Only now, so that a code that did not go leaves the last one good.
    services.store.write(Attempt { number: number.clone(), code }).await.map(|()| number)
}

/// A number and a code. As an action, it stores the code that was sent.
struct Attempt {
    number: String,
    code: String,
}

#[async_trait]
impl Action<Event> for Attempt {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        tickets::issue_as(tx, &self.number, &SentCode { code: self.code.clone() }).await
    }
}

impl Attempt {
    /// Spends a right code. A later mistake in the action rolls that back, so the code is not lost.
    async fn check(&self, tx: &Transaction) -> Result<Result<()>> {
        let message = match tickets::try_once::<SentCode>(tx, &self.number).await? {
            Some(sent) if sent.code == text::typed_code(&self.code) => {
                return tickets::spend::<SentCode>(tx, &self.number).await.map(Ok);
            }
            Some(_) => "That is not the code.",
            None => "The code has expired, or has had too many tries. Ask for a new one.",
        };
        Ok(Err(Mistake::invalid("code", message).into()))
    }
}

pub struct PhoneLogin {
    pub number: Number,
    pub code: String,
    /// For a new account.
    pub username: Option<String>,
    pub remember: bool,
}

pub async fn login(services: &Services, caller: &Caller, form: PhoneLogin) -> Result<Admission> {
    gateway(services)?;
    gate::anyone(services, caller, &admission::PER_ADDRESS).await?;
    let attempt = Attempt { number: form.number.parse(services)?, code: form.code };
    let usernames = match form.username {
        Some(typed) => {
            let username = checked("username", Username::parse(&typed))?;
            checked("username", words::screen(services).await?.name(&username.name))?;
            vec![username]
        }
        None => names::usernames_like("", rand::random_range(100_000..1_000_000)),
    };
    services
        .store
        .write(Enter { attempt, usernames, visit: Visit::new(caller, form.remember) })
        .await?
}

struct Enter {
    attempt: Attempt,
    usernames: Vec<Username>,
    visit: Visit,
}

#[async_trait]
impl Action<Event> for Enter {
    type Output = Result<Admission>;

    async fn run(&self, tx: &Transaction) -> Result<Result<Admission>> {
        if let Err(wrong) = self.attempt.check(tx).await? {
            return Ok(Err(wrong));
        }
        let number = &self.attempt.number;
        let credential = match credentials::find_by(tx, Column::Phone, number).await? {
            Some(known) => known,
            None => {
                refuse_if_removed(tx, number).await?;
                let credential =
                    ActiveModel { phone: Set(Some(number.clone())), ..Default::default() };
                Newcomer { usernames: self.usernames.clone(), credential, ..Newcomer::default() }
                    .join(tx)
                    .await?
            }
        };
        admission::admit(tx, credential, &self.visit, None).await.map(Ok)
    }
}

/// Whoever holds the number expects the account that it had, and not a new one.
async fn refuse_if_removed(tx: &Transaction, number: &str) -> Result<()> {
    if removed_methods::former_holder(tx, Method::Phone, number).await?.is_none() {
        return Ok(());
    }
    let message = "A password reset took this number off its account. Sign in with a password, then add it in your settings.";
    Err(Mistake::general(MistakeKind::Conflict, message).into())
}

/// Gives the caller's account this number, in place of any that it had.
pub async fn change(
    services: &Services,
    caller: &Caller,
    password: Option<String>,
    number: Number,
    code: String,
) -> Result<MemberId> {
    let proof = proof::demand_of_active(services, caller, password).await?;
    gateway(services)?;
    let attempt = Attempt { number: number.parse(services)?, code };
    services.store.write(Change { proof, attempt }).await?.map(|()| proof.member)
}

struct Change {
    proof: Proof,
    attempt: Attempt,
}

#[async_trait]
impl Action<Event> for Change {
    type Output = Result<()>;

    async fn run(&self, tx: &Transaction) -> Result<Result<()>> {
        let (credential, number) = (self.proof.credential(tx).await?, &self.attempt.number);
        if let Err(wrong) = self.attempt.check(tx).await? {
            return Ok(Err(wrong));
        }
        let holder = credentials::find_by(tx, Column::Phone, number).await?;
        if holder.is_some_and(|holder| holder.member_id != credential.member_id) {
            return Err(Mistake::taken("phone", "That number already has an account.").into());
        }
        removed_methods::note_added(tx, credential.member_id, Method::Phone, number).await?;
        mail::notify(tx, &credential, Notice::WayIn).await?;
        credentials::save(
            tx,
            Model { phone: Some(number.clone()), phone_added_at: tx.now(), ..credential },
        )
        .await?;
        Ok(Ok(()))
    }
}
