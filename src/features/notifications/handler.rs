//! Turns events from the outbox into notifications.

use std::collections::{BTreeMap, HashMap, HashSet};

use entity::notification::{ActiveModel, Column, Kind};
use entity::{MemberId, Source, follow, muted_notification, notified_upvote, post};
use platform::db::Dialect;
use platform::error::Result;
use platform::store::Handler;
use sea_orm::sea_query::{Expr, ExprTrait, OnConflict};
use sea_orm::{
    ColumnTrait, EntityTrait, IntoActiveModel, NotSet, QueryFilter, QueryOrder, QuerySelect, Set,
};

use super::acts::Act;
use super::{official, recount};
use crate::Transaction;
use crate::blocks::Blocks;
use crate::events::Event;

/// A crowd of followers is told in parts, each a job, so that no commit is long.
const FOLLOWERS_PER_JOB: usize = 250;
/// A commit that has this many members to tell, or posts to recount, takes no further job.
const ROWS_PER_COMMIT: usize = 250;

pub const HANDLER: Handler<Event> = Handler {
    name: "notifications",
    wants: |event| {
        Act::from_event(event).is_some()
            || !event.moved_posts().is_empty()
            || official::wants(event)
    },
    handle: |tx, events| Box::pin(take_some(tx, events)),
};

struct Notice<'a> {
    act: &'a Act,
    /// The act's place in its batch.
    act_number: usize,
    recipient: MemberId,
    kind: Kind,
}

impl Notice<'_> {
    fn row(&self, tx: &Transaction, actor_count: i32) -> ActiveModel {
        let Act { actor, post, .. } = *self.act;
        ActiveModel {
            id: NotSet,
            recipient_id: Set(self.recipient),
            kind: Set(self.kind),
            subject_id: Set(post.map_or(actor.0, |post| post.id.0)),
            actor_id: Set(Some(actor)),
            actor_count: Set(actor_count),
            post_id: Set(post.map(|post| post.id)),
            question_id: Set(post.map(|post| post.thread)),
            is_read: Set(false),
            created_at: Set(tx.now()),
        }
    }
}

async fn take_some(tx: &Transaction, events: Vec<Event>) -> Result<usize> {
    let (mut acts, mut moved, mut rows, mut taken) = (Vec::new(), Vec::new(), 0, 0);
    for event in &events {
        rows += official::handle(tx, event).await?;
        moved.extend(event.moved_posts());
        if let Some(act) = Act::from_event(event) {
            let followers = followers(tx, &act).await?;
            rows += act.named() + followers.len();
            acts.push((act, followers));
        }
        taken += 1;
        if rows + moved.len() >= ROWS_PER_COMMIT {
            break;
        }
    }
    recount::start(tx, moved).await?;
    notify(tx, acts).await.map(|()| taken)
}

/// Takes each act with the followers to tell of it.
async fn notify(tx: &Transaction, acts: Vec<(Act, Vec<MemberId>)>) -> Result<()> {
    // In any state, so that the outcome is the same however late this runs. Readers check access.
    let posts: Vec<_> = acts.iter().flat_map(|(act, _)| act.posts()).collect();
    let posts = tx.find_any::<post::Entity, _>(post::Column::Id, posts).await?;
    let authors = posts.into_iter().map(|post| (post.id, post.author_id)).collect();
    let mut notices = Vec::new();
    for (act_number, (act, followers)) in acts.iter().enumerate() {
        let recipients = act.recipients(&authors, followers);
        notices.extend(recipients.into_iter().map(|(recipient, kind)| Notice {
            act,
            act_number,
            recipient,
            kind,
        }));
    }
    if notices.is_empty() {
        return Ok(());
    }

    let (upvotes, others): (Vec<_>, Vec<_>) =
        wanted(tx, notices).await?.into_iter().partition(|notice| notice.kind == Kind::Upvote);
    let same = || OnConflict::columns([Column::SubjectId, Column::Kind, Column::RecipientId]);
    // One act tells a member once, even if a follow is repeated or an edit keeps a mention.
    let mut told = tx
        .upsert_all(
            others.iter().map(|notice| notice.row(tx, 1)).collect(),
            same().do_nothing().to_owned(),
        )
        .await?;
    let mut merge = same();
    merge.update_columns([Column::ActorId, Column::IsRead, Column::CreatedAt]);
    merge.value(
        Column::ActorCount,
        Column::ActorCount.into_expr().add(Expr::col(("excluded", Column::ActorCount))),
    );
    told.extend(tx.upsert_all(merged(tx, upvotes).await?, merge).await?);

    told.sort_by_key(|row| row.id);
    for row in told {
        tx.record(Event::Notified { recipient: row.recipient_id, notification: row.id });
    }
    Ok(())
}

