//! Who is a moderator or an administrator.

use std::time::Duration;

use async_trait::async_trait;
use entity::MemberId;
use entity::member::{ActiveModel, Column, Entity, Model, Role};
use platform::db::literal;
use platform::error::{Error, Mistake, MistakeKind, Result};
use platform::rate_limit::Limit;
use platform::store::Action;
use sea_orm::sea_query::ExprTrait;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, Set};

use super::gate::{self, Caller};
use super::{credentials, members, sign_ins};
use crate::audit::{self, Act};
use crate::events::Event;
use crate::{Services, Transaction};

const PER_ADMINISTRATOR: Limit =
    Limit { name: "role", attempts: 120, per: Duration::from_secs(600) };

pub async fn set(
    services: &Services,
    caller: &Caller,
    member: Option<MemberId>,
    role: Role,
) -> Result<Model> {
    let by = gate::administrator(services, caller, &PER_ADMINISTRATOR).await?;
    services.store.write(SetRole { by: Some(by), member, role }).await
}

pub(super) async fn refuse_if_last_administrator(tx: &Transaction, member: &Model) -> Result<()> {
    let another = Entity::find()
        .filter(Column::Role.into_expr().eq(literal(Role::Administrator)))
        .filter(Column::Id.ne(member.id));
    if member.role == Role::Administrator && another.one(tx).await?.is_none() {
        let message = "This is the last administrator. Appoint another first.";
        return Err(Mistake::general(MistakeKind::Conflict, message).into());
    }
    Ok(())
}

pub(super) struct SetRole {
    /// `None` for the operator.
    pub by: Option<MemberId>,
    pub member: Option<MemberId>,
    pub role: Role,
}

#[async_trait]
impl Action<Event> for SetRole {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        // Or one who is being demoted could promote themselves again from another node.
        if let Some(by) = self.by
            && members::acting(tx, by).await?.role < Role::Administrator
        {
            return Err(Error::Forbidden("You are no longer an administrator."));
        }
        let member = members::find(tx, self.member).await?.ok_or_else(members::no_such_member)?;
        if member.role == self.role {
            return Ok(member);
        }
        refuse_if_last_administrator(tx, &member).await?;
        // Staff who cannot act would leave a site with no working administrator.
        if credentials::find(tx, member.id)
            .await?
            .is_none_or(|found| found.needs_activation && self.by.is_some())
        {
            return Err(Mistake::invalid(
                "userId",
                "That member is imported, or has not activated their account.",
            )
            .into());
        }
        if self.role > member.role && member.suspended_until > tx.now() {
            return Err(Mistake::invalid("userId", "That member is suspended or banned.").into());
        }
        audit::record(
            tx,
            self.by,
            Act::SetRole,
            Some(member.id).into(),
            &format!("{:?}", self.role),
        )
        .await?;
        sign_ins::refresh_rights(tx, member.id).await?;
        members::update(
            tx,
            member.id,
            ActiveModel { role: Set(self.role), ..ActiveModel::default() },
        )
        .await
    }
}
