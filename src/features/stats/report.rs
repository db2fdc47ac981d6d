//! The figures of a range of days: what SQL holds, with what is still to be saved.

use std::collections::BTreeMap;

use entity::daily_visit::{Column, Entity};
use platform::clock;
use platform::error::{Error, Result};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect};

use super::Day;
use super::counts::{self, Counts};
use super::visits::Visits;
use crate::Services;

pub const MAX_LISTED_DAYS: i64 = 366;
const DEFAULT_DAYS: i64 = 30;
/// Bounds the memory that a long range takes.
const SKETCHES_AT_ONCE: u64 = 32;

#[derive(Clone, Copy, Default)]
pub struct Figures {
    pub visitors: i64,
    pub active_members: i64,
    pub counts: Counts,
}

impl Figures {
    fn set_visits(&mut self, visits: &Visits) {
        (self.visitors, self.active_members) = (visits.visitor_count(), visits.member_count());
    }
}

pub struct Report {
    pub from: Day,
    pub to: Day,
    pub total: Figures,
    /// Only the days on which something happened.
    days: BTreeMap<Day, Figures>,
}

impl Report {
    /// Every day of the range, in order.
    pub fn days(&self) -> Result<impl Iterator<Item = (Day, Figures)>> {
        let length = self.to.0 - self.from.0 + 1;
        if length > MAX_LISTED_DAYS {
            return Err(Error::BadInput(format!(
                "`days` lists at most {MAX_LISTED_DAYS} days, and this range has {length}. \
                 Shorten it, or ask only for `total`."
            )));
        }
        let days = (self.from.0..=self.to.0).map(Day);
        Ok(days.map(|day| (day, self.days.get(&day).copied().unwrap_or_default())))
    }
}

pub async fn report(services: &Services, from: Option<Day>, to: Option<Day>) -> Result<Report> {
    let (db, offset) = (&services.store.db.reader, services.site.utc_offset);
    let to = to.unwrap_or_else(|| Day::at(clock::now(), offset));
    let from = from.unwrap_or(Day(to.0 - DEFAULT_DAYS + 1));
    if from > to {
        let (from, to) = (from.date(), to.date());
        return Err(Error::BadInput(format!("`from` ({from}) is after `to` ({to}).")));
    }
    let mut report = Report { from, to, total: Figures::default(), days: BTreeMap::new() };
    for (day, counts) in counts::between(db, from, to, offset).await? {
        counts::add(&mut report.total.counts, &counts);
        report.days.entry(day).or_default().counts = counts;
    }
    add_visits(services, &mut report).await?;
    Ok(report)
}

async fn add_visits(services: &Services, report: &mut Report) -> Result<()> {
    // Before SQL is read, so that a save in between hides nothing.
    let mut unsaved = services.visits.by_day();
    let mut everyone = Visits::default();
    let mut add = |day: Day, visits: &Visits| {
        report.days.entry(day).or_default().set_visits(visits);
        everyone.merge(visits);
    };
    let mut next = Some(report.from.0);
    while let Some(first) = next {
        let rows = Entity::find()
            .filter(Column::Day.between(first, report.to.0))
            .order_by_asc(Column::Day)
            .limit(SKETCHES_AT_ONCE)
            .all(&services.store.db.reader)
            .await?;
        for row in &rows {
            let mut visits = Visits::from_row(row)?;
            if let Some(recent) = unsaved.remove(&Day(row.day)) {
                visits.merge(&recent);
            }
            add(Day(row.day), &visits);
        }
        next = rows.get(SKETCHES_AT_ONCE as usize - 1).map(|last| last.day + 1);
    }
    unsaved.range(report.from..=report.to).for_each(|(day, visits)| add(*day, visits));
    report.total.set_visits(&everyone);
    Ok(())
}
