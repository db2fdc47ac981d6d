//! The lifting module's part of the schema. Each root field is `visible = "is_on"`, which also hides
//! the types that only it leads to.

mod bar_path;
mod bar_path_roots;
mod calculators;
mod leaderboard;
mod lift;

use async_graphql::{Context, Enum, MergedObject};
use features::lifting;
use platform::error::Result;

pub use self::bar_path::{BarPath, video_json};
pub use self::bar_path_roots::BarPathSubscriptions;
pub use self::lift::Lift;
use super::context::Execution;

#[derive(Default, MergedObject)]
pub struct LiftingQueries(
    calculators::CalculatorQueries,
    leaderboard::StrengthQueries,
    lift::LiftQueries,
    bar_path_roots::BarPathQueries,
);

#[derive(Default, MergedObject)]
pub struct LiftingMutations(lift::LiftMutations, bar_path_roots::BarPathMutations);

pub fn is_on(ctx: &Context<'_>) -> bool {
    Execution::of(ctx).site().has_lifting
}

/// For a query or a subscription. A mutation's action does the same.
fn admitted<'a>(ctx: &Context<'a>) -> Result<&'a Execution> {
    let execution = Execution::of(ctx);
    lifting::require_on(execution.site()).map(|()| execution)
}

/// A unit of weight.
#[derive(Clone, Copy, Default, PartialEq, Eq, Enum)]
#[graphql(remote = "lifting::formulas::Unit")]
enum WeightUnit {
    /// 1,000 grams.
    #[default]
    Kilograms,
    /// 453.59237 grams.
    Pounds,
}

impl WeightUnit {
    fn of_grams(self, grams: impl Into<f64>) -> f64 {
        lifting::formulas::Unit::from(self).of_grams(grams.into())
    }
}

/// The category that a lifter competes in.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "entity::lift::Sex")]
enum Sex {
    /// The men's.
    Male,
    /// The women's.
    Female,
}
