//! Secrets that are good for a short while and a few tries: links, codes and captchas.
//! They are in SQL, so that one is spent in the same commit as the change that it allows.

use std::time::Duration;

use entity::MemberId;
use entity::ticket::{ActiveModel, Column, Entity, Model};
use platform::clock::{self, millis};
use platform::db::Dialect;
use platform::digest::{random_hex, sha256_hex};
use platform::error::Result;
use sea_orm::{
    ColumnTrait, Condition, ConnectionTrait, EntityTrait, IntoActiveModel, QueryFilter, Set,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Transaction;

pub trait Ticket: Serialize + DeserializeOwned + Send + Sync {
    const PURPOSE: &'static str;
    const LIFETIME: Duration;
    const TRIES: i32 = 1;

    fn owner(&self) -> Option<MemberId>;
}

fn hash<T: Ticket>(handle: &str) -> String {
    sha256_hex(&format!("{} {}", T::PURPOSE, handle.trim()))
}

/// Returns the random handle that redeems it.
pub async fn issue<T: Ticket>(tx: &Transaction, ticket: &T) -> Result<String> {
    let handle = random_hex::<24>();
    issue_as(tx, &handle, ticket).await.map(|()| handle)
}

/// Replaces any ticket of this kind with the same handle.
pub async fn issue_as<T: Ticket>(tx: &Transaction, handle: &str, ticket: &T) -> Result<()> {
    drop_expired(tx).await?;
    spend::<T>(tx, handle).await?;
    let row = Model {
        handle_hash: hash::<T>(handle),
        purpose: T::PURPOSE.into(),
        member_id: ticket.owner(),
        payload: serde_json::to_string(ticket)?,
        tries_left: T::TRIES,
        expires_at: tx.now() + millis(T::LIFETIME),
    };
    Ok(tx.insert_all(vec![row.into_active_model()]).await?)
}

async fn standing<T: Ticket>(db: &impl ConnectionTrait, handle: &str) -> Result<Option<Model>> {
    let row = Entity::find_by_id(hash::<T>(handle)).one(db).await?;
    Ok(row.filter(|row| row.expires_at > clock::now() && row.tries_left > 0))
}

/// Costs no try.
pub async fn find<T: Ticket>(db: &impl ConnectionTrait, handle: &str) -> Result<Option<T>> {
    Ok(standing::<T>(db, handle)
        .await?
        .map(|row| serde_json::from_str(&row.payload))
        .transpose()?)
}

fn of_member<T: Ticket>(member: MemberId) -> Condition {
    Condition::all().add(Column::MemberId.eq(member)).add(Column::Purpose.eq(T::PURPOSE))
}

/// For a kind of which a member has at most one.
pub(super) async fn find_of<T: Ticket>(
    db: &impl ConnectionTrait,
    member: MemberId,
) -> Result<Option<T>> {
    let rows = Entity::find().filter(of_member::<T>(member));
    let row = rows.filter(Column::ExpiresAt.gt(clock::now())).one(db).await?;
    Ok(row.map(|row| serde_json::from_str(&row.payload)).transpose()?)
}

/// Costs a try, provided that the action commits: report a wrong guess inside an `Ok`.
pub async fn try_once<T: Ticket>(tx: &Transaction, handle: &str) -> Result<Option<T>> {
    let Some(row) = standing::<T>(tx, handle).await? else { return Ok(None) };
    let (ticket, tries_left) = (serde_json::from_str(&row.payload)?, Set(row.tries_left - 1));
    Entity::update(ActiveModel { tries_left, ..row.into_active_model() }).exec(tx).await?;
    Ok(Some(ticket))
}

pub async fn spend<T: Ticket>(tx: &Transaction, handle: &str) -> Result<()> {
    Entity::delete_by_id(hash::<T>(handle)).exec(tx).await?;
    Ok(())
}

pub(super) async fn spend_all_of<T: Ticket>(tx: &Transaction, member: MemberId) -> Result<()> {
    Entity::delete_many().filter(of_member::<T>(member)).exec(tx).await?;
    Ok(())
}

/// Voids all of a member's tickets, but for those of the `spared` purposes.
pub(super) async fn void(tx: &Transaction, member: MemberId, spared: &[&str]) -> Result<()> {
    let tickets = Entity::delete_many().filter(Column::MemberId.eq(member));
    tickets.filter(Column::Purpose.is_not_in(spared.iter().copied())).exec(tx).await?;
    Ok(())
}

pub(super) async fn drop_expired(tx: &Transaction) -> Result<()> {
    Entity::delete_many().filter(Column::ExpiresAt.lt(tx.now())).exec(tx).await?;
    Ok(())
}
