//! Sending a message, and saying that one is being typed.

use std::time::Duration;

use async_trait::async_trait;
use content::client_key;
use entity::message::{ActiveModel, Column, Entity, Model};
use entity::{MemberId, message_copy};
use platform::error::{Checklist, Error, Mistake, Result};
use platform::rate_limit::Limit;
use platform::store::Action;
use sea_orm::{ColumnTrait, EntityTrait, NotSet, QueryFilter, Set};

use super::{CHANGES_PER_MEMBER, Side};
use crate::accounts::{Caller, credentials, gate};
use crate::events::Event;
use crate::media::uses::{self, Holder};
use crate::posts::Body;
use crate::{Services, Transaction, blocks, words};

const PER_MEMBER: Limit = Limit { name: "message", attempts: 200, per: Duration::from_secs(600) };

fn no_such_recipient() -> Mistake {
    Mistake::not_found("recipientId", "There is no such member who can receive messages.")
}

pub async fn send(
    services: &Services,
    caller: &Caller,
    recipient: Option<MemberId>,
    body: String,
    client_key: Option<String>,
) -> Result<Model> {
    let sender = gate::member(services, caller, &PER_MEMBER).await?;
    let mut checklist = Checklist::default();
    let mut screen = words::screen(services).await?;
    let parsing = move || (Body::parse_message(body, &mut screen), screen.held_for);
    let (body, held_for) = tokio::task::spawn_blocking(parsing).await?;
    let body = checklist.check("body", body);
    let client_key = checklist.check("clientKey", client_key::parse(client_key));
    if recipient == Some(sender) {
        checklist.add(Mistake::invalid("recipientId", "You cannot write to yourself."));
    }
    checklist.finish()?;
    let side = Side { owner: sender, other: recipient.ok_or_else(no_such_recipient)? };
    services.store.write(SendMessage { side, body, client_key, held_for }).await
}

/// Passed on only within a conversation that the recipient holds, and never stored.
pub async fn signal_typing(
    services: &Services,
    caller: &Caller,
    recipient: Option<MemberId>,
) -> Result<()> {
    let typist = gate::member(services, caller, &CHANGES_PER_MEMBER).await?;
    let (recipient, db) = (recipient.ok_or_else(no_such_recipient)?, &services.store.db.reader);
    let is_held = Side { owner: recipient, other: typist }.copies().one(db).await?.is_some();
    if is_held && !blocks::stand_between(db, typist, recipient).await? {
        services.store.signal(Event::Typing { typist, recipient });
    }
    Ok(())
}

struct SendMessage {
    side: Side,
    body: Body,
    held_for: Option<String>,
    client_key: Option<String>,
}

#[async_trait]
impl Action<Event> for SendMessage {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        let Side { owner: sender, other: recipient } = self.side;
        if let Some(key) = &self.client_key {
            let same_key = Entity::find()
                .filter(Column::SenderId.eq(sender))
                .filter(Column::ClientKey.eq(key));
            if let Some(earlier) = same_key.one(tx).await? {
                let held = message_copy::Entity::find_by_id((sender, recipient, earlier.id))
                    .one(tx)
                    .await?;
                let reused =
                    || Mistake::invalid("clientKey", "That client key belongs to another message.");
                return Ok(held.map(|_| earlier).ok_or_else(reused)?);
            }
        }
        // An imported member has no credential, and would never read it.
        credentials::find(tx, recipient).await?.ok_or_else(no_such_recipient)?;
        if blocks::stand_between(tx, sender, recipient).await? {
            return Err(Error::Forbidden("You cannot write to this member."));
        }

        let row = ActiveModel {
            id: NotSet,
            sender_id: Set(sender),
            recipient_id: Set(recipient),
            source_body: Set(self.body.source.clone()),
            masked_body: Set(self.body.masked.clone()),
            is_held: Set(self.held_for.is_some()),
            html: Set(self.body.html.clone()),
            client_key: Set(self.client_key.clone()),
            created_at: Set(tx.now()),
            read_at: Set(None),
        };
        let message = Entity::insert(row).exec_with_returning(tx).await?;
        uses::attach_mentioned(tx, Holder::Message(message.id), &self.body.source).await?;
        self.side.keep(tx, message.id, false).await?;
        match self.held_for.clone() {
            Some(reason) => tx.record(Event::MessageHeld { message: message.id, reason }),
            None => self.side.opposite().keep(tx, message.id, true).await?,
        }
        Ok(message)
    }
}
