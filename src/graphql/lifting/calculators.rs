//! Sums that store nothing.

use async_graphql::{Context, Object, SimpleObject};
use features::lifting::formulas::{self, brzycki, epley};
use platform::error::Error;

use super::{Sex, WeightUnit, admitted, is_on};
use crate::types::Nullable;

/// The most that a lifter could lift once, by two formulas. Weights have two decimals.
#[derive(SimpleObject)]
struct OneRepMax {
    /// Of every weight here.
    unit: WeightUnit,
    /// The weight times (1 + repetitions / 30). A single is its own maximum.
    epley: f64,
    /// The weight times 36 / (37 - repetitions).
    brzycki: f64,
    /// For 1 to 12 repetitions.
    loads: Vec<Load>,
}

/// The most that a lifter could lift so many times.
#[derive(SimpleObject)]
struct Load {
    /// 1 to 12.
    repetitions: i32,
    /// By Epley's formula.
    epley: f64,
    /// By Brzycki's formula.
    brzycki: f64,
}

#[derive(Default)]
pub struct CalculatorQueries;

#[Object]
impl CalculatorQueries {
    /// Estimates a one-repetition maximum from a set. Null, with an error, for an impossible set.
    #[graphql(visible = "is_on")]
    async fn one_rep_max(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "What was lifted: at most 700 kg.")] weight: f64,
        #[graphql(desc = "How many times: 1 to 30.")] repetitions: i32,
        #[graphql(desc = "Of `weight`.", default)] unit: WeightUnit,
        #[graphql(desc = "Of the result, if that is to differ.")] result_unit: Option<WeightUnit>,
    ) -> Nullable<OneRepMax> {
        Some(admitted(ctx).and_then(|_| {
            let grams = formulas::lifted(weight, unit.into()).map_err(Error::BadInput)?;
            let done = formulas::repetitions(repetitions).map_err(Error::BadInput)?;
            let unit = result_unit.unwrap_or(unit);
            let load = |repetitions| Load {
                repetitions,
                epley: unit.of_grams(grams * epley(done) / epley(repetitions)),
                brzycki: unit.of_grams(grams * brzycki(done) / brzycki(repetitions)),
            };
            let (single, loads) = (load(1), formulas::TABLE_REPETITIONS.map(load).collect());
            Ok(OneRepMax { unit, epley: single.epley, brzycki: single.brzycki, loads })
        }))
    }

    /// A total's Wilks score, by the original coefficients. Null, with an error, for an impossible weight.
    #[graphql(visible = "is_on")]
    async fn wilks(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "Whose coefficients to use.")] sex: Sex,
        #[graphql(
            desc = "15 to 400. It counts as 40 to 201.9 for men, and 26.51 to 154.53 for women."
        )]
        bodyweight_kg: f64,
        #[graphql(desc = "0.5 to 2,100.")] total_kg: f64,
    ) -> Nullable<f64> {
        Some(admitted(ctx).and_then(|_| {
            let bodyweight = formulas::bodyweight(bodyweight_kg, formulas::Unit::Kilograms);
            let total = formulas::total(total_kg).map_err(Error::BadInput);
            Ok(formulas::wilks(sex.into(), bodyweight.map_err(Error::BadInput)?, total?))
        }))
    }
}
