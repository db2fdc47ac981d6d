//! What becomes of a message that was held or reported.

use entity::message::{ActiveModel, Entity};
use entity::{MessageId, message_copy};
use platform::error::Result;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, Set};

use super::{Side, changes};
use crate::events::MessageChange;
use crate::{Transaction, blocks};

/// Hands a held message to its recipient, unless it is gone or one has blocked the other since.
pub async fn deliver(tx: &Transaction, id: MessageId) -> Result<()> {
    let Some(message) = Entity::find_by_id(id).one(tx).await?.filter(|message| message.is_held)
    else {
        return Ok(());
    };
    Entity::update(ActiveModel { id: Set(id), is_held: Set(false), ..ActiveModel::default() })
        .exec(tx)
        .await?;
    let sender = Side { owner: message.sender_id, other: message.recipient_id };
    sender.changed(tx, MessageChange::Approved, id).await?;
    if blocks::stand_between(tx, message.sender_id, message.recipient_id).await? {
        return Ok(());
    }
    sender.opposite().keep(tx, id, true).await
}

/// For both participants.
pub async fn remove(tx: &Transaction, id: MessageId) -> Result<()> {
    let copies = message_copy::Entity::delete_many().filter(message_copy::Column::MessageId.eq(id));
    let copies = copies.exec_with_returning(tx).await?;
    changes::destroy(tx, vec![id]).await?;
    for copy in copies {
        Side { owner: copy.owner_id, other: copy.other_id }
            .changed(tx, MessageChange::Deleted, id)
            .await?;
    }
    Ok(())
}
