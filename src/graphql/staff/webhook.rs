use async_graphql::{Context, Enum, ID, Object};
use entity::webhook_delivery::{State, Topic};
use entity::{MemberId, PostId, webhook, webhook_delivery};
use features::webhooks::lookups::{DeliveryById, DeliveryPage};
use platform::error::Result;
use sea_orm::Iterable;

use super::by_id;
use crate::connection::WebhookDeliveryConnection;
use crate::id::{self, GlobalId};
use crate::types::{DateTime, wraps};

/// What a webhook can be told of. A message's `type` spells it like `question.asked`.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "Topic")]
pub enum WebhookEvent {
    /// A question became public.
    QuestionAsked,
    /// An answer became public.
    AnswerPosted,
    /// A comment became public.
    CommentPosted,
    /// A post has a new version.
    PostEdited,
    /// A post was deleted, held or hidden, and with it all that is under it.
    PostRemoved,
    /// A removed post is back.
    PostRestored,
    /// An asker accepted an answer.
    AnswerAccepted,
    /// Someone made an account.
    MemberJoined,
}

wraps!(Webhook, webhook::Model);

/// An address that is sent a signed message for each of some public events.
#[Object]
impl Webhook {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        id::encode(id::WEBHOOK, &[self.0.id]).into()
    }

    /// Where messages are posted.
    async fn url(&self) -> &str {
        &self.0.url
    }

    /// What it is told of.
    async fn events(&self) -> Vec<WebhookEvent> {
        Topic::iter().filter(|topic| self.0.has_topic(*topic)).map(Into::into).collect()
    }

    /// A disabled one is told nothing, even later. An answer of 410 disables it.
    async fn is_enabled(&self) -> bool {
        self.0.is_enabled
    }

    /// When it was added.
    async fn created_at(&self) -> DateTime {
        DateTime(self.0.created_at)
    }

    /// Those of the last 30 days, the latest first.
    async fn deliveries(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Only those in this state.")] state: Option<WebhookDeliveryState>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<WebhookDeliveryConnection> {
        let page =
            |window| DeliveryPage { webhook: self.0.id, state: state.map(Into::into), window };
        by_id("deliveries")
            .page(ctx, first, after, page, DeliveryById)
            .await
            .map(WebhookDeliveryConnection)
    }
}

/// How far a delivery has got.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "State")]
enum WebhookDeliveryState {
    /// It will be tried, or tried again.
    Pending,
    /// The receiver answered with a 2xx status.
    Delivered,
    /// Its attempts are used up.
    Failed,
    /// It was not sent: the webhook was disabled, or its subject had been removed or restored since.
    Skipped,
}

wraps!(WebhookDelivery, webhook_delivery::Model);

/// One event for one webhook.
#[Object]
impl WebhookDelivery {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        id::encode(id::WEBHOOK_DELIVERY, &[self.0.id]).into()
    }

    /// Its `webhook-id` header, which is the same each time that it is sent.
    async fn message_id(&self) -> &str {
        &self.0.message_id
    }

    /// What happened.
    async fn event(&self) -> WebhookEvent {
        self.0.topic.into()
    }

    /// The `id` of the post, or of the member who joined.
    async fn subject_id(&self) -> ID {
        match self.0.topic {
            Topic::MemberJoined => GlobalId::User(MemberId(self.0.subject_id)).into(),
            _ => GlobalId::Post(PostId(self.0.subject_id)).into(),
        }
    }

    /// How far it has got.
    async fn state(&self) -> WebhookDeliveryState {
        self.0.state.into()
    }

    /// How often it has been tried.
    async fn attempts(&self) -> i32 {
        self.0.attempts
    }

    /// The last attempt's HTTP status, or why it had none. Null before the first.
    async fn outcome(&self) -> Option<&str> {
        self.0.outcome.as_deref()
    }

    /// When it was queued.
    async fn created_at(&self) -> DateTime {
        DateTime(self.0.created_at)
    }

    /// When it was last tried. Null if never.
    async fn attempted_at(&self) -> Option<DateTime> {
        self.0.attempted_at.map(DateTime)
    }

    /// When it will be tried again. Null unless it is PENDING after a failure.
    async fn retry_at(&self) -> Option<DateTime> {
        self.0.retry_at.map(DateTime)
    }
}
