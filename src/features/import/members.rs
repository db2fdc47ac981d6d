//! Imported members. They get no credential, so nobody can sign in as one.

use entity::Millis;

use super::sink::Importable;
use crate::content::names::{self, USERNAME_LENGTH, Username};
use crate::content::text;
use crate::features::Transaction;
use crate::features::accounts::members::{self, NewMember, TakenNames};
use crate::platform::error::{Error, Result};

pub struct ImportedMember {
    /// In order of preference. Sources allow one name to many people.
    usernames: Vec<Username>,
    display_name: Option<String>,
    reputation: i32,
    created_at: Millis,
}

impl ImportedMember {
    pub fn new(source_id: i64, name: &str, reputation: i32, created_at: Millis) -> Self {
        let stem = names::username_stem(name);
        let with_suffix = |stem: &str, suffix: String| {
            let start: String = stem.chars().take(USERNAME_LENGTH.end() - suffix.len()).collect();
            Username::parse(&(start + &suffix)).ok()
        };
        let usernames = [
            with_suffix(&stem, String::new()),
            with_suffix(&stem, format!("-{source_id}")),
            with_suffix("user", format!("-{source_id}")),
            with_suffix("user", format!("-{:012x}", rand::random::<u64>() >> 16)),
        ];
        let name = text::shorten(&text::single_line(name), names::MAX_DISPLAY_NAME_LENGTH);
        let display_name = names::display_name(&name).ok();
        Self {
            usernames: usernames.into_iter().flatten().collect(),
            display_name,
            reputation,
            created_at,
        }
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
