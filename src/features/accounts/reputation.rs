//! What members' posts have earned them.

use std::collections::{BTreeMap, HashMap};

use async_trait::async_trait;
use entity::reputation_change::{ActiveModel, Column, Entity, Model, Reason};
use entity::{MemberId, PostId, member};
use platform::cache::Scope;
use platform::db::{Dialect, Keyed, each_key};
use platform::error::Result;
use platform::page::{self, Listing, Page, Window};
use platform::store::{Action, Lookup};
use sea_orm::sea_query::ExprTrait;
use sea_orm::{
    ColumnTrait, DatabaseConnection, EntityTrait, NotSet, Order, QueryFilter, QueryOrder,
    QuerySelect, QueryTrait, Set,
};

use crate::events::{Event, Subject};
use crate::{Store, Transaction};

const ROUND_TRIPS_AT_ONCE: usize = 200;

/// Either number may be negative, or zero.
pub struct Gain {
    pub member: MemberId,
    pub post: PostId,
    pub reason: Reason,
    pub points: i32,
    pub upvotes: i32,
}

pub async fn award(tx: &Transaction, gains: Vec<Gain>) -> Result<()> {
    use member::Column::{Id, Reputation, UpvotesReceived};
    let steps = gains.iter().map(|gain| (gain.member.0, [gain.points, gain.upvotes]));
    tx.add_to_counters::<member::Entity, _>(Id, [Reputation, UpvotesReceived], steps).await?;
    let changes = gains.iter().filter(|gain| gain.points != 0).map(|gain| ActiveModel {
        id: NotSet,
        member_id: Set(gain.member),
        reason: Set(gain.reason),
        points: Set(gain.points),
        post_id: Set(gain.post),
        created_at: Set(tx.now()),
    });
    Ok(tx.insert_all(changes.collect()).await?)
}

/// Counts upvotes that earn nothing here, since imported reputation already includes them.
pub async fn count_imported_upvotes(tx: &Transaction, upvotes: Vec<(MemberId, i32)>) -> Result<()> {
    use member::Column::{Id, UpvotesReceived};
    let steps = upvotes.into_iter().map(|(member, upvotes)| (member.0, [upvotes]));
    Ok(tx.add_to_counters::<member::Entity, _>(Id, [UpvotesReceived], steps).await?)
}

/// Deletes all but the latest round trip of each post that lost points in this range of changes.
/// Later changes are left alone.
pub async fn compact(store: &Store, after: i64, until: i64) -> Result<()> {
    let db = &store.db.background;
    let losses = Entity::find()
        .select_only()
        .columns([Column::MemberId, Column::PostId])
        .distinct()
        .filter(Column::Id.between(after + 1, until))
        .filter(Column::Points.lt(0));
    let mut posts_by = BTreeMap::<MemberId, Vec<PostId>>::new();
    for (member, post) in losses.into_tuple().all(db).await? {
        posts_by.entry(member).or_default().push(post);
    }
    for (member, posts) in posts_by {
        let history = Entity::find()
            .filter(Column::MemberId.eq(member))
            .filter(db.any_of(Column::PostId, posts))
            .order_by_asc(Column::CreatedAt)
            .order_by_asc(Column::Id);
        let mut by_post = HashMap::<PostId, Vec<Model>>::new();
        for change in history.all(db).await?.into_iter().filter(|change| change.id <= until) {
            by_post.entry(change.post_id).or_default().push(change);
        }
        let earlier =
            by_post.into_values().flat_map(|it| round_trips(&it).into_iter().rev().skip(1));
        for some in earlier.collect::<Vec<_>>().chunks(ROUND_TRIPS_AT_ONCE) {
            store.write(DropChanges { member, ids: some.concat() }).await?;
        }
    }
    Ok(())
}

/// The ids of each two or three changes that add up to nothing, such as a vote and its withdrawal.
/// A vote has three states, so any run of toggles falls apart into these.
fn round_trips(changes: &[Model]) -> Vec<Vec<i64>> {
    let (mut unmatched, mut trips) = (BTreeMap::<i32, Vec<i64>>::new(), Vec::new());
    for change in changes {
        let latest = |points: &i32| unmatched.get(points)?.last();
        let triples = unmatched.keys().map(|&points| vec![points, -change.points - points]);
        let fitting = triples
            .filter(|it| it[0] != it[1])
            .chain([vec![-change.points]])
            .filter(|it| it.iter().all(|points| latest(points).is_some()));
        // No row names its voter, but the most recent are the likeliest to be the same one's.
        match fitting.max_by_key(|it| it.iter().filter_map(latest).min()) {
            Some(others) => {
                let ids = others.iter().filter_map(|points| unmatched.get_mut(points)?.pop());
                trips.push(ids.chain([change.id]).collect());
            }
            None => unmatched.entry(change.points).or_default().push(change.id),
        }
    }
    trips
}

struct DropChanges {
    member: MemberId,
    ids: Vec<i64>,
}

#[async_trait]
impl Action<Event> for DropChanges {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        // Another node may have dropped some, and the rest would not add up to nothing.
        if tx.find_any::<Entity, _>(Column::Id, self.ids.clone()).await?.len() == self.ids.len() {
            Entity::delete_many().filter(tx.any_of(Column::Id, self.ids.clone())).exec(tx).await?;
            tx.record(Event::ReputationCompacted { member: self.member });
        }
        Ok(())
    }
}

/// Latest first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HistoryPage {
    pub member: MemberId,
    pub window: Window,
}

#[async_trait]
impl Lookup for HistoryPage {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        Subject::Member(self.member).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        let listing = |()| Listing {
            rows: Entity::find().filter(Column::MemberId.into_expr().eq(each_key())).into_query(),
            keys: vec![Column::CreatedAt.into_expr(), Column::Id.into_expr()],
            order: Order::Desc,
        };
        page::per_owner(db, keys, |key| (key.member.0, (), &key.window), listing).await
    }

    fn heap_bytes(page: &Page) -> usize {
        page.heap_bytes()
    }
}

platform::row_by_id!(ChangeById(i64) => Entity, Column::Id, Model);
