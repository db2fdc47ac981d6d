//! Sessions and API tokens: issuing, recognising, renewing and revoking them.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use entity::member::Role;
use entity::sign_in::{ActiveModel, Column, Entity, Model};
use entity::{MemberId, Millis};
use platform::cache::{Scope, text_bytes};
use platform::clock::{self, millis};
use platform::db::Dialect;
use platform::digest::{random_hex, sha256_hex};
use platform::error::{Error, Mistake, Result};
use platform::store::{Action, Lookup};
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseConnection, EntityTrait, FromQueryResult, QueryFilter,
    QueryOrder, QuerySelect, Set,
};

use super::gate::{self, Caller};
use crate::events::{Event, Subject};
use crate::{Services, Store, Transaction};

/// Use is written down at most this often.
const RENEW_AFTER: Duration = Duration::from_secs(3600);

/// A sign-in, with what the gate needs to know of its member.
#[derive(FromQueryResult)]
pub struct SignIn {
    #[sea_orm(nested)]
    pub row: Model,
    pub role: Role,
    pub suspended_until: Millis,
    pub needs_activation: bool,
    #[sea_orm(skip)]
    is_renewing: AtomicBool,
}

impl SignIn {
    pub fn member(&self) -> MemberId {
        self.row.member_id
    }
}

/// A new sign-in, with the token that is never seen again.
pub struct Issued {
    pub token: String,
    pub sign_in: Arc<SignIn>,
}

