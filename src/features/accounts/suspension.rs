//! A suspended member can sign in and read, but not write. A banned one cannot sign in.

use entity::member::{ActiveModel, Model};
use entity::{MemberId, Millis};
use platform::error::{Mistake, MistakeKind, Result};
use sea_orm::Set;

use super::sign_ins::{self, Which};
use super::{members, tickets};
use crate::Transaction;

pub const FOR_GOOD: Millis = Millis::MAX;

/// A time in the past lifts it.
pub async fn set(
    tx: &Transaction,
    member: MemberId,
    until: Millis,
    reason: &str,
    is_spammer: bool,
) -> Result<Model> {
    if until == FOR_GOOD {
        sign_ins::revoke(tx, member, Which::All).await?;
        tickets::void(tx, member, &[]).await?;
    }
    sign_ins::refresh_rights(tx, member).await?;
    let changes = ActiveModel {
        suspended_until: Set(until),
        suspension_reason: Set(reason.into()),
        is_spammer: Set(is_spammer),
        ..ActiveModel::default()
    };
    members::update(tx, member, changes).await
}

pub(super) async fn refuse_if_banned(tx: &Transaction, member: MemberId) -> Result<()> {
    let Model { suspended_until, suspension_reason, .. } = members::acting(tx, member).await?;
    if suspended_until == FOR_GOOD {
        return Err(Mistake::general(
            MistakeKind::Banned,
            &format!("This account is banned: {suspension_reason}"),
        )
        .into());
    }
    Ok(())
}
