#![expect(clippy::duplicated_attributes, reason = "each field of an interface names its own type")]

use std::sync::Arc;

use async_graphql::{ID, Interface};
use entity::post::{Kind, Model};

use super::{Answer, Comment, Notification, Question, Tag, User, VoteDirection};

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
}

/// Something that members vote on.
#[derive(Interface)]
#[graphql(
    field(name = "id", ty = "ID", desc = "Opaque, and unique across all types."),
    field(name = "upvote_count", ty = "i32", desc = "How many voted it up."),
    field(name = "downvote_count", ty = "i32", desc = "How many voted it down."),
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

impl From<Arc<Model>> for Votable {
    fn from(post: Arc<Model>) -> Self {
        match post.kind {
            Kind::Question => Self::Question(post.into()),
            Kind::Answer => Self::Answer(post.into()),
            Kind::Comment => Self::Comment(post.into()),
        }
    }
}

impl From<Arc<Model>> for Commentable {
    fn from(post: Arc<Model>) -> Self {
        if post.kind == Kind::Question {
            Self::Question(post.into())
        } else {
            Self::Answer(post.into())
        }
    }
}

impl From<Votable> for Node {
    fn from(post: Votable) -> Self {
        match post {
            Votable::Question(question) => question.into(),
            Votable::Answer(answer) => answer.into(),
            Votable::Comment(comment) => comment.into(),
        }
    }
}
