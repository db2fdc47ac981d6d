//! What administrators choose for the whole site.

pub(crate) mod feature;

use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use entity::site::{Column, Entity};
use platform::cache::Scope;
use platform::error::{Error, Result};
use platform::store::Lookup;
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{ColumnTrait, ConnectionTrait, DatabaseConnection, EntityTrait};
use serde::{Deserialize, Serialize};

use crate::events::{Event, Subject};
use crate::{Store, Transaction};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HotFormula {
    Reddit,
    HackerNews,
    StackOverflow,
    Engagement,
}

/// Stored as JSON. A field that is missing there has its default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub name: String,
    pub description: String,
    pub hot_formula: HotFormula,
    /// Of Hacker News's formula.
    pub gravity: f64,
    pub reviews_first_posts: bool,
    /// Moves on with each change to the word list.
    #[serde(skip)]
    pub words_version: i64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: "wenda".into(),
            description: String::new(),
            hot_formula: HotFormula::Reddit,
            gravity: 1.8,
            reviews_first_posts: false,
            words_version: 0,
        }
    }
}

pub async fn read(db: &impl ConnectionTrait) -> Result<Settings> {
    let site =
        Entity::find().one(db).await?.ok_or_else(|| Error::internal("the site table is empty"))?;
    Ok(Settings { words_version: site.words_version, ..serde_json::from_str(&site.settings)? })
}

/// From the cache.
pub async fn current(store: &Store) -> Result<Arc<Settings>> {
    Ok(store.get(Current).await?.unwrap_or_default())
}

pub async fn save(tx: &Transaction, settings: &Settings) -> Result<()> {
    change(tx, Column::Settings, Expr::val(serde_json::to_string(settings)?)).await
}

pub async fn note_words_changed(tx: &Transaction) -> Result<()> {
    change(tx, Column::WordsVersion, Column::WordsVersion.into_expr().add(1)).await
}

async fn change(tx: &Transaction, column: Column, value: Expr) -> Result<()> {
    Entity::update_many().col_expr(column, value).exec(tx).await?;
    tx.record(Event::SettingsChanged);
    Ok(())
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Current;

#[async_trait]
impl Lookup for Current {
    type Value = Settings;

    fn scope(&self) -> Option<Scope> {
        Subject::Settings.scope()
    }

    async fn fetch(db: &DatabaseConnection, _: &[Self]) -> Result<HashMap<Self, Settings>> {
        Ok(HashMap::from([(Self, read(db).await?)]))
    }
}
