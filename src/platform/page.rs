//! Keyset paging: a page starts after the sort keys of the last row seen, so every page costs alike.

use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;

use async_trait::async_trait;
use sea_orm::sea_query::{Expr, ExprTrait, Order, SelectStatement};
use sea_orm::{ConnectionTrait, DatabaseConnection};
use smallvec::SmallVec;

use super::cache::Scope;
use super::db::Dialect;
use super::error::{Error, Result};
use super::store::Lookup;

pub const DEFAULT_SIZE: u32 = 20;
pub const MAX_SIZE: u32 = 100;

/// A row's place in a list: its sort keys, ending with its id.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(pub SmallVec<i64, 4>);

impl Place {
    pub fn id(&self) -> i64 {
        self.0.last().copied().unwrap_or_default()
    }
}

/// Which part of a list is wanted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Window {
    pub first: u32,
    pub after: Option<Place>,
}

impl Window {
    /// For a list whose cursors carry the moment of their first page before their sort keys.
    pub fn without_first_key(&self) -> (Option<i64>, Self) {
        let split = self.after.as_ref().and_then(|place| place.0.split_first());
        let after = split.map(|(_, keys)| Place(keys.into()));
        (split.map(|(key, _)| *key), Self { first: self.first, after })
    }
}

#[derive(Debug, Default)]
pub struct Page {
    pub places: Vec<Place>,
    pub has_more: bool,
}

impl Page {
    /// `places` holds one more than the window takes, if there are more.
    pub fn new(mut places: Vec<Place>, window: &Window) -> Self {
        let has_more = places.len() > window.first as usize;
        places.truncate(window.first as usize);
        Self { places, has_more }
    }

    pub fn with_first_key(mut self, key: i64) -> Self {
        self.places.iter_mut().for_each(|place| place.0.insert(0, key));
        self
    }

    pub fn heap_bytes(&self) -> usize {
        self.places.capacity() * size_of::<Place>()
    }
}

/// The rows of a query, sorted by integer keys that end with the id.
#[derive(Clone)]
pub struct Listing {
    pub rows: SelectStatement,
    pub keys: Vec<Expr>,
    pub order: Order,
}

/// The key of a page that is never cached.
pub trait FreshList: Clone + Debug + Eq + Hash + Send + Sync + 'static {
    fn window(&self) -> &Window;

    fn listing(&self) -> Listing;
}

#[async_trait]
impl<L: FreshList> Lookup for L {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        one_by_one(db, keys, |key| (key.listing(), key.window())).await
    }
}

/// A statement for each key. For lists that hang on the root or on the viewer, where only aliases
/// make several.
pub async fn one_by_one<K: Clone + Eq + Hash>(
    db: &DatabaseConnection,
    keys: &[K],
    listing: impl Fn(&K) -> (Listing, &Window),
) -> Result<HashMap<K, Page>> {
    let mut pages = HashMap::new();
    for key in keys {
        let (listing, window) = listing(key);
        pages.insert(key.clone(), listing.page(db, window).await?);
    }
    Ok(pages)
}

/// One statement for all the keys that differ only in their owner. `split` gives a key's owner,
/// which list it wants, and the window. `listing` names the owner by
/// [`each_key`](super::db::each_key). An owner with no rows is left out.
pub async fn per_owner<K: Clone + Eq + Hash, L: Eq + Hash>(
    db: &DatabaseConnection,
    keys: &[K],
    split: impl Fn(&K) -> (i64, L, &Window),
    listing: impl Fn(L) -> Listing,
) -> Result<HashMap<K, Page>> {
    stamped_per_owner(db, keys, split, listing, None).await
}

/// As [`per_owner`], with the stamp of [`Listing::stamped_page`].
pub async fn stamped_per_owner<K: Clone + Eq + Hash, L: Eq + Hash>(
    db: &DatabaseConnection,
    keys: &[K],
    split: impl Fn(&K) -> (i64, L, &Window),
    listing: impl Fn(L) -> Listing,
    stamp: Option<Expr>,
) -> Result<HashMap<K, Page>> {
    let mut groups = HashMap::<_, HashMap<i64, &K>>::new();
    for key in keys {
        let (owner, list, window) = split(key);
        groups.entry((list, window)).or_default().insert(owner, key);
    }
    let mut pages = HashMap::new();
    for ((list, window), owners) in groups {
        let ids = owners.keys().copied().collect();
        let mut lists = HashMap::<i64, Vec<Place>>::new();
        for (owner, place) in listing(list).places_of(db, ids, window, stamp.clone()).await? {
            lists.entry(owner).or_default().push(place);
        }
        let page = |(owner, places)| (owners[&owner].clone(), Page::new(places, window));
        pages.extend(lists.into_iter().map(page));
    }
    Ok(pages)
}

impl Listing {
    pub async fn page(self, db: &DatabaseConnection, window: &Window) -> Result<Page> {
        self.stamped_page(db, window, None).await
    }

    /// Each place starts with the value of `stamp`, such as the list's version. One statement reads
    /// both, so no write comes between them.
    pub async fn stamped_page(
        self,
        db: &DatabaseConnection,
        window: &Window,
        stamp: Option<Expr>,
    ) -> Result<Page> {
        let (query, width) = self.query(window, stamp)?;
        let rows = db.query_all(&query).await?;
        let places = rows.iter().map(|row| {
            (0..width).map(|index| row.try_get_by_index(index)).collect::<Result<_, _>>().map(Place)
        });
        Ok(Page::new(places.collect::<Result<_, _>>()?, window))
    }

    /// One page of the rows of several owners, whom the listing names by
    /// [`each_key`](super::db::each_key).
    pub async fn merged_page(
        self,
        db: &DatabaseConnection,
        owners: Vec<i64>,
        window: &Window,
    ) -> Result<Page> {
        let places = self.places_of(db, owners, window, None).await?;
        Ok(Page::new(places.into_iter().map(|(_, place)| place).collect(), window))
    }

    /// A page's worth for each owner, all in the listing's order.
    async fn places_of(
        self,
        db: &DatabaseConnection,
        owners: Vec<i64>,
        window: &Window,
        stamp: Option<Expr>,
    ) -> Result<Vec<(i64, Place)>> {
        let descending = self.order == Order::Desc;
        let (query, width) = self.query(window, stamp)?;
        let mut rows = db.integers_per_key(owners, &query, width).await?;
        rows.sort_unstable_by(|(_, a), (_, b)| if descending { b.cmp(a) } else { a.cmp(b) });
        Ok(rows.into_iter().map(|(owner, keys)| (owner, Place(keys[..].into()))).collect())
    }

    /// With the number of its columns.
    fn query(self, window: &Window, stamp: Option<Expr>) -> Result<(SelectStatement, usize)> {
        let Self { mut rows, keys, order } = self;
        rows.clear_selects().limit(u64::from(window.first) + 1);
        let width = stamp.iter().len() + keys.len();
        for (index, column) in stamp.iter().chain(&keys).enumerate() {
            rows.expr_as(column.clone().cast_as("BIGINT"), format!("c{index}"));
        }
        for key in &keys {
            rows.order_by_expr(key.clone(), order.clone());
        }
        if let Some(Place(after)) = &window.after {
            if after.len() != keys.len() {
                return Err(Error::BadInput("The cursor does not belong to this list.".into()));
            }
            let (row, bound) =
                (Expr::tuple(keys), Expr::tuple(after.iter().copied().map(Expr::val)));
            rows.and_where(if order == Order::Desc { row.lt(bound) } else { row.gt(bound) });
        }
        Ok((rows, width))
    }
}
