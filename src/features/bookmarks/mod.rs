//! Posts that members save for later. Only their owner sees them.

pub(crate) mod feature;

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use async_trait::async_trait;
use entity::bookmark::{Column, Entity, Model};
use entity::{MemberId, PostId, post};
use platform::cache::Scope;
use platform::db::{Dialect, is_set};
use platform::error::Result;
use platform::page::{FreshList, Listing, Window};
use platform::rate_limit::Limit;
use platform::store::{Action, Lookup};
use sea_orm::sea_query::{ExprTrait, OnConflict};
use sea_orm::{
    ColumnTrait, DatabaseConnection, EntityTrait, IntoActiveModel, Order, QueryFilter, QueryTrait,
};

use crate::accounts::{Caller, gate};
use crate::events::{Event, Subject};
use crate::posts::access;
use crate::{ERASED_AT_ONCE, Services, Transaction};

const PER_MEMBER: Limit = Limit { name: "bookmark", attempts: 300, per: Duration::from_secs(60) };

pub async fn set(
    services: &Services,
    caller: &Caller,
    post: Option<PostId>,
    is_saved: bool,
) -> Result<post::Model> {
    let member = gate::member(services, caller, &PER_MEMBER).await?;
    services.store.write(SetBookmark { member, post, is_saved }).await
}

struct SetBookmark {
    member: MemberId,
    post: Option<PostId>,
    is_saved: bool,
}

#[async_trait]
impl Action<Event> for SetBookmark {
    type Output = post::Model;

    async fn run(&self, tx: &Transaction) -> Result<post::Model> {
        let post = access::require(tx, "postId", self.post).await?;
        if self.is_saved {
            let row = Model { member_id: self.member, post_id: post.id, created_at: tx.now() };
            let mut keep_first = OnConflict::columns([Column::MemberId, Column::PostId]);
            keep_first.do_nothing();
            Entity::insert(row.into_active_model())
                .on_conflict(keep_first)
                .exec_without_returning(tx)
                .await?;
        } else {
            Entity::delete_by_id((self.member, post.id)).exec(tx).await?;
        }
        tx.record(Event::BookmarksChanged { member: self.member });
        Ok(post)
    }
}

/// Drops some of a closed account's bookmarks, and tells whether there were any.
pub async fn forget(tx: &Transaction, member: MemberId) -> Result<bool> {
    let own = Entity::find().filter(Column::MemberId.eq(member));
    Ok(!tx.delete_some(own, ERASED_AT_ONCE).await?.is_empty())
}

/// Has a value if the member saved the post.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bookmarked(pub MemberId, pub PostId);

#[async_trait]
impl Lookup for Bookmarked {
    type Value = ();

    fn scope(&self) -> Option<Scope> {
        Subject::BookmarksOf(self.0).scope()
    }

    /// A request asks for one member and many posts; a live event, the other way round.
    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, ()>> {
        let (members, posts): (BTreeSet<_>, BTreeSet<_>) =
            keys.iter().map(|key| (key.0, key.1)).unzip();
        let saved = Entity::find()
            .filter(db.any_of(Column::MemberId, members))
            .filter(db.any_of(Column::PostId, posts));
        Ok(saved.all(db).await?.iter().map(|row| (Self(row.member_id, row.post_id), ())).collect())
    }
}

/// The last saved first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BookmarkPage {
    pub viewer: MemberId,
    pub window: Window,
}

impl FreshList for BookmarkPage {
    fn window(&self) -> &Window {
        &self.window
    }

    fn listing(&self) -> Listing {
        let mut rows = Entity::find().filter(Column::MemberId.eq(self.viewer)).into_query();
        rows.inner_join(post::Entity, post::Column::Id.into_expr().eq(Column::PostId.into_expr()));
        rows.and_where(access::readable()).and_where(is_set(Column::PostId));
        Listing {
            rows,
            keys: vec![Column::CreatedAt.into_expr(), Column::PostId.into_expr()],
            order: Order::Desc,
        }
    }
}
