//! Holding a post for review, or hiding it, and putting it back. To the rest of the site it is then
//! as if deleted: the same events say so, and all under it goes and returns with it.

use std::collections::HashMap;

use async_trait::async_trait;
use entity::post::{self, Visibility};
use entity::withheld_post::{Column, Entity, Model};
use entity::{MemberId, PostId, post_text};
use platform::cache::Scope;
use platform::db::Dialect;
use platform::error::{Mistake, Result};
use platform::page::{FreshList, Listing, Window};
use platform::store::Lookup;
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseConnection, EntityTrait, IntoActiveModel, Order,
    QueryFilter, QueryTrait,
};

use super::{accept, access, removal};
use crate::accounts::members;
use crate::events::Event;
use crate::{Store, Transaction};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// It was inserted in this transaction, and nobody has been told of it.
    HeldFromTheStart,
    Held,
    Hidden,
    Spam,
}

pub async fn withhold(
    tx: &Transaction,
    post: post::Model,
    cause: Cause,
    reason: &str,
) -> Result<post::Model> {
    let state = if matches!(cause, Cause::Hidden | Cause::Spam) {
        Visibility::Hidden
    } else {
        Visibility::Held
    };
    let earlier = Entity::delete_by_id(post.id).exec_with_returning(tx).await?;
    let row = Model {
        post_id: post.id,
        author_id: post.author_id,
        // Kept for when the spammer's removal is undone.
        reason: earlier
            .as_ref()
            .filter(|_| cause == Cause::Spam)
            .map_or(reason, |row| &row.reason)
            .into(),
        was: earlier
            .as_ref()
            .filter(|_| post.visibility == Visibility::Hidden)
            .map_or(post.visibility, |row| row.was),
        was_published: earlier
            .as_ref()
            .map_or(cause != Cause::HeldFromTheStart, |row| row.was_published),
        was_accepted: earlier.as_ref().map_or(post.is_accepted, |row| row.was_accepted),
        is_spam: cause == Cause::Spam,
    };
    tx.insert_all(vec![row.into_active_model()]).await?;
    match cause {
        Cause::HeldFromTheStart | Cause::Held => tx.record(Event::PostHeld { post: post.id }),
        Cause::Hidden => tx.record(Event::PostHidden { post: (&post).into() }),
        Cause::Spam => {}
    }
    if cause == Cause::HeldFromTheStart {
        removal::recount(tx, &post, -1).await?;
        removal::set_state(tx, vec![post.id], state).await?;
        return Ok(post::Model { visibility: state, ..post });
    }
    removal::take_down(tx, post, state).await
}

/// A moderator's leave to show a post that was held.
#[derive(Clone, Default)]
pub struct Approval {
    /// Those whom it names have yet to hear of it.
    mentioned: Vec<MemberId>,
}

impl Approval {
    /// A held post cannot be edited, so its text is read before the write.
    pub async fn of(store: &Store, post: Option<PostId>) -> Result<Self> {
        let texts =
            store.db.reader.find_any::<post_text::Entity, _>(post_text::Column::PostId, post);
        let Some(text) = texts.await?.pop() else { return Ok(Self::default()) };
        Ok(Self { mentioned: members::mentioned_in(store, text.html.into()).await? })
    }
}

/// Puts a post back as it was. One that was held before it was hidden is shown only with an approval.
pub async fn release(
    tx: &Transaction,
    post: post::Model,
    approval: Option<&Approval>,
) -> Result<post::Model> {
    let Some(row) = Entity::find_by_id(post.id).one(tx).await? else { return Ok(post) };
    if row.was == Visibility::Held && approval.is_none() {
        return withhold(tx, post, Cause::Held, &row.reason).await;
    }
    Entity::delete_by_id(post.id).exec(tx).await?;
    if row.was == Visibility::Deleted {
        return removal::take_down(tx, post, Visibility::Deleted).await;
    }
    let was_held = post.visibility == Visibility::Held || row.was == Visibility::Held;
    let (post, under) = removal::bring_back(tx, post).await?;
    let mentioned = approval.filter(|_| was_held).cloned().unwrap_or_default().mentioned;
    if !row.was_published {
        tx.record(Event::Posted { post: (&post).into(), mentioned });
        return Ok(post);
    }
    tx.record(Event::Restored { post: (&post).into(), under });
    // Those whom a held edit named have yet to hear of it. Nobody is told of one post twice.
    if let Some(editor) = post.author_id.filter(|_| !mentioned.is_empty()) {
        tx.record(Event::Edited { post: (&post).into(), editor, mentioned, is_body_only: true });
    }
    if row.was_accepted { accept_again(tx, post).await } else { Ok(post) }
}

/// The readable post that a member wants to change. Its author is told if it is withheld.
pub(super) async fn require_in_sight(
    db: &impl ConnectionTrait,
    member: MemberId,
    id: Option<PostId>,
) -> Result<post::Model> {
    if let Some(post) = access::find(db, id).await? {
        return Ok(post);
    }
    let withheld = db.find_any::<Entity, _>(Column::PostId, id).await?;
    if withheld.iter().any(|row| row.author_id == Some(member)) {
        return Err(Mistake::not_found(
            "postId",
            "This post is held or hidden, so it cannot be changed.",
        )
        .into());
    }
    Err(access::no_such_post("postId").into())
}

/// Unless the asker has accepted another meanwhile.
async fn accept_again(tx: &Transaction, answer: post::Model) -> Result<post::Model> {
    let rival = accept::accepted_answer(tx, answer.thread_id()).await?;
    match post::Entity::find_by_id(answer.thread_id()).one(tx).await? {
        Some(question) if rival.is_none() => accept::flip(tx, &question, answer).await,
        _ => Ok(answer),
    }
}

/// Why a post is held or hidden. For its author and the staff alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ReasonOf(pub PostId);

#[async_trait]
impl Lookup for ReasonOf {
    type Value = String;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, String>> {
        let rows = db.find_any::<Entity, _>(Column::PostId, keys.iter().map(|key| key.0)).await?;
        Ok(rows.into_iter().map(|row| (Self(row.post_id), row.reason)).collect())
    }
}

/// The last written first. Private: ask only for the viewer's own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WithheldPage {
    pub viewer: MemberId,
    pub window: Window,
}

impl FreshList for WithheldPage {
    fn window(&self) -> &Window {
        &self.window
    }

    fn listing(&self) -> Listing {
        Listing {
            rows: Entity::find().filter(Column::AuthorId.eq(self.viewer)).into_query(),
            keys: vec![Column::PostId.into_expr()],
            order: Order::Desc,
        }
    }
}

platform::row_by_id!(
    /// In any state. For its author and the staff alone.
    AnyPost(PostId) => post::Entity, post::Column::Id, post::Model
);
