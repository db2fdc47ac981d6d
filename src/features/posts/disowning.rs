//! What becomes of a deleted account's posts: they lose their author, and perhaps their text.

use entity::post::{ActiveModel, Column, Entity, Kind, Model, Visibility};
use entity::{MemberId, PostId, post_revision, post_text, tag, withheld_post};
use platform::db::Dialect;
use platform::error::Result;
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QuerySelect, Set};

use super::withholding::{self, Approval};
use super::{access, removal};
use crate::events::Event;
use crate::media::uses::{self, Holder};
use crate::{ERASED_AT_ONCE, Transaction};

/// Each may be as long as a post.
const REVISIONS_AT_ONCE: i32 = 10;
const WIPED_AT_ONCE: usize = 5;

/// Disowns some of the member's posts, and tells whether there were any. Those out of sight are
/// always purged.
pub async fn forget(tx: &Transaction, member: MemberId, purges: bool) -> Result<bool> {
    let has_any = disown_some(tx, member, purges).await? || forget_descriptions(tx, member).await?;
    if has_any {
        tx.record(Event::Erased);
    }
    Ok(has_any)
}

async fn disown_some(tx: &Transaction, member: MemberId, purges: bool) -> Result<bool> {
    let own = Entity::find()
        .filter(Column::AuthorId.eq(member))
        .select_only()
        .columns([Column::Id, Column::Visibility]);
    let own: Vec<(PostId, Visibility)> = own.limit(ERASED_AT_ONCE).into_tuple().all(tx).await?;
    if own.is_empty() {
        return Ok(false);
    }
    let (purged, kept): (Vec<_>, Vec<_>) =
        own.into_iter().partition(|(_, state)| purges || *state != Visibility::Visible);
    let mut done: Vec<_> = kept.into_iter().map(|(id, _)| id).collect();
    uses::leave_behind(tx, member, done.clone()).await?;
    for some in purged.chunks(WIPED_AT_ONCE) {
        let mut withdrawn = Vec::new();
        for &(id, _) in some {
            // Read afresh, since it may have gone with another.
            let Some(post) = Entity::find_by_id(id).one(tx).await? else { continue };
            if drop_revisions(tx, &post).await? {
                withdraw(tx, member, post).await?;
                withdrawn.push(id);
            }
            if tx.is_overdue() {
                break;
            }
        }
        done.extend(&withdrawn);
        wipe(tx, withdrawn).await?;
        if tx.is_overdue() {
            break;
        }
    }
    let disowned =
        ActiveModel { author_id: Set(None), client_key: Set(None), ..ActiveModel::default() };
    Entity::update_many().set(disowned).filter(tx.any_of(Column::Id, done)).exec(tx).await?;
    Ok(true)
}

async fn forget_descriptions(tx: &Transaction, member: MemberId) -> Result<bool> {
    let described = tag::Entity::find().filter(tag::Column::DescribedBy.eq(member));
    let described = described.limit(ERASED_AT_ONCE).all(tx).await?;
    tag::Entity::update_many()
        .col_expr(tag::Column::DescribedBy, Expr::val(None::<i64>))
        .filter(tx.any_of(tag::Column::Id, described.iter().map(|tag| tag.id)))
        .exec(tx)
        .await?;
    Ok(!described.is_empty())
}

/// Drops the latest few, and tells whether those were all.
async fn drop_revisions(tx: &Transaction, post: &Model) -> Result<bool> {
    let revision = Ord::max(post.revision - REVISIONS_AT_ONCE, 1);
    if revision < post.revision {
        post_revision::Entity::delete_many()
            .filter(post_revision::Column::PostId.eq(post.id))
            .filter(post_revision::Column::Number.gte(revision))
            .exec(tx)
            .await?;
    }
    if revision > 1 {
        let shortened =
            ActiveModel { id: Set(post.id), revision: Set(revision), ..ActiveModel::default() };
        Entity::update(shortened).exec(tx).await?;
    }
    Ok(revision == 1)
}

/// Takes a post out of sight, unless it is a question that must stay as a tombstone.
async fn withdraw(tx: &Transaction, member: MemberId, post: Model) -> Result<()> {
    // Answers that went out of sight with a held or hidden question count too.
    let others_answers = Entity::find()
        .filter(Column::ParentId.eq(post.id))
        .filter(access::is_kind(Kind::Answer))
        .filter(Column::Visibility.is_in([Visibility::Visible, Visibility::UnderRemoved]))
        .filter(Column::AuthorId.is_null().or(Column::AuthorId.ne(member)));
    if post.kind != Kind::Question || others_answers.one(tx).await?.is_none() {
        withheld_post::Entity::delete_by_id(post.id).exec(tx).await?;
        return removal::take_down(tx, post, Visibility::Deleted).await.map(drop);
    }
    tx.record(Event::Edited {
        post: (&post).into(),
        editor: member,
        mentioned: Vec::new(),
        is_body_only: false,
    });
    // What it was held for goes with its text. A hidden one waits for a moderator to show it.
    if post.visibility == Visibility::Held {
        withholding::release(tx, post, Some(&Approval::default())).await?;
    }
    Ok(())
}

async fn wipe(tx: &Transaction, posts: Vec<PostId>) -> Result<()> {
    let blank = ActiveModel {
        title: Set(None),
        excerpt: Set(None),
        revision: Set(1),
        edited_at: Set(None),
        ..ActiveModel::default()
    };
    Entity::update_many().set(blank).filter(tx.any_of(Column::Id, posts.clone())).exec(tx).await?;
    let no_text = post_text::ActiveModel {
        source_title: Set(None),
        source_body: Set(String::new()),
        masked_body: Set(None),
        html: Set(String::new()),
        ..Default::default()
    };
    let texts = tx.any_of(post_text::Column::PostId, posts.clone());
    post_text::Entity::update_many().set(no_text).filter(texts).exec(tx).await?;
    uses::release(tx, posts.into_iter().map(Holder::Post).collect()).await
}
