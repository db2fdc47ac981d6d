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

/// Something that a member did, which others may need to hear of.
struct Act<'a> {
    actor: MemberId,
    post: PostRef,
    /// The posts whose authors it is aimed at, and what they are told, if anything.
    addressed: [Option<PostId>; 2],
    kind: Option<Kind>,
    mentioned: &'a [MemberId],
}

impl<'a> Act<'a> {
    fn from_event(event: &'a Event) -> Option<Self> {
        let on = |post: PostRef, actor, kind| Self {
            actor,
            post,
            addressed: [Some(post.id), None],
            kind: Some(kind),
            mentioned: &[],
        };
        let under = |post: PostRef, actor, kind, mentioned| Self {
            actor,
            post,
            addressed: [post.parent, post.reply_to],
            kind,
            mentioned,
        };
        let act = match *event {
            Event::Posted { post, ref mentioned } => {
                let kind = match post.kind {
                    post::Kind::Question => None,
                    post::Kind::Answer => Some(Kind::Answer),
                    post::Kind::Comment => Some(Kind::Comment),
                };
                under(post, post.author?, kind, mentioned)
            }
            Event::Edited { post, editor, ref mentioned } => under(post, editor, None, mentioned),
            Event::Voted { post, voter, is_upvote: true, .. } => on(post, voter, Kind::Upvote),
            Event::AcceptanceChanged { post, asker, is_accepted: true } => {
                on(post, asker?, Kind::Accepted)
            }
            _ => return None,
        };
        (act.kind.is_some() || !act.mentioned.is_empty()).then_some(act)
    }

    /// `authors` holds the readable posts. Whoever a post is aimed at is not also told of a mention.
    fn recipients(&self, authors: &HashMap<PostId, Option<MemberId>>) -> Vec<(MemberId, Kind)> {
        if !authors.contains_key(&self.post.id) {
            return Vec::new();
        }
        let addressed: Vec<_> =
            self.addressed.iter().filter_map(|post| *authors.get(&(*post)?)?).collect();
        let mentioned = self.mentioned.iter().filter(|member| !addressed.contains(member));
        let told = addressed.iter().filter_map(|member| Some((*member, self.kind?)));
        let all = told.chain(mentioned.map(|member| (*member, Kind::Mention)));
        all.filter(|(member, _)| *member != self.actor).collect()
    }
}

async fn notify(tx: &Transaction, events: Vec<Event>) -> Result<()> {
    let acts: Vec<Act<'_>> = events.iter().filter_map(Act::from_event).collect();
    let involved =
        acts.iter().flat_map(|act| act.addressed.into_iter().flatten().chain([act.post.id]));
    let readable = access::find_all(tx, involved.collect()).await?;
    let authors = readable.into_iter().map(|post| (post.id, post.author_id)).collect();

    let mut rows = Vec::new();
    for act in &acts {
        rows.extend(act.recipients(&authors).into_iter().map(|(recipient, kind)| ActiveModel {
            id: NotSet,
            recipient_id: Set(recipient),
            kind: Set(kind),
            actor_id: Set(Some(act.actor)),
            post_id: Set(Some(act.post.id)),
            question_id: Set(Some(act.post.thread)),
            is_read: Set(false),
            created_at: Set(tx.now()),
        }));
    }
    if rows.is_empty() {
        return Ok(());
    }

    // One act tells a member once, even if a vote is repeated or an edit keeps a mention.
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
