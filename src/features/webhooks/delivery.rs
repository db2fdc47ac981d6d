//! From an event to its deliveries, and each of those to its end.

use std::time::Duration;

use async_trait::async_trait;
use content::text;
use entity::webhook;
use entity::webhook_delivery::{ActiveModel, Column, Entity, Model, State};
use platform::clock::millis;
use platform::db::Dialect;
use platform::digest::random_hex;
use platform::error::{Mistake, Result};
use platform::store::{Action, ExternalJob, Handler};
use sea_orm::{ColumnTrait, EntityTrait, IntoActiveModel, QueryFilter, Set};
use serde::{Deserialize, Serialize};

use super::{PER_ADMINISTRATOR, endpoints, message};
use crate::accounts::{Caller, gate};
use crate::events::Event;
use crate::{Services, Store, Transaction};

/// Before each attempt: two days in all.
const WAITS_IN_SECONDS: [u64; 9] = [0, 5, 60, 300, 1800, 7200, 18_000, 50_400, 86_400];
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
const PRUNED_AT_ONCE: u64 = 1000;
const MAX_OUTCOME_LENGTH: usize = 300;
const GONE: u16 = 410;

pub const HANDLER: Handler<Event> = Handler {
    name: "webhooks",
    wants: |event| message::of(event).is_some(),
    handle: |tx, events| Box::pin(fan_out(tx, events)),
};

async fn fan_out(tx: &Transaction, events: Vec<Event>) -> Result<usize> {
    let webhooks =
        webhook::Entity::find().filter(webhook::Column::IsEnabled.eq(true)).all(tx).await?;
    let rows = events.iter().filter_map(message::of).flat_map(|(topic, subject)| {
        webhooks.iter().filter(move |webhook| webhook.has_topic(topic)).map(move |webhook| {
            ActiveModel {
                webhook_id: Set(webhook.id),
                message_id: Set(format!("msg_{}", random_hex::<16>())),
                topic: Set(topic),
                subject_id: Set(subject),
                state: Set(State::Pending),
                attempts: Set(0),
                created_at: Set(tx.now()),
                ..ActiveModel::default()
            }
        })
    });
    let deliveries = tx.insert_numbered(rows.collect(), |row| row.id).await?;
    let first = |delivery: &Model| Attempt { delivery: delivery.id, after: 0, retries: 0 };
    tx.defer_all(&deliveries.iter().map(first).collect::<Vec<_>>()).await.map(|()| events.len())
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Attempt {
    delivery: i64,
    /// The attempts made before it. With any other count, another has taken its place.
    after: i32,
    /// Since it was first sent, or sent again by hand.
    retries: usize,
}

impl ExternalJob for Attempt {
    const NAME: &'static str = "webhook";
    const AT_ONCE: usize = 32;

    fn delay(&self) -> Duration {
        Duration::from_secs(WAITS_IN_SECONDS.get(self.retries).copied().unwrap_or_default())
    }
}

/// With its webhook.
async fn find(db: &impl Dialect, id: Option<i64>) -> Result<Option<(Model, webhook::Model)>> {
    let Some(delivery) = db.find_any::<Entity, _>(Column::Id, id).await?.pop() else {
        return Ok(None);
    };
    Ok(webhook::Entity::find_by_id(delivery.webhook_id)
        .one(db)
        .await?
        .map(|webhook| (delivery, webhook)))
}

impl Attempt {
    async fn if_due(self, db: &impl Dialect) -> Result<Option<(Model, webhook::Model)>> {
        let found = find(db, Some(self.delivery)).await?;
        Ok(found.filter(|(delivery, _)| delivery.attempts == self.after))
    }
}

pub async fn deliver(services: &Services, attempt: Attempt) -> Result<()> {
    let Some((delivery, webhook)) = attempt.if_due(&services.store.db.reader).await? else {
        return Ok(());
    };
    let message = if webhook.is_enabled {
        message::write(services, &delivery)
            .await?
            .ok_or("its subject has since been removed or restored")
    } else {
        Err("the webhook is disabled")
    };
    let (state, outcome, is_gone) = match message {
        Err(reason) => (State::Skipped, reason.into(), false),
        Ok(json) => match services
            .webhooks
            .send(&webhook.url, &webhook.secret, &delivery.message_id, json)
            .await
        {
            Ok(status) if status.is_success() => (State::Delivered, status.to_string(), false),
            Ok(status) => (State::Failed, status.to_string(), status == GONE),
            Err(cause) => (State::Failed, text::shorten(&cause, MAX_OUTCOME_LENGTH), false),
        },
    };
    services.store.write(Record { attempt, state, outcome, is_gone }).await
}

struct Record {
    attempt: Attempt,
    state: State,
    outcome: String,
    is_gone: bool,
}

#[async_trait]
impl Action<Event> for Record {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        let Some((delivery, webhook)) = self.attempt.if_due(tx).await? else { return Ok(()) };
        let next = Attempt {
            after: delivery.attempts + 1,
            retries: self.attempt.retries + 1,
            ..self.attempt
        };
        let is_retried =
            self.state == State::Failed && !self.is_gone && next.retries < WAITS_IN_SECONDS.len();
        let row = ActiveModel {
            state: Set(if is_retried { State::Pending } else { self.state }),
            attempts: Set(next.after),
            outcome: Set(Some(self.outcome.clone())),
            attempted_at: Set(Some(tx.now())),
            retry_at: Set(is_retried.then(|| tx.now() + millis(next.delay()))),
            ..delivery.into_active_model()
        };
        Entity::update(row).exec(tx).await?;
        if self.is_gone {
            endpoints::disable(tx, webhook.id).await?;
        }
        if is_retried { tx.defer(&next).await } else { Ok(()) }
    }
}

pub async fn resend(services: &Services, caller: &Caller, delivery: Option<i64>) -> Result<Model> {
    gate::administrator(services, caller, &PER_ADMINISTRATOR).await?;
    services.store.write(Resend(delivery)).await
}

struct Resend(Option<i64>);

#[async_trait]
impl Action<Event> for Resend {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        let missing = Mistake::not_found("deliveryId", "There is no such delivery.");
        let (delivery, webhook) = find(tx, self.0).await?.ok_or(missing)?;
        if !webhook.is_enabled {
            return Err(Mistake::invalid("deliveryId", "Enable its webhook first.").into());
        }
        tx.defer(&Attempt { delivery: delivery.id, after: delivery.attempts, retries: 0 }).await?;
        let pending = ActiveModel {
            state: Set(State::Pending),
            retry_at: Set(None),
            ..delivery.into_active_model()
        };
        Ok(Entity::update(pending).exec(tx).await?)
    }
}

pub async fn prune(store: &Store) -> Result<()> {
    while store.write(PruneOld).await? {}
    Ok(())
}

struct PruneOld;

#[async_trait]
impl Action<Event> for PruneOld {
    type Output = bool;

    async fn run(&self, tx: &Transaction) -> Result<bool> {
        let old = Entity::find().filter(Column::CreatedAt.lt(tx.now() - millis(KEPT_FOR)));
        Ok(!tx.delete_some(old, PRUNED_AT_ONCE).await?.is_empty())
    }
}
