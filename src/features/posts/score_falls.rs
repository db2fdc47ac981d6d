//! The scores that questions have fallen from. On the later pages of a list by live scores, each
//! question stands at its highest since the first page, so none that falls is repeated or missed.

use std::collections::HashMap;

use entity::score_fall::{Column, Entity, Model};
use entity::{PostId, post};
use sea_orm::sea_query::{ExprTrait, OnConflict};
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseConnection, EntityTrait, IntoActiveModel, QueryFilter,
    QueryOrder, QuerySelect, QueryTrait,
};

use crate::features::Transaction;
use crate::platform::db::{Dialect, finds_a_row, plus_zero};
use crate::platform::error::Result;
use crate::platform::page::{Listing, Page, Window};

/// An older cursor passes over what fell before these, and so still repeats nothing.
const FALLS_READ: u64 = 1000;

async fn latest_number(db: &impl ConnectionTrait) -> Result<i64> {
    let highest = Entity::find().select_only().expr(Column::Number.into_expr().max());
    Ok(highest.into_tuple::<Option<i64>>().one(db).await?.flatten().unwrap_or_default())
}

/// Takes each question with the score that it fell from.
pub async fn record(tx: &Transaction, falls: Vec<(PostId, i32)>) -> Result<()> {
    if falls.is_empty() {
        return Ok(());
    }
    let numbered = falls.into_iter().zip(latest_number(tx).await? + 1..);
    let rows = numbered
        .map(|((post_id, score), number)| Model { post_id, score, number }.into_active_model());
    let mut renumber = OnConflict::columns([Column::PostId, Column::Score]);
    renumber.update_column(Column::Number);
    Ok(tx.merge_all(rows.collect(), renumber).await?)
}

/// A page of questions whose first sort key is the score. Before the keys, its places hold the
/// number of the last fall before the first page.
pub async fn page(db: &DatabaseConnection, listing: Listing, window: &Window) -> Result<Page> {
    let (since, window) = match window.without_first_key() {
        (Some(since), window) => (since, window),
        (None, window) => (latest_number(db).await?, window),
    };
    // The sum keeps planners off the index of numbers.
    let falls = Entity::find().filter(plus_zero(Column::Number.into_expr()).gt(since));
    let own_falls =
        falls.clone().filter(Column::PostId.into_expr().eq(post::Column::Id.into_expr()));
    let mut steady = listing.clone();
    steady.rows.and_where(finds_a_row(own_falls.into_query()).not());
    let with_one_more = Window { first: window.first + 1, ..window.clone() };
    let mut places = steady.page(db, &with_one_more).await?.places;

    // Read second, so that a question that falls meanwhile is found twice rather than never.
    let latest = Entity::find().filter(Column::Number.gt(since)).order_by_desc(Column::Number);
    let fallen: Vec<_> =
        latest.limit(FALLS_READ).all(db).await?.iter().map(|it| it.post_id).collect();
    if !fallen.is_empty() {
        let mut peaks = HashMap::new();
        for fall in falls.filter(db.any_of(Column::PostId, fallen.clone())).all(db).await? {
            let peak = peaks.entry(fall.post_id.0).or_insert(i64::MIN);
            *peak = Ord::max(*peak, fall.score.into());
        }
        places.retain(|place| !peaks.contains_key(&place.id()));
        let mut moved = listing;
        moved.rows.and_where(db.any_of(post::Column::Id, fallen));
        let all = Window { first: FALLS_READ as u32, after: None };
        for mut place in moved.page(db, &all).await?.places {
            place.0[0] = peaks.get(&place.id()).map_or(place.0[0], |it| Ord::max(*it, place.0[0]));
            places
                .extend(window.after.as_ref().is_none_or(|after| place < *after).then_some(place));
        }
        places.sort_unstable_by(|a, b| b.cmp(a));
    }
    Ok(Page::new(places, &window).with_first_key(since))
}
