//! The members who lift the most.

use std::sync::Arc;

use async_graphql::{Context, Enum, Object, SimpleObject};
use entity::MemberId;
use entity::lift_standing::Measure;
use features::accounts::members::MemberById;
use features::lifting::board::{self, BestOf, Board, BoardPage, RankOf};
use platform::error::Result;

use super::{Lift, Sex, WeightUnit, admitted, is_on};
use crate::connection::{List, PageInfo, Slice};
use crate::context::Execution;
use crate::types::{Nullable, User, related};

/// What a strength leaderboard ranks by.
#[derive(Clone, Copy, Default, PartialEq, Eq, Enum)]
#[graphql(remote = "Measure")]
enum StrengthMeasure {
    /// The best squat.
    Squat,
    /// The best bench press.
    BenchPress,
    /// The best deadlift.
    Deadlift,
    /// The three together, for those who have recorded each.
    #[default]
    Total,
    /// The total's Wilks score, at the heaviest bodyweight among its three lifts.
    Wilks,
}

#[derive(Default)]
pub struct StrengthQueries;

#[Object]
impl StrengthQueries {
    /// The strongest first. Among equals, the first to get there leads.
    #[graphql(visible = "is_on")]
    async fn strength_leaderboard(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "What to rank by.", default)] by: StrengthMeasure,
        #[graphql(desc = "Only these, ranked among themselves.")] sex: Option<Sex>,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<StrengthConnection> {
        let label = match by {
            StrengthMeasure::Squat => "squats",
            StrengthMeasure::BenchPress => "bench-presses",
            StrengthMeasure::Deadlift => "deadlifts",
            StrengthMeasure::Total => "totals",
            StrengthMeasure::Wilks => "wilks",
        };
        let (execution, list) = (admitted(ctx)?, List { label, sort_keys: 3 });
        let board = Board { measure: by.into(), sex: sex.map(Into::into) };
        let window = list.window(first, after)?;
        let page = execution.loaders.load(BoardPage(board, window.clone())).await?;
        let standings = page.iter().flat_map(|page| &page.places).map(|place| {
            Some(StrengthStanding { board, member: MemberId(place.id()), value: place.0[0] })
        });
        let standings = standings.collect();
        Ok(StrengthConnection { board, slice: Slice::new(list, &window, page, standings) })
    }
}

struct StrengthConnection {
    board: Board,
    slice: Slice<StrengthStanding>,
}

/// One page of a strength leaderboard.
#[Object]
impl StrengthConnection {
    /// The standings with their cursors.
    async fn edges(&self) -> Vec<StrengthEdge<'_>> {
        self.slice.edges().map(|(cursor, node)| StrengthEdge { cursor, node }).collect()
    }

    /// The standings alone.
    async fn nodes(&self) -> Vec<&StrengthStanding> {
        self.slice.edges().map(|(_, node)| node).collect()
    }

    /// Where this page stands in the list.
    async fn page_info(&self) -> PageInfo {
        self.slice.page_info()
    }

    /// The viewer's own, on whichever page. Null if they are not on this leaderboard.
    async fn viewer_standing(&self, ctx: &Context<'_>) -> Nullable<StrengthStanding> {
        let (execution, board) = (Execution::of(ctx), self.board);
        let member = execution.viewer()?;
        let best = execution.loaders.load(BestOf(member)).await;
        let value = best.map(|best| Some(best?.standings.iter().find(|it| board.holds(it))?.value));
        Some(value.transpose()?.map(|value| StrengthStanding { board, member, value }))
    }
}

/// A standing and its place in a list.
#[derive(SimpleObject)]
struct StrengthEdge<'a> {
    /// Pass this as `after` for the standings that follow.
    cursor: String,
    /// The standing.
    node: &'a StrengthStanding,
}

struct StrengthStanding {
    board: Board,
    member: MemberId,
    value: i64,
}

/// A member's place on one strength leaderboard.
#[Object]
impl StrengthStanding {
    /// One more than the number who did better, so equals share it.
    async fn rank(&self, ctx: &Context<'_>) -> Result<i64> {
        let rank = Execution::of(ctx).loaders.load(RankOf(self.board, self.value)).await?;
        Ok(rank.map_or(1, |rank| *rank))
    }

    /// A weight or a Wilks score, to two decimals.
    async fn value(&self, #[graphql(desc = "Of a weight.", default)] unit: WeightUnit) -> f64 {
        match self.board.measure {
            Measure::Wilks => self.value as f64 / board::WILKS_SCALE,
            _ => unit.of_grams(self.value as f64),
        }
    }

    /// Whose it is.
    async fn user(&self, ctx: &Context<'_>) -> Nullable<User> {
        related(Execution::of(ctx), Some(MemberById(self.member))).await
    }

    /// The one lift, or the three, that it is made of.
    async fn counted_lifts(&self, ctx: &Context<'_>) -> Result<Vec<Lift>> {
        let best = Execution::of(ctx).loaders.load(BestOf(self.member)).await?;
        let lifts = best.iter().flat_map(|best| &best.lifts);
        let counted = lifts.filter(|lift| board::counts_towards(self.board.measure, lift));
        Ok(counted.map(|lift| Arc::new(lift.clone()).into()).collect())
    }
}
