//! Replacing a username that staff have taken down.

use content::names;
use entity::member::{ActiveModel, Model};
use platform::error::Result;
use sea_orm::{NotSet, Set};

use super::members::{self, TakenNames};
use crate::Transaction;

/// Gives the member a name like `user-42`.
pub async fn reset(tx: &Transaction, member: &Model) -> Result<Model> {
    let candidates = names::usernames_like("user", member.id.0);
    // The first would be a bare `user`.
    let candidates: Vec<_> = candidates.iter().skip(1).collect();
    let mut taken = TakenNames::by_others(tx, &candidates, Some(member.id)).await?;
    let username = candidates.into_iter().find(|name| taken.claim(name));
    let username = username.ok_or_else(members::username_is_taken)?.clone();
    let repeats_it = member.display_name.to_lowercase().contains(&member.username.to_lowercase());
    let changes = ActiveModel {
        display_name: if repeats_it { Set(username.name.clone()) } else { NotSet },
        username: Set(username.name),
        caseless_key: Set(username.caseless_key),
        lookalike_key: Set(username.lookalike_key),
        ..ActiveModel::default()
    };
    members::update(tx, member.id, changes).await
}
