//! The account and its reputation, in a member's export.

use std::collections::HashMap;

use entity::{MemberId, member, reputation_change};
use platform::clock::{self, rfc3339};
use platform::db::Dialect;
use platform::error::{Error, Result};
use sea_orm::DatabaseConnection;
use serde_json::{Value, json};

use super::{credentials, members, sign_ins};
use crate::registry::{MemberExport, variant_name};

pub async fn write(export: &mut MemberExport<'_>) -> Result<()> {
    let (db, me) = (export.db, export.member);
    let member = members::acting(db, me).await?;
    let credential = credentials::find(db, me).await?.ok_or(Error::Unauthenticated)?;
    let sign_ins = sign_ins::all_of(db, me, clock::now()).await?.into_iter().map(|row| {
        json!({
            "apiTokenName": row.token_name,
            "address": row.address,
            "userAgent": row.user_agent,
            "createdAt": rfc3339(row.created_at),
            "lastUsedAt": row.used_at.map(rfc3339),
        })
    });
    export.add_to_account(json!({
        "id": (export.ids.member)(me),
        "username": member.username,
        "displayName": member.display_name,
        "bio": member.bio,
        "role": variant_name(member.role),
        "reputation": member.reputation,
        "createdAt": rfc3339(member.created_at),
        "email": credential.email,
        "isEmailVerified": credential.is_email_verified,
        "pendingEmail": credential.pending_email,
        "phone": credential.phone,
        "singleSignOn": credential.oidc_key,
        "hasTotp": credential.totp_secret.is_some(),
        "signIns": Value::from_iter(sign_ins),
    }));
    let owner = reputation_change::Column::MemberId;
    export
        .add_rows::<reputation_change::Entity>("reputation.json", owner, |row, ids| {
            json!({
                "reason": variant_name(row.reason),
                "points": row.points,
                "postId": (ids.post)(row.post_id),
                "createdAt": rfc3339(row.created_at),
            })
        })
        .await
}

pub async fn usernames(
    db: &DatabaseConnection,
    ids: Vec<MemberId>,
) -> Result<HashMap<MemberId, String>> {
    let members = db.find_any::<member::Entity, _>(member::Column::Id, ids).await?;
    Ok(members.into_iter().map(|member| (member.id, member.username)).collect())
}
