//! Tokens: issuing, recognising and revoking them.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use entity::sign_in::{ActiveModel, Column, Entity, Model};
use entity::{MemberId, credential};
use sea_orm::{ColumnTrait, DatabaseConnection, EntityTrait, NotSet, QueryFilter, Set};

use super::gate::{self, Caller};
use super::members::MemberIdByName;
use super::passwords;
use crate::content::names::{Email, Username};
use crate::events::{Event, Subject};
use crate::features::{Services, Store, Transaction};
use crate::platform::cache::Scope;
use crate::platform::clock::{self, millis};
use crate::platform::db::Dialect;
use crate::platform::digest::sha256_hex;
use crate::platform::error::{Error, Mistake, MistakeKind, Result};
use crate::platform::rate_limit::Limit;
use crate::platform::store::{Action, Lookup};

const LIFETIME: Duration = Duration::from_secs(30 * 24 * 3600);
const WINDOW: Duration = Duration::from_secs(15 * 60);
const PER_ADDRESS: Limit = Limit { name: "login", attempts: 100, per: WINDOW };
/// Tight, yet one guesser cannot lock the owner out: only their own address is stopped.
const PER_ACCOUNT_AND_ADDRESS: Limit = Limit { name: "login-pair", attempts: 10, per: WINDOW };
const PER_ACCOUNT: Limit = Limit { name: "login-account", attempts: 100, per: WINDOW };

pub struct SignedIn {
    pub token: String,
    pub sign_in: Arc<Model>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct SignInByHash(String);

impl Lookup for SignInByHash {
    type Value = Model;

    fn scope(&self) -> Option<Scope> {
        Subject::SignIn(&self.0).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Model>> {
        let rows =
            db.find_any::<Entity, _>(Column::TokenHash, keys.iter().map(|key| &key.0)).await?;
        Ok(rows.into_iter().map(|row| (Self(row.token_hash.clone()), row)).collect())
    }

    fn heap_bytes(sign_in: &Model) -> usize {
        sign_in.token_hash.len()
    }
}

/// The sign-in whose token has this SHA-256, unless it is unknown, revoked or expired.
pub async fn identify(store: &Store, token_hash: &str) -> Result<Option<Arc<Model>>> {
    let sign_in = store.get(SignInByHash(token_hash.to_owned())).await?;
    Ok(sign_in.filter(|sign_in| sign_in.expires_at > clock::now()))
}

pub async fn login(
    services: &Services,
    caller: &Caller,
    login: &str,
    password: &str,
) -> Result<SignedIn> {
    gate::anyone(services, caller, &PER_ADDRESS).await?;
    let (spelling, credential) = find_credential(&services.store, login).await?;
    // By account where there is one, so that its name and its address share one allowance.
    let account = credential.as_ref().map_or(spelling, |found| format!("#{}", found.member_id.0));
    let pair = format!("{} {account}", caller.address);
    services.limiter.attempt(&PER_ACCOUNT_AND_ADDRESS, &pair).await?;
    services.limiter.attempt(&PER_ACCOUNT, &account).await?;

    let stored = credential.as_ref().and_then(|found| found.password_hash.clone());
    let is_right = passwords::verify(password, stored).await?;
    let Some(credential) = credential.filter(|_| is_right) else {
        let message = "That login and password do not match.".to_owned();
        return Err(Mistake { kind: MistakeKind::Invalid, field: None, message }.into());
    };
    services.limiter.reset(&PER_ACCOUNT_AND_ADDRESS, &pair).await;
    services.store.write(Issue(credential.member_id)).await
}

/// The canonical spelling of a login, and the credential that it names.
async fn find_credential(
    store: &Store,
    login: &str,
) -> Result<(String, Option<credential::Model>)> {
    let db = &store.db.reader;
    if let Ok(email) = Email::parse(login) {
        let same_email = credential::Column::EmailKey.eq(&email.key);
        return Ok((email.key, credential::Entity::find().filter(same_email).one(db).await?));
    }
    let Ok(username) = Username::parse(login) else { return Ok((String::new(), None)) };
    let spelling = username.caseless_key.clone();
    // Past the cache, since the account may be a moment old on another node.
    let credential = match store.fetch(&[MemberIdByName(username)]).await?.pop().flatten() {
        Some(member) => credential::Entity::find_by_id(*member).one(db).await?,
        None => None,
    };
    Ok((spelling, credential))
}

/// Any token may end itself, whatever its scopes and however often it has been used.
pub async fn logout(services: &Services, caller: &Caller) -> Result<()> {
    let sign_in = caller.sign_in.clone().ok_or(Error::Unauthenticated)?;
    services.store.write(Revoke(sign_in)).await
}

pub async fn prune_sign_ins(store: &Store) -> Result<()> {
    store.write(PruneExpired).await
}

pub(super) struct Issue(pub MemberId);

impl Action<Event> for Issue {
    type Output = SignedIn;

    async fn run(&self, tx: &Transaction) -> Result<SignedIn> {
        let token = format!("wenda_{}", hex::encode(rand::random::<[u8; 32]>()));
        let row = ActiveModel {
            id: NotSet,
            token_hash: Set(sha256_hex(&token)),
            member_id: Set(self.0),
            scopes: Set(gate::Scope::Read as i32 | gate::Scope::Write as i32),
            created_at: Set(tx.now()),
            expires_at: Set(tx.now() + millis(LIFETIME)),
        };
        let sign_in = Entity::insert(row).exec_with_returning(tx).await?;
        Ok(SignedIn { token, sign_in: Arc::new(sign_in) })
    }
}

struct Revoke(Arc<Model>);

impl Action<Event> for Revoke {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        Entity::delete_by_id(self.0.id).exec(tx).await?;
        tx.record(Event::SignInRevoked { token_hash: self.0.token_hash.clone() });
        Ok(())
    }
}

struct PruneExpired;

impl Action<Event> for PruneExpired {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        Entity::delete_many().filter(Column::ExpiresAt.lt(tx.now())).exec(tx).await?;
        Ok(())
    }
}
