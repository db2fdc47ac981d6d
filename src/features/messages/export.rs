//! The messages that a member still holds, in their export.

use entity::{MemberId, MessageId, message, message_copy};
use platform::clock::rfc3339;
use platform::db::Dialect;
use platform::error::Result;
use sea_orm::{ColumnTrait, DatabaseConnection, EntityTrait, QueryFilter, QueryOrder, QuerySelect};
use serde_json::{Value, json};

use crate::accounts::export::usernames;
use crate::registry::MemberExport;

pub async fn write(export: &mut MemberExport<'_>) -> Result<()> {
    let (db, me) = (export.db, export.member);
    let held = message_copy::Entity::find().filter(message_copy::Column::OwnerId.eq(me));
    let held = held.select_only().column(message_copy::Column::MessageId);
    let held: Vec<MessageId> =
        held.order_by_asc(message_copy::Column::MessageId).into_tuple().all(db).await?;
    export.archive.add_list("messages.json", &held, |held| messages(db, me, held)).await
}

async fn messages(db: &DatabaseConnection, me: MemberId, held: &[MessageId]) -> Result<Vec<Value>> {
    let mut messages =
        db.find_any::<message::Entity, _>(message::Column::Id, held.to_vec()).await?;
    messages.sort_by_key(|message| message.id);
    let names =
        usernames(db, messages.iter().flat_map(|row| [row.sender_id, row.recipient_id]).collect())
            .await?;
    let records = messages.iter().map(|row| {
        json!({
            "from": names.get(&row.sender_id),
            "to": names.get(&row.recipient_id),
            "body": if row.sender_id == me { &row.source_body } else { row.public_body() },
            "createdAt": rfc3339(row.created_at),
            "readAt": row.read_at.map(rfc3339),
        })
    });
    Ok(records.collect())
}
