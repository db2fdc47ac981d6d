//! The versions of a post that edits have replaced.

use std::collections::HashMap;

use async_trait::async_trait;
use entity::post_revision::{Column, Entity};
use entity::{Millis, PostId, post};
use platform::cache::{Scope, text_bytes};
use platform::db::Dialect;
use platform::error::{Mistake, Result};
use platform::store::Lookup;
use platform::texts;
use sea_orm::sea_query::Expr;
use sea_orm::{
    ColumnTrait, DatabaseConnection, DerivePartialModel, EntityTrait, QueryFilter, QuerySelect,
    Select,
};

use crate::Transaction;
use crate::events::{Event, Subject};

/// Ask only through a post that was readable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EarlierRevision {
    pub post: PostId,
    pub number: i32,
}

pub fn no_such_revision() -> Mistake {
    Mistake::not_found("revisionId", "There is no such version.")
}

/// Tells whether that changed anything.
pub async fn set_hidden(
    tx: &Transaction,
    post: &post::Model,
    number: i32,
    is_hidden: bool,
) -> Result<bool> {
    if number == post.revision {
        let message = "This is the current version. Hide the post instead.";
        return Err(Mistake::invalid("revisionId", message).into());
    }
    if !(1..post.revision).contains(&number) {
        return Err(no_such_revision().into());
    }
    let update = Entity::update_many()
        .col_expr(Column::IsHidden, Expr::val(is_hidden))
        .filter(Column::PostId.eq(post.id))
        .filter(Column::Number.eq(number))
        .filter(Column::IsHidden.ne(is_hidden));
    tx.record(Event::RevisionChanged { post: post.id });
    Ok(update.exec(tx).await?.rows_affected > 0)
}

/// Their rows, and perhaps some others of the same posts.
pub fn rows_of<'a>(
    db: &DatabaseConnection,
    keys: impl Iterator<Item = &'a EarlierRevision> + Clone,
) -> Select<Entity> {
    let posts = db.any_of(Column::PostId, keys.clone().map(|key| key.post));
    let numbers = db.any_of(Column::Number, keys.map(|key| i64::from(key.number)));
    Entity::find().filter(posts).filter(numbers)
}

/// A revision without its body.
#[derive(DerivePartialModel)]
#[sea_orm(entity = "Entity")]
pub struct RevisionSummary {
    pub post_id: PostId,
    pub number: i32,
    pub title: Option<String>,
    /// Names, separated by spaces.
    pub tags: String,
    pub created_at: Millis,
    pub is_hidden: bool,
}

#[async_trait]
impl Lookup for EarlierRevision {
    type Value = RevisionSummary;

    fn scope(&self) -> Option<Scope> {
        Subject::PostContent(self.post).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Self::Value>> {
        let rows: Vec<RevisionSummary> =
            rows_of(db, keys.iter()).into_partial_model().all(db).await?;
        Ok(rows
            .into_iter()
            .map(|row| (Self { post: row.post_id, number: row.number }, row))
            .collect())
    }

    fn heap_bytes(row: &Self::Value) -> usize {
        row.tags.len() + text_bytes([&row.title])
    }
}

/// Its public Markdown.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RevisionBody(pub EarlierRevision);

#[async_trait]
impl Lookup for RevisionBody {
    type Value = String;

    fn scope(&self) -> Option<Scope> {
        self.0.scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, String>> {
        let rows = rows_of(db, keys.iter().map(|key| &key.0))
            .select_only()
            .columns([Column::PostId, Column::Number])
            .expr(texts::public_body(Column::MaskedBody, Column::SourceBody));
        let rows = texts::read(db, rows, |(_, _, body): &(PostId, i32, String)| body.len()).await?;
        let keyed = |(post, number, body)| (Self(EarlierRevision { post, number }), body);
        Ok(rows.into_iter().map(keyed).collect())
    }

    fn heap_bytes(body: &String) -> usize {
        body.len()
    }
}
