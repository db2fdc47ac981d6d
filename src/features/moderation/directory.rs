//! The administrators' lists of all members and all posts, the latest first. A search reads rows until
//! it has a page, since it must find what no index holds: addresses, and text that is out of sight.

use std::collections::HashMap;

use async_trait::async_trait;
use entity::member::{self, Role};
use entity::post::{self, Kind, Visibility};
use entity::{MemberId, credential, post_text};
use platform::cache::Scope;
use platform::clock;
use platform::db::{contains, each_key, finds_a_row, is_set};
use platform::error::Result;
use platform::page::{FreshList, Listing, Page, Window};
use platform::store::Lookup;
use sea_orm::sea_query::ExprTrait;
use sea_orm::{
    ColumnTrait, DatabaseConnection, EntityTrait, Iterable, Order, QueryFilter, QueryTrait,
};

use crate::posts::access;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemberPage {
    pub search: Option<String>,
    pub role: Option<Role>,
    pub only_suspended: bool,
    pub window: Window,
}

impl FreshList for MemberPage {
    fn window(&self) -> &Window {
        &self.window
    }

    fn listing(&self) -> Listing {
        use member::Column::{DisplayName, Id, IsErased, Role, SuspendedUntil, Username};
        let matches = |text: &str| {
            let contact = credential::Entity::find()
                .filter(credential::Column::MemberId.into_expr().eq(Id.into_expr()))
                .filter(
                    contains(credential::Column::EmailKey, text)
                        .or(contains(credential::Column::Phone, text)),
                );
            contains(Username, text)
                .or(contains(DisplayName, text))
                .or(finds_a_row(contact.into_query()))
        };
        let rows = member::Entity::find()
            .filter(IsErased.eq(false))
            .apply_if(self.role, |rows, role| rows.filter(Role.eq(role)))
            .apply_if(self.role.filter(|role| *role != member::Role::Member), |rows, _| {
                rows.filter(is_set(Role))
            })
            .apply_if(self.only_suspended.then(clock::now), |rows, now| {
                rows.filter(SuspendedUntil.gt(now)).filter(is_set(SuspendedUntil))
            })
            .apply_if(self.search.as_deref(), |rows, text| rows.filter(matches(text)));
        Listing { rows: rows.into_query(), keys: vec![Id.into_expr()], order: Order::Desc }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PostPage {
    pub search: Option<String>,
    pub kind: Option<Kind>,
    pub state: Option<Visibility>,
    pub author: Option<MemberId>,
    pub window: Window,
}

#[async_trait]
impl Lookup for PostPage {
    type Value = Page;

    fn scope(&self) -> Option<Scope> {
        None
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, Page>> {
        let mut pages = HashMap::new();
        for key in keys {
            pages.insert(key.clone(), key.read(db).await?);
        }
        Ok(pages)
    }
}

impl PostPage {
    /// An author's index is by kind and then by time, so their places have two keys.
    async fn read(&self, db: &DatabaseConnection) -> Result<Page> {
        let mut listing = self.listing();
        if self.author.is_none() {
            // With a state, the few posts in it lead.
            match self.kind.filter(|_| self.state.is_none_or(|it| it == Visibility::Visible)) {
                Some(kind) => {
                    let (is_kind, id) = access::kind_by_id(kind);
                    listing.rows.and_where(is_kind);
                    listing.keys = vec![id];
                }
                None => {
                    listing.rows.and_where_option(self.kind.map(access::is_kind));
                }
            }
            return listing.page(db, &self.window).await;
        }
        listing.rows.and_where(post::Column::Kind.into_expr().eq(each_key()));
        listing.keys.insert(0, post::Column::CreatedAt.into_expr());
        let kinds = Kind::iter().filter(|kind| self.kind.is_none_or(|only| only == *kind));
        listing.merged_page(db, kinds.map(|kind| kind as i64).collect(), &self.window).await
    }

    fn listing(&self) -> Listing {
        use post::Column::{AuthorId, Id, Visibility};
        use post_text::Column::{PostId, SourceBody, SourceTitle};
        let matches = |text: &str| {
            let own = post_text::Entity::find().filter(PostId.into_expr().eq(Id.into_expr()));
            finds_a_row(
                own.filter(contains(SourceTitle, text).or(contains(SourceBody, text))).into_query(),
            )
        };
        let rows = post::Entity::find()
            .apply_if(self.state, |rows, state| rows.filter(Visibility.eq(state)))
            .apply_if(self.state.filter(|state| *state != post::Visibility::Visible), |rows, _| {
                rows.filter(is_set(Visibility))
            })
            .apply_if(self.author, |rows, author| rows.filter(AuthorId.eq(author)))
            .apply_if(self.search.as_deref(), |rows, text| rows.filter(matches(text)));
        Listing { rows: rows.into_query(), keys: vec![Id.into_expr()], order: Order::Desc }
    }
}
