#![expect(clippy::duplicated_attributes, reason = "each field of an interface names its own type")]

use std::sync::Arc;

use async_graphql::{ID, Interface};
use entity::post::{Kind, Model};

use super::date_time::DateTime;
use super::{Answer, Comment, Message, Notification, Nullable, Question, Tag, User, VoteDirection};
use crate::connection::{RevisionConnection, UserConnection};
use crate::staff::record::PostState;

/// An object with an opaque id that is unique across all types.
#[derive(Interface)]
#[graphql(field(name = "id", ty = "ID", desc = "Pass it to `node` to read the object again."))]
pub enum Node {
    User(User),
    Tag(Tag),
    Question(Question),
    Answer(Answer),
    Comment(Comment),
    Notification(Notification),
    Message(Message),
}

/// Something that members vote on.
#[derive(Interface)]
#[graphql(
    field(name = "id", ty = "ID", desc = "Opaque, and unique across all types."),
    field(name = "upvote_count", ty = "i32", desc = "How many voted it up."),
    field(name = "downvote_count", ty = "i32", desc = "How many voted it down."),
    field(name = "viewer_can_vote", ty = "bool", desc = "Whether the viewer may vote on it."),
    field(name = "score", ty = "i32", desc = "Upvotes minus downvotes."),
    field(
        name = "viewer_vote",
        ty = "VoteDirection",
        desc = "NONE for a visitor who is not signed in."
    )
)]
pub enum Votable {
    Question(Question),
    Answer(Answer),
    Comment(Comment),
}

/// A post that has comments under it.
#[derive(Interface)]
#[graphql(
    field(name = "id", ty = "ID", desc = "Opaque, and unique across all types."),
    field(
        name = "comment_count",
        ty = "i32",
        desc = "How many comments it has, replies included."
    )
)]
pub enum Commentable {
    Question(Question),
    Answer(Answer),
}

/// A question, an answer or a comment.
#[derive(Interface)]
#[graphql(
    field(name = "id", ty = "ID", desc = "Opaque, and unique across all types."),
    field(name = "body", ty = "String", desc = "Markdown."),
    field(name = "source_body", ty = "Nullable<String>", desc = "As typed, for its author alone."),
    field(name = "state", ty = "PostState", desc = "HELD in the payload of what was held."),
    field(name = "body_html", ty = "String", desc = "Sanitised HTML."),
    field(name = "author", ty = "Nullable<User>", desc = "Null when the account is gone."),
    field(name = "client_key", ty = "Option<&str>", desc = "Null for everyone but its author."),
    field(name = "created_at", ty = "DateTime", desc = "When it was posted."),
    field(name = "edited_at", ty = "Option<DateTime>", desc = "When it was last edited."),
    field(name = "revision", ty = "i32", desc = "1 at first, and one more with each edit."),
    field(
        name = "revisions",
        ty = "RevisionConnection",
        desc = "Every version of it, the current one first.",
        arg(name = "first", ty = "Option<i32>", desc = "How many: 20 by default, 100 at most."),
        arg(name = "after", ty = "Option<String>", desc = "The cursor to start after.")
    ),
    field(name = "viewer_has_bookmarked", ty = "bool", desc = "Whether the viewer has saved it."),
    field(name = "viewer_can_edit", ty = "bool", desc = "Whether the viewer may edit it."),
    field(name = "viewer_can_delete", ty = "bool", desc = "Whether the viewer may delete it.")
)]
pub enum Post {
    Question(Question),
    Answer(Answer),
    Comment(Comment),
}

/// Something that members follow.
#[derive(Interface)]
#[graphql(
    field(name = "id", ty = "ID", desc = "Opaque, and unique across all types."),
    field(name = "follower_count", ty = "i32", desc = "How many follow it."),
    field(
        name = "followers",
        ty = "UserConnection",
        desc = "Who follows it, the latest first.",
        arg(name = "first", ty = "Option<i32>", desc = "How many: 20 by default, 100 at most."),
        arg(name = "after", ty = "Option<String>", desc = "The cursor to start after.")
    ),
    field(name = "viewer_is_following", ty = "bool", desc = "Whether the viewer follows it.")
)]
pub enum Followable {
    User(User),
    Question(Question),
    Tag(Tag),
}

macro_rules! from_any_post {
    ($($interface:ident),*) => {$(
        impl From<Arc<Model>> for $interface {
            fn from(post: Arc<Model>) -> Self {
                match post.kind {
                    Kind::Question => Self::Question(post.into()),
                    Kind::Answer => Self::Answer(post.into()),
                    Kind::Comment => Self::Comment(post.into()),
                }
            }
        }
    )*};
}

from_any_post!(Node, Post, Votable);

impl From<Arc<Model>> for Commentable {
    fn from(post: Arc<Model>) -> Self {
        if post.kind == Kind::Question {
            Self::Question(post.into())
        } else {
            Self::Answer(post.into())
        }
    }
}
