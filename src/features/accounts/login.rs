//! Signing in with a password.

use std::time::Duration;

use async_trait::async_trait;
use entity::credential;
use platform::error::{Error, Mistake, MistakeKind, Result};
use platform::rate_limit::Limit;
use platform::store::Action;

use super::admission::{self, Admission, Visit};
use super::gate::{self, Caller};
use super::{captcha, credentials, oidc, passwords};
use crate::events::Event;
use crate::{Services, Transaction};

const WINDOW: Duration = Duration::from_secs(15 * 60);
/// Past either of these, a captcha is demanded. A refusal would let strangers lock the owner out.
const FAILURES_BY_ADDRESS: Limit = Limit { name: "login-from", attempts: 5, per: WINDOW };
const FAILURES_BY_LOGIN: Limit = Limit { name: "login-as", attempts: 20, per: WINDOW };
/// This stops only the guesser's own address.
const PER_LOGIN_AND_ADDRESS: Limit = Limit { name: "login-pair", attempts: 10, per: WINDOW };

pub struct Login {
    pub login: String,
    pub password: String,
    pub remember: bool,
    pub captcha: Option<captcha::Answer>,
    pub oidc_link_ticket: Option<String>,
}

fn no_match() -> Mistake {
    Mistake::general(MistakeKind::Invalid, "That login and password do not match.")
}

pub async fn login(services: &Services, caller: &Caller, form: Login) -> Result<Admission> {
    gate::anyone(services, caller, &admission::PER_ADDRESS).await?;
    let (spelling, credential) =
        credentials::find_by_login(&services.store.db.reader, &form.login).await?;
    // By spelling: an allowance that a name shared with an address would show that they belong together.
    let (limiter, address) = (&services.limiter, caller.address.to_string());
    let pair = format!("{address} {spelling}");
    limiter.attempt(&PER_LOGIN_AND_ADDRESS, &pair).await?;

    let failures = [(&FAILURES_BY_ADDRESS, &address), (&FAILURES_BY_LOGIN, &spelling)];
    let mut is_suspect = false;
    for (limit, subject) in failures {
        is_suspect |= limiter.attempt(limit, subject).await.is_err();
    }
    let outcome = async {
        if is_suspect {
            captcha::check(services, form.captcha).await?;
        }
        let checked = check_password(credential, &form.password).await?;
        if form.oidc_link_ticket.is_some() {
            // As for `linkOidc`, an account gains no way in until it is active.
            gate::require_activation(caller.site_activates && checked.needs_activation)?;
        }
        let visit = Visit::new(caller, form.remember);
        services.store.write(Admit { checked, visit, link_ticket: form.oidc_link_ticket }).await
    };
    let outcome = outcome.await;
    if !matches!(&outcome, Err(Error::Mistakes(mistakes)) if *mistakes == [no_match()]) {
        for (limit, subject) in failures {
            limiter.refund(limit, subject).await;
        }
    }
    match outcome {
        Ok(_) => limiter.reset(&PER_LOGIN_AND_ADDRESS, &pair).await,
        Err(Error::Mistakes(_)) => {}
        Err(_) => limiter.refund(&PER_LOGIN_AND_ADDRESS, &pair).await,
    }
    outcome
}

pub(super) async fn with_password(
    services: &Services,
    credential: Option<credential::Model>,
    password: &str,
    visit: Visit,
) -> Result<Admission> {
    let checked = check_password(credential, password).await?;
    services.store.write(Admit { checked, visit, link_ticket: None }).await
}

async fn check_password(
    credential: Option<credential::Model>,
    password: &str,
) -> Result<credential::Model> {
    let stored = credential.as_ref().and_then(|found| found.password_hash.clone());
    let is_right = passwords::verify(password, stored).await?;
    Ok(credential.filter(|_| is_right).ok_or_else(no_match)?)
}

struct Admit {
    checked: credential::Model,
    visit: Visit,
    link_ticket: Option<String>,
}

#[async_trait]
impl Action<Event> for Admit {
    type Output = Admission;

    async fn run(&self, tx: &Transaction) -> Result<Admission> {
        // The password may have been reset while it was checked.
        let current = credentials::find(tx, self.checked.member_id).await?;
        let current = current.filter(|now| now.password_hash == self.checked.password_hash);
        let (current, mut visit) = (current.ok_or_else(no_match)?, self.visit.clone());
        if let Some(ticket) = &self.link_ticket {
            visit.oidc_link = Some(oidc::offered_key(tx, ticket, current.member_id).await?);
        }
        admission::admit(tx, current, &visit, None).await
    }
}
