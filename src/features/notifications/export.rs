//! A member's notifications and their choice of kinds, in their export.

use entity::{audit_entry, muted_notification, notification};
use platform::clock::rfc3339;
use platform::db::Dialect;
use platform::error::Result;
use sea_orm::DatabaseConnection;
use serde_json::{Value, json};

use crate::IdEncoder;
use crate::registry::{MemberExport, variant_name};

pub async fn write(export: &mut MemberExport<'_>) -> Result<()> {
    let muted =
        export.rows::<muted_notification::Entity>(muted_notification::Column::MemberId).await?;
    let muted = Value::from_iter(muted.iter().map(|row| variant_name(row.kind)));
    export.add_to_account(json!({ "mutedNotifications": muted }));

    let (db, ids) = (export.db, export.ids);
    let told = export.rows::<notification::Entity>(notification::Column::RecipientId).await?;
    export.archive.add_list("notifications.json", &told, |told| notifications(db, told, ids)).await
}

async fn notifications(
    db: &DatabaseConnection,
    told: &[notification::Model],
    ids: IdEncoder,
) -> Result<Vec<Value>> {
    let entry_of = |row: &notification::Model| {
        (row.kind == notification::Kind::Moderated).then_some(row.subject_id)
    };
    let entries: Vec<_> = told.iter().filter_map(entry_of).collect();
    let entries = db.find_any::<audit_entry::Entity, _>(audit_entry::Column::Id, entries).await?;
    let records = told.iter().map(|row| {
        let entry = entries.iter().find(|entry| Some(entry.id) == entry_of(row));
        json!({
            "kind": variant_name(row.kind),
            "postId": row.post_id.map(ids.post),
            "moderation": entry.map(|it| json!({ "act": variant_name(it.act), "reason": it.details })),
            "isRead": row.is_read,
            "createdAt": rfc3339(row.created_at),
        })
    });
    Ok(records.collect())
}
