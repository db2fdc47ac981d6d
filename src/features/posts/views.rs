//! How often questions are read. Views wait in memory, so that reading writes nothing.

use std::collections::HashMap;
use std::time::Duration;

use async_trait::async_trait;
use entity::PostId;
use entity::post::{Column, Entity};
use parking_lot::Mutex;
use platform::db::Keyed;
use platform::error::Result;
use platform::rate_limit::{Limit, RateLimiter};
use platform::store::Action;

use super::access;
use super::lookups::PostById;
use crate::accounts::{Caller, gate};
use crate::events::Event;
use crate::{Services, Store, Transaction};

const PER_ADDRESS: Limit = Limit { name: "view", attempts: 600, per: Duration::from_secs(60) };
const ONCE_IN_A_WHILE: Limit = Limit { name: "viewed", attempts: 1, per: Duration::from_secs(900) };

pub struct Views {
    /// Its own, so that it works with rate limits off, and crowds out no login counter.
    recent: RateLimiter,
    unsaved: Mutex<HashMap<PostId, i32>>,
}

impl Views {
    pub fn new(recent: RateLimiter) -> Self {
        Self { recent, unsaved: Mutex::default() }
    }

    pub async fn save(&self, store: &Store) -> Result<()> {
        let views: Vec<_> = self.unsaved.lock().drain().collect();
        if views.is_empty() { Ok(()) } else { store.write(Save(views)).await }
    }
}

pub async fn record(services: &Services, caller: &Caller, question: Option<PostId>) -> Result<()> {
    gate::anyone(services, caller, &PER_ADDRESS).await?;
    let question = access::question(match question {
        Some(id) => services.store.get(PostById(id)).await?,
        None => None,
    })?
    .id;
    let visitor = caller.viewer().map_or(caller.address.to_string(), |member| member.0.to_string());
    let views = &services.views;
    if views.recent.attempt(&ONCE_IN_A_WHILE, &format!("{visitor} {}", question.0)).await.is_ok() {
        *views.unsaved.lock().entry(question).or_default() += 1;
    }
    Ok(())
}

struct Save(Vec<(PostId, i32)>);

#[async_trait]
impl Action<Event> for Save {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        let steps = self.0.iter().map(|(question, views)| (question.0, [*views]));
        tx.add_to_counters::<Entity, _>(Column::Id, [Column::ViewCount], steps).await?;
        tx.record(Event::Viewed {
            questions: self.0.iter().map(|(question, _)| *question).collect(),
        });
        Ok(())
    }
}
