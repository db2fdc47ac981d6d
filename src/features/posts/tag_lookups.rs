//! Reading tags.

use std::collections::HashMap;

use async_trait::async_trait;
use entity::tag::{Column, Entity, Model};
use entity::{PostId, TagId, post_tag};
use platform::cache::Scope;
use platform::db::Dialect;
use platform::error::Result;
use platform::page::{self, Listing, Page, Window};
use platform::store::Lookup;
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseConnection, EntityTrait, Order, QueryFilter, QueryTrait,
};

use super::lookups::Version;
use super::tags::is_readable;
use crate::events::Subject;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TagById(pub TagId);

#[async_trait]
impl Lookup for TagById {
    type Value = Model;

    fn scope(&self) -> Option<Scope> {
        Subject::Tag(self.0).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Model>> {
        let tags = db.find_any::<Entity, _>(Column::Id, keys.iter().map(|key| key.0)).await?;
        Ok(tags.into_iter().filter(is_readable).map(|tag| (Self(tag.id), tag)).collect())
    }

    fn heap_bytes(tag: &Model) -> usize {
        tag.name.len() + tag.description.len()
    }
}

/// Takes the stored spelling of the name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TagIdByName(pub String);

#[async_trait]
impl Lookup for TagIdByName {
    type Value = TagId;

    fn scope(&self) -> Option<Scope> {
        Subject::Tags.scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, TagId>> {
        let tags = db.find_any::<Entity, _>(Column::Name, keys.iter().map(|key| &key.0)).await?;
        Ok(tags.into_iter().map(|tag| (Self(tag.name), tag.id)).collect())
    }
}

/// The most used first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TagPage(pub Window);

#[async_trait]
impl Lookup for TagPage {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        Subject::Tags.scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        let listing = || Listing {
            rows: Entity::find().filter(Column::QuestionCount.gt(0)).into_query(),
            keys: vec![Column::QuestionCount.into_expr(), Column::Id.into_expr()],
            order: Order::Desc,
        };
        page::one_by_one(db, keys, |key| (listing(), &key.0)).await
    }

    fn heap_bytes(page: &Page) -> usize {
        page.heap_bytes()
    }
}

/// A question's tags, in the order that its author gave them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TagIdsOf(pub Version);

#[async_trait]
impl Lookup for TagIdsOf {
    type Value = Vec<TagId>;

    fn scope(&self) -> Option<Scope> {
        Subject::PostContent(self.0.post).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Vec<TagId>>> {
        let mut tags = HashMap::<PostId, Vec<TagId>>::new();
        for link in links_of(db, keys.iter().map(|key| key.0.post).collect()).await? {
            tags.entry(link.post_id).or_default().push(link.tag_id);
        }
        Ok(keys
            .iter()
            .filter_map(|key| Some((key.clone(), tags.get(&key.0.post)?.clone())))
            .collect())
    }

    fn heap_bytes(tags: &Vec<TagId>) -> usize {
        size_of_val(tags.as_slice())
    }
}

/// As [`TagIdsOf`], with the tags that are hidden for having no readable question.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TagNamesOf(pub PostId);

impl TagNamesOf {
    pub(super) async fn among(
        db: &impl ConnectionTrait,
        posts: Vec<PostId>,
    ) -> Result<HashMap<Self, Vec<String>>> {
        let links = links_of(db, posts).await?;
        let tags =
            db.find_any::<Entity, _>(Column::Id, links.iter().map(|link| link.tag_id)).await?;
        let mut names = HashMap::<Self, Vec<String>>::new();
        for link in links {
            let tag = tags.iter().find(|tag| tag.id == link.tag_id);
            names.entry(Self(link.post_id)).or_default().extend(tag.map(|tag| tag.name.clone()));
        }
        Ok(names)
    }
}

#[async_trait]
impl Lookup for TagNamesOf {
    type Value = Vec<String>;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Vec<String>>> {
        Self::among(db, keys.iter().map(|key| key.0).collect()).await
    }
}

pub(super) async fn links_of(
    db: &impl ConnectionTrait,
    questions: Vec<PostId>,
) -> Result<Vec<post_tag::Model>> {
    let mut links = db.find_any::<post_tag::Entity, _>(post_tag::Column::PostId, questions).await?;
    links.sort_by_key(|link| link.place);
    Ok(links)
}
