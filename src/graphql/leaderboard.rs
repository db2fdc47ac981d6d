//! The members who earned the most.

use async_graphql::{Context, Enum, Object, SimpleObject};
use entity::MemberId;
use features::accounts::members::MemberById;
use features::ranking::{self, Board, LeaderPage};
use platform::error::Result;

use super::connection::{List, PageInfo, Slice};
use super::context::Execution;
use super::types::User;

/// The time over which a leaderboard counts.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "Board")]
enum LeaderboardPeriod {
    /// Reputation gained since Monday began, in UTC.
    Week,
    /// Reputation gained since this month began, in UTC.
    Month,
    /// Reputation as it stands.
    AllTime,
}

#[derive(Default)]
pub struct LeaderboardQueries;

#[Object]
impl LeaderboardQueries {
    /// The members who gained reputation, the most first, and the earliest to join among equals.
    async fn leaderboard(
        &self,
        ctx: &Context<'_>,
        #[graphql(desc = "The time to count over.", default_with = "LeaderboardPeriod::Week")]
        period: LeaderboardPeriod,
        #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
        #[graphql(desc = "The cursor to start after.")] after: Option<String>,
    ) -> Result<LeaderConnection> {
        let loaders = &Execution::of(ctx).loaders;
        let label = match period {
            LeaderboardPeriod::Week => "leaders-week",
            LeaderboardPeriod::Month => "leaders-month",
            LeaderboardPeriod::AllTime => "leaders",
        };
        let list = List { label, sort_keys: ranking::PLACE_KEYS };
        let window = list.window(first, after)?;
        // Later pages stay on the first one's board, even if its week has ended.
        let moment = window.without_first_key().0.unwrap_or_else(|| Execution::of(ctx).now());
        let board = Board::from(period).at(moment);
        let page = loaders.load(LeaderPage { board, window: window.clone() }).await?;
        let places = page.as_ref().map_or(&[][..], |page| &page.places);
        let keys = places.iter().map(|place| MemberById(MemberId(place.id()))).collect();
        let members = loaders.load_many(keys).await?.into_iter().zip(places);
        let leaders = members
            .map(|(row, place)| Some((User::from(row?), ranking::value_at(place))))
            .collect();
        Ok(LeaderConnection(Slice::new(list, &window, page, leaders)))
    }
}

pub struct LeaderConnection(Slice<(User, i64)>);

/// One page of a leaderboard.
#[Object]
impl LeaderConnection {
    /// The members with their points and cursors.
    async fn edges(&self) -> Vec<LeaderEdge<'_>> {
        let edges = self.0.edges();
        edges.map(|(cursor, (node, points))| LeaderEdge { cursor, node, points: *points }).collect()
    }

    /// The members alone.
    async fn nodes(&self) -> Vec<&User> {
        self.0.edges().map(|(_, (member, _))| member).collect()
    }

    /// Where this page stands in the list.
    async fn page_info(&self) -> PageInfo {
        self.0.page_info()
    }
}

/// A member and their place on a leaderboard.
#[derive(SimpleObject)]
pub struct LeaderEdge<'a> {
    /// Pass this as `after` for the members who follow.
    cursor: String,
    /// The member.
    node: &'a User,
    /// The reputation that they gained in the period, less what they lost.
    points: i64,
}
