//! What only administrators do: the settings, the word list and announcements.

use std::ops::RangeInclusive;

use async_trait::async_trait;
use content::words::separator_in;
use content::{client_key, names, text};
use entity::MemberId;
use entity::announcement::{self, Column};
use entity::post::Kind;
use entity::word::{self, Rule};
use platform::db::Dialect;
use platform::error::{Checklist, Mistake, Result, checked};
use platform::rate_limit::{HOUR, Limit};
use platform::store::Action;
use sea_orm::{EntityTrait, NotSet, Set};

use super::PER_STAFF_MEMBER;
use crate::accounts::{Caller, gate};
use crate::audit::{self, Act, Target};
use crate::events::Event;
use crate::media::uses::{self, Holder};
use crate::posts::Body;
use crate::settings::{self, HotFormula, Settings};
use crate::words::list::{self, Words};
use crate::{Services, Store, Transaction};

const GRAVITY: RangeInclusive<f64> = 0.5..=5.0;
const MAX_DESCRIPTION_LENGTH: usize = 500;
const WORDS_AT_ONCE: usize = 1000;
const ANNOUNCEMENTS: Limit = Limit { name: "announce", attempts: 10, per: HOUR };

/// What is `None` stays as it is.
#[derive(Clone)]
pub struct SettingChanges {
    pub name: Option<String>,
    pub description: Option<String>,
    pub hot_formula: Option<HotFormula>,
    pub gravity: Option<f64>,
    pub reviews_first_posts: Option<bool>,
}

pub async fn change_settings(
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

/// With no rule, the words come off the list.
pub async fn set_words(
    services: &Services,
    caller: &Caller,
    typed: &[String],
    rule: Option<Rule>,
) -> Result<Vec<word::Model>> {
    let administrator = gate::administrator(services, caller, &PER_STAFF_MEMBER).await?;
    if typed.len() > WORDS_AT_ONCE {
        return Err(Mistake::invalid(
            "words",
            format!("Send at most {WORDS_AT_ONCE} words at a time."),
        )
        .into());
    }
    let mut words = Words::default();
    for word in typed {
        // As one phrase, it would match none of them. One that is listed can still be removed.
        if rule.is_some() && separator_in(word).is_some() {
            let message =
                format!("“{}” is several words. List each by itself.", text::shorten(word, 40));
            return Err(Mistake::invalid("words", message).into());
        }
        checked(
            "words",
            words.add(word).map_err(|cause| format!("“{}”: {cause}", text::shorten(word, 40))),
        )?;
    }
    let total = Some(words.0.len());
    services.store.write(SetWords { actor: Some(administrator), words, rule, total }).await
}

/// In short commits. The servers take up the list only after the last, so they compile it once.
pub async fn import_words(store: &Store, Words(words): Words, rule: Rule) -> Result<()> {
    let (total, mut words) = (words.len(), words.into_iter().peekable());
    while words.peek().is_some() {
        let some = Words(words.by_ref().take(WORDS_AT_ONCE).collect());
        let total = words.peek().is_none().then_some(total);
        store.write(SetWords { actor: None, words: some, rule: Some(rule), total }).await?;
    }
    Ok(())
}

struct SetWords {
    actor: Option<MemberId>,
    words: Words,
    rule: Option<Rule>,
    /// Set on the last part of a change.
    total: Option<usize>,
}

#[async_trait]
impl Action<Event> for SetWords {
    type Output = Vec<word::Model>;

    async fn run(&self, tx: &Transaction) -> Result<Self::Output> {
        let rows = list::set(tx, &self.words, self.rule).await?;
        if let Some(total) = self.total {
            settings::note_words_changed(tx).await?;
            let rule = self.rule.map_or("Remove".into(), |rule| format!("{rule:?}"));
            let sample =
                text::shorten(&Vec::from_iter(self.words.0.values().cloned()).join(", "), 200);
            audit::record(
                tx,
                self.actor,
                Act::ChangeWords,
                Target::default(),
                &format!("{rule}, {total}: {sample}"),
            )
            .await?;
        }
        Ok(rows)
    }
}

pub async fn announce(
    services: &Services,
    caller: &Caller,
    body: String,
    client_key: Option<String>,
) -> Result<announcement::Model> {
    let administrator = gate::administrator(services, caller, &ANNOUNCEMENTS).await?;
    let body = checked(
        "body",
        tokio::task::spawn_blocking(|| Body::parse(body, Kind::Comment, None)).await?,
    )?;
    let client_key = checked("clientKey", client_key::parse(client_key))?;
    services.store.write(Announce { administrator, body, client_key }).await
}

struct Announce {
    administrator: MemberId,
    body: Body,
    client_key: Option<String>,
}

#[async_trait]
impl Action<Event> for Announce {
    type Output = announcement::Model;

    async fn run(&self, tx: &Transaction) -> Result<Self::Output> {
        if let Some(earlier) = tx
            .find_any::<announcement::Entity, _>(Column::ClientKey, self.client_key.clone())
            .await?
            .pop()
        {
            return Ok(earlier);
        }
        let row = announcement::ActiveModel {
            id: NotSet,
            source_body: Set(self.body.source.clone()),
            html: Set(self.body.html.clone()),
            client_key: Set(self.client_key.clone()),
        };
        let row = announcement::Entity::insert(row).exec_with_returning(tx).await?;
        uses::attach_mentioned(tx, Holder::Announcement(row.id), &row.source_body).await?;
        tx.record(Event::Announced { announcement: row.id, after: MemberId(0) });
        audit::record(
            tx,
            Some(self.administrator),
            Act::Announce,
            Target::default(),
            &text::shorten(&row.source_body, 200),
        )
        .await?;
        Ok(row)
    }
}

platform::row_by_id!(AnnouncementById(i64) => announcement::Entity, Column::Id, announcement::Model);
