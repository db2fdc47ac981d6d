//! The strength leaderboards: each member's best, and how many are ahead of it.

use std::collections::HashMap;

use async_trait::async_trait;
use entity::MemberId;
use entity::lift::{self, Kind, Sex};
use entity::lift_standing::{Column, Entity, Measure, Model};
use platform::cache::Scope;
use platform::db::Dialect;
use platform::error::Result;
use platform::page::{self, Listing, Page, Window};
use platform::store::Lookup;
use sea_orm::{
    ColumnTrait, DatabaseConnection, EntityTrait, IntoActiveModel, Iterable, Order, QueryFilter,
    QueryOrder, QuerySelect, QueryTrait, Select,
};

use super::formulas;
use crate::Transaction;
use crate::accounts::spammers::is_no_spammer;
use crate::events::{Event, Subject};

pub const WILKS_SCALE: f64 = 100.0;

fn measure_of(kind: Kind) -> Measure {
    match kind {
        Kind::Squat => Measure::Squat,
        Kind::BenchPress => Measure::BenchPress,
        Kind::Deadlift => Measure::Deadlift,
    }
}

pub fn counts_towards(measure: Measure, lift: &lift::Model) -> bool {
    matches!(measure, Measure::Total | Measure::Wilks) || measure == measure_of(lift.kind)
}

/// Makes a member's standings again from all their lifts.
pub(super) async fn rank(tx: &Transaction, member: MemberId, lifts: &[lift::Model]) -> Result<()> {
    Entity::delete_many().filter(Column::MemberId.eq(member)).exec(tx).await?;
    tx.record(Event::LiftsChanged);
    let standing = || lifts.iter().filter(|lift| lift.strike_reason.is_none());
    let Some(&lift::Model { sex, .. }) = standing().max_by_key(|lift| lift.id) else {
        return Ok(());
    };
    let best_of = |kind| {
        standing().filter(|lift| lift.kind == kind).max_by_key(|lift| (lift.grams, -lift.id))
    };
    let best: Vec<_> = Kind::iter().filter_map(best_of).collect();
    let mut values: Vec<_> =
        best.iter().map(|lift| (measure_of(lift.kind), i64::from(lift.grams), lift.id)).collect();
    if let [a, b, c] = best[..] {
        let (total, latest) = (a.grams + b.grams + c.grams, a.id.max(b.id).max(c.id));
        // The heaviest, so that losing weight adds nothing to lifts that were made before.
        let bodyweight = a.bodyweight_grams.max(b.bodyweight_grams).max(c.bodyweight_grams);
        let wilks = formulas::wilks(sex, bodyweight.into(), total.into()) * WILKS_SCALE;
        values.push((Measure::Total, total.into(), latest));
        values.push((Measure::Wilks, wilks.round() as i64, latest));
    }
    let rows = values.into_iter().map(|(measure, value, latest)| {
        Model { member_id: member, measure, sex, value, tie: -latest }.into_active_model()
    });
    Ok(tx.insert_all(rows.collect()).await?)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub measure: Measure,
    pub sex: Option<Sex>,
}

impl Board {
    pub fn holds(self, standing: &Model) -> bool {
        standing.measure == self.measure && self.sex.is_none_or(|sex| sex == standing.sex)
    }

    fn rows(self) -> Select<Entity> {
        let rows = Entity::find()
            .filter(Column::Measure.eq(self.measure))
            .filter(is_no_spammer(Column::MemberId.into_expr()));
        rows.apply_if(self.sex, |rows, sex| rows.filter(Column::Sex.eq(sex)))
    }
}

/// A place is a value, a tie and a member.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BoardPage(pub Board, pub Window);

#[async_trait]
impl Lookup for BoardPage {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        Subject::Lifts.scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        let listing = |board: Board| Listing {
            rows: board.rows().into_query(),
            keys: [Column::Value, Column::Tie, Column::MemberId].map(|it| it.into_expr()).into(),
            order: Order::Desc,
        };
        page::one_by_one(db, keys, |key| (listing(key.0), &key.1)).await
    }

    fn heap_bytes(page: &Page) -> usize {
        page.heap_bytes()
    }
}

/// The rank of a value on a board: one more than the number who did better.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RankOf(pub Board, pub i64);

#[async_trait]
impl Lookup for RankOf {
    type Value = i64;

    fn scope(&self) -> Option<Scope> {
        Subject::Lifts.scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, i64>> {
        let (mut boards, mut ranks) = (HashMap::<Board, Vec<i64>>::new(), HashMap::new());
        keys.iter().for_each(|key| boards.entry(key.0).or_default().push(key.1));
        for (board, mut values) in boards {
            values.sort_unstable();
            let (least, most) = (values[0], values[values.len() - 1]);
            let counts = || board.rows().select_only().expr(Column::Value.count());
            let above = counts().filter(Column::Value.gt(most)).into_tuple::<i64>().one(db).await?;
            let between = counts()
                .column(Column::Value)
                .filter(Column::Value.between(least + 1, most))
                .group_by(Column::Value)
                .order_by_asc(Column::Value);
            let mut between = between.into_tuple::<(i64, i64)>().all(db).await?;
            let mut rank = 1 + above.unwrap_or(0);
            for value in values.into_iter().rev() {
                while let Some((count, _)) = between.pop_if(|(_, better)| *better > value) {
                    rank += count;
                }
                ranks.insert(Self(board, value), rank);
            }
        }
        Ok(ranks)
    }
}

pub struct Best {
    pub standings: Vec<Model>,
    /// Those that the standings are made of.
    pub lifts: Vec<lift::Model>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BestOf(pub MemberId);

#[async_trait]
impl Lookup for BestOf {
    type Value = Best;

    fn scope(&self) -> Option<Scope> {
        Subject::Lifts.scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Best>> {
        let members = keys.iter().map(|key| key.0);
        let standings = db.find_any::<Entity, _>(Column::MemberId, members).await?;
        let lifts = standings.iter().map(|standing| -standing.tie);
        let mut lifts = db.find_any::<lift::Entity, _>(lift::Column::Id, lifts).await?;
        // One may have been struck between the two reads.
        lifts.retain(|lift| lift.strike_reason.is_none());
        lifts.sort_by_key(|lift| lift.kind as i16);
        let mut found = HashMap::new();
        for standing in standings {
            let member = standing.member_id;
            let best = found.entry(Self(member)).or_insert_with(|| {
                let own = lifts.iter().filter(|lift| lift.member_id == member);
                Best { standings: Vec::new(), lifts: own.cloned().collect() }
            });
            best.standings.push(standing);
        }
        Ok(found)
    }

    fn heap_bytes(best: &Best) -> usize {
        size_of_val(best.standings.as_slice()) + size_of_val(best.lifts.as_slice())
    }
}
