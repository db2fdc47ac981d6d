//! The end of an account.

use entity::member::{ActiveModel, Role};
use entity::{MemberId, credential, reputation_change};
use platform::db::Dialect;
use platform::error::{Mistake, MistakeKind, Result};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, Set};

use super::proof::Proof;
use super::sign_ins::{self, Which};
use super::{members, roles, tickets};
use crate::{ERASED_AT_ONCE, Transaction};

/// Removes all that names the member or lets them in, and frees their username.
pub async fn close(tx: &Transaction, proof: Proof) -> Result<()> {
    let member = proof.credential(tx).await?.member_id;
    let row = members::acting(tx, member).await?;
    roles::refuse_if_last_administrator(tx, &row).await?;
    // Or they could register again at once, with the same address.
    if row.suspended_until > tx.now() {
        return Err(Mistake::general(
            MistakeKind::Conflict,
            "A suspended account can be deleted once its suspension ends.",
        )
        .into());
    }
    sign_ins::revoke(tx, member, Which::All).await?;
    tickets::void(tx, member, &[]).await?;
    tx.drop_external_jobs_of(member).await?;
    credential::Entity::delete_by_id(member).exec(tx).await?;
    // No username has a #.
    let unique = Set(format!("#{}", member.0));
    let blank = ActiveModel {
        username: Set(String::new()),
        caseless_key: unique.clone(),
        lookalike_key: unique,
        display_name: Set(String::new()),
        bio: Set(String::new()),
        avatar: Set(None),
        suspension_reason: Set(String::new()),
        role: Set(Role::Member),
        created_at: Set(0),
        is_erased: Set(true),
        ..ActiveModel::default()
    };
    members::update(tx, member, blank).await.map(drop)
}

/// Removes some of a closed account's reputation history, and tells whether there was any.
pub async fn forget(tx: &Transaction, member: MemberId) -> Result<bool> {
    use reputation_change::{Column, Entity};
    let rows = Entity::find().filter(Column::MemberId.eq(member));
    Ok(!tx.delete_some(rows, ERASED_AT_ONCE).await?.is_empty())
}
