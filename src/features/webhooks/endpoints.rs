//! Adding, changing and deleting webhooks.

use async_trait::async_trait;
use content::client_key;
use entity::MemberId;
use entity::webhook::{ActiveModel, Column, Entity, Model};
use entity::webhook_delivery::Topic;
use platform::db::Dialect;
use platform::error::{Checklist, Mistake, MistakeKind, Result};
use platform::store::Action;
use platform::web;
use platform::webhook::new_secret;
use sea_orm::{ActiveModelTrait, EntityTrait, IntoActiveModel, NotSet, Set};
use url::Url;

use super::PER_ADMINISTRATOR;
use crate::accounts::{Caller, gate};
use crate::audit::{self, Act, Target};
use crate::events::Event;
use crate::{Services, Transaction};

pub const MAX_WEBHOOKS: usize = 20;
const MAX_URL_LENGTH: usize = 2000;

fn parse_url(services: &Services, typed: &str) -> Result<String, String> {
    let url = web::http_url(typed);
    let url = url.filter(|url| url.as_str().len() <= MAX_URL_LENGTH);
    let url = url.ok_or_else(|| {
        format!("Give an http or https URL of at most {MAX_URL_LENGTH} characters.")
    })?;
    if !services.webhooks.may_reach(&url) {
        return Err(
            "That address is private. The operator can allow it with WENDA_WEBHOOK_NETWORKS."
                .into(),
        );
    }
    Ok(url.into())
}

fn parse_topics(topics: &[Topic]) -> Result<i32, String> {
    let bits = topics.iter().fold(0, |bits, topic| bits | topic.bit());
    if bits == 0 { Err("Choose at least one event.".into()) } else { Ok(bits) }
}

async fn require(tx: &Transaction, id: Option<i64>) -> Result<Model> {
    let webhook = tx.find_any::<Entity, _>(Column::Id, id).await?.pop();
    Ok(webhook.ok_or(Mistake::not_found("webhookId", "There is no such webhook."))?)
}

/// Moderators read the log, and the rest of a URL may be a secret.
async fn log(tx: &Transaction, actor: Option<MemberId>, what: &str, webhook: &Model) -> Result<()> {
    let host = Url::parse(&webhook.url).ok().and_then(|url| url.host_str().map(str::to_owned));
    let details = format!("{what}: {}", host.unwrap_or_default());
    audit::record(tx, actor, Act::ChangeWebhook, Target::default(), &details).await
}

pub async fn create(
    services: &Services,
    caller: &Caller,
    url: &str,
    topics: &[Topic],
    client_key: Option<String>,
) -> Result<Model> {
    let administrator = gate::administrator(services, caller, &PER_ADMINISTRATOR).await?;
    let mut checklist = Checklist::default();
    let create = Create {
        administrator,
        url: checklist.check("url", parse_url(services, url)),
        topics: checklist.check("events", parse_topics(topics)),
        client_key: checklist.check("clientKey", client_key::parse(client_key)),
    };
    checklist.finish()?;
    services.store.write(create).await
}

struct Create {
    administrator: MemberId,
    url: String,
    topics: i32,
    client_key: Option<String>,
}

#[async_trait]
impl Action<Event> for Create {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        let all = Entity::find().all(tx).await?;
        if let Some(earlier) =
            all.iter().find(|it| it.client_key.is_some() && it.client_key == self.client_key)
        {
            return Ok(earlier.clone());
        }
        if all.len() >= MAX_WEBHOOKS {
            let message = format!("A site has at most {MAX_WEBHOOKS} webhooks.");
            return Err(Mistake::general(MistakeKind::Invalid, &message).into());
        }
        let row = ActiveModel {
            id: NotSet,
            url: Set(self.url.clone()),
            secret: Set(new_secret()),
            topics: Set(self.topics),
            is_enabled: Set(true),
            client_key: Set(self.client_key.clone()),
            created_at: Set(tx.now()),
        };
        let webhook = Entity::insert(row).exec_with_returning(tx).await?;
        log(tx, Some(self.administrator), "Added", &webhook).await.map(|()| webhook)
    }
}

/// What is `None` stays as it is.
pub struct Changes {
    pub url: Option<String>,
    pub topics: Option<Vec<Topic>>,
    pub is_enabled: Option<bool>,
    pub renews_secret: bool,
}

pub async fn update(
    services: &Services,
    caller: &Caller,
    id: Option<i64>,
    changes: Changes,
) -> Result<Model> {
    let administrator = gate::administrator(services, caller, &PER_ADMINISTRATOR).await?;
    let mut checklist = Checklist::default();
    let update = Update {
        administrator: Some(administrator),
        id,
        url: checklist.check("url", changes.url.map(|url| parse_url(services, &url)).transpose()),
        topics: checklist.check("events", changes.topics.as_deref().map(parse_topics).transpose()),
        is_enabled: changes.is_enabled,
        secret: changes.renews_secret.then(new_secret),
    };
    checklist.finish()?;
    services.store.write(update).await
}

/// When its receiver says that it is gone for good.
pub(super) async fn disable(tx: &Transaction, id: i64) -> Result<()> {
    Update { id: Some(id), is_enabled: Some(false), ..Update::default() }.run(tx).await.map(drop)
}

#[derive(Default)]
struct Update {
    administrator: Option<MemberId>,
    id: Option<i64>,
    url: Option<String>,
    topics: Option<i32>,
    is_enabled: Option<bool>,
    secret: Option<String>,
}

#[async_trait]
impl Action<Event> for Update {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        let old = require(tx, self.id).await?;
        let new = Model {
            url: self.url.as_ref().unwrap_or(&old.url).clone(),
            topics: self.topics.unwrap_or(old.topics),
            is_enabled: self.is_enabled.unwrap_or(old.is_enabled),
            secret: self.secret.as_ref().unwrap_or(&old.secret).clone(),
            ..old.clone()
        };
        if new != old {
            Entity::update(new.clone().into_active_model().reset_all()).exec(tx).await?;
            let what = if old.is_enabled && !new.is_enabled { "Disabled" } else { "Changed" };
            log(tx, self.administrator, what, &new).await?;
        }
        Ok(new)
    }
}

pub async fn delete(services: &Services, caller: &Caller, id: Option<i64>) -> Result<i64> {
    let administrator = gate::administrator(services, caller, &PER_ADMINISTRATOR).await?;
    services.store.write(Delete { administrator, id }).await
}

struct Delete {
    administrator: MemberId,
    id: Option<i64>,
}

#[async_trait]
impl Action<Event> for Delete {
    type Output = i64;

    async fn run(&self, tx: &Transaction) -> Result<i64> {
        let webhook = require(tx, self.id).await?;
        Entity::delete_by_id(webhook.id).exec(tx).await?;
        log(tx, Some(self.administrator), "Deleted", &webhook).await.map(|()| webhook.id)
    }
}
