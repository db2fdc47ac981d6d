//! Recording, deleting and striking lifts. One that stands is public. One that is struck, or a removed
//! spammer's, is seen only by its member and by moderators.

use std::time::Duration;

use async_trait::async_trait;
use content::client_key;
use entity::MemberId;
use entity::lift::{ActiveModel, Column, Entity, Kind, Model, Sex};
use platform::db::Dialect;
use platform::error::{Checklist, Mistake, MistakeKind, Result};
use platform::page::{FreshList, Listing, Window};
use platform::rate_limit::Limit;
use platform::store::Action;
use sea_orm::sea_query::ExprTrait;
use sea_orm::{
    ColumnTrait, EntityTrait, IntoActiveModel, NotSet, Order, QueryFilter, QueryTrait, Set,
};

use super::formulas::{self, Unit};
use super::{board, require_on};
use crate::accounts::spammers::is_no_spammer;
use crate::accounts::{Caller, gate, members};
use crate::audit::{self, Act};
use crate::events::Event;
use crate::{Services, Transaction, moderation};

const PER_MEMBER: Limit = Limit { name: "lift", attempts: 60, per: Duration::from_secs(600) };
/// Each change reads all of a member's.
const MAX_LIFTS: usize = 2000;

pub struct Claim {
    pub kind: Kind,
    pub weight: f64,
    pub bodyweight: f64,
    pub unit: Unit,
    pub sex: Sex,
    pub client_key: Option<String>,
}

pub async fn record(services: &Services, caller: &Caller, claim: Claim) -> Result<Model> {
    require_on(&services.site)?;
    let member = gate::member(services, caller, &PER_MEMBER).await?;
    let Claim { kind, weight, bodyweight, unit, sex, client_key } = claim;
    let mut checklist = Checklist::default();
    let mut grams = |field, grams| Set(checklist.check::<f64>(field, grams).round() as i32);
    let row = ActiveModel {
        id: NotSet,
        member_id: Set(member),
        kind: Set(kind),
        grams: grams("weight", formulas::lifted(weight, unit)),
        bodyweight_grams: grams("bodyweight", formulas::bodyweight(bodyweight, unit)),
        sex: Set(sex),
        ..ActiveModel::default()
    };
    let client_key = checklist.check("clientKey", client_key::parse(client_key));
    checklist.finish()?;
    services.store.write(Record { member, row, client_key }).await
}

async fn all_of(tx: &Transaction, member: MemberId) -> Result<Vec<Model>> {
    Ok(tx.find_any::<Entity, _>(Column::MemberId, [member]).await?)
}

struct Record {
    member: MemberId,
    row: ActiveModel,
    client_key: Option<String>,
}

#[async_trait]
impl Action<Event> for Record {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        members::acting(tx, self.member).await?;
        let mut lifts = all_of(tx, self.member).await?;
        let is_retried =
            |lift: &&Model| lift.client_key.is_some() && lift.client_key == self.client_key;
        if let Some(earlier) = lifts.iter().find(is_retried) {
            return Ok(earlier.clone());
        }
        if lifts.len() >= MAX_LIFTS {
            let message = format!("You can keep {MAX_LIFTS} lifts. Delete some first.");
            return Err(Mistake::general(MistakeKind::Invalid, &message).into());
        }
        let (client_key, created_at) = (Set(self.client_key.clone()), Set(tx.now()));
        let row = ActiveModel { client_key, created_at, ..self.row.clone() };
        let lift = Entity::insert(row).exec_with_returning(tx).await?;
        lifts.push(lift.clone());
        board::rank(tx, self.member, &lifts).await.map(|()| lift)
    }
}

fn no_such_lift() -> Mistake {
    Mistake::not_found("liftId", "There is no such lift.")
}

pub async fn delete(services: &Services, caller: &Caller, lift: Option<i64>) -> Result<()> {
    require_on(&services.site)?;
    let member = gate::member(services, caller, &PER_MEMBER).await?;
    services.store.write(Delete { member, lift }).await
}

struct Delete {
    member: MemberId,
    lift: Option<i64>,
}

#[async_trait]
impl Action<Event> for Delete {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        let mut lifts = all_of(tx, self.member).await?;
        let at = lifts.iter().position(|lift| Some(lift.id) == self.lift).ok_or(no_such_lift())?;
        Entity::delete_by_id(lifts.remove(at).id).exec(tx).await?;
        board::rank(tx, self.member, &lifts).await
    }
}

/// With no `reason`, it stands again.
pub async fn strike(
    services: &Services,
    caller: &Caller,
    lift: Option<i64>,
    reason: Option<String>,
) -> Result<Model> {
    require_on(&services.site)?;
    let moderator = gate::moderator(services, caller, &moderation::PER_STAFF_MEMBER).await?;
    let reason = reason.map(moderation::reason).transpose()?;
    services.store.write(Strike { moderator, lift, reason }).await
}

struct Strike {
    moderator: MemberId,
    lift: Option<i64>,
    reason: Option<String>,
}

#[async_trait]
impl Action<Event> for Strike {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        let lift = tx.find_any::<Entity, _>(Column::Id, self.lift).await?.pop();
        let lift = lift.ok_or(no_such_lift())?;
        if lift.strike_reason == self.reason {
            return Ok(lift);
        }
        let (member, kilograms) = (lift.member_id, Unit::Kilograms.of_grams(lift.grams.into()));
        let what = format!("{:?}, {kilograms} kg", lift.kind);
        let (act, details) = match &self.reason {
            Some(reason) => (Act::StrikeLift, format!("{what}: {reason}")),
            None => (Act::RestoreLift, what),
        };
        audit::record(tx, Some(self.moderator), act, Some(member).into(), &details).await?;
        let row =
            ActiveModel { strike_reason: Set(self.reason.clone()), ..lift.into_active_model() };
        let lift = Entity::update(row).exec(tx).await?;
        board::rank(tx, member, &all_of(tx, member).await?).await.map(|()| lift)
    }
}

pub(super) async fn forget(tx: &Transaction, member: MemberId) -> Result<bool> {
    let deleted = Entity::delete_many().filter(Column::MemberId.eq(member)).exec(tx).await?;
    if deleted.rows_affected > 0 {
        board::rank(tx, member, &[]).await?;
    }
    Ok(deleted.rows_affected > 0)
}

/// The latest first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LiftPage {
    pub member: MemberId,
    pub has_struck: bool,
    pub window: Window,
}

impl FreshList for LiftPage {
    fn window(&self) -> &Window {
        &self.window
    }

    fn listing(&self) -> Listing {
        let own = Entity::find().filter(Column::MemberId.eq(self.member));
        let stands =
            Column::StrikeReason.is_null().and(is_no_spammer(Column::MemberId.into_expr()));
        let rows = if self.has_struck { own } else { own.filter(stands) };
        Listing { rows: rows.into_query(), keys: vec![Column::Id.into_expr()], order: Order::Desc }
    }
}

platform::row_by_id!(
    /// Ask only for the ids of a [`LiftPage`].
    LiftById(i64) => Entity, Column::Id, Model
);
