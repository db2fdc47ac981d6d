//! What a post was: its revisions, and itself once deleted.

use std::sync::Arc;

use async_graphql::{Context, Enum, ID, Object};
use entity::post::Model;
use features::posts::lookups::Text;
use features::posts::revisions::{EarlierRevision, RevisionBody, RevisionSummary};
use platform::error::Result;
use platform::page::{Page, Place};

use super::{body_text, question, text};
use crate::connection::{List, RevisionConnection, Slice};
use crate::context::Execution;
use crate::id::{self, GlobalId};
use crate::types::date_time::DateTime;
use crate::types::{Nullable, wraps};
use crate::viewer_attributes::ViewerAttribute;

const REVISIONS: List = List { label: "revisions", sort_keys: 1 };

/// Revisions are numbered from 1 without gaps, so a page of them needs no query.
pub async fn revisions(
    execution: &Execution,
    post: &Arc<Model>,
    first: Option<i32>,
    after: Option<String>,
) -> Result<RevisionConnection> {
    let window = REVISIONS.window(first, after)?;
    let before = window.after.as_ref().map_or(i64::MAX, Place::id);
    let numbers = (1..=post.revision).rev().filter(|number| i64::from(*number) < before);
    let numbers: Vec<_> = numbers.take(window.first as usize + 1).collect();
    let page = Page::new(
        numbers.iter().map(|number| Place([i64::from(*number)][..].into())).collect(),
        &window,
    );

    let keys = numbers[..page.places.len()]
        .iter()
        .map(|&number| EarlierRevision { post: post.id, number });
    let rows = execution.loaders.load_many(keys.collect()).await?;
    let nodes = rows.into_iter().map(|earlier| Some(Revision { post: post.clone(), earlier }));
    Ok(RevisionConnection(Slice::new(REVISIONS, &window, Some(Arc::new(page)), nodes.collect())))
}

pub struct Revision {
    post: Arc<Model>,
    /// `None` for the current one.
    earlier: Option<Arc<RevisionSummary>>,
}

impl Revision {
    /// Those of these versions that an edit has replaced.
    pub async fn earlier(
        execution: &Execution,
        post: &Arc<Model>,
        numbers: impl IntoIterator<Item = i32>,
    ) -> Result<Vec<Self>> {
        let numbers = numbers.into_iter().filter(|number| *number < post.revision);
        let keys = numbers.map(|number| EarlierRevision { post: post.id, number });
        let rows = execution.loaders.load_many(keys.collect()).await?.into_iter().flatten();
        Ok(rows.map(|row| Self { post: post.clone(), earlier: Some(row) }).collect())
    }

    fn was_hidden(&self) -> bool {
        self.earlier.as_ref().is_some_and(|row| row.is_hidden)
    }

    async fn is_readable(&self, execution: &Execution) -> Result<bool> {
        Ok(!self.was_hidden()
            || self.post.author_id.is_some_and(|author| execution.viewer_is(author))
            || execution.holds(ViewerAttribute::MayModerate).await?)
    }

    fn ordinal(&self) -> i32 {
        self.earlier.as_ref().map_or(self.post.revision, |row| row.number)
    }
}

/// One version of a post.
#[Object]
impl Revision {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        id::encode(id::REVISION, &[self.post.id.0, self.ordinal().into()]).into()
    }

    /// 1 for the post as it was first written.
    async fn number(&self) -> i32 {
        self.ordinal()
    }

    /// A moderator hid it. Its title, body and tags are then empty, except to its author and moderators.
    async fn is_hidden(&self) -> bool {
        self.was_hidden()
    }

    /// Plain text. Null unless the post is a question.
    async fn title(&self, ctx: &Context<'_>) -> Nullable<&str> {
        let title = self.earlier.as_ref().map_or(&self.post.title, |row| &row.title).as_deref()?;
        let is_readable = self.is_readable(Execution::of(ctx)).await;
        Some(is_readable.map(|is_readable| if is_readable { title } else { "" }))
    }

    /// Markdown.
    async fn body(&self, ctx: &Context<'_>) -> Result<String> {
        let execution = Execution::of(ctx);
        match &self.earlier {
            Some(_) if !self.is_readable(execution).await? => Ok(String::new()),
            Some(row) => {
                let key = RevisionBody(EarlierRevision { post: row.post_id, number: row.number });
                body_text(execution, &execution.loaders.load(key).await?.unwrap_or_default()).await
            }
            None => text(execution, &self.post, Text::PublicBody).await,
        }
    }

    /// The names of its tags.
    async fn tags(&self, ctx: &Context<'_>) -> Result<Vec<String>> {
        Ok(match &self.earlier {
            Some(_) if !self.is_readable(Execution::of(ctx)).await? => Vec::new(),
            Some(row) => row.tags.split_whitespace().map(str::to_owned).collect(),
            None => question::tags(Execution::of(ctx), &self.post)
                .await?
                .map(|tag| tag.name.clone())
                .collect(),
        })
    }

    /// When this version was written.
    async fn created_at(&self) -> DateTime {
        let current = self.post.edited_at.unwrap_or(self.post.created_at);
        DateTime(self.earlier.as_ref().map_or(current, |row| row.created_at))
    }
}

/// What a post is.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "entity::post::Kind")]
pub enum PostKind {
    /// A `Question`.
    Question,
    /// An `Answer`.
    Answer,
    /// A `Comment`.
    Comment,
}

wraps!(DeletedPost, Model);

/// A post that the viewer deleted, and may restore.
#[Object]
impl DeletedPost {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        id::encode("DeletedPost", &[self.0.id.0]).into()
    }

    /// The id that the post had, and has again once restored.
    async fn post_id(&self) -> ID {
        GlobalId::Post(self.0.id).into()
    }

    /// What it was.
    async fn kind(&self) -> PostKind {
        self.0.kind.into()
    }

    /// Plain text. Null unless it was a question.
    async fn title(&self) -> Option<&str> {
        self.0.title.as_deref()
    }

    /// Markdown.
    async fn body(&self, ctx: &Context<'_>) -> Result<String> {
        text(Execution::of(ctx), &self.0, Text::PublicBody).await
    }

    /// When it was posted.
    async fn created_at(&self) -> DateTime {
        DateTime(self.0.created_at)
    }
}
