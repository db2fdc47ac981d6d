//! Keeps the standings current, in short steps. Any node may take the next, and only one does.

use std::time::Duration;

use async_trait::async_trait;
use entity::rank_progress::Entity;
use platform::error::Result;
use platform::store::Action;
use sea_orm::{ActiveModelTrait, EntityTrait, IntoActiveModel};
use tokio::time::{Instant, sleep};

use super::news::{self, News};
use super::questions::Ranker;
use super::{leaders, progress, queue, standings};
use crate::events::Event;
use crate::settings::{self, HotFormula, Settings};
use crate::{Store, Transaction};

const INTERVAL: Duration = Duration::from_millis(500);
/// How often a quiet site looks for what time alone has changed.
const QUIET_INTERVAL: Duration = Duration::from_secs(15);
const LONGEST_REST: Duration = Duration::from_secs(1);
/// While others write, a step is followed by a rest this many times as long.
const REST_WHEN_BUSY: u32 = 9;

/// Runs until dropped.
pub async fn keep_ranking(store: &Store) {
    let (mut seen, mut step_by) = (store.journal.position(), Instant::now());
    loop {
        let (position, started) = (store.journal.position(), Instant::now());
        let (is_due, mut rest) = (started >= step_by, INTERVAL);
        if is_due || position != seen {
            match step(store, is_due).await {
                Ok(Some(Stepped { has_more, was_busy })) => {
                    let earned = started.elapsed() * if was_busy { REST_WHEN_BUSY } else { 1 };
                    let shortest = if has_more { Duration::ZERO } else { INTERVAL };
                    rest = earned.clamp(shortest, LONGEST_REST);
                    step_by = if has_more { started } else { started + QUIET_INTERVAL };
                }
                Ok(None) => {}
                Err(error) => {
                    tracing::warn!("cannot rank: {}", error.cause());
                    step_by = started + QUIET_INTERVAL;
                }
            }
            seen = position;
        }
        sleep(rest).await;
    }
}

struct Stepped {
    has_more: bool,
    was_busy: bool,
}

async fn step(store: &Store, is_due: bool) -> Result<Option<Stepped>> {
    let news = news::read(&store.db.follower).await?;
    let was_busy = news.has_activity;
    if !(is_due || was_busy || news.has_gap) {
        return Ok(None);
    }
    Ok(Some(Stepped { has_more: store.write(Step(news)).await?, was_busy }))
}

/// Tells whether there may be more to do.
struct Step(News);

#[async_trait]
impl Action<Event> for Step {
    type Output = bool;

    async fn run(&self, tx: &Transaction) -> Result<bool> {
        let (news, before) = (&self.0, progress(tx).await?);
        if before.last_event != news.after {
            // Another node took this step.
            return Ok(true);
        }
        let mut progress = before.clone();
        progress.last_event = news.until;
        let settings = settings::read(tx).await?;
        let formula = spell_formula(&settings);
        if formula != progress.formula {
            (progress.formula, progress.era) = (formula, progress.era + 1);
        }
        if news.has_gap || progress.era != before.era {
            queue::start_sweep(tx, &mut progress).await?;
        }

        queue::add(tx, news.questions.clone()).await?;
        let has_more_posts = queue::add_new_posts(tx, &mut progress).await?;
        let (questions, has_more_questions) =
            queue::next(tx, &mut progress, news.has_activity).await?;
        let moment = tx.now().max(progress.moment + 1);
        let ranker = Ranker { settings: &settings, era: progress.era, moment };
        let ranked = ranker.rank(tx, &questions).await?;
        let leaders = leaders::rank(tx, &mut progress, &news.members, moment).await?;
        let has_more_past = standings::prune(tx).await?;

        if ranked.has_moved || leaders.has_moved {
            progress.moment = moment;
            tx.record(Event::Ranked);
        }
        if progress != before {
            Entity::update(progress.into_active_model().reset_all()).exec(tx).await?;
        }
        Ok(news.has_more
            || has_more_posts
            || has_more_questions
            || ranked.has_more
            || leaders.has_more
            || has_more_past)
    }
}

/// Differs whenever the hot list would.
fn spell_formula(settings: &Settings) -> String {
    match settings.hot_formula {
        HotFormula::HackerNews => format!("HackerNews {}", settings.gravity),
        other => format!("{other:?}"),
    }
}
