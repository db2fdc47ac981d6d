//! Pages of posts. Each order matches an index of the first migration.

use std::collections::HashMap;

use entity::post::{Column, Entity, Kind};
use entity::{PostId, TagId, post_tag};
use sea_orm::sea_query::{Expr, ExprTrait, SelectStatement};
use sea_orm::{ColumnTrait, DatabaseConnection, EntityTrait, Order, QueryFilter, QueryTrait};

use super::access;
use crate::events::Subject;
use crate::platform::cache::Scope;
use crate::platform::db::{each_key, literal};
use crate::platform::error::Result;
use crate::platform::page::{Listing, Page, Window};
use crate::platform::store::Lookup;

/// Lowest for the accepted answer, then for the highest score. Spelled as in `post_answers`.
const ANSWER_RANK: &str = "(CASE WHEN is_accepted THEN -4294967296 ELSE 0 END - score)";

fn readable(kind: Kind) -> SelectStatement {
    Entity::find()
        .filter(Column::Kind.into_expr().eq(literal(kind)))
        .filter(access::readable())
        .into_query()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum QuestionOrder {
    Newest,
    Top,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct QuestionPage {
    pub order: QuestionOrder,
    pub tag: Option<TagId>,
    pub window: Window,
}

impl QuestionPage {
    fn listing(&self) -> Listing {
        use post_tag::Column as Link;
        let mut rows = readable(Kind::Question);
        let [created_at, score, id] = match self.tag {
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
        Listing { rows, keys, order: Order::Desc }
    }
}

impl Lookup for QuestionPage {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        match self.order {
            QuestionOrder::Newest => Subject::NewestQuestions.scope(),
            QuestionOrder::Top => Subject::TopQuestions.scope(),
        }
    }

    /// A statement for each key: this list hangs on the root, so only aliases make several.
    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        let mut pages = HashMap::new();
        for key in keys {
            pages.insert(key.clone(), key.listing().page(db, &key.window).await?);
        }
        Ok(pages)
    }

    fn heap_bytes(page: &Page) -> usize {
        page.heap_bytes()
    }
}

/// A post's answers (accepted first, then by score, then oldest) or its comments (oldest first).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ChildPage {
    pub parent: PostId,
    pub kind: Kind,
    pub window: Window,
}

impl Lookup for ChildPage {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        Subject::Children(self.parent, self.kind).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        let mut parents = HashMap::<(Kind, &Window), Vec<i64>>::new();
        for key in keys {
            parents.entry((key.kind, &key.window)).or_default().push(key.parent.0);
        }
        let mut pages = HashMap::new();
        for ((kind, window), parents) in parents {
            let mut rows = readable(kind);
            rows.and_where(Column::ParentId.into_expr().eq(each_key()));
            let rank = (kind == Kind::Answer).then(|| Expr::cust(ANSWER_RANK));
            let keys =
                rank.into_iter().chain([Column::CreatedAt, Column::Id].map(Column::into_expr));
            let listing = Listing { rows, keys: keys.collect(), order: Order::Asc };
            for (parent, page) in listing.page_per_owner(db, parents, window).await? {
                pages.insert(Self { parent: PostId(parent), kind, window: window.clone() }, page);
            }
        }
        Ok(pages)
    }

    fn heap_bytes(page: &Page) -> usize {
        page.heap_bytes()
    }
}
