//! The picture that an address must read once it has failed or signed up too often.

use std::time::Duration;

use async_trait::async_trait;
use content::{captcha, text};
use entity::MemberId;
use platform::digest::random_code;
use platform::error::{Error, Mistake, MistakeKind, Result};
use platform::rate_limit::Limit;
use platform::store::Action;
use serde::{Deserialize, Serialize};

use super::gate::{self, Caller};
use super::tickets::{self, Ticket};
use crate::events::Event;
use crate::{Services, Transaction};

const PER_ADDRESS: Limit = Limit { name: "captcha", attempts: 120, per: Duration::from_secs(600) };

pub struct Challenge {
    pub key: String,
    pub png: Vec<u8>,
}

pub struct Answer {
    pub key: String,
    pub text: String,
}

#[derive(Serialize, Deserialize)]
struct Captcha {
    digits: String,
}

impl Ticket for Captcha {
    const PURPOSE: &'static str = "captcha";
    const LIFETIME: Duration = Duration::from_secs(5 * 60);

    fn owner(&self) -> Option<MemberId> {
        None
    }
}

pub async fn create(services: &Services, caller: &Caller) -> Result<Challenge> {
    gate::anyone(services, caller, &PER_ADDRESS).await?;
    let digits = random_code();
    let key = services.store.write(Captcha { digits: digits.clone() }).await?;
    Ok(Challenge { key, png: tokio::task::spawn_blocking(move || captcha::draw(&digits)).await? })
}

#[async_trait]
impl Action<Event> for Captcha {
    type Output = String;

    async fn run(&self, tx: &Transaction) -> Result<String> {
        tickets::issue(tx, self).await
    }
}

/// Counts an attempt by the caller's address. Those past `free` need a right answer.
pub(super) async fn demand(
    services: &Services,
    caller: &Caller,
    free: &Limit,
    answer: Option<Answer>,
) -> Result<()> {
    if gate::anyone(services, caller, free).await.is_ok() {
        return Ok(());
    }
    check(services, answer).await
}

pub(super) async fn check(services: &Services, answer: Option<Answer>) -> Result<()> {
    let refusal = |message| {
        Error::from(Mistake {
            kind: MistakeKind::CaptchaRequired,
            ..Mistake::invalid("captcha", message)
        })
    };
    let answer = answer.ok_or_else(|| refusal("Type the digits in the picture to go on."))?;
    let is_right = services.store.write(answer).await?;
    if is_right {
        Ok(())
    } else {
        Err(refusal("Those digits are wrong, or came too late. Try a new picture."))
    }
}

#[async_trait]
impl Action<Event> for Answer {
    type Output = bool;

    async fn run(&self, tx: &Transaction) -> Result<bool> {
        let captcha = tickets::try_once::<Captcha>(tx, &self.key).await?;
        Ok(captcha.is_some_and(|captcha| captcha.digits == text::typed_code(&self.text)))
    }
}
