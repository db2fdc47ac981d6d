//! What the operator does to accounts from the shell, where there is no gate.

use async_trait::async_trait;
use content::names::{Email, Username};
use entity::member::{Model, Role};
use entity::{MemberId, credential};
use platform::error::{Error, Result, checked};
use platform::store::Action;
use sea_orm::Set;

use super::registration::Newcomer;
use super::roles::SetRole;
use super::{credentials, password_change, passwords, second_factor};
use crate::events::Event;
use crate::{Store, Transaction};

/// The account is active at once, and its address counts as unverified.
pub async fn create(
    store: &Store,
    username: &str,
    email: Option<&str>,
    password: &str,
    role: Role,
) -> Result<Model> {
    let username = checked("username", Username::parse(username))?;
    let email = checked("email", email.map(Email::parse).transpose())?;
    let personal = [username.name.clone(), email.clone().unwrap_or_default().address];
    let password_hash = Set(Some(passwords::accept("password", password, personal).await?));
    let credential = credential::ActiveModel { password_hash, ..Default::default() };
    let newcomer = Newcomer { usernames: vec![username], display_name: None, email, credential };
    store.write(Create { newcomer, role }).await
}

struct Create {
    newcomer: Newcomer,
    role: Role,
}

#[async_trait]
impl Action<Event> for Create {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        let member = self.newcomer.clone().join(tx).await?.member_id;
        SetRole { by: None, member: Some(member), role: self.role }.run(tx).await
    }
}

fn no_such_account() -> Error {
    Error::BadInput(
        "No account has that username or e-mail address. Imported members have no account.".into(),
    )
}

async fn find(store: &Store, login: &str) -> Result<MemberId> {
    let (_, credential) = credentials::find_by_login(&store.db.reader, login).await?;
    Ok(credential.ok_or_else(no_such_account)?.member_id)
}

pub async fn set_role(store: &Store, login: &str, role: Role) -> Result<Model> {
    store.write(SetRole { by: None, member: Some(find(store, login).await?), role }).await
}

/// Also activates the account, since the operator vouches for it.
pub async fn reset_password(
    store: &Store,
    login: &str,
    password: &str,
    drops_second_factor: bool,
) -> Result<()> {
    let member = find(store, login).await?;
    let hash = password_change::accept(store, member, password).await?;
    store.write(ResetPassword { member, hash, drops_second_factor }).await
}

struct ResetPassword {
    member: MemberId,
    hash: String,
    drops_second_factor: bool,
}

#[async_trait]
impl Action<Event> for ResetPassword {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        let mut credential =
            credentials::find(tx, self.member).await?.ok_or_else(no_such_account)?;
        credential.needs_activation = false;
        if self.drops_second_factor {
            credential = second_factor::turned_off(credential);
        }
        password_change::recover(tx, credential, self.hash.clone()).await
    }
}
