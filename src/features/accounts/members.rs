//! Reading members, and the writes to them that other features need.

use std::collections::{HashMap, HashSet};

use entity::member::{ActiveModel, Column, Entity, Model};
use entity::{MemberId, Millis, credential};
use sea_orm::{ConnectionTrait, DatabaseConnection, Set};

use crate::content::names::Username;
use crate::events::Subject;
use crate::features::Transaction;
use crate::platform::cache::Scope;
use crate::platform::db::Dialect;
use crate::platform::error::Result;
use crate::platform::store::Lookup;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemberById(pub MemberId);

impl Lookup for MemberById {
    type Value = Model;

    fn scope(&self) -> Option<Scope> {
        Subject::Member(self.0).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Model>> {
        let members = db.find_any::<Entity, _>(Column::Id, keys.iter().map(|key| key.0)).await?;
        Ok(members.into_iter().map(|member| (Self(member.id), member)).collect())
    }

    fn heap_bytes(member: &Model) -> usize {
        3 * member.username.len() + member.display_name.len() + member.bio.len()
    }
}

/// Finds a username in any case or Unicode form, but never by a look-alike.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemberIdByName(pub Username);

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

/// Private: ask only for the viewer's own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EmailOf(pub MemberId);

impl Lookup for EmailOf {
    type Value = String;

    fn scope(&self) -> Option<Scope> {
        Subject::Member(self.0).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, String>> {
        let rows = db
            .find_any::<credential::Entity, _>(
                credential::Column::MemberId,
                keys.iter().map(|key| key.0),
            )
            .await?;
        Ok(rows.into_iter().filter_map(|row| Some((Self(row.member_id), row.email?))).collect())
    }

    fn heap_bytes(email: &String) -> usize {
        email.len()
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
        let caseless = wanted.iter().map(|name| &name.caseless_key);
        let mut members = tx.find_any::<Entity, _>(Column::CaselessKey, caseless).await?;
        let lookalike = wanted.iter().map(|name| &name.lookalike_key);
        members.extend(tx.find_any::<Entity, _>(Column::LookalikeKey, lookalike).await?);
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

/// The members whom some mentions mean. Each mention lists its readings, best first.
pub async fn mentioned(tx: &Transaction, mentions: &[Vec<Username>]) -> Result<Vec<MemberId>> {
    if mentions.is_empty() {
        return Ok(Vec::new());
    }
    let ids = ids_by_name(tx, mentions.iter().flatten().collect()).await?;
    Ok(mentions
        .iter()
        .filter_map(|readings| readings.iter().find_map(|name| ids.get(name).copied()))
        .collect())
}

async fn ids_by_name(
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
