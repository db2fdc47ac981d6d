//! The activities that may belong in a reader's timeline, from what was pushed and what is pulled.

use std::collections::BTreeSet;

use entity::{
    MemberId, activity, activity_source, follow, pulled_source, timeline, timeline_entry,
};
use platform::db::{Dialect, each_key, finds_a_row};
use platform::error::Result;
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{
    ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait,
};

use crate::follows::lookups::is_followed_by;

const TRIED_PER_CANDIDATE: i64 = 5;

/// The filter for activities.
pub fn has_source_followed_by(reader: MemberId) -> Expr {
    use activity_source::{Column, Entity};
    let followed = Entity::find()
        .filter(Column::ActivityId.into_expr().eq(activity::Column::Id.into_expr()))
        .filter(is_followed_by(Expr::val(reader), Column::Source.into_expr()));
    finds_a_row(followed.into_query())
}

/// The sources that a member follows, by the follows after `after`.
pub async fn sources(db: &impl ConnectionTrait, member: MemberId, after: i64) -> Result<Vec<i64>> {
    use follow::{Column, Entity};
    let follows = Entity::find().filter(Column::MemberId.eq(member)).filter(Column::Id.gt(after));
    Ok(follows.select_only().column(Column::Source).into_tuple().all(db).await?)
}

/// The latest `count` activities of some sources before `before`, latest first.
pub async fn pull(
    db: &impl ConnectionTrait,
    mut sources: Vec<i64>,
    before: i64,
    count: usize,
) -> Result<Vec<i64>> {
    use activity_source::{Column, Entity};
    if sources.is_empty() {
        return Ok(Vec::new());
    }
    let latest = |from: i64, limit: usize| {
        let rows = Entity::find().filter(Column::Source.into_expr().eq(each_key()));
        let rows = rows.filter(Column::ActivityId.gte(from)).filter(Column::ActivityId.lt(before));
        rows.select_only()
            .column_as(Column::ActivityId, "c0")
            .order_by_desc(Column::ActivityId)
            .limit(limit as u64)
            .into_query()
    };
    // With many sources, only those that were active last can contribute.
    let mut from = 0;
    if sources.len() > count {
        let heads = db.integers_per_key(sources, &latest(0, 1), 1).await?;
        let newest = newest_first(heads.iter().map(|(_, head)| head[0]), count);
        from = if newest.len() == count { newest[count - 1] } else { 0 };
        sources =
            heads.iter().filter(|(_, head)| head[0] >= from).map(|(source, _)| *source).collect();
    }
    let rows = db.integers_per_key(sources, &latest(from, count), 1).await?;
    Ok(newest_first(rows.iter().map(|(_, row)| row[0]), count))
}

fn newest_first(ids: impl Iterator<Item = i64>, count: usize) -> Vec<i64> {
    let ids: BTreeSet<_> = ids.collect();
    ids.into_iter().rev().take(count).collect()
}

pub struct Candidates {
    reader: MemberId,
    /// Entries serve for the activities after this one. The rest are pulled from every source.
    complete_after: i64,
    /// The sources that the entries do not cover.
    pulled: Vec<i64>,
    /// Whether the reader's entries are worth building again.
    pub is_cold: bool,
}

impl Candidates {
    pub async fn open(db: &impl ConnectionTrait, reader: MemberId) -> Result<Self> {
        let Some(state) = timeline::Entity::find_by_id(reader).one(db).await? else {
            return Ok(Self {
                reader,
                complete_after: i64::MAX,
                pulled: Vec::new(),
                is_cold: true,
            });
        };
        let mut pulled = sources(db, reader, state.last_follow_id).await?;
        let is_cold = super::readers::is_due(&state, pulled.len());
        let is_followed =
            is_followed_by(Expr::val(reader), pulled_source::Column::Source.into_expr());
        pulled.extend(
            pulled_source::Entity::find()
                .filter(is_followed)
                .all(db)
                .await?
                .iter()
                .map(|row| row.source.0),
        );
        Ok(Self { reader, complete_after: state.complete_after, pulled, is_cold })
    }

    /// The next `count` before `before`, latest first. Fewer means that there are no more.
    pub async fn next(
        &self,
        db: &impl ConnectionTrait,
        before: i64,
        count: usize,
    ) -> Result<Vec<i64>> {
        use timeline_entry::{Column, Entity};
        let mut ids = Vec::new();
        if before > self.complete_after {
            let entries = Entity::find()
                .filter(Column::MemberId.eq(self.reader))
                .filter(Column::ActivityId.lt(before));
            let entries = entries
                .select_only()
                .column(Column::ActivityId)
                .order_by_desc(Column::ActivityId)
                .limit(count as u64);
            ids = entries.into_tuple().all(db).await?;
            ids.extend(pull(db, self.pulled.clone(), before, count).await?);
            ids = newest_first(ids.into_iter().filter(|id| *id > self.complete_after), count);
        }
        if ids.len() < count && self.complete_after > 0 {
            let before = Ord::min(before, self.complete_after.saturating_add(1));
            ids.extend(self.past_entries(db, before, count - ids.len()).await?);
        }
        Ok(ids)
    }

    /// Pulling is slow for one who follows many, but they follow much of what happens. So the
    /// site's next few activities are tried first.
    async fn past_entries(
        &self,
        db: &impl ConnectionTrait,
        before: i64,
        count: usize,
    ) -> Result<Vec<i64>> {
        use activity::{Column, Entity};
        let from = before.saturating_sub(count as i64 * TRIED_PER_CANDIDATE);
        let tried = Entity::find()
            .filter(Column::Id.gte(from))
            .filter(Column::Id.lt(before))
            .filter(has_source_followed_by(self.reader));
        let tried = tried.select_only().column(Column::Id).order_by_desc(Column::Id);
        let mut ids: Vec<i64> = tried.limit(count as u64).into_tuple().all(db).await?;
        if ids.len() < count {
            let sources = sources(db, self.reader, 0).await?;
            ids.extend(pull(db, sources, from, count - ids.len()).await?);
        }
        Ok(ids)
    }
}
