//! The lifts that members record.

use std::sync::Arc;

use async_graphql::{Context, Enum, ID, InputObject, Object, SimpleObject};
use entity::lift::Model;
use features::accounts::members::MemberById;
use features::lifting::lifts::{self, Claim, LiftById, LiftPage};
use platform::error::Result;

use super::{Sex, WeightUnit, admitted, is_on};
use crate::connection::{LiftConnection, List};
use crate::context::Execution;
use crate::id::{self, GlobalId};
use crate::mutations::{UserError, settle};
use crate::types::{DateTime, Nullable, User, related, wraps};
use crate::viewer_attributes::ViewerAttribute;

/// One of the three lifts of powerlifting.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "entity::lift::Kind")]
enum LiftKind {
    /// The squat.
    Squat,
    /// The bench press.
    BenchPress,
    /// The deadlift.
    Deadlift,
}

wraps!(Lift, Model);

/// A weight that a member says they lifted once. It is public, bodyweight included, unless it is struck.
#[Object]
impl Lift {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        id::encode(id::LIFT, &[self.0.id]).into()
    }

    /// Who lifted it.
    async fn user(&self, ctx: &Context<'_>) -> Nullable<User> {
        related(Execution::of(ctx), Some(MemberById(self.0.member_id))).await
    }

    /// Which lift it was.
    async fn kind(&self) -> LiftKind {
        self.0.kind.into()
    }

    /// To two decimals.
    async fn weight(&self, #[graphql(desc = "Of the result.", default)] unit: WeightUnit) -> f64 {
        unit.of_grams(self.0.grams)
    }

    /// The lifter's at the time, to two decimals.
    async fn bodyweight(
        &self,
        #[graphql(desc = "Of the result.", default)] unit: WeightUnit,
    ) -> f64 {
        unit.of_grams(self.0.bodyweight_grams)
    }

    /// As the lifter gave it.
    async fn sex(&self) -> Sex {
        self.0.sex.into()
    }

    /// Why a moderator struck it, as plain text. Null while it stands.
    async fn strike_reason(&self) -> Option<&str> {
        self.0.strike_reason.as_deref()
    }

    /// When it was recorded.
    async fn created_at(&self) -> DateTime {
        DateTime(self.0.created_at)
    }
}

#[derive(Default)]
pub struct LiftQueries;

#[Object]
impl LiftQueries {
    /// A member's lifts, the latest first. They and moderators also see those that are struck.
    #[graphql(visible = "is_on")]
    async fn lifts(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The member's `User.id`.")] user_id: ID,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<LiftConnection> {
        let (execution, list) = (admitted(ctx)?, List { label: "lifts", sort_keys: 1 });
        let (member, window) = (GlobalId::parse_user(&user_id)?, list.window(first, after)?);
        let has_struck = member.is_some_and(|member| execution.viewer_is(member))
            || execution.holds(ViewerAttribute::MayModerate).await?;
        let page = member.map(|member| LiftPage { member, has_struck, window: window.clone() });
        list.load(execution, &window, page, LiftById).await.map(LiftConnection)
    }
}

/// A lift to record.
#[derive(InputObject)]
struct RecordLiftInput {
    /// Which lift it was.
    kind: LiftKind,
    /// 0.5 to 700 kg.
    weight: f64,
    /// 15 to 400 kg.
    bodyweight: f64,
    /// Of both weights.
    #[graphql(default)]
    unit: WeightUnit,
    /// A member is ranked under that of their latest lift.
    sex: Sex,
    /// A retry with the same key returns the first result.
    client_key: Option<String>,
}

/// A lift to delete.
#[derive(InputObject)]
struct DeleteLiftInput {
    /// One of the viewer's own.
    lift_id: ID,
}

/// A lift to strike, or to let stand again.
#[derive(InputObject)]
struct StrikeLiftInput {
    /// The lift's `id`.
    lift_id: ID,
    /// False lets it stand again.
    #[graphql(default = true)]
    is_struck: bool,
    /// Needed to strike it. Its member will see this.
    reason: Option<String>,
}

/// The result of recording or striking a lift.
#[derive(SimpleObject)]
struct LiftPayload {
    /// Null after an error.
    lift: Option<Lift>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

impl LiftPayload {
    fn new(outcome: Result<Model>) -> Result<Self> {
        let (lift, user_errors) = settle(outcome)?;
        Ok(Self { lift: lift.map(|row| Arc::new(row).into()), user_errors })
    }
}

/// The result of deleting a lift.
#[derive(SimpleObject)]
struct DeleteLiftPayload {
    /// Null after an error.
    deleted_id: Option<ID>,
    /// Empty on success.
    user_errors: Vec<UserError>,
}

#[derive(Default)]
pub struct LiftMutations;

#[Object]
impl LiftMutations {
    /// Records a lift of the viewer's. Their best of each kind count on the strength leaderboards.
    #[graphql(visible = "is_on")]
    async fn record_lift(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The lift.")] input: RecordLiftInput,
    ) -> Result<LiftPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let RecordLiftInput { kind, weight, bodyweight, unit, sex, client_key } = input;
        let (kind, unit, sex) = (kind.into(), unit.into(), sex.into());
        let claim = Claim { kind, weight, bodyweight, unit, sex, client_key };
        LiftPayload::new(lifts::record(services, &caller, claim).await)
    }

    /// Deletes a lift of the viewer's.
    #[graphql(visible = "is_on")]
    async fn delete_lift(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The lift.")] input: DeleteLiftInput,
    ) -> Result<DeleteLiftPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let lift = id::number(&input.lift_id, id::LIFT)?;
        let (deleted, user_errors) = settle(lifts::delete(services, &caller, lift).await)?;
        Ok(DeleteLiftPayload { deleted_id: deleted.map(|()| input.lift_id), user_errors })
    }

    /// For moderators: takes a lift off the leaderboards, where the member's next best replaces it.
    #[graphql(visible = "is_on")]
    async fn strike_lift(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The lift, and why.")] input: StrikeLiftInput,
    ) -> Result<LiftPayload> {
        let (services, caller) = Execution::of(ctx).begin_write();
        let lift = id::number(&input.lift_id, id::LIFT)?;
        let reason = input.is_struck.then(|| input.reason.unwrap_or_default());
        LiftPayload::new(lifts::strike(services, &caller, lift, reason).await)
    }
}
