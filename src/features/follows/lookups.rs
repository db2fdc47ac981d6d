//! Reading follows. Lists are newest first, and their last sort key is what they list.

use std::collections::{BTreeSet, HashMap};

use async_trait::async_trait;
use entity::follow::{Column, Entity};
use entity::{MemberId, Source, follower_count};
use platform::cache::Scope;
use platform::db::{Dialect, each_key, finds_a_row};
use platform::error::Result;
use platform::page::{self, Listing, Page, Window};
use platform::store::Lookup;
use sea_orm::sea_query::{Expr, ExprTrait, Query};
use sea_orm::{ColumnTrait, DatabaseConnection, EntityTrait, Order, QueryFilter, QueryTrait};

use crate::events::Subject;

/// The filter for rows about something that `member` follows.
pub fn is_followed_by(member: Expr, source: Expr) -> Expr {
    let mut follow = Query::select();
    follow.from_as(Entity, "standing").column(("standing", Column::Id));
    follow.and_where(Expr::col(("standing", Column::MemberId)).eq(member));
    follow.and_where(Expr::col(("standing", Column::Source)).eq(source));
    finds_a_row(follow)
}

/// Has a value if the member follows the source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Follows(pub MemberId, pub Source);

#[async_trait]
impl Lookup for Follows {
    type Value = ();

    fn scope(&self) -> Option<Scope> {
        Subject::FollowsBy(self.0).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, ()>> {
        let (members, sources): (BTreeSet<_>, BTreeSet<_>) =
            keys.iter().map(|key| (key.0, key.1)).unzip();
        let follows = Entity::find()
            .filter(db.any_of(Column::MemberId, members))
            .filter(db.any_of(Column::Source, sources));
        Ok(follows.all(db).await?.iter().map(|row| (Self(row.member_id, row.source), ())).collect())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FollowerCount(pub Source);

#[async_trait]
impl Lookup for FollowerCount {
    type Value = i32;

    fn scope(&self) -> Option<Scope> {
        Subject::FollowersOf(self.0).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, i32>> {
        let sources = keys.iter().map(|key| key.0);
        let rows = db
            .find_any::<follower_count::Entity, _>(follower_count::Column::Source, sources)
            .await?;
        Ok(rows.iter().map(|row| (Self(row.source), row.followers)).collect())
    }
}

/// Lists members.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FollowerPage {
    pub source: Source,
    pub window: Window,
}

#[async_trait]
impl Lookup for FollowerPage {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        Subject::FollowersOf(self.source).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        let listing = |()| Listing {
            rows: Entity::find().filter(Column::Source.into_expr().eq(each_key())).into_query(),
            keys: vec![Column::Id.into_expr(), Column::MemberId.into_expr()],
            order: Order::Desc,
        };
        page::per_owner(db, keys, |key| (key.source.0, (), &key.window), listing).await
    }

    fn heap_bytes(page: &Page) -> usize {
        page.heap_bytes()
    }
}

/// Lists the sources of one kind that a member follows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FolloweePage {
    pub member: MemberId,
    /// Any source of the wanted kind.
    pub like: Source,
    /// Only those that this member follows too.
    pub shared_with: Option<MemberId>,
    pub window: Window,
}

#[async_trait]
impl Lookup for FolloweePage {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        Subject::FollowsBy(self.member).scope().filter(|_| self.shared_with.is_none())
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        let listing = |(kind, shared_with): (i64, Option<MemberId>)| {
            let mut rows =
                Entity::find().filter(Column::MemberId.into_expr().eq(each_key())).into_query();
            rows.and_where(Column::Source.into_expr().modulo(Source::KINDS).eq(kind));
            rows.and_where_option(
                shared_with
                    .map(|other| is_followed_by(Expr::val(other), Column::Source.into_expr())),
            );
            Listing {
                rows,
                keys: vec![Column::Id.into_expr(), Column::Source.into_expr()],
                order: Order::Desc,
            }
        };
        page::per_owner(
            db,
            keys,
            |key| (key.member.0, (key.like.0 % Source::KINDS, key.shared_with), &key.window),
            listing,
        )
        .await
    }

    fn heap_bytes(page: &Page) -> usize {
        page.heap_bytes()
    }
}
