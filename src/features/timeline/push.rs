//! Turns events into activities, and pushes those to active readers.

use std::collections::HashMap;

use entity::activity::{ActiveModel, Column, Entity, Model, Verb};
use entity::post::Kind;
use entity::{
    Followed, MemberId, PostId, Source, activity_source, follow, follower_count, post_tag,
    pulled_source, timeline, timeline_entry,
};
use platform::db::Dialect;
use platform::error::{Error, Result};
use platform::store::Handler;
use sea_orm::sea_query::{Expr, ExprTrait, OnConflict, Query};
use sea_orm::{
    ColumnTrait, ConnectionTrait, EntityTrait, IntoActiveModel, NotSet, QueryFilter, Set,
};

use crate::Transaction;
use crate::events::Event;

/// With more followers than this, a source is pulled from then on.
const PUSH_LIMIT: i32 = 1000;
/// A commit that may push this many entries takes no further job.
const ENTRIES_PER_COMMIT: i32 = 1000;

pub const HANDLER: Handler<Event> = Handler {
    name: "timeline",
    wants: |event| deed(event).is_some() || refiled_question(event).is_some(),
    handle: |tx, events| Box::pin(take_some(tx, events)),
};

/// The verb, the thing, the actor and the post.
fn deed(event: &Event) -> Option<(Verb, i64, MemberId, Option<PostId>)> {
    Some(match *event {
        Event::Posted { post, .. } if post.kind == Kind::Question => {
            (Verb::Asked, post.id.0, post.author?, Some(post.id))
        }
        Event::Posted { post, .. } if post.kind == Kind::Answer => {
            (Verb::Answered, post.thread.0, post.author?, Some(post.id))
        }
        Event::Voted { post, voter, is_upvote: true, .. } if post.kind != Kind::Comment => {
            (Verb::Upvoted, post.id.0, voter, Some(post.id))
        }
        Event::FollowChanged { member, source, is_following: true } => {
            let question = if let Followed::Question(question) = source.followed() {
                Some(question)
            } else {
                None
            };
            (Verb::Followed, source.0, member, question)
        }
        _ => return None,
    })
}

/// A question whose tags may have changed, and its editor.
fn refiled_question(event: &Event) -> Option<(i64, MemberId)> {
    let Event::Edited { post, editor, is_body_only: false, .. } = *event else { return None };
    (post.kind == Kind::Question).then_some((post.id.0, editor))
}

/// What some events' activities are filed under, and how many follow each of those sources.
struct Audience {
    tags: Vec<post_tag::Model>,
    followers: HashMap<Source, i32>,
}

/// The verb, the thing and the actor of the activity that an event adds or files again.
fn filed(event: &Event) -> Option<(Verb, i64, MemberId)> {
    let refiled = refiled_question(event).map(|(question, asker)| (Verb::Asked, question, asker));
    refiled.or(deed(event).map(|(verb, thing, actor, _)| (verb, thing, actor)))
}

impl Audience {
    async fn of(tx: &Transaction, events: &[Event]) -> Result<Self> {
        let all: Vec<_> = events.iter().filter_map(filed).collect();
        let asked = all.iter().filter(|it| it.0 == Verb::Asked).map(|it| it.1);
        let tags = tx.find_any::<post_tag::Entity, _>(post_tag::Column::PostId, asked).await?;
        let mut audience = Self { tags, followers: HashMap::new() };
        let sources: Vec<_> = all.into_iter().flat_map(|it| audience.sources(it)).collect();
        let counts = tx
            .find_any::<follower_count::Entity, _>(follower_count::Column::Source, sources)
            .await?;
        audience.followers.extend(counts.iter().map(|count| (count.source, count.followers)));
        Ok(audience)
    }

    fn sources(&self, (verb, thing, actor): (Verb, i64, MemberId)) -> Vec<Source> {
        let mut sources = vec![Source::from(actor)];
        match verb {
            Verb::Asked => {
                let tags = self.tags.iter().filter(|tag| tag.post_id.0 == thing);
                sources.extend(tags.map(|tag| Source::from(tag.tag_id)));
            }
            Verb::Answered => sources.push(PostId(thing).into()),
            Verb::Upvoted | Verb::Followed => {}
        }
        sources
    }

