//! The visits that this node has seen, until they are merged into SQL.

use std::collections::BTreeMap;

use async_trait::async_trait;
use chrono::FixedOffset;
use entity::daily_visit::{Column, Entity};
use parking_lot::Mutex;
use platform::clock;
use platform::error::Result;
use platform::store::Action;
use sea_orm::sea_query::OnConflict;
use sea_orm::{EntityTrait, IntoActiveModel};

use super::Day;
use super::visits::{Visitor, Visits};
use crate::accounts::Caller;
use crate::events::Event;
use crate::{Store, Transaction};

pub struct UnsavedVisits {
    salt: String,
    utc_offset: FixedOffset,
    state: Mutex<State>,
}

#[derive(Clone, Default)]
struct State {
    /// Numbers the visits.
    noted: u64,
    days: BTreeMap<Day, Gathered>,
}

#[derive(Clone, Default)]
struct Gathered {
    visits: Visits,
    last_noted: u64,
}

impl UnsavedVisits {
    pub fn new(store: &Store, utc_offset: FixedOffset) -> Self {
        Self { salt: store.db.site_id.clone(), utc_offset, state: Mutex::default() }
    }

    pub fn note(&self, caller: &Caller) {
        let today = Day::at(clock::now(), self.utc_offset);
        let visitor = Visitor { salt: &self.salt, address: caller.address };
        let member = caller.sign_in.as_ref().map(|sign_in| sign_in.member());
        let State { noted, days } = &mut *self.state.lock();
        *noted += 1;
        let gathered = days.entry(today).or_default();
        gathered.visits.add(visitor, member);
        gathered.last_noted = *noted;
    }

    pub(super) fn by_day(&self) -> BTreeMap<Day, Visits> {
        let state = self.state.lock();
        state.days.iter().map(|(day, gathered)| (*day, gathered.visits.clone())).collect()
    }

    /// A day is let go only once all of it is in SQL, so a save may fail or be cancelled.
    pub(super) async fn save(&self, store: &Store) -> Result<()> {
        let State { noted, days } = self.state.lock().clone();
        for (day, Gathered { visits, .. }) in days {
            store.write(Merge { day, visits }).await?;
        }
        self.state.lock().days.retain(|_, gathered| gathered.last_noted > noted);
        Ok(())
    }
}

struct Merge {
    day: Day,
    visits: Visits,
}

#[async_trait]
impl Action<Event> for Merge {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        let stored = Entity::find_by_id(self.day.0).one(tx).await?;
        let mut merged = stored.as_ref().map(Visits::from_row).transpose()?.unwrap_or_default();
        merged.merge(&self.visits);
        let row = merged.to_row(self.day)?;
        if stored.as_ref() != Some(&row) {
            let mut replace = OnConflict::column(Column::Day);
            replace.update_columns([Column::Visitors, Column::Members]);
            let insert = Entity::insert(row.into_active_model()).on_conflict(replace);
            insert.exec_without_returning(tx).await?;
        }
        Ok(())
    }
}
