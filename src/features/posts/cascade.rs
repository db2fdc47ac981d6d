//! Answers and comments go out of sight with the post above them, and return with it. One that was
//! deleted by itself stays so, with all that is under it.

use std::collections::BTreeSet;

use async_trait::async_trait;
use entity::PostId;
use entity::post::{Column, Entity, Kind, Model, Visibility};
use platform::db::Dialect;
use platform::error::Result;
use platform::store::{Action, ExternalJob};
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QuerySelect, QueryTrait, Select};
use serde::{Deserialize, Serialize};

use super::access;
use crate::events::Event;
use crate::{Store, Transaction};

const AT_ONCE: usize = 200;

/// Follows a change to the post's state, and returns those that moved. Where more stand under it
/// than one commit should take, an external job moves them.
pub(super) async fn follow(tx: &Transaction, post: PostId) -> Result<Vec<PostId>> {
    let (mut levels, mut parents, mut count) = (Vec::new(), vec![post], 0);
    while !parents.is_empty() {
        let children = ids().filter(tx.any_of(Column::ParentId, parents));
        parents = children.limit(AT_ONCE as u64 + 1).into_tuple().all(tx).await?;
        count += parents.len();
        if count > AT_ONCE {
            return tx.defer(&Cascade(post)).await.map(|()| Vec::new());
        }
        levels.extend((!parents.is_empty()).then(|| parents.clone()));
    }
    let mut moved = Vec::new();
    for level in levels {
        moved.extend(align(tx, level).await?.iter().map(|post| post.id));
    }
    Ok(moved)
}

fn ids() -> Select<Entity> {
    Entity::find().select_only().column(Column::Id)
}

/// In sight under a post that is not, or the reverse.
fn lags_its_parent() -> Expr {
    let (visible, gone) = (Visibility::Visible as i16, Visibility::UnderRemoved as i16);
    let parent = "SELECT visibility FROM post AS parent WHERE parent.id = post.parent_id";
    Expr::cust(format!(
        "post.visibility = CASE ({parent}) WHEN {visible} THEN {gone} ELSE {visible} END"
    ))
}

/// Moves those that lag, and returns them. None may stand under another.
async fn align(tx: &Transaction, posts: Vec<PostId>) -> Result<Vec<Model>> {
    let opposite =
        Expr::case(access::readable(), Visibility::UnderRemoved).finally(Visibility::Visible);
    let moved = Entity::update_many()
        .col_expr(Column::Visibility, opposite.into())
        .filter(tx.any_of(Column::Id, posts))
        .filter(lags_its_parent())
        .exec_with_returning(tx)
        .await?;
    let answers = moved.iter().filter(|post| post.kind == Kind::Answer);
    let authors: BTreeSet<_> = answers.filter_map(|answer| answer.author_id).collect();
    if !authors.is_empty() {
        tx.record(Event::AnswersMoved { authors: authors.into_iter().collect() });
    }
    Ok(moved)
}

/// Each step goes by the parents as they are then, so the post may change again meanwhile.
#[derive(Serialize, Deserialize)]
pub struct Cascade(PostId);

impl ExternalJob for Cascade {
    const NAME: &'static str = "cascade";
}

pub async fn finish(store: &Store, Cascade(post): Cascade) -> Result<()> {
    let is_child = Column::ParentId.eq(post);
    let children = ids().filter(is_child.clone()).into_query();
    for level in [is_child, Column::ParentId.into_expr().in_subquery(children)] {
        let lagging = ids().filter(level).filter(lags_its_parent());
        let lagging: Vec<PostId> = lagging.into_tuple().all(&store.db.background).await?;
        for some in lagging.chunks(AT_ONCE) {
            store.write(Step(some.into())).await?;
        }
    }
    Ok(())
}

struct Step(Vec<PostId>);

#[async_trait]
impl Action<Event> for Step {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        let moved = align(tx, self.0.clone()).await?;
        if let Some(first) = moved.first() {
            let parents: BTreeSet<_> = moved.iter().filter_map(|post| post.parent_id).collect();
            tx.record(Event::Cascaded {
                thread: first.thread_id(),
                parents: parents.into_iter().collect(),
                under: moved.iter().map(|post| post.id).collect(),
            });
        }
        Ok(())
    }
}
