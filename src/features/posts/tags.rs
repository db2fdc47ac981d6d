//! Tags, which come into being when a question first uses them.

use std::collections::{BTreeSet, HashMap};

use entity::tag::{ActiveModel, Column, Entity, Model};
use entity::{PostId, TagId, post, post_tag};
use sea_orm::sea_query::Expr;
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseConnection, EntityTrait, IntoActiveModel, NotSet,
    QueryFilter, QueryOrder, Set,
};

use crate::events::{Event, Subject};
use crate::features::Transaction;
use crate::platform::cache::Scope;
use crate::platform::db::Dialect;
use crate::platform::error::Result;
use crate::platform::store::Lookup;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TagById(pub TagId);

impl Lookup for TagById {
    type Value = Model;

    fn scope(&self) -> Option<Scope> {
        Subject::Tags.scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Model>> {
        let wanted = db.any_of(Column::Id, keys.iter().map(|key| key.0));
        let tags = Entity::find().filter(wanted).all(db).await?;
        Ok(tags.into_iter().map(|tag| (Self(tag.id), tag)).collect())
    }

    fn heap_bytes(tag: &Model) -> usize {
        tag.name.len()
    }
}

/// Takes the stored spelling of the name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TagIdByName(pub String);

impl Lookup for TagIdByName {
    type Value = TagId;

    fn scope(&self) -> Option<Scope> {
        Subject::Tags.scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, TagId>> {
        let ids = ids_by_name(db, keys.iter().map(|key| &key.0).collect()).await?;
        Ok(ids.into_iter().map(|(name, id)| (Self(name), id)).collect())
    }
}

/// A question's tags, in the order that its author gave them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TagIdsOf(pub PostId);

impl Lookup for TagIdsOf {
    type Value = Vec<TagId>;

    fn scope(&self) -> Option<Scope> {
        Subject::PostContent(self.0).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Vec<TagId>>> {
        let wanted = db.any_of(post_tag::Column::PostId, keys.iter().map(|key| key.0));
        let links = post_tag::Entity::find().filter(wanted).order_by_asc(post_tag::Column::Place);
        let mut tags = HashMap::<Self, Vec<TagId>>::new();
        for link in links.all(db).await? {
            tags.entry(Self(link.post_id)).or_default().push(link.tag_id);
        }
        Ok(tags)
    }

    fn heap_bytes(tags: &Vec<TagId>) -> usize {
        size_of_val(tags.as_slice())
    }
}

async fn ids_by_name(
    db: &impl ConnectionTrait,
    names: Vec<&String>,
) -> Result<HashMap<String, TagId>> {
    let tags = Entity::find().filter(db.any_of(Column::Name, names)).all(db).await?;
    Ok(tags.into_iter().map(|tag| (tag.name, tag.id)).collect())
}

/// Files new questions under their tags.
pub(super) async fn attach(
    tx: &Transaction,
    questions: Vec<(&post::Model, &[String])>,
) -> Result<()> {
    let names: BTreeSet<&String> = questions.iter().flat_map(|(_, names)| *names).collect();
    if names.is_empty() {
        return Ok(());
    }
    let mut ids = ids_by_name(tx, names.iter().copied().collect()).await?;
    let missing = names.into_iter().filter(|name| !ids.contains_key(*name));
    let missing: Vec<_> =
        missing.map(|name| ActiveModel { id: NotSet, name: Set(name.clone()) }).collect();
    if !missing.is_empty() {
        let created = tx.insert_numbered(missing, |tag| tag.id).await?;
        ids.extend(created.into_iter().map(|tag| (tag.name, tag.id)));
        tx.record(Event::TagsCreated);
    }
    let mut links = Vec::new();
    for (post::Model { id: post_id, score, created_at, .. }, names) in questions {
        links.extend(names.iter().zip(0..).map(|(name, place)| {
            let (post_id, tag_id, score, created_at) = (*post_id, ids[name], *score, *created_at);
            post_tag::Model { post_id, tag_id, place, score, created_at }.into_active_model()
        }));
    }
    Ok(tx.insert_all(links).await?)
}

pub(super) async fn copy_score(tx: &Transaction, question: &post::Model) -> Result<()> {
    post_tag::Entity::update_many()
        .col_expr(post_tag::Column::Score, Expr::val(question.score))
        .filter(post_tag::Column::PostId.eq(question.id))
        .exec(tx)
        .await?;
    Ok(())
}
