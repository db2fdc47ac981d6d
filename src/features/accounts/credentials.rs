//! The private side of an account, and the ways in that it holds.

use std::collections::HashMap;

use async_trait::async_trait;
use content::names::{Email, Username};
use entity::MemberId;
use entity::credential::{ActiveModel, Column, Entity, Model};
use platform::cache::Scope;
use platform::db::Dialect;
use platform::error::{Mistake, Result};
use platform::store::{Action, Lookup};
use sea_orm::{
    ActiveModelTrait, ColumnTrait, ConnectionTrait, DatabaseConnection, EntityTrait,
    IntoActiveModel, QueryFilter,
};

use super::proof::{self, Proof};
use super::{Caller, members, removed_methods};
use crate::events::Event;
use crate::{Services, Transaction};

/// An imported or erased member has none.
pub async fn find(db: &impl ConnectionTrait, member: MemberId) -> Result<Option<Model>> {
    Ok(Entity::find_by_id(member).one(db).await?)
}

/// `column` must be unique.
pub(super) async fn find_by(
    db: &impl ConnectionTrait,
    column: Column,
    value: &str,
) -> Result<Option<Model>> {
    Ok(Entity::find().filter(column.eq(value)).one(db).await?)
}

/// The canonical spelling of a username or an e-mail address, and the credential that it names.
/// It reads past the cache, since the account may be a moment old on another node.
pub(super) async fn find_by_login(
    db: &impl ConnectionTrait,
    login: &str,
) -> Result<(String, Option<Model>)> {
    if let Ok(Email { key, .. }) = Email::parse(login) {
        return find_by(db, Column::EmailKey, &key).await.map(|found| (key, found));
    }
    let Ok(username) = Username::parse(login) else { return Ok((String::new(), None)) };
    let credential = match members::ids_by_name(db, vec![&username]).await?.get(&username) {
        Some(member) => find(db, *member).await?,
        None => None,
    };
    Ok((username.caseless_key, credential))
}

/// Stores a credential that this transaction read and changed.
pub(super) async fn save(tx: &Transaction, credential: Model) -> Result<Model> {
    let changes: ActiveModel = credential.into_active_model().reset_all();
    Ok(Entity::update(changes).exec(tx).await?)
}

/// Private: show only the viewer's own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CredentialOf(pub MemberId);

#[async_trait]
impl Lookup for CredentialOf {
    type Value = Model;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Model>> {
        let rows = db.find_any::<Entity, _>(Column::MemberId, keys.iter().map(|key| key.0)).await?;
        Ok(rows.into_iter().map(|row| (Self(row.member_id), row)).collect())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Phone,
    Oidc,
}

pub async fn remove_method(
    services: &Services,
    caller: &Caller,
    password: Option<String>,
    method: Method,
) -> Result<MemberId> {
    let proof = proof::demand(services, caller, password).await?;
    let (has_sms, has_oidc) = (services.sms.is_some(), services.oidc.is_some());
    services.store.write(RemoveMethod { proof, method, has_sms, has_oidc }).await
}

struct RemoveMethod {
    proof: Proof,
    method: Method,
    has_sms: bool,
    has_oidc: bool,
}

#[async_trait]
impl Action<Event> for RemoveMethod {
    type Output = MemberId;

    async fn run(&self, tx: &Transaction) -> Result<MemberId> {
        let mut credential = self.proof.credential(tx).await?;
        match self.method {
            Method::Phone => credential.phone = None,
            Method::Oidc => (credential.oidc_key, credential.has_left_oidc) = (None, true),
        }
        let has_another = credential.password_hash.is_some()
            || (self.has_sms && credential.phone.is_some())
            || (self.has_oidc && credential.oidc_key.is_some());
        if !has_another {
            return Err(Mistake::invalid(
                "method",
                "That is your only way to sign in. Set a password first.",
            )
            .into());
        }
        removed_methods::forget(tx, credential.member_id, self.method).await?;
        Ok(save(tx, credential).await?.member_id)
    }
}
