//! The three kinds of post. Two macros declare the fields that they share, and name the imports
//! below, so the modules that use them import everything from here.

use std::borrow::Cow;
use std::sync::Arc;

use async_graphql::{Context, Enum, ID, Object};
use content::mentions;
use entity::PostId;
use entity::post::{Kind, Model, Visibility};
use features::accounts::members::MemberById;
use features::posts::access::{self, AnsweredByOthers};
use features::posts::lists::{ChildOrder, ChildPage};
use features::posts::lookups::{CreditOf, PostById, Text, TextOf, Version};
use features::votes;
use platform::error::{Error, Result};

use self::credit::Credit;
pub use self::history::{DeletedPost, PostKind, Revision};
pub use self::question::Question;
pub use self::replies::{Answer, Comment};
use super::date_time::DateTime;
use super::upload::body_text;
use super::{Commentable, Nullable, User, related, wraps};
use crate::connection::{CommentConnection, List, RevisionConnection, Slice};
use crate::context::Execution;
use crate::id::{GlobalId, ID_ENCODER};
use crate::staff::record::PostState;
use crate::viewer_attributes::ViewerAttribute;

/// A member's vote on a post.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "features::votes::Direction")]
pub enum VoteDirection {
    /// An upvote.
    Up,
    /// A downvote.
    Down,
    /// No vote.
    None,
}

