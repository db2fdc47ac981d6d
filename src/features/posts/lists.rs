//! Pages of posts. Each order matches an index of the first migration.

use std::collections::HashMap;

use async_trait::async_trait;
use entity::post::{Column, Entity, Kind};
use entity::{MemberId, PostId, Source, TagId, follow, post_tag};
use platform::cache::Scope;
use platform::db::{Dialect, each_key, finds_a_row};
use platform::error::Result;
use platform::page::{self, Listing, Page, Place, Window};
use platform::store::Lookup;
use sea_orm::sea_query::{Expr, ExprTrait, SelectStatement};
use sea_orm::{
    ColumnTrait, DatabaseConnection, EntityTrait, Order, QueryFilter, QuerySelect, QueryTrait,
};

use super::{access, score_changes};
use crate::events::Subject;

/// Lowest for the accepted answer, then for the highest score. Spelled as in `post_answers`.
pub(super) const ANSWER_RANK: &str = "(CASE WHEN is_accepted THEN -4294967296 ELSE 0 END - score)";

fn readable(kind: Kind) -> SelectStatement {
    Entity::find().filter(access::is_kind(kind)).filter(access::readable()).into_query()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum QuestionOrder {
    Newest,
    Top,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct QuestionFilter {
    pub tag: Option<TagId>,
    pub author: Option<MemberId>,
    pub only_unanswered: bool,
    pub followed_by: Option<MemberId>,
}

impl QuestionFilter {
    /// The tag, if its index is the one to read a list from.
    pub fn leading_tag(&self) -> Option<TagId> {
        self.tag.filter(|_| self.author.is_none() && self.followed_by.is_none())
    }

    /// The readable questions that pass, but for the leading tag, which is left to each order.
    pub async fn rows(&self, db: &DatabaseConnection) -> Result<SelectStatement> {
        let mut rows = readable(Kind::Question);
        rows.and_where_option(self.author.map(|author| Column::AuthorId.eq(author)));
        rows.and_where_option(self.tag.filter(|_| self.leading_tag().is_none()).map(has_tag));
        if self.only_unanswered {
            rows.and_where(Column::AnswerCount.into_expr().eq(Expr::Constant(0.into())));
            // A tombstone takes no answer.
            rows.and_where(Column::Title.is_not_null());
        }
        if let Some(member) = self.followed_by {
            // These are read first, or a planner might walk all questions to find them.
            let source = || follow::Column::Source.into_expr();
            let follows = follow::Entity::find()
                .filter(follow::Column::MemberId.eq(member))
                .filter(source().modulo(Source::KINDS).eq(Source::from(PostId(0))));
            let followed = follows.select_only().expr(source().div(Source::KINDS));
            rows.and_where(db.any_of(Column::Id, followed.into_tuple::<PostId>().all(db).await?));
        }
        Ok(rows)
    }
}

fn has_tag(tag: TagId) -> Expr {
    use post_tag::Column::{PostId, TagId};
    let own = post_tag::Entity::find().filter(PostId.into_expr().eq(Column::Id.into_expr()));
    finds_a_row(own.filter(TagId.eq(tag)).into_query())
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct QuestionPage {
    pub order: QuestionOrder,
    pub filter: QuestionFilter,
    pub window: Window,
}

impl QuestionPage {
    async fn listing(&self, db: &DatabaseConnection) -> Result<Listing> {
        use post_tag::Column as Link;
        let mut rows = self.filter.rows(db).await?;
        let [created_at, score, id] = match self.filter.leading_tag() {
            None => [Column::CreatedAt, Column::Score, Column::Id].map(Column::into_expr),
            Some(tag) => {
                rows.inner_join(
                    post_tag::Entity,
                    Link::PostId.into_expr().eq(Column::Id.into_expr()),
                );
                rows.and_where(Link::TagId.eq(tag));
                [Link::CreatedAt, Link::Score, Link::PostId].map(Link::into_expr)
            }
        };
        let keys = match self.order {
            QuestionOrder::Newest => vec![created_at, id],
            // SQLite cannot seek to a row id within a run of equal scores, but can to a time.
            QuestionOrder::Top => vec![score, created_at, id],
        };
        Ok(Listing { rows, keys, order: Order::Desc })
    }
}

#[async_trait]
impl Lookup for QuestionPage {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        let is_by_counts = self.order == QuestionOrder::Top || self.filter.only_unanswered;
        if is_by_counts { Subject::QuestionsByCounts } else { Subject::Questions }
            .scope()
            .filter(|_| self.filter.followed_by.is_none())
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        let mut pages = HashMap::new();
        for key in keys {
            let listing = key.listing(db).await?;
            let page = match key.order {
                QuestionOrder::Newest => listing.page(db, &key.window).await?,
                QuestionOrder::Top => {
                    score_changes::page(db, score_changes::QUESTIONS, listing, &key.window).await?
                }
            };
            pages.insert(key.clone(), page);
        }
        Ok(pages)
    }

    fn heap_bytes(page: &Page) -> usize {
        page.heap_bytes()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChildOrder {
    /// The accepted answer first, then by score, then oldest first.
    Top,
    Oldest,
    Newest,
}

/// Posts of one kind whose `owner` column has this id.
fn owned_listing(owner: Column, id: Expr, kind: Kind, order: ChildOrder) -> Listing {
    let mut rows = readable(kind);
    rows.and_where(owner.into_expr().eq(id));
    let rank = (order == ChildOrder::Top).then(|| Expr::cust(ANSWER_RANK));
    let keys = rank.into_iter().chain([Column::CreatedAt, Column::Id].map(Column::into_expr));
    Listing {
        rows,
        keys: keys.collect(),
        order: if order == ChildOrder::Newest { Order::Desc } else { Order::Asc },
    }
}

/// A post's answers or its comments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ChildPage {
    pub parent: PostId,
    pub kind: Kind,
    pub order: ChildOrder,
    pub window: Window,
}

impl ChildPage {
    fn split(&self) -> (i64, (Kind, ChildOrder), &Window) {
        (self.parent.0, (self.kind, self.order), &self.window)
    }
}

#[async_trait]
impl Lookup for ChildPage {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        Subject::Children(self.parent, self.kind).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        let listing = |parent, (kind, order)| owned_listing(Column::ParentId, parent, kind, order);
        let of_each = |list| listing(each_key(), list);
        let (top, by_age): (Vec<_>, Vec<_>) =
            keys.iter().cloned().partition(|key| key.order == ChildOrder::Top);
        let (first, later): (Vec<_>, Vec<_>) =
            top.into_iter().partition(|key| key.window.after.is_none());
        let mut pages = page::per_owner(db, &by_age, Self::split, of_each).await?;
        let stamp = Some(score_changes::last_change(each_key()));
        pages.extend(page::stamped_per_owner(db, &first, Self::split, of_each, stamp).await?);
        // A cursor belongs to one question, so there is nothing to batch.
        for key in later {
            let (parent, list, window) = key.split();
            let page =
                score_changes::page(db, parent, listing(parent.into(), list), window).await?;
            pages.insert(key, page);
        }
        Ok(pages)
    }

    fn heap_bytes(page: &Page) -> usize {
        page.heap_bytes()
    }
}

/// A member's questions or their answers, newest first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AuthorPage {
    pub author: MemberId,
    pub kind: Kind,
    pub window: Window,
}

#[async_trait]
impl Lookup for AuthorPage {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        Subject::PostsBy(self.author).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        let listing = |kind| owned_listing(Column::AuthorId, each_key(), kind, ChildOrder::Newest);
        page::per_owner(db, keys, |key| (key.author.0, key.kind, &key.window), listing).await
    }

    fn heap_bytes(page: &Page) -> usize {
        page.heap_bytes()
    }
}

/// The questions, up to 100, that are newer than a place in the list by age.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NewerQuestions {
    pub tag: Option<TagId>,
    pub than: Option<Place>,
}

#[async_trait]
impl Lookup for NewerQuestions {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        Subject::Questions.scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        let mut pages = HashMap::new();
        for key in keys {
            let window = Window { first: page::MAX_SIZE, after: key.than.clone() };
            let filter = QuestionFilter { tag: key.tag, ..QuestionFilter::default() };
            let list = QuestionPage { order: QuestionOrder::Newest, filter, window };
            let oldest_first = Listing { order: Order::Asc, ..list.listing(db).await? };
            pages.insert(key.clone(), oldest_first.page(db, &list.window).await?);
        }
        Ok(pages)
    }

    fn heap_bytes(page: &Page) -> usize {
        page.heap_bytes()
    }
}
