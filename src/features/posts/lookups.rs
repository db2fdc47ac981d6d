//! Reading single posts. Text and credit are asked for only through a post that was readable.

use std::collections::HashMap;

use entity::{PostId, post, post_credit, post_text};
use sea_orm::DatabaseConnection;

use super::access;
use crate::events::Subject;
use crate::platform::cache::{Scope, text_bytes};
use crate::platform::db::Dialect;
use crate::platform::error::Result;
use crate::platform::store::Lookup;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PostById(pub PostId);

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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextOf(pub Version);

impl Lookup for TextOf {
    type Value = post_text::Model;

    fn scope(&self) -> Option<Scope> {
        Subject::PostContent(self.0.post).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Self::Value>> {
        let texts = db
            .find_any::<post_text::Entity, _>(
                post_text::Column::PostId,
                keys.iter().map(|key| key.0.post),
            )
            .await?;
        let texts: HashMap<_, _> = texts.iter().map(|text| (text.post_id, text)).collect();
        Ok(keys
            .iter()
            .filter_map(|key| Some((key.clone(), (*texts.get(&key.0.post)?).clone())))
            .collect())
    }

    fn heap_bytes(text: &Self::Value) -> usize {
        text.source_body.len()
            + text.html.len()
            + text_bytes([&text.source_title, &text.masked_body])
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CreditOf(pub PostId);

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
