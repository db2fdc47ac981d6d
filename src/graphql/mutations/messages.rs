use std::sync::Arc;

use async_graphql::{Context, ID, InputObject, Object, SimpleObject};
use entity::MessageId;
use features::messages::lookups::Envelope;
use features::messages::{self, Side};
use platform::error::Result;

use super::{UserError, settle};
use crate::context::Execution;
use crate::id::GlobalId;
use crate::types::{Conversation, Message, Viewer, related};

/// A new private message.
#[derive(InputObject)]
struct SendMessageInput {
    /// The member to write to.
    recipient_id: ID,
    /// Plain text with links, `code` and `![images](https://…)`, up to 5,000 characters.
    body: String,
    /// A retry with the same key returns the first result.
    client_key: Option<String>,
}

/// How far the viewer has read.
#[derive(InputObject)]
struct MarkMessagesReadInput {
    /// The last message that they saw. All before it count as read too.
    message_id: ID,
}

/// What to delete.
#[derive(InputObject)]
struct DeleteMessageInput {
    /// A message that the viewer sent or got.
    message_id: ID,
    /// Also delete all before it. With the last message, that deletes the conversation.
    #[graphql(default)]
    and_earlier: bool,
}

/// Whom the viewer is writing to.
#[derive(InputObject)]
struct SignalTypingInput {
    /// The member.
    recipient_id: ID,
}

/// The result of sending.
#[derive(SimpleObject)]
struct SendMessagePayload {
    /// Null after an error.
    message: Option<Message>,
    /// Null after an error.
    conversation: Option<Conversation>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// A conversation after a change.
#[derive(SimpleObject)]
struct ConversationPayload {
    /// Null after an error, or if no message is left in it.
    conversation: Option<Conversation>,
    /// With the new unread count. Null after an error.
    viewer: Option<Viewer>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

impl ConversationPayload {
    async fn new(execution: &Execution, outcome: Result<Side>) -> Result<Self> {
        let (side, user_errors) = settle(outcome)?;
        let side = readable(execution, side);
        let conversation = related(execution, side).await.transpose()?;
        Ok(Self { conversation, viewer: side.map(|side| Viewer(side.owner)), user_errors })
    }
}

/// The result of signalling.
#[derive(SimpleObject)]
struct SignalTypingPayload {
    /// Empty on success.
    user_errors: Vec<UserError>,
}

#[derive(Default)]
pub struct MessageMutations;

#[Object]
impl MessageMutations {
    /// Sends a private message.
    async fn send_message(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The message.")] input: SendMessageInput,
    ) -> Result<SendMessagePayload> {
        let execution = Execution::of(ctx);
        let (services, caller) = execution.begin_write();
        let recipient = GlobalId::parse_user(&input.recipient_id)?;
        let (message, user_errors) = settle(
            messages::send(services, &caller, recipient, input.body, input.client_key).await,
        )?;
        let side = message
            .as_ref()
            .map(|message| Side { owner: message.sender_id, other: message.recipient_id });
        let conversation = related(execution, readable(execution, side)).await.transpose()?;
        Ok(SendMessagePayload {
            message: message.map(|row| Arc::new(Envelope::from(row)).into()),
            conversation,
            user_errors,
        })
    }

    /// Marks messages as read, which their sender sees.
    async fn mark_messages_read(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "How far.")] input: MarkMessagesReadInput,
    ) -> Result<ConversationPayload> {
        let execution = Execution::of(ctx);
        let (services, caller) = execution.begin_write();
        ConversationPayload::new(
            execution,
            messages::mark_read(services, &caller, message_id(&input.message_id)?).await,
        )
        .await
    }

    /// Deletes messages for the viewer. The other participant keeps them.
    async fn delete_message(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Which.")] input: DeleteMessageInput,
    ) -> Result<ConversationPayload> {
        let execution = Execution::of(ctx);
        let (services, caller) = execution.begin_write();
        let outcome =
            messages::delete(services, &caller, message_id(&input.message_id)?, input.and_earlier)
                .await;
        ConversationPayload::new(execution, outcome).await
    }

    /// Call this every few seconds while the viewer types in a conversation.
    async fn signal_typing(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "To whom.")] input: SignalTypingInput,
    ) -> Result<SignalTypingPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let (_, user_errors) = settle(
            messages::signal_typing(services, &caller, GlobalId::parse_user(&input.recipient_id)?)
                .await,
        )?;
        Ok(SignalTypingPayload { user_errors })
    }
}

/// A token may be allowed to write, and not to read.
fn readable(execution: &Execution, side: Option<Side>) -> Option<Side> {
    side.filter(|side| execution.viewer_is(side.owner))
}

fn message_id(id: &str) -> Result<Option<MessageId>> {
    Ok(if let Some(GlobalId::Message(id)) = GlobalId::parse(id)? { Some(id) } else { None })
}
