//! What members do with their notifications: reading them, and turning kinds off.

use std::collections::HashMap;
use std::time::Duration;

use async_trait::async_trait;
use entity::notification::{Column, Entity, Kind};
use entity::{MemberId, NotificationId, muted_notification};
use platform::cache::Scope;
use platform::db::Dialect;
use platform::error::{Mistake, Result};
use platform::rate_limit::Limit;
use platform::store::{Action, Lookup};
use sea_orm::sea_query::Expr;
use sea_orm::{
    ColumnTrait, DatabaseConnection, EntityTrait, IntoActiveModel, QueryFilter, QuerySelect, Select,
};

use super::access;
use crate::accounts::{Caller, gate};
use crate::events::Event;
use crate::{ERASED_AT_ONCE, Services, Transaction};

const READ_AT_ONCE: usize = 250;
const PER_MEMBER: Limit = Limit { name: "inbox", attempts: 300, per: Duration::from_secs(60) };

#[derive(Clone, Copy)]
pub enum Selection {
    /// `None` when the given id names no notification.
    One(Option<NotificationId>),
    Kind(Kind),
    All,
}

pub async fn mark_read(
    services: &Services,
    caller: &Caller,
    selection: Selection,
) -> Result<MemberId> {
    let member = gate::recipient(services, caller, &PER_MEMBER).await?;
    let (store, db) = (&services.store, &services.store.db.reader);
    let unread = Entity::find().filter(access::readable_by(member)).filter(access::is_unread());
    let ids = |rows: Select<Entity>| rows.select_only().column(Column::Id).into_tuple().all(db);
    let chosen: Vec<NotificationId> = match selection {
        Selection::One(id) => {
            let found = access::find_all(db, member, id.into_iter().collect()).await?.pop();
            let missing = Mistake::not_found("notificationId", "There is no such notification.");
            vec![found.ok_or(missing)?.id]
        }
        Selection::Kind(kind) => ids(unread.filter(Column::Kind.eq(kind))).await?,
        Selection::All => ids(unread).await?,
    };
    for some in chosen.chunks(READ_AT_ONCE) {
        store.write(MarkRead { member, notifications: some.into() }).await?;
    }
    Ok(member)
}

pub async fn set_enabled(
    services: &Services,
    caller: &Caller,
    kind: Kind,
    is_enabled: bool,
) -> Result<MemberId> {
    let member = gate::recipient(services, caller, &PER_MEMBER).await?;
    services.store.write(SetEnabled { member, kind, is_enabled }).await.map(|()| member)
}

/// Drops some of a closed account's notifications, and those that told of it as a follower.
/// Tells whether there were any.
pub async fn forget(tx: &Transaction, member: MemberId) -> Result<bool> {
    let muted = muted_notification::Column::MemberId.eq(member);
    muted_notification::Entity::delete_many().filter(muted).exec(tx).await?;
    let own = Entity::find().filter(Column::RecipientId.eq(member));
    let own = tx.delete_some(own, ERASED_AT_ONCE).await?;
    let about = Entity::find()
        .filter(Column::SubjectId.eq(member.0))
        .filter(Column::Kind.eq(Kind::Follower));
    let about = tx.delete_some(about, ERASED_AT_ONCE).await?;
    for unread in about.iter().filter(|row| !row.is_read) {
        tx.record(Event::InboxChanged { member: unread.recipient_id });
    }
    Ok(own.len() + about.len() > 0)
}

struct MarkRead {
    member: MemberId,
    notifications: Vec<NotificationId>,
}

#[async_trait]
impl Action<Event> for MarkRead {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        let chosen = tx.any_of(Column::Id, self.notifications.clone());
        Entity::update_many()
            .col_expr(Column::IsRead, Expr::val(true))
            .filter(chosen)
            .exec(tx)
            .await?;
        tx.record(Event::InboxChanged { member: self.member });
        Ok(())
    }
}

struct SetEnabled {
    member: MemberId,
    kind: Kind,
    is_enabled: bool,
}

#[async_trait]
impl Action<Event> for SetEnabled {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        muted_notification::Entity::delete_by_id((self.member, self.kind)).exec(tx).await?;
        let muted = (!self.is_enabled)
            .then_some(muted_notification::Model { member_id: self.member, kind: self.kind });
        Ok(tx
            .insert_all(muted.into_iter().map(IntoActiveModel::into_active_model).collect())
            .await?)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MutedKinds(pub MemberId);

#[async_trait]
impl Lookup for MutedKinds {
    type Value = Vec<Kind>;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Vec<Kind>>> {
        use muted_notification::{Column, Entity};
        let mut muted = HashMap::<Self, Vec<Kind>>::new();
        for row in db.find_any::<Entity, _>(Column::MemberId, keys.iter().map(|key| key.0)).await? {
            muted.entry(Self(row.member_id)).or_default().push(row.kind);
        }
        Ok(muted)
    }
}
