use async_graphql::{Context, Enum, ID, Object, SimpleObject};
use entity::MessageId;
use features::accounts::members::MemberById;
use features::messages::Side;
use features::messages::lookups::{Envelope, HistoryPage, MessageFor, MessageText};
use platform::error::Result;

use super::date_time::DateTime;
use super::upload::body_text;
use super::{Nullable, User, Viewer, related, wraps};
use crate::connection::{List, MessageConnection};
use crate::context::Execution;
use crate::id::{self, GlobalId};

const HISTORY: List = List { label: "messages", sort_keys: 1 };

wraps!(Message, Envelope);

/// Empty if the message has been deleted since its envelope was read.
async fn text(execution: &Execution, key: MessageText) -> Result<String> {
    body_text(execution, &execution.loaders.load(key).await?.unwrap_or_default()).await
}

/// A private message. Only its two participants can reach it.
#[Object]
impl Message {
    /// Opaque, and unique across all types.
    pub async fn id(&self) -> ID {
        GlobalId::Message(self.0.id).into()
    }

    /// Plain text with links, code and images, with listed words masked.
    async fn body(&self, ctx: &Context<'_>) -> Result<String> {
        text(Execution::of(ctx), self.0.markdown()).await
    }

    /// It waits for a moderator, and only its sender has it.
    async fn is_held(&self) -> bool {
        self.0.is_held
    }

    /// Sanitised HTML.
    async fn body_html(&self, ctx: &Context<'_>) -> Result<String> {
        text(Execution::of(ctx), self.0.html()).await
    }

    /// Null when the account is gone.
    async fn sender(&self, ctx: &Context<'_>) -> Nullable<User> {
        related(Execution::of(ctx), Some(MemberById(self.0.sender_id))).await
    }

    /// Null when the account is gone.
    async fn recipient(&self, ctx: &Context<'_>) -> Nullable<User> {
        related(Execution::of(ctx), Some(MemberById(self.0.recipient_id))).await
    }

    /// The `clientKey` that it was sent with. Null for the recipient.
    async fn client_key(&self, ctx: &Context<'_>) -> Option<&str> {
        self.0.client_key.as_deref().filter(|_| Execution::of(ctx).viewer_is(self.0.sender_id))
    }

    /// When it was sent.
    async fn created_at(&self) -> DateTime {
        DateTime(self.0.created_at)
    }

    /// When the recipient read it. Null until then.
    async fn read_at(&self) -> Option<DateTime> {
        self.0.read_at.map(DateTime)
    }
}

wraps!(Conversation, entity::conversation::Model);

/// The viewer's messages with one other member.
#[Object]
impl Conversation {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        id::encode("Conversation", &[self.0.owner_id.0, self.0.other_id.0]).into()
    }

    /// The other participant. Null when the account is gone.
    async fn user(&self, ctx: &Context<'_>) -> Nullable<User> {
        related(Execution::of(ctx), Some(MemberById(self.0.other_id))).await
    }

    /// The latest message, by either of them.
    async fn last_message(&self, ctx: &Context<'_>) -> Nullable<Message> {
        let key = MessageFor { viewer: self.0.owner_id, id: self.0.last_message_id };
        related(Execution::of(ctx), Some(key)).await
    }

    /// How many of its messages the viewer has not read.
    async fn unread_count(&self) -> i32 {
        self.0.unread_count
    }

    /// Latest first.
    async fn messages(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<MessageConnection> {
        let side = Side { owner: self.0.owner_id, other: self.0.other_id };
        let row = |id| MessageFor { viewer: side.owner, id: MessageId(id) };
        HISTORY
            .page(ctx, first, after, |window| HistoryPage { side, window }, row)
            .await
            .map(MessageConnection)
    }
}

/// What happened in a conversation.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "features::events::MessageChange")]
pub enum MessageChange {
    /// The message was sent, by either participant.
    Added,
    /// Its recipient read the message, and all that they got before it.
    Read,
    /// The viewer deleted the message.
    Deleted,
    /// The viewer deleted the message and all before it.
    Cleared,
    /// A moderator approved the viewer's held message.
    Approved,
}

/// One step of the viewer's message stream.
#[derive(Default, SimpleObject)]
pub struct MessageEvent {
    /// Subscribe with this as `after` to resume from here.
    pub cursor: String,
    /// Null when `mustRefetch` is true.
    pub change: Option<MessageChange>,
    /// The message that it happened to. Null when `mustRefetch` is true.
    pub message_id: Option<ID>,
    /// That message as it is now. Null if the viewer has deleted it.
    pub message: Option<Message>,
    /// The conversation as it is now. Null if the viewer has deleted all of it.
    pub conversation: Option<Conversation>,
    /// With the unread count as it is now. Null when `mustRefetch` is true.
    pub viewer: Option<Viewer>,
    /// The cursor was too old to replay from: query again, then go on from this event's cursor.
    pub must_refetch: bool,
}
