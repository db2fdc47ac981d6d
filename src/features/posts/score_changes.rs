//! Paging by live scores. A cursor names the last change to its list before the first page, and on
//! later pages each post stands where it did then, so none is repeated or missed.

use std::collections::HashMap;

use async_trait::async_trait;
use entity::score_change::{Column, Entity};
use entity::{PostId, event, post};
use platform::db::Dialect;
use platform::error::{Error, Result};
use platform::page::{Listing, Page, Place, Window};
use platform::store::Action;
use sea_orm::sea_query::{Expr, ExprTrait, Func, OnConflict, Query};
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseConnection, EntityTrait, Order, QueryFilter, QueryOrder,
    QuerySelect, QueryTrait,
};

use super::lists::ANSWER_RANK;
use crate::events::Event;
use crate::{Store, Transaction};

/// The list of all questions. That of a question's answers has the question's id.
pub const QUESTIONS: i64 = 0;
/// Bounds what an old or forged cursor costs.
const CHANGES_READ: u64 = 10_000;
const PRUNED_AT_ONCE: u64 = 1000;

/// Notes where questions or answers stand, before they move. The commit must also have an event.
pub async fn record(tx: &Transaction, posts: Vec<PostId>) -> Result<()> {
    if posts.is_empty() {
        return Ok(());
    }
    let standing = post::Entity::find()
        .select_only()
        .expr(Expr::cust(format!("COALESCE(parent_id, {QUESTIONS})")))
        .expr(Expr::cust("(SELECT MAX(id) + 1 FROM event)"))
        .column(post::Column::Id)
        .expr(Expr::cust(format!("CASE WHEN parent_id IS NULL THEN score ELSE {ANSWER_RANK} END")))
        .filter(tx.any_of(post::Column::Id, posts));
    let mut insert = Query::insert();
    insert
        .into_table(Entity)
        .columns([Column::List, Column::EventId, Column::PostId, Column::SortKey])
        .select_from(standing.into_query())
        .map_err(Error::internal)?
        // Of two moves in one commit, the first knows where the post stood.
        .on_conflict(OnConflict::new().do_nothing().to_owned());
    tx.execute(&insert).await?;
    Ok(())
}

/// The stamp of a first page.
pub fn last_change(list: Expr) -> Expr {
    let changes = Entity::find().filter(Column::List.into_expr().eq(list));
    let last = changes.select_only().column(Column::EventId).order_by_desc(Column::EventId);
    let last = Expr::from(last.limit(1).into_query());
    Func::coalesce([last, Expr::Constant(0.into())]).into()
}

/// A page of posts whose first sort key is the one that [`record`] notes.
pub async fn page(
    db: &DatabaseConnection,
    list: i64,
    listing: Listing,
    window: &Window,
) -> Result<Page> {
    let (Some(since), window) = window.without_first_key() else {
        return listing.stamped_page(db, window, Some(last_change(Expr::val(list)))).await;
    };
    let changes = Entity::find()
        .select_only()
        .column(Column::PostId)
        .filter(Column::List.eq(list))
        .filter(Column::EventId.gt(since))
        .order_by_desc(Column::EventId)
        .limit(CHANGES_READ);
    let mut unmoved = listing.clone();
    unmoved.rows.and_where(post::Column::Id.not_in_subquery(changes.clone().into_query()));
    let with_one_more = Window { first: window.first + 1, ..window.clone() };
    let mut places = unmoved.page(db, &with_one_more).await?.places;

    // Read second, so that a post that moves meanwhile is found twice rather than never.
    let changes: Vec<(i64, i64)> = changes.column(Column::SortKey).into_tuple().all(db).await?;
    if !changes.is_empty() {
        // They come latest first, so each post's earliest stays.
        let keys_then: HashMap<_, _> = changes.into_iter().collect();
        places.retain(|place| !keys_then.contains_key(&place.id()));
        let is_descending = listing.order == Order::Desc;
        let order = |a: &Place, b: &Place| if is_descending { b.cmp(a) } else { a.cmp(b) };
        let is_ahead = |place: &Place| window.after.iter().all(|after| order(after, place).is_lt());
        places.extend(as_they_stood(db, listing, &keys_then).await?.into_iter().filter(is_ahead));
        places.sort_unstable_by(order);
    }
    Ok(Page::new(places, &window).with_first_key(since))
}

/// The places of those of the posts that are in the list, with the given first keys.
async fn as_they_stood(
    db: &DatabaseConnection,
    mut listing: Listing,
    keys: &HashMap<i64, i64>,
) -> Result<Vec<Place>> {
    listing.rows.and_where(db.any_of(post::Column::Id, keys.keys().copied()));
    // In an order that no index has, or a planner might walk the whole list to find them.
    listing.keys[0] = post::Column::Id.into_expr();
    let all = Window { first: CHANGES_READ as u32, after: None };
    let mut places = listing.page(db, &all).await?.places;
    places.iter_mut().for_each(|place| place.0[0] = keys[&place.id()]);
    Ok(places)
}

/// Deletes the changes that are older than the journal.
pub async fn prune(store: &Store) -> Result<()> {
    let db = &store.db.background;
    let oldest = event::Entity::find().order_by_asc(event::Column::Id).one(db).await?;
    let before = oldest.map_or(0, |event| event.id);
    let lists = Entity::find().select_only().column(Column::List).distinct();
    let lists: Vec<i64> = lists.filter(Column::EventId.lt(before)).into_tuple().all(db).await?;
    for some in lists.chunks(PRUNED_AT_ONCE as usize) {
        while store.write(Prune { lists: some.into(), before }).await? {}
    }
    Ok(())
}

struct Prune {
    lists: Vec<i64>,
    before: i64,
}

#[async_trait]
impl Action<Event> for Prune {
    /// Whether there may be more.
    type Output = bool;

    async fn run(&self, tx: &Transaction) -> Result<bool> {
        let old = Entity::find()
            .filter(tx.any_of(Column::List, self.lists.clone()))
            .filter(Column::EventId.lt(self.before));
        Ok(tx.delete_some(old, PRUNED_AT_ONCE).await?.len() as u64 == PRUNED_AT_ONCE)
    }
}
