//! Turns events from the outbox into notifications.

use std::collections::HashMap;

use entity::notification::{ActiveModel, Column, Entity, Kind};
use entity::{MemberId, PostId, post};
use sea_orm::sea_query::OnConflict;
use sea_orm::{EntityTrait, NotSet, Set};

use crate::events::{Event, PostRef};
use crate::features::Transaction;
use crate::features::posts::access;
use crate::platform::error::Result;
use crate::platform::store::Handler;

pub const HANDLER: Handler<Event> = Handler {
    name: "notifications",
    wants: |event| Act::from_event(event).is_some(),
    handle: |tx, events| Box::pin(notify(tx, events)),
};

/// Something that a member did to another's post.
struct Act {
    kind: Kind,
    actor: MemberId,
    post: PostRef,
}

impl Act {
    fn from_event(event: &Event) -> Option<Self> {
        match *event {
            Event::Posted { post } => {
                let kind = match post.kind {
                    post::Kind::Question => return None,
                    post::Kind::Answer => Kind::Answer,
                    post::Kind::Comment => Kind::Comment,
                };
                Some(Self { kind, actor: post.author?, post })
            }
            Event::Voted { post, voter, is_upvote: true, .. } => {
                Some(Self { kind: Kind::Upvote, actor: voter, post })
            }
            _ => None,
        }
    }

    /// The posts whose authors are told.
    fn addressed(&self) -> [Option<PostId>; 2] {
        match self.kind {
            Kind::Upvote => [Some(self.post.id), None],
            Kind::Answer | Kind::Comment => [self.post.parent, self.post.reply_to],
        }
    }
}

async fn notify(tx: &Transaction, events: Vec<Event>) -> Result<()> {
    let acts: Vec<Act> = events.iter().filter_map(Act::from_event).collect();
    let involved = acts.iter().flat_map(|act| {
        act.addressed().into_iter().flatten().chain([act.post.id, act.post.thread])
    });
    let readable = access::find_all(tx, involved.collect()).await?;
    let authors: HashMap<_, _> =
        readable.into_iter().map(|post| (post.id, post.author_id)).collect();

    let mut rows = Vec::new();
    for act in &acts {
        if !(authors.contains_key(&act.post.id) && authors.contains_key(&act.post.thread)) {
            continue;
        }
        let recipients = act.addressed().into_iter().filter_map(|post| *authors.get(&post?)?);
        rows.extend(recipients.filter(|member| *member != act.actor).map(|recipient| {
            ActiveModel {
                id: NotSet,
                recipient_id: Set(recipient),
                kind: Set(act.kind),
                actor_id: Set(Some(act.actor)),
                post_id: Set(Some(act.post.id)),
                question_id: Set(Some(act.post.thread)),
                is_read: Set(false),
                created_at: Set(tx.now()),
            }
        }));
    }
    if rows.is_empty() {
        return Ok(());
    }

    // One act tells a member once, even if a vote is withdrawn and repeated.
    let mut once =
        OnConflict::columns([Column::PostId, Column::Kind, Column::ActorId, Column::RecipientId]);
    once.do_nothing();
    let mut added = Entity::insert_many(rows).on_conflict(once).exec_with_returning(tx).await?;
    added.sort_by_key(|row| row.id);
    for row in added {
        tx.record(Event::Notified { recipient: row.recipient_id, notification: row.id });
    }
    Ok(())
}
