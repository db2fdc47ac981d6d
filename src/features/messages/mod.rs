//! Private messages.
//!
//! Access has one rule: a member reaches a message only through their own row in `message_copy`.

mod changes;
mod export;
pub(crate) mod feature;
pub mod lookups;
pub mod review;
mod send;

use std::time::Duration;

use entity::{MemberId, MessageId, conversation, message_copy};
use platform::db::Dialect;
use platform::error::Result;
use platform::rate_limit::Limit;
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{
    ColumnTrait, EntityTrait, IntoActiveModel, QueryFilter, QueryOrder, QuerySelect, Select,
};

pub use self::changes::{delete, mark_read};
pub use self::send::{send, signal_typing};
use crate::Transaction;
use crate::events::{Event, MessageChange};

/// Reading, deleting and typing share one allowance.
const CHANGES_PER_MEMBER: Limit =
    Limit { name: "mailbox", attempts: 300, per: Duration::from_secs(60) };

/// One participant's side of a conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Side {
    pub owner: MemberId,
    pub other: MemberId,
}

impl Side {
    fn opposite(self) -> Self {
        Self { owner: self.other, other: self.owner }
    }

    fn holds(self) -> Expr {
        message_copy::Column::OwnerId
            .eq(self.owner)
            .and(message_copy::Column::OtherId.eq(self.other))
    }

    fn copies(self) -> Select<message_copy::Entity> {
        message_copy::Entity::find().filter(self.holds())
    }

    /// Gives the owner their copy of a message.
    async fn keep(self, tx: &Transaction, message_id: MessageId, is_unread: bool) -> Result<()> {
        let copy = message_copy::Model {
            owner_id: self.owner,
            other_id: self.other,
            message_id,
            is_unread,
        };
        tx.insert_all(vec![copy.into_active_model()]).await?;
        self.changed(tx, MessageChange::Added, message_id).await
    }

    /// Brings the conversation's row in line with the copies, and tells the owner of the change.
    async fn changed(
        self,
        tx: &Transaction,
        change: MessageChange,
        message: MessageId,
    ) -> Result<()> {
        use message_copy::Column::MessageId as Id;
        conversation::Entity::delete_by_id((self.owner, self.other)).exec(tx).await?;
        if let Some(last) = self.copies().order_by_desc(Id).one(tx).await? {
            let unread = self.copies().filter(is_unread()).select_only().expr(Id.count());
            let unread: i64 = unread.into_tuple().one(tx).await?.unwrap_or(0);
            let row = conversation::Model {
                owner_id: self.owner,
                other_id: self.other,
                last_message_id: last.message_id,
                unread_count: unread.try_into().unwrap_or(i32::MAX),
            };
            tx.insert_all(vec![row.into_active_model()]).await?;
        }
        tx.record(Event::MessagesChanged { owner: self.owner, other: self.other, change, message });
        Ok(())
    }
}

fn is_unread() -> Expr {
    message_copy::Column::IsUnread.eq(true)
}