    fn followers(&self, source: Source) -> i32 {
        self.followers.get(&source).copied().unwrap_or_default()
    }

    /// The most entries that an event pushes.
    fn entries(&self, event: &Event) -> i32 {
        let sources = filed(event).into_iter().flat_map(|it| self.sources(it));
        sources.map(|source| self.followers(source)).filter(|count| *count <= PUSH_LIMIT).sum()
    }
}

async fn take_some(tx: &Transaction, events: Vec<Event>) -> Result<usize> {
    let (audience, mut entries) = (Audience::of(tx, &events).await?, 0);
    let fills_commit = |event| {
        entries += audience.entries(event);
        entries >= ENTRIES_PER_COMMIT
    };
    let taken = events.iter().position(fills_commit).map_or(events.len(), |last| last + 1);
    record(tx, &events[..taken], &audience).await.map(|()| taken)
}

/// Takes edited questions out from under their sources, to be filed again under today's tags.
async fn unfile(tx: &Transaction, questions: Vec<i64>) -> Result<Vec<Model>> {
    if questions.is_empty() {
        return Ok(Vec::new());
    }
    let asked = Entity::find()
        .filter(tx.any_of(Column::Thing, questions))
        .filter(Column::Verb.eq(Verb::Asked))
        .all(tx)
        .await?;
    let links =
        tx.any_of(activity_source::Column::ActivityId, asked.iter().map(|activity| activity.id));
    activity_source::Entity::delete_many().filter(links).exec(tx).await?;
    Ok(asked)
}

async fn record(tx: &Transaction, events: &[Event], audience: &Audience) -> Result<()> {
    let rows = events.iter().filter_map(deed).map(|(verb, thing, actor, post)| ActiveModel {
        id: NotSet,
        verb: Set(verb),
        thing: Set(thing),
        actor_id: Set(actor),
        post_id: Set(post),
        created_at: Set(tx.now()),
    });
    // A vote or a follow that is withdrawn and repeated keeps its first place.
    let mut once = OnConflict::columns([Column::Thing, Column::Verb, Column::ActorId]);
    once.target_and_where(Expr::cust("verb > 2")).do_nothing();
    let refiled = events.iter().filter_map(refiled_question).map(|(question, _)| question);
    let mut activities = unfile(tx, refiled.collect()).await?;
    activities.extend(tx.upsert_all(rows.collect(), once).await?);

    let mut links = Vec::new();
    for activity in &activities {
        let sources = audience.sources((activity.verb, activity.thing, activity.actor_id));
        links.extend(
            sources
                .into_iter()
                .map(|source| activity_source::Model { source, activity_id: activity.id }),
        );
    }
    tx.insert_all(links.iter().cloned().map(IntoActiveModel::into_active_model).collect()).await?;
    spread(tx, links, audience).await
}

async fn spread(
    tx: &Transaction,
    mut links: Vec<activity_source::Model>,
    audience: &Audience,
) -> Result<()> {
    links.retain(|link| audience.followers(link.source) > 0);
    if links.is_empty() {
        return Ok(());
    }
    let (crowded, ordinary): (Vec<_>, Vec<_>) =
        links.into_iter().partition(|link| audience.followers(link.source) > PUSH_LIMIT);
    let crowded =
        crowded.iter().map(|link| pulled_source::Model { source: link.source }.into_active_model());
    tx.merge_all(crowded.collect(), OnConflict::new().do_nothing().to_owned()).await?;

    for link in ordinary {
        let mut readers = Query::select();
        readers
            .expr(follow::Column::MemberId.into_expr())
            .expr(Expr::val(link.activity_id))
            .from(follow::Entity);
        readers.inner_join(
            timeline::Entity,
            timeline::Column::MemberId.into_expr().eq(follow::Column::MemberId.into_expr()),
        );
        readers.and_where(follow::Column::Source.eq(link.source));
        let mut push = Query::insert();
        push.into_table(timeline_entry::Entity)
            .columns([timeline_entry::Column::MemberId, timeline_entry::Column::ActivityId]);
        push.select_from(readers)
            .map_err(Error::internal)?
            .on_conflict(OnConflict::new().do_nothing().to_owned());
        tx.execute(&push).await?;
    }
    tx.record(Event::TimelinesGrew);
    Ok(())
}
