//! Making an account, and signing up with a password.

use async_trait::async_trait;
use content::client_key;
use content::names::{Email, Username};
use entity::credential::{self, Column};
use platform::error::{Checklist, Error, Result};
use platform::rate_limit::{HOUR, Limit};
use platform::store::Action;
use sea_orm::{EntityTrait, Set};

use super::admission::{self, Admission, Visit};
use super::mail::ReturnPath;
use super::members::{self, NewMember, TakenNames};
use super::{Caller, captcha, confirmation, credentials, email, gate, login, mail, passwords};
use crate::events::Event;
use crate::{Services, Transaction, words};

pub const STARTING_REPUTATION: i32 = 1;
const PER_ADDRESS: Limit = Limit { name: "register", attempts: 60, per: HOUR };
const BEFORE_CAPTCHA: Limit = Limit { name: "register-free", attempts: 5, per: HOUR };

#[derive(Clone, Default)]
pub(super) struct Newcomer {
    /// In order of preference.
    pub usernames: Vec<Username>,
    pub display_name: Option<String>,
    pub email: Option<Email>,
    /// The rest of the credential.
    pub credential: credential::ActiveModel,
}

impl Newcomer {
    pub async fn join(self, tx: &Transaction) -> Result<credential::Model> {
        let Self { usernames, display_name, email, credential } = self;
        let mut checklist = Checklist::default();
        if let Some(email) = &email
            && credentials::find_by(tx, Column::EmailKey, &email.key).await?.is_some()
        {
            checklist.add(email::is_taken("email"));
        }
        let mut taken = TakenNames::around(tx, &usernames.iter().collect::<Vec<_>>()).await?;
        let Some(username) = usernames.into_iter().find(|name| taken.claim(name)) else {
            return Err(checklist.led_by(members::username_is_taken()));
        };
        checklist.finish()?;

        let display_name = display_name.unwrap_or_else(|| username.name.clone());
        let new = NewMember {
            username,
            display_name,
            reputation: STARTING_REPUTATION,
            created_at: tx.now(),
        };
        let member = members::insert(tx, vec![new]).await?.remove(0).id;
        tx.record(Event::MemberJoined { member });
        let (address, key) = email.map(|email| (email.address, email.key)).unzip();
        let row = credential::ActiveModel {
            member_id: Set(member),
            email: Set(address),
            email_key: Set(key),
            ..credential
        };
        Ok(credential::Entity::insert(row).exec_with_returning(tx).await?)
    }
}

pub struct Registration {
    pub username: String,
    pub email: String,
    pub password: String,
    pub client_key: Option<String>,
    pub remember: bool,
    pub captcha: Option<captcha::Answer>,
    pub return_path: Option<ReturnPath>,
}

pub async fn register(
    services: &Services,
    caller: &Caller,
    form: Registration,
) -> Result<Admission> {
    gate::anyone(services, caller, &PER_ADDRESS).await?;
    let mut checklist = Checklist::default();
    let username = checklist.check("username", Username::parse(&form.username));
    checklist.check("username", words::screen(services).await?.name(&username.name));
    let email = checklist.check("email", Email::parse(&form.email));
    let personal = [username.name.clone(), email.address.clone()];
    checklist.check("password", passwords::judge(&form.password, personal).await?);
    let client_key = checklist.check("clientKey", client_key::parse(form.client_key));
    checklist.finish()?;
    captcha::demand(services, caller, &BEFORE_CAPTCHA, form.captcha).await?;

    let credential = credential::ActiveModel {
        password_hash: Set(Some(passwords::hash(&form.password).await?)),
        client_key: Set(client_key.clone()),
        needs_activation: Set(services.mailer.delivers()),
        ..Default::default()
    };
    let newcomer = Newcomer {
        usernames: vec![username],
        display_name: None,
        email: Some(email.clone()),
        credential,
    };
    let visit = Visit::new(caller, form.remember);
    mail::spend_allowance(services, &email).await?;
    let register = Register { newcomer, visit: visit.clone(), return_path: form.return_path };
    let refusal = match services.store.write(register).await {
        Err(refusal @ Error::Mistakes(_)) => refusal,
        outcome => return outcome,
    };
    mail::refund_allowance(services, &email).await;
    if client_key.is_none() {
        return Err(refusal);
    }

    // A retry signs in to the account that the same form made, whose token was never stored.
    let (_, earlier) =
        credentials::find_by_login(&services.store.db.reader, &form.username).await?;
    let earlier = earlier.filter(|earlier| earlier.client_key == client_key);
    match login::with_password(services, earlier, &form.password, visit).await {
        Err(Error::Mistakes(_)) => Err(refusal),
        outcome => outcome,
    }
}

struct Register {
    newcomer: Newcomer,
    visit: Visit,
    return_path: Option<ReturnPath>,
}

#[async_trait]
impl Action<Event> for Register {
    type Output = Admission;

    async fn run(&self, tx: &Transaction) -> Result<Admission> {
        let credential = self.newcomer.clone().join(tx).await?;
        confirmation::queue(tx, credential.member_id, self.return_path.clone()).await?;
        admission::admit(tx, credential, &self.visit, None).await
    }
}
