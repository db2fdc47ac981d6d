//! What a reader sees. The activities of one verb on one thing make one item, which stands where
//! the latest of them does, so it is on one page only.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use async_trait::async_trait;
use entity::activity::{Column, Entity, Model, Verb};
use entity::{MemberId, Source, TagId, post, tag, vote};
use platform::cache::Scope;
use platform::db::{Dialect, each_key, finds_a_row};
use platform::error::Result;
use platform::page::{Page, Place, Window};
use platform::store::Lookup;
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{
    ColumnTrait, DatabaseConnection, EntityTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait,
};

use super::candidates::{Candidates, has_source_followed_by};
use crate::blocks;
use crate::follows::lookups::is_followed_by;
use crate::posts::access;

const MAX_ACTS_PER_ITEM: u64 = 100;
/// A page comes back short rather than search for ever through what is hidden.
const MAX_ROUNDS: usize = 10;
/// Packs a thing and a verb into one key.
const VERBS: i64 = 8;

pub struct Item {
    pub latest: Model,
    /// The latest first, each once.
    pub actors: Vec<MemberId>,
}

pub struct Timeline {
    pub page: Arc<Page>,
    /// One for each place. `None` marks where a search stopped short.
    pub items: Vec<Option<Arc<Item>>>,
    pub is_cold: bool,
}

/// The whole rule for which activities a reader sees.
fn is_shown_to(reader: MemberId) -> Expr {
    let (actor, subject, thing) =
        (Column::ActorId.into_expr(), Column::PostId.into_expr(), Column::Thing.into_expr());
    let readable_post = post::Entity::find()
        .filter(post::Column::Id.into_expr().eq(subject.clone()))
        .filter(access::readable())
        // Asking and answering go with a deleted account, even where its post stays.
        .filter(post::Column::AuthorId.is_not_null().or(Column::Verb.gte(Verb::Upvoted)))
        .filter(blocks::is_not_blocked_by(reader, post::Column::AuthorId.into_expr()));
    let standing_upvote = vote::Entity::find()
        .filter(vote::Column::MemberId.into_expr().eq(actor.clone()))
        .filter(vote::Column::PostId.into_expr().eq(subject))
        .filter(vote::Column::Value.eq(1_i16));
    let is_not = |kind: Source| thing.clone().modulo(Source::KINDS).ne(kind.0);
    let id = thing.clone().div(Source::KINDS);
    let used_tag = tag::Entity::find()
        .filter(tag::Column::Id.into_expr().eq(id.clone()))
        .filter(tag::Column::QuestionCount.gt(0));
    let standing_follow = is_followed_by(actor.clone(), thing.clone())
        .and(is_not(MemberId(0).into()).or(blocks::is_not_blocked_by(reader, id)))
        .and(is_not(TagId(0).into()).or(finds_a_row(used_tag.into_query())));
    has_source_followed_by(reader)
        .and(Column::ActorId.ne(reader))
        .and(blocks::is_not_blocked_by(reader, actor))
        .and(Column::PostId.is_null().or(finds_a_row(readable_post.into_query())))
        .and(Column::Verb.ne(Verb::Upvoted).or(finds_a_row(standing_upvote.into_query())))
        .and(Column::Verb.ne(Verb::Followed).or(standing_follow))
}

/// The items that stand at some of these activities, latest first.
async fn items_at(db: &DatabaseConnection, reader: MemberId, ids: &[i64]) -> Result<Vec<Item>> {
    let key = |activity: &Model| activity.thing * VERBS + activity.verb as i64;
    let mut activities = db.find_any::<Entity, _>(Column::Id, ids.iter().copied()).await?;
    activities.sort_by_key(|activity| -activity.id);
    let shown = Entity::find()
        .select_only()
        .column_as(Column::Id, "c0")
        .column_as(Column::ActorId, "c1")
        .filter(Column::Thing.into_expr().eq(each_key().div(VERBS)))
        .filter(Column::Verb.into_expr().eq(each_key().modulo(VERBS)))
        .filter(is_shown_to(reader))
        .order_by_desc(Column::Id)
        .limit(MAX_ACTS_PER_ITEM);
    let keys: BTreeSet<_> = activities.iter().map(key).collect();
    let mut acts = HashMap::<i64, BTreeSet<(i64, MemberId)>>::new();
    for (key, row) in
        db.integers_per_key(keys.into_iter().collect(), &shown.into_query(), 2).await?
    {
        acts.entry(key).or_default().insert((row[0], MemberId(row[1])));
    }
    let items = activities.into_iter().filter_map(|latest| {
        let acts = acts
            .get(&key(&latest))
            .filter(|acts| acts.last().is_some_and(|last| last.0 == latest.id))?;
        let mut seen = BTreeSet::new();
        Some(Item {
            latest,
            actors: acts
                .iter()
                .rev()
                .map(|act| act.1)
                .filter(|actor| seen.insert(*actor))
                .collect(),
        })
    });
    Ok(items.collect())
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TimelinePage {
    pub viewer: MemberId,
    pub window: Window,
    /// Only the items after this activity.
    pub newer_than: i64,
}

impl TimelinePage {
    async fn read(&self, db: &DatabaseConnection) -> Result<Timeline> {
        let candidates = Candidates::open(db, self.viewer).await?;
        let first = self.window.first as usize;
        // Some candidates merge or are hidden, so ask for more than the page holds.
        let batch = 2 * first + 10;
        let mut before = Some(self.window.after.as_ref().map_or(i64::MAX, Place::id));
        let mut items = Vec::new();
        for _ in 0..MAX_ROUNDS {
            let Some(bound) = before.filter(|_| items.len() <= first) else { break };
            let mut ids = candidates.next(db, bound, batch).await?;
            ids.retain(|id| *id > self.newer_than);
            items.extend(
                items_at(db, self.viewer, &ids).await?.into_iter().map(|item| Some(Arc::new(item))),
            );
            before = ids.get(batch - 1).copied();
        }

        let has_more = items.len() > first || before.is_some();
        items.truncate(first);
        let place = |id: i64| Place([id][..].into());
        let mut places: Vec<_> = items.iter().flatten().map(|item| place(item.latest.id)).collect();
        if let Some(stopped_at) = before.filter(|_| items.len() < first) {
            places.push(place(stopped_at));
            items.push(None);
        }
        Ok(Timeline {
            page: Arc::new(Page { places, has_more }),
            items,
            is_cold: candidates.is_cold,
        })
    }
}

#[async_trait]
impl Lookup for TimelinePage {
    type Value = Timeline;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Timeline>> {
        let mut pages = HashMap::new();
        for key in keys {
            pages.insert(key.clone(), key.read(db).await?);
        }
        Ok(pages)
    }
}
