//! Reading single posts. Text and credit are asked for only through a post that was readable.

use std::collections::HashMap;

use async_trait::async_trait;
use entity::{PostId, post, post_credit, post_text};
use platform::cache::{Scope, text_bytes};
use platform::db::Dialect;
use platform::error::Result;
use platform::store::Lookup;
use platform::texts;
use sea_orm::{ColumnTrait, DatabaseConnection, EntityTrait, QueryFilter, QuerySelect};

use super::access;
use crate::events::Subject;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PostById(pub PostId);

#[async_trait]
impl Lookup for PostById {
    type Value = post::Model;

    fn scope(&self) -> Option<Scope> {
        Subject::Post(self.0).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, post::Model>> {
        let posts = access::find_all(db, keys.iter().map(|key| key.0).collect()).await?;
        Ok(posts.into_iter().map(|post| (Self(post.id), post)).collect())
    }

    fn heap_bytes(post: &post::Model) -> usize {
        text_bytes([&post.title, &post.excerpt, &post.client_key])
    }
}

/// A post at a revision. Content is cached under it, so that a row fresh from SQL is never shown
/// with older content, which an editor would then save over the newer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    pub post: PostId,
    revision: i32,
}

impl Version {
    pub fn of(post: &post::Model) -> Self {
        Self { post: post.id, revision: post.revision }
    }
}

/// These are cached apart, since most clients only ever ask for one. They are read in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Text {
    SourceTitle,
    SourceBody,
    PublicBody,
    Html,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextOf(pub Version, pub Text);

#[async_trait]
impl Lookup for TextOf {
    type Value = String;

    fn scope(&self) -> Option<Scope> {
        Subject::PostContent(self.0.post).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, String>> {
        use post_text::{Column, Entity};
        type Row = (PostId, Option<String>, Option<String>, Option<String>, Option<String>);
        let part = |part, text| texts::only_if(keys.iter().any(|key| key.1 == part), text);
        let rows = Entity::find()
            .filter(db.any_of(Column::PostId, keys.iter().map(|key| key.0.post)))
            .select_only()
            .column(Column::PostId)
            .exprs([
                part(Text::SourceTitle, Column::SourceTitle.into_expr()),
                part(Text::SourceBody, Column::SourceBody.into_expr()),
                part(Text::PublicBody, texts::public_body(Column::MaskedBody, Column::SourceBody)),
                part(Text::Html, Column::Html.into_expr()),
            ]);
        let bytes = |(_, a, b, c, d): &Row| text_bytes([a, b, c, d]);
        let rows = texts::read(db, rows, bytes).await?.into_iter();
        let rows: HashMap<_, _> = rows.map(|(post, a, b, c, d)| (post, [a, b, c, d])).collect();
        let text =
            |key: &Self| Some(rows.get(&key.0.post)?[key.1 as usize].clone().unwrap_or_default());
        Ok(keys.iter().filter_map(|key| Some((key.clone(), text(key)?))).collect())
    }

    fn heap_bytes(text: &String) -> usize {
        text.len()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CreditOf(pub PostId);

#[async_trait]
impl Lookup for CreditOf {
    type Value = post_credit::Model;

    fn scope(&self) -> Option<Scope> {
        Subject::PostContent(self.0).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Self::Value>> {
        let credits = db
            .find_any::<post_credit::Entity, _>(
                post_credit::Column::PostId,
                keys.iter().map(|key| key.0),
            )
            .await?;
        Ok(credits.into_iter().map(|credit| (Self(credit.post_id), credit)).collect())
    }

    fn heap_bytes(credit: &Self::Value) -> usize {
        credit.license.len()
            + text_bytes([&credit.author_name, &credit.author_url, &credit.source_url])
    }
}