/// Declares a kind of post: the fields that all kinds have, then its own.
macro_rules! post_object {
    ($(#[$description:meta])* $object:ident { $($own_fields:tt)* }) => {
        wraps!($object, Model);

        impl crate::shared::WrapsPost for $object {
            fn row(&self) -> &Arc<Model> {
                &self.0
            }
        }

        $(#[$description])*
        #[Object]
        impl $object {
            /// Opaque, and unique across all types.
            pub async fn id(&self) -> ID {
                GlobalId::Post(self.0.id).into()
            }

            $($own_fields)*

            /// VISIBLE, unless this is the payload of a post or an edit that was HELD for review.
            pub async fn state(&self) -> PostState {
                self.0.visibility.into()
            }

            /// Markdown as it was typed, to edit from. Null for everyone but its author.
            pub async fn source_body(&self, ctx: &Context<'_>) -> Nullable<String> {
                source(Execution::of(ctx), &self.0, Text::SourceBody).await
            }

            /// Markdown, with listed words masked.
            pub async fn body(&self, ctx: &Context<'_>) -> Result<String> {
                text(Execution::of(ctx), &self.0, Text::PublicBody).await
            }

            /// Sanitised HTML.
            pub async fn body_html(&self, ctx: &Context<'_>) -> Result<String> {
                text(Execution::of(ctx), &self.0, Text::Html).await
            }

            /// Null when the account is gone.
            pub async fn author(&self, ctx: &Context<'_>) -> Nullable<User> {
                related(Execution::of(ctx), self.0.author_id.map(MemberById)).await
            }

            /// Where an imported post came from. Its licence asks that this be shown with it.
            pub async fn credit(&self, ctx: &Context<'_>) -> Nullable<Credit> {
                related(Execution::of(ctx), Some(CreditOf(self.0.id))).await
            }

            /// The `clientKey` that it was posted with. Null for everyone but its author.
            pub async fn client_key(&self, ctx: &Context<'_>) -> Option<&str> {
                let key = self.0.client_key.as_deref()?;
                Execution::of(ctx).viewer_is(self.0.author_id?).then_some(key)
            }

            /// When it was posted.
            pub async fn created_at(&self) -> DateTime {
                DateTime(self.0.created_at)
            }

            /// When it was last edited. Null if never.
            pub async fn edited_at(&self) -> Option<DateTime> {
                self.0.edited_at.map(DateTime)
            }

            /// 1 at first, and one more with each edit.
            pub async fn revision(&self) -> i32 {
                self.0.revision
            }

            /// Every version of it, the current one first.
            pub async fn revisions(
                &self,
                ctx: &Context<'_>,
                #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
                #[graphql(desc = "The cursor to start after.")] after: Option<String>,
            ) -> Result<RevisionConnection> {
                Box::pin(history::revisions(Execution::of(ctx), &self.0, first, after)).await
            }

            /// Whether the viewer has saved it.
            pub async fn viewer_has_bookmarked(&self, ctx: &Context<'_>) -> Result<bool> {
                Execution::of(ctx).holds(ViewerAttribute::BookmarkOn(self.0.id)).await
            }

            /// Whether the viewer may edit it.
            pub async fn viewer_can_edit(&self, ctx: &Context<'_>) -> Result<bool> {
                Box::pin(viewer_can_change(Execution::of(ctx), &self.0)).await
            }

            /// Whether the viewer may delete it.
            pub async fn viewer_can_delete(&self, ctx: &Context<'_>) -> Result<bool> {
                viewer_can_delete(Execution::of(ctx), &self.0).await
            }

            /// Whether the viewer may vote on it.
            pub async fn viewer_can_vote(&self, ctx: &Context<'_>) -> bool {
                Execution::of(ctx).viewer_may(|is| votes::may_vote(&self.0, is))
            }

            /// How many voted it up.
            pub async fn upvote_count(&self) -> i32 {
                self.0.upvotes
            }

            /// How many voted it down.
            pub async fn downvote_count(&self) -> i32 {
                self.0.downvotes
            }

            /// Upvotes minus downvotes.
            pub async fn score(&self) -> i32 {
                self.0.score
            }

            /// NONE for a visitor who is not signed in.
            pub async fn viewer_vote(&self, ctx: &Context<'_>) -> Result<VoteDirection> {
                Execution::of(ctx).viewer_vote(self.0.id).await.map(Into::into)
            }
        }
    };
}

/// As `post_object`, for the kinds that have comments under them.
macro_rules! commentable_object {
    ($(#[$description:meta])* $object:ident { $($own_fields:tt)* }) => {
        post_object! {
            $(#[$description])*
            $object {
                $($own_fields)*

                /// How many comments it has, replies included.
                pub async fn comment_count(&self) -> i32 {
                    self.0.comment_count
                }

                /// Oldest first, replies among them.
                async fn comments(
                    &self,
                    ctx: &Context<'_>,
                    #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
                    #[graphql(desc = "The cursor to start after.")] after: Option<String>,
                ) -> Result<CommentConnection> {
                    let page = children(ctx, &self.0, Kind::Comment, ChildOrder::Oldest, first, after);
                    Box::pin(page).await.map(CommentConnection)
                }
            }
        }
    };
}

mod credit;
mod history;
mod question;
mod replies;

pub async fn text(execution: &Execution, post: &Model, part: Text) -> Result<String> {
    let text = execution.loaders.load(TextOf(Version::of(post), part)).await?;
    let text = text.ok_or_else(|| Error::internal("a post has no text"))?;
    let text =
        if part == Text::Html { with_mention_links(execution, &text) } else { Cow::from(&**text) };
    body_text(execution, &text).await
}

pub fn with_mention_links<'a>(execution: &Execution, html: &'a str) -> Cow<'a, str> {
    let address =
        |member| format!("{}/members/{}", execution.site().public_url, (ID_ENCODER.member)(member));
    mentions::with_addresses(html, address).map_or(html.into(), Cow::Owned)
}

async fn source(execution: &Execution, post: &Model, part: Text) -> Nullable<String> {
    if execution.viewer_is(post.author_id?) {
        Some(Box::pin(text(execution, post, part)).await)
    } else {
        None
    }
}

async fn viewer_can_change(execution: &Execution, post: &Model) -> Result<bool> {
    Ok(execution.viewer_may(|is| access::may_change(post, is))
        && post.visibility == Visibility::Visible
        && execution
            .loaders
            .load(PostById(post.thread_id()))
            .await?
            .is_some_and(|thread| !thread.is_locked))
}

async fn viewer_can_delete(execution: &Execution, post: &Model) -> Result<bool> {
    Ok(viewer_can_change(execution, post).await?
        && (post.answer_count == 0
            || execution.loaders.load(AnsweredByOthers(post.id)).await?.is_none()))
}

async fn children<N: From<Arc<Model>>>(
    ctx: &Context<'_>,
    parent: &Model,
    kind: Kind,
    order: ChildOrder,
    first: Option<i32>,
    after: Option<String>,
) -> Result<Slice<N>> {
    let list = match (kind, order) {
        (Kind::Comment, _) => List { label: "comments", sort_keys: 2 },
        (_, ChildOrder::Top) => List { label: "answers", sort_keys: 4 },
        (_, ChildOrder::Oldest) => List { label: "oldest-answers", sort_keys: 2 },
        (_, ChildOrder::Newest) => List { label: "newest-answers", sort_keys: 2 },
    };
    let count = if kind == Kind::Comment { parent.comment_count } else { parent.answer_count };
    let window = list.window(first, after)?;
    let page =
        (count > 0).then(|| ChildPage { parent: parent.id, kind, order, window: window.clone() });
    list.load(Execution::of(ctx), &window, page, |id| PostById(PostId(id))).await
}
