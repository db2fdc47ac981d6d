//! An administrator changes the site's settings.

use std::ops::RangeInclusive;

use async_trait::async_trait;
use content::{names, text};
use entity::MemberId;
use platform::error::{Checklist, Mistake, Result};
use platform::store::Action;

use super::PER_STAFF_MEMBER;
use crate::accounts::{Caller, gate};
use crate::audit::{self, Act, Target};
use crate::events::Event;
use crate::settings::{self, HotFormula, Settings};
use crate::{Services, Transaction};

const GRAVITY: RangeInclusive<f64> = 0.5..=5.0;
const MAX_DESCRIPTION_LENGTH: usize = 500;

/// What is `None` stays as it is.
#[derive(Clone)]
pub struct SettingChanges {
    pub name: Option<String>,
    pub description: Option<String>,
    pub hot_formula: Option<HotFormula>,
    pub gravity: Option<f64>,
    pub reviews_first_posts: Option<bool>,
}

pub async fn change(
    services: &Services,
    caller: &Caller,
    mut changes: SettingChanges,
) -> Result<Settings> {
    let administrator = gate::administrator(services, caller, &PER_STAFF_MEMBER).await?;
    let mut checklist = Checklist::default();
    changes.name =
        checklist.check("name", changes.name.as_deref().map(names::display_name).transpose());
    let description = changes.description.map(|text| text::at_most(MAX_DESCRIPTION_LENGTH, text));
    changes.description = checklist.check("description", description.transpose());
    if changes.gravity.is_some_and(|gravity| !GRAVITY.contains(&gravity)) {
        let (min, max) = GRAVITY.into_inner();
        checklist.add(Mistake::invalid("gravity", format!("Gravity is from {min} to {max}.")));
    }
    checklist.finish()?;
    services.store.write(ChangeSettings { administrator, changes }).await
}

struct ChangeSettings {
    administrator: MemberId,
    changes: SettingChanges,
}

#[async_trait]
impl Action<Event> for ChangeSettings {
    type Output = Settings;

    async fn run(&self, tx: &Transaction) -> Result<Settings> {
        let (old, changes) = (settings::read(tx).await?, self.changes.clone());
        let new = Settings {
            name: changes.name.unwrap_or_else(|| old.name.clone()),
            description: changes.description.unwrap_or_else(|| old.description.clone()),
            hot_formula: changes.hot_formula.unwrap_or(old.hot_formula),
            gravity: changes.gravity.unwrap_or(old.gravity),
            reviews_first_posts: changes.reviews_first_posts.unwrap_or(old.reviews_first_posts),
            ..old
        };
        if new != old {
            settings::save(tx, &new).await?;
            audit::record(
                tx,
                Some(self.administrator),
                Act::ChangeSettings,
                Target::default(),
                &serde_json::to_string(&new)?,
            )
            .await?;
        }
        Ok(new)
    }
}
