//! The word list, and holding what members write against it.

pub(crate) mod feature;
pub mod list;
mod screen;

use std::sync::Arc;

use content::words::{Filter, Rule};
use entity::word::{self, Entity};
use platform::error::{Error, Result};
use sea_orm::EntityTrait;
use tokio::sync::Mutex;

pub use self::screen::Screen;
use crate::{Services, settings};

/// The list as a matcher, with the version that it was made from. It is too costly to leave to the cache.
#[derive(Default)]
pub struct Compiled(Mutex<Option<(i64, Arc<Filter>)>>);

/// A screen of the list as it is now.
pub async fn screen(services: &Services) -> Result<Screen> {
    let version = settings::current(&services.store).await?.words_version;
    let mut compiled = services.words.0.lock().await;
    if let Some((_, filter)) = compiled.as_ref().filter(|(made_from, _)| *made_from == version) {
        return Ok(Screen::new(filter.clone()));
    }
    let rows = Entity::find().all(&services.store.db.reader).await?;
    let words = rows.into_iter().map(|row| (row.spelling, rule(row.rule)));
    let filter = Arc::new(
        tokio::task::spawn_blocking(|| Filter::new(words)).await?.map_err(Error::internal)?,
    );
    *compiled = Some((version, filter.clone()));
    Ok(Screen::new(filter))
}

fn rule(stored: word::Rule) -> Rule {
    match stored {
        word::Rule::Allow => Rule::Allow,
        word::Rule::Mask => Rule::Mask,
        word::Rule::Hold => Rule::Hold,
        word::Rule::Reject => Rule::Reject,
    }
}
