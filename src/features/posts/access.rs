//! Who may see a post, and who may do what with it. To everyone else it is missing.
//!
//! The rules take `is`, which tells whether the one who asks is a given member. Mutations and the
//! `viewerCan…` fields both use them.

use std::borrow::Borrow;
use std::collections::HashMap;

use async_trait::async_trait;
use entity::post::{Column, Entity, Kind, Model, Visibility};
use entity::{MemberId, PostId};
use platform::cache::Scope;
use platform::db::{Dialect, each_key, finds_a_row, literal, plus_zero};
use platform::error::{Error, Mistake, Result};
use platform::store::Lookup;
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseConnection, EntityTrait, QueryFilter, QuerySelect,
    QueryTrait, Select,
};

use crate::events::Subject;

pub fn is_in_state(visibility: Visibility) -> Expr {
    Column::Visibility.into_expr().eq(literal(visibility))
}

pub fn is_kind(kind: Kind) -> Expr {
    Column::Kind.into_expr().eq(literal(kind))
}

/// The filter and the sort key of a list of one kind by id, as the index `post_kind` spells them.
pub fn kind_by_id(kind: Kind) -> (Expr, Expr) {
    (plus_zero(Column::Kind.into_expr()).eq(kind as i32), plus_zero(Column::Id.into_expr()))
}

/// The filter that every read of the `post` table applies.
pub fn readable() -> Expr {
    is_in_state(Visibility::Visible)
}

/// [`readable`], for a row of another table that names a post or none. It looks among the few
/// posts that are not.
pub fn names_nothing_unreadable(id: Expr) -> Expr {
    let unreadable = Entity::find()
        .filter(plus_zero(Column::Id.into_expr()).eq(plus_zero(id.clone())))
        .filter(Column::Visibility.into_expr().ne(literal(Visibility::Visible)));
    id.is_null().or(finds_a_row(unreadable.into_query()).not())
}

/// The one exception: members see what they deleted, so that they can restore it.
pub fn deleted_by(member: MemberId) -> Select<Entity> {
    Entity::find().filter(Column::AuthorId.eq(member)).filter(is_in_state(Visibility::Deleted))
}

pub async fn find_all(db: &impl ConnectionTrait, ids: Vec<PostId>) -> Result<Vec<Model>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    Ok(Entity::find().filter(db.any_of(Column::Id, ids)).filter(readable()).all(db).await?)
}

pub async fn find(db: &impl ConnectionTrait, id: Option<PostId>) -> Result<Option<Model>> {
    Ok(find_all(db, id.into_iter().collect()).await?.pop())
}

/// The post that the input's `field` names.
pub async fn require(
    db: &impl ConnectionTrait,
    field: &'static str,
    id: Option<PostId>,
) -> Result<Model> {
    Ok(find(db, id).await?.ok_or_else(|| no_such_post(field))?)
}

pub fn no_such_post(field: &'static str) -> Mistake {
    Mistake::not_found(field, "There is no such post.")
}

/// The question that an input's `questionId` names, given the readable post with that id.
pub fn question<P: Borrow<Model>>(post: Option<P>) -> Result<P> {
    let question = post.filter(|post| post.borrow().kind == Kind::Question);
    Ok(question.ok_or(Mistake::not_found("questionId", "There is no such question."))?)
}

/// The question of a readable post's thread.
pub async fn thread_of(db: &impl ConnectionTrait, post: &Model) -> Result<Model> {
    match post.question_id {
        Some(question) => require(db, "postId", Some(question)).await,
        None => Ok(post.clone()),
    }
}

pub fn refuse_if_locked(question: &Model) -> Result<()> {
    if question.is_locked {
        Err(Error::Forbidden("A moderator has locked this thread."))
    } else {
        Ok(())
    }
}

/// Why a question takes no answers, if it does not. A lock is another matter.
/// A duplicate is closed only while its original is in sight, or its readers would have nowhere to go.
pub fn closure(question: &Model, has_original: bool) -> Option<&'static str> {
    let duplicate = has_original.then_some("This question is closed as a duplicate.");
    question.is_tombstone().then_some("This question was deleted.").or(duplicate)
}

/// Editing and deleting, unless the thread is locked. A question must also not be [`AnsweredByOthers`] to be deleted.
pub fn may_change(post: &Model, is: impl Fn(MemberId) -> bool) -> bool {
    post.author_id.is_some_and(is)
}

pub fn may_accept_answers(question: &Model, is: impl Fn(MemberId) -> bool) -> bool {
    !question.is_locked && question.author_id.is_some_and(is)
}

/// Has a value if someone besides the asker has a readable answer to the question.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AnsweredByOthers(pub PostId);

impl AnsweredByOthers {
    pub async fn among(
        db: &impl ConnectionTrait,
        questions: Vec<i64>,
    ) -> Result<HashMap<Self, ()>> {
        let asker = Expr::cust(
            "(SELECT author_id FROM post AS question WHERE question.id = each_key.value)",
        );
        let answer = Entity::find()
            .select_only()
            .column_as(Column::Id, "c0")
            .filter(Column::ParentId.into_expr().eq(each_key()))
            .filter(is_kind(Kind::Answer))
            .filter(readable())
            .filter(Column::AuthorId.is_null().or(Column::AuthorId.into_expr().ne(asker)))
            .limit(1);
        let found = db.integers_per_key(questions, &answer.into_query(), 1).await?;
        Ok(found.into_iter().map(|(question, _)| (Self(PostId(question)), ())).collect())
    }
}

#[async_trait]
impl Lookup for AnsweredByOthers {
    type Value = ();

    fn scope(&self) -> Option<Scope> {
        Subject::Children(self.0, Kind::Answer).scope()
    }

    async fn fetch(db: &DatabaseConnection, keys: &[Self]) -> Result<HashMap<Self, ()>> {
        Self::among(db, keys.iter().map(|key| key.0.0).collect()).await
    }
}
