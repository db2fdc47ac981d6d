//! What members say of themselves.

use std::time::Duration;

use entity::MemberId;
use entity::member::{ActiveModel, Entity, Model};
use sea_orm::{EntityTrait, NotSet, Set};

use super::{Caller, gate};
use crate::content::{names, text};
use crate::events::Event;
use crate::features::{Services, Transaction};
use crate::platform::error::{Checklist, Result};
use crate::platform::rate_limit::Limit;
use crate::platform::store::Action;

const MAX_BIO_LENGTH: usize = 500;
const PER_MEMBER: Limit = Limit { name: "profile", attempts: 30, per: Duration::from_secs(600) };

/// What is `None` stays as it is.
pub async fn update(
    services: &Services,
    caller: &Caller,
    display_name: Option<String>,
    bio: Option<String>,
) -> Result<Model> {
    let member = gate::member(services, caller, &PER_MEMBER).await?;
    let mut checklist = Checklist::default();
    let display_name = checklist
        .check("displayName", display_name.as_deref().map(names::display_name).transpose());
    let bio = checklist.check("bio", bio.map(|bio| text::at_most(MAX_BIO_LENGTH, bio)).transpose());
    checklist.finish()?;
    services.store.write(Update { member, display_name, bio }).await
}

struct Update {
    member: MemberId,
    display_name: Option<String>,
    bio: Option<String>,
}

impl Action<Event> for Update {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        let changes = ActiveModel {
            id: Set(self.member),
            display_name: self.display_name.clone().map_or(NotSet, Set),
            bio: self.bio.clone().map_or(NotSet, Set),
            ..ActiveModel::default()
        };
        tx.record(Event::ProfileChanged { member: self.member });
        Ok(Entity::update(changes).exec(tx).await?)
    }
}