async fn find_all(db: &impl ConnectionTrait, hashes: Vec<&String>) -> Result<Vec<SignIn>> {
    let of_member = |column| {
        Expr::cust(format!("(SELECT {column} FROM member WHERE member.id = sign_in.member_id)"))
    };
    let needs_activation =
        "(SELECT needs_activation FROM credential WHERE credential.member_id = sign_in.member_id)";
    let found = Entity::find()
        .expr_as(of_member("role"), "role")
        .expr_as(of_member("suspended_until"), "suspended_until")
        .expr_as(Expr::cust(needs_activation), "needs_activation")
        .filter(db.any_of(Column::TokenHash, hashes));
    Ok(found.into_model().all(db).await?)
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct SignInByHash(String);

#[async_trait]
impl Lookup for SignInByHash {
    type Value = SignIn;

    fn scope(&self) -> Option<Scope> {
        Subject::SignIn(&self.0).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, SignIn>> {
        let found = find_all(db, keys.iter().map(|key| &key.0).collect()).await?;
        Ok(found.into_iter().map(|found| (Self(found.row.token_hash.clone()), found)).collect())
    }

    fn heap_bytes(SignIn { row, .. }: &SignIn) -> usize {
        row.token_hash.len() + text_bytes([&row.token_name, &row.address, &row.user_agent])
    }
}

/// The sign-in whose token has this SHA-256, unless it is unknown, revoked or expired.
pub async fn identify(store: &Store, token_hash: &str) -> Result<Option<Arc<SignIn>>> {
    let sign_in = store.get(SignInByHash(token_hash.to_owned())).await?;
    Ok(sign_in.filter(|sign_in| sign_in.row.expires_at > clock::now()))
}

/// Moves a session's expiry on, in the background.
pub fn note_use(store: &Arc<Store>, sign_in: &Arc<SignIn>) {
    let is_due = sign_in.row.used_at.is_none_or(|at| at + millis(RENEW_AFTER) < clock::now());
    if is_due && !sign_in.is_renewing.swap(true, Ordering::Relaxed) {
        let (store, sign_in) = (store.clone(), sign_in.clone());
        tokio::spawn(async move {
            if store.write(Renew(sign_in.clone())).await.is_err() {
                sign_in.is_renewing.store(false, Ordering::Relaxed);
            }
        });
    }
}

struct Renew(Arc<SignIn>);

#[async_trait]
impl Action<Event> for Renew {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        let row = &self.0.row;
        let expires_at = row.idle_limit.map_or(row.expires_at, |limit| tx.now() + limit);
        let changes = ActiveModel {
            used_at: Set(Some(tx.now())),
            expires_at: Set(expires_at),
            ..ActiveModel::default()
        };
        Entity::update_many().set(changes).filter(Column::Id.eq(row.id)).exec(tx).await?;
        tx.record(Event::SignInRenewed { token_hash: row.token_hash.clone() });
        Ok(())
    }
}

/// `row` needs its member, scopes and expiry.
pub(super) async fn issue(tx: &Transaction, row: ActiveModel) -> Result<Issued> {
    let token = format!("wenda_{}", random_hex::<32>());
    let hash = sha256_hex(&token);
    tx.insert_all(vec![ActiveModel {
        token_hash: Set(hash.clone()),
        created_at: Set(tx.now()),
        ..row
    }])
    .await?;
    let sign_in = find_all(tx, vec![&hash]).await?.pop();
    let sign_in = sign_in.ok_or_else(|| Error::internal("a sign-in was lost"))?;
    Ok(Issued { token, sign_in: Arc::new(sign_in) })
}

/// A member's sessions and API tokens that have not expired, the latest first.
pub async fn all_of(
    db: &impl ConnectionTrait,
    member: MemberId,
    now: Millis,
) -> Result<Vec<Model>> {
    let standing =
        Entity::find().filter(Column::MemberId.eq(member)).filter(Column::ExpiresAt.gt(now));
    Ok(standing.order_by_desc(Column::Id).all(db).await?)
}

/// Private: ask only for the viewer's own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SignInsOf(pub MemberId);

#[async_trait]
impl Lookup for SignInsOf {
    type Value = Vec<Model>;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Vec<Model>>> {
        let mut lists = HashMap::new();
        for key in keys {
            lists.insert(key.clone(), all_of(db, key.0, clock::now()).await?);
        }
        Ok(lists)
    }
}

/// Makes caches and sockets take note of a member's new role or state.
pub(super) async fn refresh_rights(tx: &Transaction, member: MemberId) -> Result<()> {
    for Model { token_hash, .. } in all_of(tx, member, tx.now()).await? {
        tx.record(Event::SignInRightsChanged { token_hash });
    }
    Ok(())
}

/// Which of a member's sign-ins to revoke.
#[derive(Clone)]
pub(super) enum Which {
    These(Vec<i64>),
    SessionsBut(i64),
    AllBut(i64),
    All,
}

/// Tells how many there were.
pub(super) async fn revoke(tx: &Transaction, member: MemberId, which: Which) -> Result<usize> {
    let chosen = match which {
        Which::These(ids) => tx.any_of(Column::Id, ids),
        Which::SessionsBut(id) => Column::TokenName.is_null().and(Column::Id.ne(id)),
        Which::AllBut(id) => Column::Id.ne(id),
        Which::All => Expr::Constant(true.into()),
    };
    let revoked = Entity::delete_many().filter(Column::MemberId.eq(member)).filter(chosen);
    let revoked = revoked.exec_with_returning(tx).await?;
    for row in &revoked {
        tx.record(Event::SignInRevoked { token_hash: row.token_hash.clone() });
    }
    Ok(revoked.len())
}

struct Revoke(MemberId, Which);

#[async_trait]
impl Action<Event> for Revoke {
    type Output = usize;

    async fn run(&self, tx: &Transaction) -> Result<usize> {
        revoke(tx, self.0, self.1.clone()).await
    }
}

/// Any token may end itself, whatever its scopes and however often it has been used.
pub async fn logout(services: &Services, caller: &Caller) -> Result<()> {
    let sign_in = caller.sign_in.as_ref().ok_or(Error::Unauthenticated)?;
    services
        .store
        .write(Revoke(sign_in.member(), Which::These(vec![sign_in.row.id])))
        .await
        .map(drop)
}

/// `id` is `None` when the given id names neither a session nor an API token.
pub async fn revoke_one(services: &Services, caller: &Caller, id: Option<i64>) -> Result<MemberId> {
    let member = gate::session(services, caller).await?.member();
    match services.store.write(Revoke(member, Which::These(id.into_iter().collect()))).await? {
        0 => Err(Mistake::not_found("id", "You have no such session or API token.").into()),
        _ => Ok(member),
    }
}

pub async fn revoke_other_sessions(services: &Services, caller: &Caller) -> Result<MemberId> {
    let sign_in = gate::session(services, caller).await?;
    services.store.write(Revoke(sign_in.member(), Which::SessionsBut(sign_in.row.id))).await?;
    Ok(sign_in.member())
}

pub async fn prune(store: &Store) -> Result<()> {
    store.write(PruneExpired).await
}

struct PruneExpired;

#[async_trait]
impl Action<Event> for PruneExpired {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        Entity::delete_many().filter(Column::ExpiresAt.lt(tx.now())).exec(tx).await?;
        super::tickets::drop_expired(tx).await
    }
}
