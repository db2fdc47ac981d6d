//! A moderator's marks on a question: pinned, featured, locked, and closed as a duplicate.

use std::collections::HashMap;

use async_trait::async_trait;
use entity::PostId;
use entity::post::{ActiveModel, Column, Entity, Kind, Model};
use platform::cache::Scope;
use platform::error::{Mistake, Result};
use platform::page::{self, Listing, Page, Window};
use platform::store::Lookup;
use sea_orm::{
    ColumnTrait, DatabaseConnection, EntityTrait, NotSet, Order, PaginatorTrait, QueryFilter,
    QueryTrait, Set,
};

use super::access;
use crate::Transaction;
use crate::events::{Event, Subject};

const MAX_PINNED: u64 = 10;

/// What is `None` stays as it is.
#[derive(Clone, Copy)]
pub struct Marks {
    pub is_pinned: Option<bool>,
    pub is_featured: Option<bool>,
    pub is_locked: Option<bool>,
    /// `Some(None)` reopens it.
    pub duplicate_of: Option<Option<PostId>>,
}

pub async fn set(tx: &Transaction, question: &Model, marks: Marks) -> Result<Model> {
    let pinned = Entity::find().filter(Column::IsPinned.into_expr()).filter(access::readable());
    if marks.is_pinned == Some(true) && !question.is_pinned && pinned.count(tx).await? >= MAX_PINNED
    {
        return Err(Mistake::invalid(
            "isPinned",
            format!("At most {MAX_PINNED} questions are pinned."),
        )
        .into());
    }
    if let Some(Some(original)) = marks.duplicate_of {
        let original =
            access::find(tx, Some(original)).await?.filter(|post| post.kind == Kind::Question);
        let original =
            original.ok_or(Mistake::not_found("duplicateOfId", "There is no such question."))?;
        // So that following the links always ends.
        if original.id == question.id || access::find(tx, original.duplicate_of_id).await?.is_some()
        {
            return Err(Mistake::invalid(
                "duplicateOfId",
                "Name another question, which is not a duplicate itself.",
            )
            .into());
        }
        // Its own original is out of sight, and could close a circle by coming back.
        if original.duplicate_of_id.is_some() {
            let reopened = ActiveModel {
                id: Set(original.id),
                duplicate_of_id: Set(None),
                ..ActiveModel::default()
            };
            Entity::update(reopened).exec(tx).await?;
            tx.record(Event::Marked { post: (&original).into() });
        }
    }
    let changes = ActiveModel {
        id: Set(question.id),
        is_pinned: Set(marks.is_pinned.unwrap_or(question.is_pinned)),
        is_featured: marks.is_featured.map_or(NotSet, Set),
        is_locked: marks.is_locked.map_or(NotSet, Set),
        duplicate_of_id: marks.duplicate_of.map_or(NotSet, Set),
        ..ActiveModel::default()
    };
    tx.record(Event::Marked { post: question.into() });
    Ok(Entity::update(changes).exec(tx).await?)
}

/// Newest first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FeaturedPage(pub Window);

#[async_trait]
impl Lookup for FeaturedPage {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        Subject::Questions.scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        let listing = || Listing {
            rows: Entity::find()
                .filter(Column::IsFeatured.into_expr())
                .filter(access::readable())
                .into_query(),
            keys: vec![Column::CreatedAt.into_expr(), Column::Id.into_expr()],
            order: Order::Desc,
        };
        page::one_by_one(db, keys, |key| (listing(), &key.0)).await
    }

    fn heap_bytes(page: &Page) -> usize {
        page.heap_bytes()
    }
}