async fn followers(tx: &Transaction, act: &Act) -> Result<Vec<MemberId>> {
    use follow::{Column, Entity};
    let Some((post, after)) = act.post.zip(act.followers_after) else { return Ok(Vec::new()) };
    let follows = Entity::find()
        .filter(Column::Source.eq(Source::from(post.thread)))
        .filter(Column::Id.gt(after));
    let follows = follows.order_by_asc(Column::Id).limit(FOLLOWERS_PER_JOB as u64).all(tx).await?;
    if let Some(last) = follows.get(FOLLOWERS_PER_JOB - 1) {
        tx.record(Event::FollowersLeftToTell { post, after: last.id });
    }
    Ok(follows.iter().map(|follow| follow.member_id).collect())
}

/// Drops what the recipient has turned off, and what comes from or goes to a blocked member.
/// Of what is left, one act tells a member once.
async fn wanted<'a>(tx: &Transaction, mut notices: Vec<Notice<'a>>) -> Result<Vec<Notice<'a>>> {
    let both_ways = |notice: &Notice<'_>| {
        [Blocks(notice.recipient, notice.act.actor), Blocks(notice.act.actor, notice.recipient)]
    };
    let mut blocks = HashMap::new();
    for way in 0..2 {
        blocks.extend(
            Blocks::among(
                tx,
                &notices.iter().map(|notice| both_ways(notice)[way].clone()).collect::<Vec<_>>(),
            )
            .await?,
        );
    }
    let recipients = notices.iter().map(|notice| notice.recipient);
    let muted = tx
        .find_any::<muted_notification::Entity, _>(muted_notification::Column::MemberId, recipients)
        .await?;
    let muted: HashSet<_> = muted.iter().map(|row| (row.member_id, row.kind)).collect();
    notices.retain(|notice| {
        !muted.contains(&(notice.recipient, notice.kind))
            && !both_ways(notice).iter().any(|pair| blocks.contains_key(pair))
    });
    let mut told = HashSet::new();
    notices.retain(|notice| told.insert((notice.act_number, notice.recipient)));
    Ok(notices)
}

/// A row for each post, which counts the voters whom no notification has counted before.
async fn merged(tx: &Transaction, upvotes: Vec<Notice<'_>>) -> Result<Vec<ActiveModel>> {
    let key = |notice: &Notice<'_>| Some((notice.act.post?.id, notice.act.actor));
    let rows = upvotes.iter().filter_map(key).map(|(post_id, voter_id)| {
        notified_upvote::Model { post_id, voter_id }.into_active_model()
    });
    let new = tx.upsert_all(rows.collect(), OnConflict::new().do_nothing().to_owned()).await?;
    let mut new: HashSet<_> = new.iter().map(|row| (row.post_id, row.voter_id)).collect();
    let mut by_post = BTreeMap::new();
    for (key, notice) in upvotes.iter().filter_map(|notice| Some((key(notice)?, notice))) {
        if new.remove(&key) {
            let count = by_post.get(&key.0).map_or(0, |(count, _)| *count);
            by_post.insert(key.0, (count + 1, notice));
        }
    }
    Ok(by_post.into_values().map(|(count, latest)| latest.row(tx, count)).collect())
}
