//! Weights, and what lifters reckon from them. Each error is a sentence for the member.

use std::ops::RangeInclusive;

use entity::lift::Sex;

/// Both formulas were fitted to short sets, and Brzycki's has a pole at 37.
const MAX_REPETITIONS: i32 = 30;
pub const TABLE_REPETITIONS: RangeInclusive<i32> = 1..=12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Kilograms,
    Pounds,
}

impl Unit {
    pub fn grams(self) -> f64 {
        match self {
            Self::Kilograms => 1000.0,
            Self::Pounds => 453.592_37,
        }
    }

    /// To two decimals, which gives back a weight as it was typed.
    pub fn of_grams(self, grams: f64) -> f64 {
        (grams / self.grams() * 100.0).round() / 100.0
    }
}

/// The next three give grams. Their bounds lie beyond every record.
pub fn lifted(weight: f64, unit: Unit) -> Result<f64, String> {
    within(0.5..=700.0, weight, unit).ok_or("A lift weighs 0.5 to 700 kg (1,543 lb).".into())
}

pub fn bodyweight(weight: f64, unit: Unit) -> Result<f64, String> {
    within(15.0..=400.0, weight, unit).ok_or("A bodyweight is 15 to 400 kg (34 to 881 lb).".into())
}

pub fn total(kilograms: f64) -> Result<f64, String> {
    within(0.5..=2100.0, kilograms, Unit::Kilograms).ok_or("A total is 0.5 to 2,100 kg.".into())
}

fn within(kilograms: RangeInclusive<f64>, weight: f64, unit: Unit) -> Option<f64> {
    Some(weight * unit.grams()).filter(|grams| kilograms.contains(&(grams / 1000.0)))
}

pub fn repetitions(count: i32) -> Result<i32, String> {
    let is_set = (1..=MAX_REPETITIONS).contains(&count);
    is_set.then_some(count).ok_or(format!("A set has 1 to {MAX_REPETITIONS} repetitions."))
}

/// The next two give the one-repetition maximum as a multiple of the weight of a set.
pub fn epley(repetitions: i32) -> f64 {
    // A single is its own maximum, though the formula would add a thirtieth.
    if repetitions == 1 { 1.0 } else { 1.0 + f64::from(repetitions) / 30.0 }
}

pub fn brzycki(repetitions: i32) -> f64 {
    36.0 / f64::from(37 - repetitions)
}

/// By the original coefficients, within the bodyweights over which they hold.
pub fn wilks(sex: Sex, bodyweight_grams: f64, total_grams: f64) -> f64 {
    let (least, most, coefficients) = match sex {
        Sex::Male => (
            40.0,
            201.9,
            [-216.047_514_4, 16.260_633_9, -0.002_388_645, -0.001_137_32, 7.018_63e-6, -1.291e-8],
        ),
        Sex::Female => (
            26.51,
            154.53,
            [
                594.317_477_755_82,
                -27.238_425_364_47,
                0.821_122_268_71,
                -0.009_307_339_13,
                4.731_582e-5,
                -9.054e-8,
            ],
        ),
    };
    let kilograms = (bodyweight_grams / 1000.0).clamp(least, most);
    let divisor = coefficients.iter().rev().fold(0.0, |sum, term| sum * kilograms + term);
    total_grams / 1000.0 * 500.0 / divisor
}
