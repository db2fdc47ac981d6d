//! Which posts have changed, and wait to be indexed again.

use std::collections::BTreeSet;

use entity::post::{self, Kind};
use entity::search_backlog::{ActiveModel, Column, Entity};
use entity::{Millis, PostId};
use platform::db::Dialect;
use platform::error::Result;
use platform::store::{Handler, waiting_for};
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{
    ColumnTrait, ConnectionTrait, EntityTrait, NotSet, QueryFilter, QueryOrder, QuerySelect, Set,
};

use crate::Transaction;
use crate::events::Event;
use crate::posts::access;

const AT_ONCE: usize = 500;

pub const HANDLER: Handler<Event> = Handler {
    name: "search",
    wants: |event| !changed_posts(event).is_empty() || outdated_answers(event).is_some(),
    handle: |tx, events| Box::pin(take_some(tx, events)),
};

fn changed_posts(event: &Event) -> Vec<PostId> {
    match event {
        Event::Posted { post, .. }
        | Event::Edited { post, .. }
        | Event::Deleted { post, .. }
        | Event::Restored { post, .. }
            if post.kind == Kind::Comment =>
        {
            Vec::new()
        }
        // A post that was held is no longer new when it is posted.
        Event::Posted { post, .. } | Event::Edited { post, .. } => vec![post.id],
        _ => event.moved_posts(),
    }
}

/// An answer's time and id.
type Age = (Millis, PostId);

/// The question, and the answer to start after. Their documents repeat its title and tags.
fn outdated_answers(event: &Event) -> Option<(PostId, Age)> {
    match *event {
        Event::Edited { post, is_body_only: false, .. } if post.kind == Kind::Question => {
            Some((post.id, (Millis::MIN, PostId(0))))
        }
        Event::AnswersLeftToIndex { question, after } => Some((question, after)),
        _ => None,
    }
}

/// Oldest first.
async fn answers(
    db: &impl ConnectionTrait,
    question: PostId,
    after: Age,
    most: Option<u64>,
) -> Result<Vec<Age>> {
    use post::Column::{CreatedAt, Id, ParentId};
    let after = Expr::tuple([Expr::val(after.0), Expr::val(after.1)]);
    let answers = post::Entity::find()
        .select_only()
        .columns([CreatedAt, Id])
        .filter(ParentId.eq(question))
        .filter(access::is_kind(Kind::Answer))
        .filter(Expr::tuple([CreatedAt.into_expr(), Id.into_expr()]).gt(after))
        .order_by_asc(CreatedAt)
        .order_by_asc(Id);
    Ok(answers.limit(most).into_tuple().all(db).await?)
}

async fn take_some(tx: &Transaction, events: Vec<Event>) -> Result<usize> {
    let (mut changed, mut taken) = (Vec::new(), 0);
    for event in &events {
        changed.extend(changed_posts(event));
        if let Some((question, after)) = outdated_answers(event) {
            let answers = answers(tx, question, after, Some(AT_ONCE as u64)).await?;
            if let Some(&after) = answers.get(AT_ONCE - 1) {
                tx.record(Event::AnswersLeftToIndex { question, after });
            }
            changed.extend(answers.iter().map(|(_, answer)| answer));
        }
        taken += 1;
        if changed.len() >= AT_ONCE {
            break;
        }
    }
    add(tx, changed.into_iter().collect()).await.map(|()| taken)
}

/// A post waits once. One that waited already goes to the end, as its old text may just have been read.
pub(super) async fn add(tx: &Transaction, posts: BTreeSet<PostId>) -> Result<()> {
    Entity::delete_many().filter(tx.any_of(Column::PostId, posts.iter().copied())).exec(tx).await?;
    let row = |post| ActiveModel { id: NotSet, post_id: Set(post) };
    Ok(tx.insert_all(posts.into_iter().map(row).collect()).await?)
}

/// Those in the backlog, and those that jobs will add to it.
pub(super) async fn waiting(db: &impl ConnectionTrait) -> Result<BTreeSet<PostId>> {
    let mut posts: BTreeSet<_> =
        Entity::find().all(db).await?.iter().map(|row| row.post_id).collect();
    for event in waiting_for(db, &HANDLER).await? {
        posts.extend(changed_posts(&event));
        if let Some((question, after)) = outdated_answers(&event) {
            posts
                .extend(answers(db, question, after, None).await?.iter().map(|(_, answer)| answer));
        }
    }
    Ok(posts)
}
