use std::sync::Arc;

use async_graphql::{Context, ID, InputObject, Object, SimpleObject};
use entity::webhook;
use entity::webhook_delivery::Topic;
use features::webhooks::{self, endpoints};
use platform::error::Result;

use super::{UserError, settle};
use crate::context::Execution;
use crate::id;
use crate::staff::webhook::{Webhook, WebhookDelivery, WebhookEvent};

/// A new webhook.
#[derive(InputObject)]
struct CreateWebhookInput {
    /// An http or https URL, at a public address.
    url: String,
    /// At least one.
    events: Vec<WebhookEvent>,
    /// A retry with the same key returns the first result.
    client_key: Option<String>,
}

/// What is left out or null stays as it is.
#[derive(InputObject)]
struct UpdateWebhookInput {
    /// The webhook's `id`.
    webhook_id: ID,
    /// An http or https URL, at a public address.
    url: Option<String>,
    /// At least one.
    events: Option<Vec<WebhookEvent>>,
    /// Whether it is told anything.
    is_enabled: Option<bool>,
    /// Makes a new secret, which signs all that is sent from then on.
    renews_secret: Option<bool>,
}

/// The result of adding or changing a webhook.
#[derive(SimpleObject)]
struct WebhookPayload {
    /// Null after an error.
    webhook: Option<Webhook>,
    /// What its messages are signed with. Null unless it is new: it is not shown again.
    secret: Option<String>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

impl WebhookPayload {
    fn new(outcome: Result<webhook::Model>, has_new_secret: bool) -> Result<Self> {
        let (webhook, user_errors) = settle(outcome)?;
        let secret = webhook.as_ref().filter(|_| has_new_secret).map(|row| row.secret.clone());
        Ok(Self { webhook: webhook.map(|row| Arc::new(row).into()), secret, user_errors })
    }
}

/// A webhook to delete.
#[derive(InputObject)]
struct DeleteWebhookInput {
    /// The webhook's `id`.
    webhook_id: ID,
}

/// The result of deleting a webhook.
#[derive(SimpleObject)]
struct DeleteWebhookPayload {
    /// Null after an error.
    deleted_id: Option<ID>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

/// A delivery to send again.
#[derive(InputObject)]
struct ResendWebhookDeliveryInput {
    /// The delivery's `id`.
    delivery_id: ID,
}

/// The result of sending a delivery again.
#[derive(SimpleObject)]
struct ResendWebhookDeliveryPayload {
    /// Null after an error.
    delivery: Option<WebhookDelivery>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

fn topics(events: Vec<WebhookEvent>) -> Vec<Topic> {
    events.into_iter().map(Into::into).collect()
}

#[derive(Default)]
pub struct WebhookMutations;

#[Object]
impl WebhookMutations {
    /// For administrators: has an address told of public events.
    async fn create_webhook(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The address and its events.")] input: CreateWebhookInput,
    ) -> Result<WebhookPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let CreateWebhookInput { url, events, client_key } = input;
        WebhookPayload::new(
            endpoints::create(services, &caller, &url, &topics(events), client_key).await,
            true,
        )
    }

    /// For administrators: changes, disables or enables a webhook.
    async fn update_webhook(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The changes.")] input: UpdateWebhookInput,
    ) -> Result<WebhookPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let UpdateWebhookInput { webhook_id, url, events, is_enabled, renews_secret } = input;
        let (id, renews_secret) =
            (id::number(&webhook_id, id::WEBHOOK)?, renews_secret == Some(true));
        let changes =
            endpoints::Changes { url, topics: events.map(topics), is_enabled, renews_secret };
        WebhookPayload::new(endpoints::update(services, &caller, id, changes).await, renews_secret)
    }

    /// For administrators: deletes a webhook. What it had yet to be sent is dropped.
    async fn delete_webhook(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The webhook.")] input: DeleteWebhookInput,
    ) -> Result<DeleteWebhookPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let id = id::number(&input.webhook_id, id::WEBHOOK)?;
        let (deleted, user_errors) = settle(endpoints::delete(services, &caller, id).await)?;
        Ok(DeleteWebhookPayload { deleted_id: deleted.map(|_| input.webhook_id), user_errors })
    }

    /// For administrators: sends a delivery again at once, with all its retries.
    async fn resend_webhook_delivery(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The delivery.")] input: ResendWebhookDeliveryInput,
    ) -> Result<ResendWebhookDeliveryPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let id = id::number(&input.delivery_id, id::WEBHOOK_DELIVERY)?;
        let (delivery, user_errors) = settle(webhooks::resend(services, &caller, id).await)?;
        Ok(ResendWebhookDeliveryPayload {
            delivery: delivery.map(|row| Arc::new(row).into()),
            user_errors,
        })
    }
}
