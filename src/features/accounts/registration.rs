//! Signing up with a password.

use std::time::Duration;

use entity::credential;
use sea_orm::{ColumnTrait, EntityTrait, IntoActiveModel, QueryFilter};

use super::members::{self, MemberIdByName, NewMember, TakenNames};
use super::sign_ins::{self, SignedIn};
use super::{Caller, gate, passwords};
use crate::content::client_key;
use crate::content::names::{Email, Username};
use crate::events::Event;
use crate::features::{Services, Transaction};
use crate::platform::db::Dialect;
use crate::platform::error::{Checklist, Error, Mistake, Result};
use crate::platform::rate_limit::Limit;
use crate::platform::store::Action;

const STARTING_REPUTATION: i32 = 1;
const PER_ADDRESS: Limit = Limit { name: "register", attempts: 60, per: Duration::from_secs(3600) };

pub struct Registration {
    pub username: String,
    pub email: String,
    pub password: String,
    pub client_key: Option<String>,
}

pub async fn register(
    services: &Services,
    caller: &Caller,
    form: Registration,
) -> Result<SignedIn> {
    gate::anyone(services, caller, &PER_ADDRESS).await?;
    let mut checklist = Checklist::default();
    let username = checklist.check("username", Username::parse(&form.username));
    let email = checklist.check("email", Email::parse(&form.email));
    let personal = [username.name.clone(), email.address.clone()];
    checklist.check("password", passwords::judge(&form.password, personal).await?);
    let client_key = checklist.check("clientKey", client_key::parse(form.client_key));
    checklist.finish()?;

    let password_hash = passwords::hash(&form.password).await?;
    let action = Register {
        username: username.clone(),
        email,
        password_hash,
        client_key: client_key.clone(),
    };
    match (services.store.write(action).await, client_key) {
        (Err(Error::Mistakes(mistakes)), Some(key)) => {
            retry(services, username, &form.password, key).await?.ok_or(Error::Mistakes(mistakes))
        }
        (outcome, _) => outcome,
    }
}

/// Signs in to the account that this same form made. The first token was never stored.
async fn retry(
    services: &Services,
    username: Username,
    password: &str,
    key: String,
) -> Result<Option<SignedIn>> {
    let store = &services.store;
    let Some(member) = store.fetch(&[MemberIdByName(username)]).await?.pop().flatten() else {
        return Ok(None);
    };
    let same_key =
        credential::Entity::find_by_id(*member).filter(credential::Column::ClientKey.eq(key));
    let stored = same_key.one(&store.db.reader).await?.and_then(|row| row.password_hash);
    if !passwords::verify(password, stored).await? {
        return Ok(None);
    }
    store.write(sign_ins::Issue(*member)).await.map(Some)
}

struct Register {
    username: Username,
    email: Email,
    password_hash: String,
    client_key: Option<String>,
}

impl Action<Event> for Register {
    type Output = SignedIn;

    async fn run(&self, tx: &Transaction) -> Result<SignedIn> {
        let mut checklist = Checklist::default();
        if !TakenNames::around(tx, &[&self.username]).await?.claim(&self.username) {
            checklist.add(Mistake::taken(
                "username",
                "That username, or one that looks like it, is taken.",
            ));
        }
        let same_email = credential::Column::EmailKey.eq(&self.email.key);
        if credential::Entity::find().filter(same_email).one(tx).await?.is_some() {
            checklist.add(Mistake::taken("email", "That e-mail address already has an account."));
        }
        checklist.finish()?;

        let new = NewMember {
            username: self.username.clone(),
            display_name: self.username.name.clone(),
            reputation: STARTING_REPUTATION,
            created_at: tx.now(),
        };
        let member = members::insert(tx, vec![new]).await?.remove(0).id;
        let credential = credential::Model {
            member_id: member,
            email: Some(self.email.address.clone()),
            email_key: Some(self.email.key.clone()),
            password_hash: Some(self.password_hash.clone()),
            client_key: self.client_key.clone(),
        };
        tx.insert_all(vec![credential.into_active_model()]).await?;
        tx.record(Event::MemberJoined { member });
        sign_ins::Issue(member).run(tx).await
    }
}
