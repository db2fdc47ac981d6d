//! Reading messages. Nothing is cached.

use std::collections::{BTreeSet, HashMap};

use async_trait::async_trait;
use entity::{MemberId, MessageId, Millis, conversation, message, message_copy};
use platform::cache::{Scope, text_bytes};
use platform::db::{Dialect, each_key, is_set};
use platform::error::Result;
use platform::page::{self, Listing, Page, Window};
use platform::store::Lookup;
use platform::texts;
use sea_orm::sea_query::ExprTrait;
use sea_orm::{
    ColumnTrait, DatabaseConnection, DerivePartialModel, EntityTrait, Order, QueryFilter,
    QuerySelect, QueryTrait,
};

use super::{Side, is_unread};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MessageFor {
    pub viewer: MemberId,
    pub id: MessageId,
}

/// A message without its text.
#[derive(Clone, DerivePartialModel)]
#[sea_orm(entity = "message::Entity")]
pub struct Envelope {
    pub id: MessageId,
    pub sender_id: MemberId,
    pub recipient_id: MemberId,
    pub is_held: bool,
    pub client_key: Option<String>,
    pub created_at: Millis,
    pub read_at: Option<Millis>,
}

impl From<message::Model> for Envelope {
    fn from(row: message::Model) -> Self {
        let message::Model {
            id,
            sender_id,
            recipient_id,
            is_held,
            client_key,
            created_at,
            read_at,
            ..
        } = row;
        Self { id, sender_id, recipient_id, is_held, client_key, created_at, read_at }
    }
}

#[async_trait]
impl Lookup for MessageFor {
    type Value = Envelope;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Envelope>> {
        let ids = || keys.iter().map(|key| key.id);
        let copies =
            db.find_any::<message_copy::Entity, _>(message_copy::Column::MessageId, ids()).await?;
        let messages = message::Entity::find().filter(db.any_of(message::Column::Id, ids()));
        let messages: Vec<Envelope> = messages.into_partial_model().all(db).await?;
        let messages: HashMap<_, _> =
            messages.iter().map(|message| (message.id, message)).collect();
        let held = copies.iter().map(|copy| Self { viewer: copy.owner_id, id: copy.message_id });
        Ok(held.filter_map(|key| Some((key.clone(), (*messages.get(&key.id)?).clone()))).collect())
    }
}

/// A message's text, which only its [`Envelope`] leads to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MessageText {
    id: MessageId,
    is_html: bool,
}

impl Envelope {
    /// With listed words masked.
    pub fn markdown(&self) -> MessageText {
        MessageText { id: self.id, is_html: false }
    }

    pub fn html(&self) -> MessageText {
        MessageText { id: self.id, is_html: true }
    }
}

#[async_trait]
impl Lookup for MessageText {
    type Value = String;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, String>> {
        use message::{Column, Entity};
        type Row = (MessageId, Option<String>, Option<String>);
        let part =
            |is_html, text| texts::only_if(keys.iter().any(|key| key.is_html == is_html), text);
        let rows = Entity::find()
            .filter(db.any_of(Column::Id, keys.iter().map(|key| key.id)))
            .select_only()
            .column(Column::Id)
            .expr(part(false, texts::public_body(Column::MaskedBody, Column::SourceBody)))
            .expr(part(true, Column::Html.into_expr()));
        let rows = texts::read(db, rows, |(_, body, html): &Row| text_bytes([body, html])).await?;
        let parts = rows.into_iter().flat_map(|(id, body, html)| {
            [(Self { id, is_html: false }, body), (Self { id, is_html: true }, html)]
        });
        Ok(parts.filter_map(|(key, text)| Some((key, text?))).collect())
    }
}

/// A conversation's messages, latest first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HistoryPage {
    pub side: Side,
    pub window: Window,
}

#[async_trait]
impl Lookup for HistoryPage {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        use message_copy::{Column, Entity};
        let listing = |owner: MemberId| Listing {
            rows: Entity::find()
                .filter(Column::OwnerId.eq(owner))
                .filter(Column::OtherId.into_expr().eq(each_key()))
                .into_query(),
            keys: vec![Column::MessageId.into_expr()],
            order: Order::Desc,
        };
        page::per_owner(db, keys, |key| (key.side.other.0, key.side.owner, &key.window), listing)
            .await
    }
}

#[async_trait]
impl Lookup for Side {
    type Value = conversation::Model;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(
        db: &DatabaseConnection,
        keys: &[Self],
    ) -> Result<HashMap<Self, conversation::Model>> {
        use conversation::{Column, Entity};
        let (owners, others): (BTreeSet<_>, BTreeSet<_>) =
            keys.iter().map(|key| (key.owner, key.other)).unzip();
        let rows = Entity::find()
            .filter(db.any_of(Column::OwnerId, owners))
            .filter(db.any_of(Column::OtherId, others));
        Ok(rows
            .all(db)
            .await?
            .into_iter()
            .map(|row| (Self { owner: row.owner_id, other: row.other_id }, row))
            .collect())
    }
}

/// Lists the other participants, by their last message.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConversationPage {
    pub viewer: MemberId,
    pub window: Window,
}

#[async_trait]
impl Lookup for ConversationPage {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        use conversation::{Column, Entity};
        let listing = |key: &Self| Listing {
            rows: Entity::find()
                .filter(Column::OwnerId.eq(key.viewer))
                .filter(is_set(Column::LastMessageId))
                .into_query(),
            keys: vec![Column::LastMessageId.into_expr(), Column::OtherId.into_expr()],
            order: Order::Desc,
        };
        page::one_by_one(db, keys, |key| (listing(key), &key.window)).await
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UnreadMessages(pub MemberId);

#[async_trait]
impl Lookup for UnreadMessages {
    type Value = i64;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, i64>> {
        use message_copy::{Column, Entity};
        let unread = Entity::find()
            .filter(db.any_of(Column::OwnerId, keys.iter().map(|key| key.0)))
            .filter(is_unread());
        let counts = unread
            .select_only()
            .column(Column::OwnerId)
            .expr(Column::MessageId.count())
            .group_by(Column::OwnerId);
        Ok(counts
            .into_tuple()
            .all(db)
            .await?
            .into_iter()
            .map(|(owner, count)| (Self(owner), count))
            .collect())
    }
}
