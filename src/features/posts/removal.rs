//! An author deletes a post, or restores it. What stands under it goes and returns with it.

use std::collections::HashMap;

use async_trait::async_trait;
use entity::post::{Column, Entity, Kind, Model, Visibility};
use entity::{MemberId, PostId};
use platform::cache::Scope;
use platform::db::Dialect;
use platform::error::{Error, Mistake, Result};
use platform::page::{FreshList, Listing, Window};
use platform::store::{Action, Lookup};
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, DatabaseConnection, EntityTrait, Order, QueryFilter, QueryTrait};

use super::access::{self, AnsweredByOthers};
use super::{CHANGES_PER_MEMBER, accept, cascade, rows, tags, withholding};
use crate::accounts::{Caller, gate};
use crate::events::Event;
use crate::{Services, Transaction};

pub async fn delete(services: &Services, caller: &Caller, post: Option<PostId>) -> Result<Model> {
    let member = gate::member(services, caller, &CHANGES_PER_MEMBER).await?;
    services.store.write(Delete { member, post }).await
}

pub async fn restore(services: &Services, caller: &Caller, post: Option<PostId>) -> Result<Model> {
    let member = gate::member(services, caller, &CHANGES_PER_MEMBER).await?;
    services.store.write(Restore { member, post }).await
}

async fn find_deleted(
    tx: &Transaction,
    member: MemberId,
    post: Option<PostId>,
) -> Result<Option<Model>> {
    Ok(access::deleted_by(member).filter(tx.any_of(Column::Id, post)).one(tx).await?)
}

struct Delete {
    member: MemberId,
    post: Option<PostId>,
}

#[async_trait]
impl Action<Event> for Delete {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        if let Some(already) = find_deleted(tx, self.member, self.post).await? {
            return Ok(already);
        }
        let post = withholding::require_in_sight(tx, self.member, self.post).await?;
        if !access::may_change(&post, |member| member == self.member) {
            return Err(Error::Forbidden("Only its author may delete a post."));
        }
        access::refuse_if_locked(&access::thread_of(tx, &post).await?)?;
        if !AnsweredByOthers::among(tx, vec![post.id.0]).await?.is_empty() {
            return Err(Mistake::invalid(
                "postId",
                "Others have answered this question, so it stays.",
            )
            .into());
        }
        take_down(tx, post, Visibility::Deleted).await
    }
}

/// Makes a post deleted, held or hidden, whatever its state.
pub(super) async fn take_down(
    tx: &Transaction,
    mut post: Model,
    state: Visibility,
) -> Result<Model> {
    set_state(tx, vec![post.id], state).await?;
    if !matches!(post.visibility, Visibility::Visible | Visibility::UnderRemoved) {
        return Ok(Model { visibility: state, ..post });
    }
    if post.is_accepted
        && let Some(question) = Entity::find_by_id(post.thread_id()).one(tx).await?
    {
        post = accept::flip(tx, &question, post).await?;
    }
    let under = cascade::follow(tx, post.id).await?;
    recount(tx, &post, -1).await?;
    tx.record(Event::Deleted { post: (&post).into(), under });
    Ok(Model { visibility: state, ..post })
}

/// The reverse, but for the event. Also returns the posts that came back with it. If its parent is out
/// of sight, it waits to return with that.
pub(super) async fn bring_back(tx: &Transaction, post: Model) -> Result<(Model, Vec<PostId>)> {
    recount(tx, &post, 1).await?;
    let is_orphan = post.parent_id.is_some() && access::find(tx, post.parent_id).await?.is_none();
    let visibility = if is_orphan { Visibility::UnderRemoved } else { Visibility::Visible };
    set_state(tx, vec![post.id], visibility).await?;
    let under = cascade::follow(tx, post.id).await?;
    Ok((Model { visibility, ..post }, under))
}

struct Restore {
    member: MemberId,
    post: Option<PostId>,
}

#[async_trait]
impl Action<Event> for Restore {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        let Some(post) = find_deleted(tx, self.member, self.post).await? else {
            let already = access::require(tx, "postId", self.post).await?;
            let is_own = access::may_change(&already, |member| member == self.member);
            return if is_own {
                Ok(already)
            } else {
                Err(Error::Forbidden("Only its author may restore a post."))
            };
        };
        if post.parent_id.is_some() && access::find(tx, post.parent_id).await?.is_none() {
            return Err(Mistake::invalid("postId", "The post that it stood under is gone.").into());
        }
        access::refuse_if_locked(&access::thread_of(tx, &post).await?)?;
        let (post, under) = bring_back(tx, post).await?;
        tx.record(Event::Restored { post: (&post).into(), under });
        Ok(post)
    }
}

pub(super) async fn set_state(
    tx: &Transaction,
    posts: Vec<PostId>,
    state: Visibility,
) -> Result<()> {
    let update = Entity::update_many().col_expr(Column::Visibility, Expr::val(state));
    update.filter(tx.any_of(Column::Id, posts)).exec(tx).await?;
    Ok(())
}

pub(super) async fn recount(tx: &Transaction, post: &Model, step: i32) -> Result<()> {
    match post.kind {
        Kind::Question => tags::recount(tx, post.id, step).await,
        Kind::Answer | Kind::Comment => {
            rows::count_on_parents(tx, std::slice::from_ref(post), step).await
        }
    }
}

/// The posts that a member deleted, latest written first. Private: ask only for the viewer's own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DeletedPage {
    pub viewer: MemberId,
    pub window: Window,
}

impl FreshList for DeletedPage {
    fn window(&self) -> &Window {
        &self.window
    }

    fn listing(&self) -> Listing {
        Listing {
            rows: access::deleted_by(self.viewer).into_query(),
            keys: vec![Column::Id.into_expr()],
            order: Order::Desc,
        }
    }
}

/// Ask only for the ids of a [`DeletedPage`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DeletedById(pub PostId);

#[async_trait]
impl Lookup for DeletedById {
    type Value = Model;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Model>> {
        let posts = db.find_any::<Entity, _>(Column::Id, keys.iter().map(|key| key.0)).await?;
        let deleted = posts.into_iter().filter(|post| post.visibility == Visibility::Deleted);
        Ok(deleted.map(|post| (Self(post.id), post)).collect())
    }
}
