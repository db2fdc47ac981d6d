use std::sync::Arc;

use async_graphql::{Context, Enum, ID, Object};
use entity::PostId;
use entity::post::{Kind, Model};

use super::date_time::DateTime;
use super::interfaces::Commentable;
use super::{Nullable, Tag, User, related, wraps};
use crate::features::accounts::members::MemberById;
use crate::features::posts::lists::ChildPage;
use crate::features::posts::lookups::{CreditOf, PostById, TextOf};
use crate::features::posts::tags::{TagById, TagIdsOf};
use crate::graphql::connection::{AnswerConnection, CommentConnection, List, Slice};
use crate::graphql::context::Execution;
use crate::graphql::id::GlobalId;
use crate::platform::error::{Error, Result};

/// A member's vote on a post.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "crate::features::votes::Direction")]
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

        $(#[$description])*
        #[Object]
        impl $object {
            /// Opaque, and unique across all types.
            pub async fn id(&self) -> ID {
                GlobalId::Post(self.0.id).into()
            }

            $($own_fields)*

            /// Markdown.
            async fn body(&self, ctx: &Context<'_>) -> Result<String> {
                text(Execution::of(ctx), self.0.id, |text| text.public_body()).await
            }

            /// Sanitised HTML.
            async fn body_html(&self, ctx: &Context<'_>) -> Result<String> {
                text(Execution::of(ctx), self.0.id, |text| &text.html).await
            }

            /// Null when the account is gone.
            async fn author(&self, ctx: &Context<'_>) -> Nullable<User> {
                related(Execution::of(ctx), self.0.author_id.map(MemberById)).await
            }

            /// Where an imported post came from. Its licence asks that this be shown with it.
            async fn credit(&self, ctx: &Context<'_>) -> Nullable<Credit> {
                related(Execution::of(ctx), Some(CreditOf(self.0.id))).await
            }

            /// The `clientKey` that it was posted with. Null for everyone but its author.
            async fn client_key(&self, ctx: &Context<'_>) -> Option<&str> {
                let key = self.0.client_key.as_deref()?;
                Execution::of(ctx).viewer_is(self.0.author_id?).then_some(key)
            }

            /// When it was posted.
            async fn created_at(&self) -> DateTime {
                DateTime(self.0.created_at)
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
                    Box::pin(children(ctx, &self.0, Kind::Comment, first, after)).await.map(CommentConnection)
                }
            }
        }
    };
}

commentable_object! {
    /// The post that starts a thread.
    Question {
        /// Plain text.
        async fn title(&self) -> &str {
            self.0.title.as_deref().unwrap_or_default()
        }

        /// Plain text, at most 200 characters.
        async fn excerpt(&self) -> &str {
            self.0.excerpt.as_deref().unwrap_or_default()
        }

        /// In the order that the author gave them.
        async fn tags(&self, ctx: &Context<'_>) -> Result<Vec<Tag>> {
            let loaders = &Execution::of(ctx).loaders;
            let Some(ids) = loaders.load(TagIdsOf(self.0.id)).await? else { return Ok(Vec::new()) };
            let tags = loaders.load_many(ids.iter().copied().map(TagById).collect()).await?;
            Ok(tags.into_iter().flatten().map(Tag::from).collect())
        }

        /// How many answers it has.
        async fn answer_count(&self) -> i32 {
            self.0.answer_count
        }

        /// The accepted answer first, then by score, then oldest first.
        async fn answers(
            &self,
            ctx: &Context<'_>,
            #[graphql(desc = "How many: 20 by default, 100 at most.")] first: Option<i32>,
            #[graphql(desc = "The cursor to start after.")] after: Option<String>,
        ) -> Result<AnswerConnection> {
            Box::pin(children(ctx, &self.0, Kind::Answer, first, after)).await.map(AnswerConnection)
        }
    }
}

commentable_object! {
    /// An answer to a question.
    Answer {
        /// The question that it answers.
        async fn question(&self, ctx: &Context<'_>) -> Result<Question> {
            ancestor(Execution::of(ctx), self.0.question_id).await
        }

        /// Whether the asker accepted it.
        async fn is_accepted(&self) -> bool {
            self.0.is_accepted
        }
    }
}

post_object! {
    /// A remark under a question or an answer.
    Comment {
        /// The question or answer that it stands under.
        async fn parent(&self, ctx: &Context<'_>) -> Result<Commentable> {
            ancestor(Execution::of(ctx), self.0.parent_id).await
        }

        /// The comment that this one answers, if any.
        async fn reply_to(&self, ctx: &Context<'_>) -> Nullable<Comment> {
            related(Execution::of(ctx), self.0.reply_to_id.map(PostById)).await
        }
    }
}

async fn text(
    execution: &Execution,
    post: PostId,
    part: fn(&entity::post_text::Model) -> &str,
) -> Result<String> {
    let text = execution.loaders.load(TextOf(post)).await?;
    let part = part(text.as_ref().ok_or_else(|| Error::internal("a post has no text"))?);
    execution.spend_text(part)?;
    Ok(part.to_owned())
}

async fn ancestor<T: From<Arc<Model>>>(execution: &Execution, id: Option<PostId>) -> Result<T> {
    related(execution, id.map(PostById))
        .await
        .ok_or_else(|| Error::internal("a post has no parent"))?
}

async fn children<N: From<Arc<Model>>>(
    ctx: &Context<'_>,
    parent: &Model,
    kind: Kind,
    first: Option<i32>,
    after: Option<String>,
) -> Result<Slice<N>> {
    let (list, count) = match kind {
        Kind::Answer => (List { label: "answers", sort_keys: 3 }, parent.answer_count),
        _ => (List { label: "comments", sort_keys: 2 }, parent.comment_count),
    };
    let window = list.window(first, after)?;
    let page = (count > 0).then(|| ChildPage { parent: parent.id, kind, window: window.clone() });
    list.load(Execution::of(ctx), &window, page, |id| PostById(PostId(id))).await
}

wraps!(Credit, entity::post_credit::Model);

/// The origin of an imported post.
#[Object]
impl Credit {
    /// The author's name at the source, as plain text. Null if the source gives none.
    async fn author_name(&self) -> Option<&str> {
        self.0.author_name.as_deref()
    }

    /// The author's page at the source, if it is known.
    async fn author_url(&self) -> Option<&str> {
        self.0.author_url.as_deref()
    }

    /// The original post, if its address is known.
    async fn source_url(&self) -> Option<&str> {
        self.0.source_url.as_deref()
    }

    /// Such as `CC BY-SA 4.0`.
    async fn license(&self) -> &str {
        &self.0.license
    }
}
