//! Sign-ups, posts and votes, counted from the journal.
//!
//! The counts commit with the mark of how far they go, so each event counts once, on whichever node.

use std::collections::BTreeMap;

use async_trait::async_trait;
use chrono::FixedOffset;
use entity::daily_count::{Column, Entity, Model};
use entity::post::Kind;
use entity::{count_mark, event};
use platform::db::Dialect;
use platform::error::{Error, Result};
use platform::store::Action;
use sea_orm::sea_query::{Expr, OnConflict};
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseConnection, EntityTrait, IntoActiveModel, Iterable,
    QueryFilter, QueryOrder, QuerySelect,
};

use super::Day;
use crate::events::Event;
use crate::{Services, Transaction};

const EVENTS_AT_ONCE: u64 = 1000;

pub type Counts = Model;

pub fn add(sum: &mut Counts, more: &Counts) {
    sum.sign_ups += more.sign_ups;
    sum.questions += more.questions;
    sum.answers += more.answers;
    sum.comments += more.comments;
    sum.votes += more.votes;
}

/// Counts the journal to its end. It is read outside the write lock, which is taken only for news.
pub async fn save(Services { store, site, .. }: &Services) -> Result<()> {
    let db = &store.db.background;
    loop {
        let tally = Tally::read(db, mark(db).await?, site.utc_offset).await?;
        if tally.until == tally.after {
            return Ok(());
        }
        let is_last = tally.is_last;
        if store.write(tally).await? && is_last {
            return Ok(());
        }
    }
}

/// The counts of each day that has any, with the events that no node has counted yet.
pub async fn between(
    db: &DatabaseConnection,
    from: Day,
    to: Day,
    offset: FixedOffset,
) -> Result<BTreeMap<Day, Counts>> {
    let (rows, mut after) = loop {
        let before = mark(db).await?;
        let rows = Entity::find().filter(Column::Day.between(from.0, to.0)).all(db).await?;
        // Otherwise a save came between, and the rows may or may not include it.
        if mark(db).await? == before {
            break (rows, before);
        }
    };
    let mut days: BTreeMap<_, _> = rows.into_iter().map(|row| (Day(row.day), row)).collect();
    loop {
        let tally = Tally::read(db, after, offset).await?;
        for (day, counts) in tally.days.range(from..=to) {
            add(days.entry(*day).or_default(), counts);
        }
        if tally.is_last {
            return Ok(days);
        }
        after = tally.until;
    }
}

async fn mark(db: &impl ConnectionTrait) -> Result<i64> {
    let row = count_mark::Entity::find().one(db).await?;
    Ok(row.ok_or_else(|| Error::internal("the count_mark table is empty"))?.event_id)
}

/// The counts of a stretch of the journal.
struct Tally {
    after: i64,
    until: i64,
    is_last: bool,
    days: BTreeMap<Day, Counts>,
}

impl Tally {
    async fn read(db: &DatabaseConnection, after: i64, offset: FixedOffset) -> Result<Self> {
        let rows = event::Entity::find()
            .filter(event::Column::Id.gt(after))
            .order_by_asc(event::Column::Id)
            .limit(EVENTS_AT_ONCE)
            .all(db)
            .await?;
        let mut days = BTreeMap::new();
        for row in &rows {
            // An event that only a newer version knows is none of those that count.
            if let Some(counts) = serde_json::from_str(&row.payload).ok().and_then(counts_of) {
                add(days.entry(Day::at(row.created_at, offset)).or_default(), &counts);
            }
        }
        let until = rows.last().map_or(after, |row| row.id);
        Ok(Self { after, until, is_last: rows.len() < EVENTS_AT_ONCE as usize, days })
    }
}

fn counts_of(event: Event) -> Option<Counts> {
    let none = Counts::default();
    Some(match event {
        Event::MemberJoined { .. } => Counts { sign_ups: 1, ..none },
        Event::Posted { post, .. } => match post.kind {
            Kind::Question => Counts { questions: 1, ..none },
            Kind::Answer => Counts { answers: 1, ..none },
            Kind::Comment => Counts { comments: 1, ..none },
        },
        Event::Voted { is_automatic: true, .. } => return None,
        Event::Voted { is_upvote: true, .. } | Event::Voted { is_downvote: true, .. } => {
            Counts { votes: 1, ..none }
        }
        _ => return None,
    })
}

#[async_trait]
impl Action<Event> for Tally {
    /// False if another save got there first.
    type Output = bool;

    async fn run(&self, tx: &Transaction) -> Result<bool> {
        let moved = count_mark::Entity::update_many()
            .col_expr(count_mark::Column::EventId, Expr::val(self.until))
            .filter(count_mark::Column::EventId.eq(self.after))
            .exec(tx)
            .await?;
        if moved.rows_affected == 0 {
            return Ok(false);
        }
        let mut days = self.days.clone();
        let numbers: Vec<_> = days.keys().map(|day| day.0).collect();
        for stored in tx.find_any::<Entity, _>(Column::Day, numbers).await? {
            add(days.entry(Day(stored.day)).or_default(), &stored);
        }
        let rows: Vec<_> = days
            .iter()
            .map(|(day, sum)| Model { day: day.0, ..*sum }.into_active_model())
            .collect();
        let mut replace = OnConflict::column(Column::Day);
        replace.update_columns(Column::iter().filter(|column| !matches!(column, Column::Day)));
        tx.merge_all(rows, replace).await?;
        Ok(true)
    }
}
