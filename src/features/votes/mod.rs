//! Votes, and the reputation that they earn.

mod cast;
pub(crate) mod feature;
mod lookups;
mod tally;
pub mod withdrawal;

pub use self::cast::{may_vote, vote};
pub use self::lookups::{VotesNear, amend};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Direction {
    Up = 1,
    Down = -1,
    #[default]
    None = 0,
}

impl Direction {
    fn from_stored(value: i64) -> Self {
        if value > 0 { Self::Up } else { Self::Down }
    }
}
