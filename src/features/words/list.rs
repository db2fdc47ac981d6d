//! Changing and reading the list.

use std::collections::BTreeMap;

use content::words;
use entity::word::{ActiveModel, Column, Entity, Model, Rule};
use platform::db::{Dialect, contains};
use platform::error::{Mistake, Result};
use platform::page::{FreshList, Listing, Window};
use sea_orm::sea_query::OnConflict;
use sea_orm::{
    ColumnTrait, EntityTrait, NotSet, Order, PaginatorTrait, QueryFilter, QueryTrait, Set,
};

use crate::Transaction;

const MAX_WORDS: u64 = 500_000;

/// Spellings by their keys. Of those that match alike, the first is kept.
#[derive(Clone, Default)]
pub struct Words(pub BTreeMap<String, String>);

impl Words {
    pub fn add(&mut self, typed: &str) -> Result<(), String> {
        self.0.entry(words::key(typed)?).or_insert_with(|| typed.trim().to_owned());
        Ok(())
    }
}

/// Gives the words this rule, or with none takes them off the list. Returns their rows.
/// Follow with [`note_words_changed`](crate::settings::note_words_changed).
pub async fn set(tx: &Transaction, Words(words): &Words, rule: Option<Rule>) -> Result<Vec<Model>> {
    let Some(rule) = rule else {
        return Ok(Entity::delete_many()
            .filter(tx.any_of(Column::MatchKey, words.keys()))
            .exec_with_returning(tx)
            .await?);
    };
    let row = |(key, spelling): (&String, &String)| ActiveModel {
        id: NotSet,
        match_key: Set(key.clone()),
        spelling: Set(spelling.clone()),
        rule: Set(rule),
    };
    let replace = OnConflict::column(Column::MatchKey)
        .update_columns([Column::Spelling, Column::Rule])
        .to_owned();
    let rows = tx.upsert_all(words.iter().map(row).collect(), replace).await?;
    if Entity::find().count(tx).await? > MAX_WORDS {
        return Err(Mistake::invalid(
            "words",
            format!("The list holds at most {MAX_WORDS} words."),
        )
        .into());
    }
    Ok(rows)
}

/// The latest first. For administrators alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WordPage {
    pub search: Option<String>,
    pub rule: Option<Rule>,
    pub window: Window,
}

impl FreshList for WordPage {
    fn window(&self) -> &Window {
        &self.window
    }

    fn listing(&self) -> Listing {
        Listing {
            rows: Entity::find()
                .apply_if(self.rule, |rows, rule| rows.filter(Column::Rule.eq(rule)))
                .apply_if(self.search.as_deref(), |rows, text| {
                    rows.filter(contains(Column::Spelling, text))
                })
                .into_query(),
            keys: vec![Column::Id.into_expr()],
            order: Order::Desc,
        }
    }
}

platform::row_by_id!(
    /// For administrators alone.
    WordById(i64) => Entity, Column::Id, Model
);
