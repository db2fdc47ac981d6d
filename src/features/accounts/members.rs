//! Reading members, and the writes to them that other features need.

use std::collections::{HashMap, HashSet};

use entity::member::{ActiveModel, Column, Entity, Model};
use entity::{MemberId, Millis, credential};
use sea_orm::sea_query::ExprTrait;
use sea_orm::{ColumnTrait, DatabaseConnection, EntityTrait, NotSet, QueryFilter, Set};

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
        let wanted = db.any_of(Column::Id, keys.iter().map(|key| key.0));
        let members = Entity::find().filter(wanted).all(db).await?;
        Ok(members.into_iter().map(|member| (Self(member.id), member)).collect())
    }

    fn heap_bytes(member: &Model) -> usize {
        3 * member.username.len() + member.display_name.len()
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
        let wanted = db.any_of(Column::CaselessKey, keys.iter().map(|key| &key.0.caseless_key));
        let members = Entity::find().filter(wanted).all(db).await?;
        let by_key: HashMap<_, _> =
            members.iter().map(|member| (&member.caseless_key, member)).collect();
        let found = keys.iter().filter_map(|key| {
            let member = by_key.get(&key.0.caseless_key)?;
            key.0.spells(&member.username).then(|| (key.clone(), member.id))
        });
        Ok(found.collect())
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
        let wanted = db.any_of(credential::Column::MemberId, keys.iter().map(|key| key.0));
        let rows = credential::Entity::find().filter(wanted).all(db).await?;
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
        id: NotSet,
        username: Set(member.username.name),
        caseless_key: Set(member.username.caseless_key),
        lookalike_key: Set(member.username.lookalike_key),
        display_name: Set(member.display_name),
        reputation: Set(member.reputation),
        base_reputation: Set(member.reputation),
        created_at: Set(member.created_at),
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
        let caseless = tx.any_of(Column::CaselessKey, wanted.iter().map(|name| &name.caseless_key));
        let lookalike =
            tx.any_of(Column::LookalikeKey, wanted.iter().map(|name| &name.lookalike_key));
        let mut members = Entity::find().filter(caseless).all(tx).await?;
        members.extend(Entity::find().filter(lookalike).all(tx).await?);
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

pub async fn add_reputation(tx: &Transaction, member: MemberId, points: i32) -> Result<()> {
    if points != 0 {
        Entity::update_many()
            .col_expr(Column::Reputation, Column::Reputation.into_expr().add(points))
            .filter(Column::Id.eq(member))
            .exec(tx)
            .await?;
    }
    Ok(())
}
