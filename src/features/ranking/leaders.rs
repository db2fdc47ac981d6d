//! Where members stand on the leaderboards. Each has at most one row on each.

use std::collections::{BTreeSet, HashMap};

use chrono::Datelike;
use entity::standing::{List, Model};
use entity::{MemberId, Millis, member, rank_progress, reputation_change};
use platform::db::Dialect;
use platform::error::Result;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect};

use super::{DAY, Outcome, WHOLE, standings};
use crate::Transaction;
use crate::accounts::STARTING_REPUTATION;

const CHANGES_AT_ONCE: u64 = 1000;
const MEMBERS_AT_ONCE: u64 = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Board {
    Week,
    Month,
    AllTime,
}

impl Board {
    /// The list and its part at a given time. Weeks start on Monday, and days in UTC.
    pub fn at(self, time: Millis) -> (List, i64) {
        let date = chrono::DateTime::from_timestamp_millis(time).unwrap_or_default();
        let time = date.timestamp_millis();
        let days_ago = |days: u32| (time.div_euclid(DAY) - i64::from(days)) * DAY;
        match self {
            Self::Week => (List::LeadersOfWeek, days_ago(date.weekday().num_days_from_monday())),
            Self::Month => (List::LeadersOfMonth, days_ago(date.day0())),
            Self::AllTime => (List::LeadersOfAllTime, WHOLE),
        }
    }
}

/// Takes in some new members and changes of reputation, and looks again at the `touched`.
pub async fn rank(
    tx: &Transaction,
    progress: &mut rank_progress::Model,
    touched: &[MemberId],
    moment: Millis,
) -> Result<Outcome> {
    let changes = reputation_change::Entity::find()
        .filter(reputation_change::Column::Id.gt(progress.last_reputation_change))
        .order_by_asc(reputation_change::Column::Id)
        .limit(CHANGES_AT_ONCE)
        .all(tx)
        .await?;
    let joined: Vec<MemberId> = member::Entity::find()
        .select_only()
        .column(member::Column::Id)
        .filter(member::Column::Id.gt(progress.last_member))
        .order_by_asc(member::Column::Id)
        .limit(MEMBERS_AT_ONCE)
        .into_tuple()
        .all(tx)
        .await?;
    progress.last_reputation_change =
        changes.last().map_or(progress.last_reputation_change, |change| change.id);
    progress.last_member = joined.last().map_or(progress.last_member, |id| id.0);
    let has_more =
        changes.len() as u64 == CHANGES_AT_ONCE || joined.len() as u64 == MEMBERS_AT_ONCE;

    let changed = changes.iter().map(|change| &change.member_id);
    let ids: BTreeSet<_> = changed.chain(&joined).chain(touched).map(|id| id.0).collect();
    let held = standings::of_members(tx, ids.iter().copied().collect()).await?;
    let periods = [Board::Week, Board::Month].map(|board| board.at(moment));
    let mut points: HashMap<_, _> =
        held.iter().map(|row| ((row.item_id, (row.list, row.part)), row.value)).collect();
    for change in &changes {
        for period in periods.into_iter().filter(|(_, start)| change.created_at >= *start) {
            *points.entry((change.member_id.0, period)).or_default() += i64::from(change.points);
        }
    }

    let members = tx.find_any::<member::Entity, _>(member::Column::Id, ids).await?;
    let mut wanted = Vec::new();
    for member in members.iter().filter(|member| !member.is_erased) {
        let item_id = member.id.0;
        // A loss is kept too, though not listed, since later gains add to it.
        let gains = periods.map(|period| Some((period, *points.get(&(item_id, period))?)));
        let total = (member.reputation > STARTING_REPUTATION)
            .then(|| (Board::AllTime.at(moment), member.reputation.into()));
        wanted.extend(gains.into_iter().chain([total]).flatten().map(|((list, part), value)| {
            Model { item_id, list, part, value, tie: -item_id, since: moment }
        }));
    }
    Ok(Outcome { has_moved: standings::replace(tx, held, wanted, moment).await?, has_more })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weeks_start_on_monday_and_months_on_the_first() {
        let time = |text| chrono::DateTime::parse_from_rfc3339(text).unwrap().timestamp_millis();
        let sunday = time("2024-03-03T23:59:59.999Z");
        assert_eq!(Board::Week.at(sunday).1, time("2024-02-26T00:00:00Z"));
        assert_eq!(Board::Week.at(sunday + 1).1, sunday + 1);
        assert_eq!(Board::Month.at(sunday).1, time("2024-03-01T00:00:00Z"));
    }
}
