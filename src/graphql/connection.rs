//! Relay connections, written once for every list.

use std::sync::Arc;

use async_graphql::{Context, Object, SimpleObject};
use platform::error::{Error, Result};
use platform::page::{DEFAULT_SIZE, MAX_SIZE, Page, Place, Window};
use platform::store::Lookup;

use super::context::Execution;
use super::id;
use super::lifting::{BarPath, Lift};
use super::shared::Shared;
use super::staff::admin::{MemberRecord, Word};
use super::staff::audit::AuditEntry;
use super::staff::record::PostRecord;
use super::staff::review::ReviewCase;
use super::staff::webhook::WebhookDelivery;
use super::types::{
    Answer, Comment, Conversation, DeletedPost, Image, Message, Notification, Post, Question,
    ReputationChange, Revision, Tag, TimelineItem, User,
};

/// A list in one order. A cursor fits only the list that made it.
#[derive(Clone, Copy)]
pub struct List {
    pub label: &'static str,
    pub sort_keys: usize,
}

impl List {
    pub fn window(self, first: Option<i32>, after: Option<String>) -> Result<Window> {
        let first = first.map_or(Some(DEFAULT_SIZE), |first| {
            u32::try_from(first).ok().filter(|first| *first <= MAX_SIZE)
        });
        let first = first
            .ok_or_else(|| Error::BadInput(format!("`first` is a number from 0 to {MAX_SIZE}.")))?;
        let after = after
            .map(|cursor| id::decode_cursor(&cursor, self.label, self.sort_keys))
            .transpose()?;
        Ok(Window { first, after: after.map(Place) })
    }

    /// The page that a field's arguments ask for.
    pub async fn page<P: Lookup<Value = Page>, R: Lookup, N: From<Arc<R::Value>>>(
        self,
        ctx: &Context<'_>,
        first: Option<i32>,
        after: Option<String>,
        page_key: impl FnOnce(Window) -> P,
        row_key: impl Fn(i64) -> R,
    ) -> Result<Slice<N>> {
        let window = self.window(first, after)?;
        self.load(Execution::of(ctx), &window, Some(page_key(window.clone())), row_key).await
    }

    /// Loads a page, if there is one to ask for, and then its rows by `row_key`.
    pub async fn load<P: Lookup<Value = Page>, R: Lookup, N: From<Arc<R::Value>>>(
        self,
        execution: &Execution,
        window: &Window,
        page_key: Option<P>,
        row_key: impl Fn(i64) -> R,
    ) -> Result<Slice<N>> {
        let page = match page_key {
            Some(key) => execution.loaders.load(key).await?,
            None => None,
        };
        let keys =
            page.iter().flat_map(|page| &page.places).map(|place| row_key(place.id())).collect();
        let nodes =
            execution.loaders.load_many(keys).await?.into_iter().map(|row| row.map(N::from));
        Ok(Slice::new(self, window, page, nodes.collect()))
    }
}

/// A page with its rows. A row that has gone since the page was read is `None`.
pub struct Slice<N> {
    list: List,
    has_previous: bool,
    page: Option<Arc<Page>>,
    nodes: Vec<Option<N>>,
}

impl<N> Slice<N> {
    pub fn new(
        list: List,
        window: &Window,
        page: Option<Arc<Page>>,
        nodes: Vec<Option<N>>,
    ) -> Self {
        Self { list, has_previous: window.after.is_some(), page, nodes }
    }

    pub fn into_first(self) -> Option<N> {
        self.nodes.into_iter().next()?
    }

    fn places(&self) -> &[Place] {
        self.page.as_ref().map_or(&[], |page| &page.places)
    }

    fn cursor(&self, place: &Place) -> String {
        id::encode(self.list.label, &place.0)
    }

    pub fn edges(&self) -> impl Iterator<Item = (String, &N)> {
        self.places()
            .iter()
            .zip(&self.nodes)
            .filter_map(|(place, node)| Some((self.cursor(place), node.as_ref()?)))
    }

    pub fn page_info(&self) -> PageInfo {
        PageInfo {
            has_previous_page: self.has_previous,
            has_next_page: self.page.as_ref().is_some_and(|page| page.has_more),
            start_cursor: self.places().first().map(|place| self.cursor(place)),
            end_cursor: self.places().last().map(|place| self.cursor(place)),
        }
    }
}

/// Where a page stands in its list.
#[derive(SimpleObject)]
pub struct PageInfo {
    /// Whether this page was asked for with `after`.
    has_previous_page: bool,
    /// Whether more items follow.
    has_next_page: bool,
    /// The first item's cursor. Null for an empty page.
    start_cursor: Option<String>,
    /// Pass this as `after` for the next page. Null for an empty page.
    end_cursor: Option<String>,
}

type Plain<'a, N> = &'a N;

macro_rules! connection {
    ($node:ident, $connection:ident, $edge:ident) => {
        connection!(Plain<$node>, $connection, $edge);
    };
    ($item:ident<$node:ident>, $connection:ident, $edge:ident) => {
        pub struct $connection(pub Slice<$node>);

        /// One page of a list.
        #[Object]
        impl $connection {
            /// The items with their cursors.
            async fn edges(&self) -> Vec<$edge<'_>> {
                self.0.edges().map(|(cursor, node)| $edge { cursor, node: node.into() }).collect()
            }

            /// The items alone.
            async fn nodes(&self) -> Vec<$item<'_, $node>> {
                self.0.nodes.iter().flatten().map(Into::into).collect()
            }

            /// Where this page stands in the list.
            async fn page_info(&self) -> PageInfo {
                self.0.page_info()
            }
        }

        /// An item and its place in a list.
        #[derive(SimpleObject)]
        pub struct $edge<'a> {
            /// Pass this as `after` for the items that follow.
            cursor: String,
            /// The item.
            node: $item<'a, $node>,
        }
    };
}

connection!(AuditEntry, AuditEntryConnection, AuditEntryEdge);
connection!(MemberRecord, MemberRecordConnection, MemberRecordEdge);
connection!(PostRecord, PostRecordConnection, PostRecordEdge);
connection!(ReviewCase, ReviewCaseConnection, ReviewCaseEdge);
connection!(WebhookDelivery, WebhookDeliveryConnection, WebhookDeliveryEdge);
connection!(Word, WordConnection, WordEdge);
connection!(Shared<Question>, QuestionConnection, QuestionEdge);
connection!(Shared<Answer>, AnswerConnection, AnswerEdge);
connection!(Shared<Comment>, CommentConnection, CommentEdge);
connection!(Notification, NotificationConnection, NotificationEdge);
connection!(Post, PostConnection, PostEdge);
connection!(Revision, RevisionConnection, RevisionEdge);
connection!(DeletedPost, DeletedPostConnection, DeletedPostEdge);
connection!(Tag, TagConnection, TagEdge);
connection!(ReputationChange, ReputationChangeConnection, ReputationChangeEdge);
connection!(User, UserConnection, UserEdge);
connection!(Conversation, ConversationConnection, ConversationEdge);
connection!(Message, MessageConnection, MessageEdge);
connection!(TimelineItem, TimelineItemConnection, TimelineItemEdge);
connection!(Image, ImageConnection, ImageEdge);
connection!(Lift, LiftConnection, LiftEdge);
connection!(BarPath, BarPathConnection, BarPathEdge);
