//! Imported members. They get no credential, so nobody can sign in as one.

use content::names::{self, Username};
use entity::Millis;
use platform::error::{Error, Result};

use super::sink::Importable;
use crate::Transaction;
use crate::accounts::members::{self, NewMember, TakenNames};

pub struct ImportedMember {
    /// In order of preference. Sources allow one name to many people.
    usernames: Vec<Username>,
    display_name: Option<String>,
    reputation: i32,
    created_at: Millis,
}

impl ImportedMember {
    pub fn new(source_id: i64, name: &str, reputation: i32, created_at: Millis) -> Self {
        let usernames = names::usernames_like(name, source_id);
        Self { usernames, display_name: names::display_name_like(name), reputation, created_at }
    }
}

impl Importable for ImportedMember {
    async fn insert(tx: &Transaction, imported: &[&Self]) -> Result<Vec<i64>> {
        let wanted: Vec<_> = imported.iter().flat_map(|member| &member.usernames).collect();
        let mut taken = TakenNames::around(tx, &wanted).await?;
        let mut new = Vec::new();
        for member in imported {
            let username = member.usernames.iter().find(|name| taken.claim(name));
            let username = username.ok_or_else(|| Error::internal("no username is free"))?;
            new.push(NewMember {
                username: username.clone(),
                display_name: member.display_name.clone().unwrap_or_else(|| username.name.clone()),
                reputation: member.reputation,
                created_at: member.created_at,
            });
        }
        Ok(members::insert(tx, new).await?.iter().map(|member| member.id.0).collect())
    }
}
