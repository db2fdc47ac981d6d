//! The ranked lists of questions, and the leaderboard.

mod compaction;
pub(crate) mod feature;
mod formulas;
mod leaders;
mod news;
mod pages;
mod questions;
mod queue;
mod runner;
mod standings;

use entity::rank_progress;
use platform::error::{Error, Result};
use sea_orm::{ConnectionTrait, EntityTrait};

pub use self::leaders::Board;
pub use self::pages::{LeaderPage, PLACE_KEYS, RankedPage, value_at};

/// The `part` of a list that is not narrowed to a tag, an asker or a period.
const WHOLE: i64 = 0;
const HOUR: entity::Millis = 3_600_000;
const DAY: entity::Millis = 24 * HOUR;

/// Of a part of a step.
struct Outcome {
    has_moved: bool,
    has_more: bool,
}

fn asked_by(member: entity::MemberId) -> i64 {
    -member.0
}

async fn progress(db: &impl ConnectionTrait) -> Result<rank_progress::Model> {
    let row = rank_progress::Entity::find_by_id(1).one(db).await?;
    row.ok_or_else(|| Error::internal("the rank_progress table is empty"))
}
