//! Reading members, and the writes to them that other features need.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use async_trait::async_trait;
use content::mentions::Mentions;
use content::names::Username;
use entity::member::{ActiveModel, Column, Entity, Model};
use entity::{MemberId, Millis};
use platform::cache::Scope;
use platform::db::Dialect;
use platform::error::{Error, Mistake, Result};
use platform::store::Lookup;
use sea_orm::{ConnectionTrait, DatabaseConnection, EntityTrait, Set};

use crate::events::{Event, Subject};
use crate::{Store, Transaction};

/// An erased member is missing.
async fn find_all(
    db: &impl ConnectionTrait,
    ids: Vec<MemberId>,
) -> Result<impl Iterator<Item = Model>> {
    let members = db.find_any::<Entity, _>(Column::Id, ids).await?;
    Ok(members.into_iter().filter(|member| !member.is_erased))
}

pub async fn find(db: &impl ConnectionTrait, id: Option<MemberId>) -> Result<Option<Model>> {
    Ok(find_all(db, id.into_iter().collect()).await?.next())
}

/// The member on whose behalf something is done, who may have just deleted their account.
pub async fn acting(db: &impl ConnectionTrait, id: MemberId) -> Result<Model> {
    find(db, Some(id)).await?.ok_or(Error::Unauthenticated)
}

pub fn no_such_member() -> Mistake {
    Mistake::not_found("userId", "There is no such member.")
}

pub(super) fn username_is_taken() -> Mistake {
    Mistake::taken("username", "That username, or one that looks like it, is taken.")
}

pub(super) async fn update(
    tx: &Transaction,
    member: MemberId,
    changes: ActiveModel,
) -> Result<Model> {
    tx.record(Event::ProfileChanged { member });
    Ok(Entity::update(ActiveModel { id: Set(member), ..changes }).exec(tx).await?)
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemberById(pub MemberId);

#[async_trait]
impl Lookup for MemberById {
    type Value = Model;

    fn scope(&self) -> Option<Scope> {
        Subject::Member(self.0).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Model>> {
        let members = find_all(db, keys.iter().map(|key| key.0).collect()).await?;
        Ok(members.map(|member| (Self(member.id), member)).collect())
    }

    fn heap_bytes(member: &Model) -> usize {
        3 * member.username.len() + member.display_name.len() + member.bio.len()
    }
}

/// Finds a username in any case or Unicode form, but never by a look-alike.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemberIdByName(pub Username);

#[async_trait]
impl Lookup for MemberIdByName {
    type Value = MemberId;

    fn scope(&self) -> Option<Scope> {
        Subject::Usernames.scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, MemberId>> {
        let ids = ids_by_name(db, keys.iter().map(|key| &key.0).collect()).await?;
        Ok(ids.into_iter().map(|(name, id)| (Self(name), id)).collect())
    }
}

#[derive(Clone)]
pub struct NewMember {
    pub username: Username,
    pub display_name: String,
    pub reputation: i32,
    pub created_at: Millis,
}

/// Adds members, who cannot sign in until they have a credential. Returns them in the same order.
pub async fn insert(tx: &Transaction, members: Vec<NewMember>) -> Result<Vec<Model>> {
    let rows = members.into_iter().map(|member| ActiveModel {
        username: Set(member.username.name),
        caseless_key: Set(member.username.caseless_key),
        lookalike_key: Set(member.username.lookalike_key),
        display_name: Set(member.display_name),
        reputation: Set(member.reputation),
        base_reputation: Set(member.reputation),
        created_at: Set(member.created_at),
        ..ActiveModel::default()
    });
    Ok(tx.insert_numbered(rows.collect(), |member| member.id).await?)
}

/// The usernames that stand in the way of some wanted ones.
#[derive(Default)]
pub struct TakenNames {
    caseless: HashSet<String>,
    lookalike: HashSet<String>,
}

impl TakenNames {
    pub async fn around(tx: &Transaction, wanted: &[&Username]) -> Result<Self> {
        Self::by_others(tx, wanted, None).await
    }

    pub(super) async fn by_others(
        tx: &Transaction,
        wanted: &[&Username],
        own: Option<MemberId>,
    ) -> Result<Self> {
        let caseless = wanted.iter().map(|name| &name.caseless_key);
        let mut members = tx.find_any::<Entity, _>(Column::CaselessKey, caseless).await?;
        let lookalike = wanted.iter().map(|name| &name.lookalike_key);
        members.extend(tx.find_any::<Entity, _>(Column::LookalikeKey, lookalike).await?);
        members.retain(|member| Some(member.id) != own);
        let keys = members.into_iter().map(|member| (member.caseless_key, member.lookalike_key));
        let (caseless, lookalike) = keys.unzip();
        Ok(Self { caseless, lookalike })
    }

    /// Reserves the name if it is free.
    pub fn claim(&mut self, name: &Username) -> bool {
        !self.lookalike.contains(&name.lookalike_key)
            && self.caseless.insert(name.caseless_key.clone())
            && self.lookalike.insert(name.lookalike_key.clone())
    }
}

/// The members whom a post's stored HTML mentions.
pub async fn mentioned_in(store: &Store, html: Arc<String>) -> Result<Vec<MemberId>> {
    let mentions = tokio::task::spawn_blocking(move || Mentions::find(&html)).await?;
    Ok(mentions.members(&ids_by_name(&store.db.reader, mentions.names()).await?))
}

pub async fn ids_by_name(
    db: &impl ConnectionTrait,
    names: Vec<&Username>,
) -> Result<HashMap<Username, MemberId>> {
    let members = db
        .find_any::<Entity, _>(Column::CaselessKey, names.iter().map(|name| &name.caseless_key))
        .await?;
    let by_key: HashMap<_, _> =
        members.iter().map(|member| (&member.caseless_key, member)).collect();
    let found = names.into_iter().filter_map(|name| {
        let member = by_key.get(&name.caseless_key)?;
        name.spells(&member.username).then(|| (name.clone(), member.id))
    });
    Ok(found.collect())
}
