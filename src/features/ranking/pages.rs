//! Pages of ranked lists. A cursor names the moment of its first page, and later pages show the
//! list as it stood then, so nothing that has since risen or fallen is repeated or missed.

use std::collections::HashMap;

use async_trait::async_trait;
use entity::standing::List;
use entity::{Millis, member, past_standing, post, standing};
use platform::cache::Scope;
use platform::db::{finds_a_row, plus_zero};
use platform::error::Result;
use platform::page::{Listing, Page, Place, Window};
use platform::store::Lookup;
use sea_orm::sea_query::{Expr, ExprTrait, SelectStatement};
use sea_orm::{ColumnTrait, DatabaseConnection, EntityTrait, Order, QueryFilter, QueryTrait};

use super::{WHOLE, asked_by, progress, standings};
use crate::events::Subject;
use crate::posts::lists::QuestionFilter;

/// The moment, the value, the tie-break and the id.
pub const PLACE_KEYS: usize = 4;

pub fn value_at(place: &Place) -> i64 {
    place.0.get(1).copied().unwrap_or_default()
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RankedPage {
    pub list: List,
    pub filter: QuestionFilter,
    pub window: Window,
}

#[async_trait]
impl Lookup for RankedPage {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        Subject::Standings.scope().filter(|_| self.filter.followed_by.is_none())
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        let mut pages = HashMap::new();
        for key @ Self { list, filter, window } in keys {
            let tag = filter.leading_tag().map(|tag| tag.0);
            let selection = Selection {
                list: *list,
                part: filter.author.map(asked_by).or(tag).unwrap_or(WHOLE),
                items: filter.rows(db).await?,
                item_id: post::Column::Id.into_expr(),
                are_few: filter.followed_by.is_some(),
            };
            pages.insert(key.clone(), selection.page(db, window).await?);
        }
        Ok(pages)
    }

    fn heap_bytes(page: &Page) -> usize {
        page.heap_bytes()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LeaderPage {
    /// From [`Board::at`](super::Board::at).
    pub board: (List, i64),
    pub window: Window,
}

#[async_trait]
impl Lookup for LeaderPage {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        Subject::Standings.scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        let mut pages = HashMap::new();
        for key in keys {
            let members = member::Entity::find()
                .filter(member::Column::IsErased.eq(false))
                .filter(member::Column::IsSpammer.eq(false));
            let selection = Selection {
                list: key.board.0,
                part: key.board.1,
                items: members.into_query(),
                item_id: member::Column::Id.into_expr(),
                are_few: false,
            };
            pages.insert(key.clone(), selection.page(db, &key.window).await?);
        }
        Ok(pages)
    }

    fn heap_bytes(page: &Page) -> usize {
        page.heap_bytes()
    }
}

/// A part of a list, narrowed to the items that may be shown now.
struct Selection {
    list: List,
    part: i64,
    items: SelectStatement,
    item_id: Expr,
    /// Whether to find the items and sort them, rather than walk the list.
    are_few: bool,
}

impl Selection {
    async fn page(&self, db: &DatabaseConnection, window: &Window) -> Result<Page> {
        let (moment, Window { first, after }) = match window.without_first_key() {
            (Some(moment), window) => (moment, window),
            (None, window) => (progress(db).await?.moment, window),
        };
        let with_one_more = Window { first: first + 1, after };
        let mut places = self.unmoved(moment).page(db, &with_one_more).await?.places;
        // Read second, so that a standing superseded meanwhile is found twice rather than never.
        if progress(db).await?.moment > moment {
            let moved = self.moved(moment, places.get(window.first as usize));
            places.extend(moved.page(db, &with_one_more).await?.places);
            places.sort_unstable_by(|a, b| b.cmp(a));
            places.dedup();
        }
        Ok(Page::new(places, window).with_first_key(moment))
    }

    fn unmoved(&self, moment: Millis) -> Listing {
        use standing::{Column, Entity};
        let keys = [Column::Value, Column::Tie, Column::ItemId].map(Column::into_expr);
        let rows = Entity::find().filter(Column::Since.lte(moment));
        let rows = if self.are_few {
            let mut ids = self.items.clone();
            ids.clear_selects().expr(self.item_id.clone());
            rows.filter(Column::ItemId.in_subquery(ids))
                .filter(standings::unindexed_part(self.list, self.part))
        } else {
            rows.filter(Column::List.eq(self.list))
                .filter(Column::Part.eq(self.part))
                .filter(self.shows(Column::ItemId.into_expr()))
        };
        self.listing(rows.into_query(), keys)
    }

    /// Nothing below `floor` can be on the page, so the search ends there.
    fn moved(&self, moment: Millis, floor: Option<&Place>) -> Listing {
        use past_standing::{Column, Entity};
        let keys = [Column::Value, Column::Tie, Column::ItemId].map(Column::into_expr);
        let mut rows = Entity::find()
            .filter(Column::List.eq(self.list))
            .filter(Column::Part.eq(self.part))
            .filter(Column::Since.lte(moment))
            // The sum keeps planners off the index that serves pruning.
            .filter(plus_zero(past_standing::Column::Until.into_expr()).gt(moment))
            .filter(self.shows(Column::ItemId.into_expr()))
            .into_query();
        rows.and_where_option(floor.map(|Place(floor)| {
            Expr::tuple(keys.clone()).gt(Expr::tuple(floor.iter().copied().map(Expr::val)))
        }));
        self.listing(rows, keys)
    }

    fn shows(&self, item: Expr) -> Expr {
        let mut row = self.items.clone();
        row.and_where(self.item_id.clone().eq(item));
        finds_a_row(row)
    }

    fn listing(&self, mut rows: SelectStatement, keys: [Expr; 3]) -> Listing {
        // Only a gain earns a place on a leaderboard.
        rows.and_where_option(self.list.is_of_members().then(|| keys[0].clone().gt(0_i64)));
        Listing { rows, keys: keys.into(), order: Order::Desc }
    }
}
