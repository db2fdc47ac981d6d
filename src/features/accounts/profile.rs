//! What members say of themselves.

use std::time::Duration;

use async_trait::async_trait;
use content::names::{self, Username};
use content::text;
use entity::MemberId;
use entity::member::{ActiveModel, Model};
use platform::error::{Checklist, Result};
use platform::rate_limit::Limit;
use platform::store::Action;
use sea_orm::{NotSet, Set};

use super::members::{self, TakenNames};
use super::{Caller, gate};
use crate::events::Event;
use crate::{Services, Transaction, words};

const MAX_BIO_LENGTH: usize = 500;
pub const PER_MEMBER: Limit =
    Limit { name: "profile", attempts: 30, per: Duration::from_secs(600) };

/// What is `None` stays as it is.
pub struct Changes {
    pub username: Option<String>,
    pub display_name: Option<String>,
    pub bio: Option<String>,
}

pub async fn update(
    services: &Services,
    caller: &Caller,
    Changes { username, display_name, bio }: Changes,
) -> Result<Model> {
    let member = gate::member(services, caller, &PER_MEMBER).await?;
    if username.is_some() {
        // It is also a login, which no bot should take away.
        caller.session()?;
    }
    let mut checklist = Checklist::default();
    let username =
        checklist.check("username", username.as_deref().map(Username::parse).transpose());
    let display_name = checklist
        .check("displayName", display_name.as_deref().map(names::display_name).transpose());
    let bio = checklist.check("bio", bio.map(|bio| text::at_most(MAX_BIO_LENGTH, bio)).transpose());
    let screen = words::screen(services).await?;
    checklist.check(
        "username",
        username.as_ref().map(|username| screen.name(&username.name)).transpose(),
    );
    checklist
        .check("displayName", display_name.as_deref().map(|name| screen.name(name)).transpose());
    let bio = checklist.check("bio", bio.map(|bio| screen.at_once(bio)).transpose());
    checklist.finish()?;
    services.store.write(Update { member, username, display_name, bio }).await
}

struct Update {
    member: MemberId,
    username: Option<Username>,
    display_name: Option<String>,
    bio: Option<String>,
}

#[async_trait]
impl Action<Event> for Update {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        let before = members::acting(tx, self.member).await?;
        let mut changes = ActiveModel {
            display_name: self.display_name.clone().map_or(NotSet, Set),
            bio: self.bio.clone().map_or(NotSet, Set),
            ..ActiveModel::default()
        };
        if let Some(username) = self.username.clone() {
            if !TakenNames::by_others(tx, &[&username], Some(self.member)).await?.claim(&username) {
                return Err(members::username_is_taken().into());
            }
            // A display name that was never chosen follows the username.
            if self.display_name.is_none() && before.display_name == before.username {
                changes.display_name = Set(username.name.clone());
            }
            changes.username = Set(username.name);
            changes.caseless_key = Set(username.caseless_key);
            changes.lookalike_key = Set(username.lookalike_key);
        }
        members::update(tx, self.member, changes).await
    }
}

pub async fn set_avatar(tx: &Transaction, member: MemberId, file: Option<String>) -> Result<Model> {
    members::update(tx, member, ActiveModel { avatar: Set(file), ..ActiveModel::default() }).await
}

/// Leaves only the username.
pub async fn clear(tx: &Transaction, member: MemberId) -> Result<Model> {
    let display_name = Set(members::acting(tx, member).await?.username);
    let blank = ActiveModel {
        display_name,
        bio: Set(String::new()),
        avatar: Set(None),
        ..ActiveModel::default()
    };
    members::update(tx, member, blank).await
}
