//! A notification goes and returns with its post, so its recipient's unread count changes.

use std::collections::BTreeSet;

use async_trait::async_trait;
use entity::notification::{Column, Entity};
use entity::{MemberId, PostId};
use platform::db::Dialect;
use platform::error::Result;
use platform::store::{Action, ExternalJob};
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QuerySelect, Select};
use serde::{Deserialize, Serialize};

use crate::events::Event;
use crate::{Store, Transaction};

const AT_ONCE: usize = 500;

/// Tells those whom these posts concern. A crowd is left to an external job.
pub(super) async fn start(tx: &Transaction, posts: Vec<PostId>) -> Result<()> {
    if posts.is_empty() {
        return Ok(());
    }
    let rows = about(tx, &posts).limit(AT_ONCE as u64 + 1).all(tx).await?;
    if rows.len() > AT_ONCE {
        return tx.defer(&Recount(posts)).await;
    }
    let unread = rows.iter().filter(|row| !row.is_read && row.post_id.is_some());
    Tell(unread.map(|row| row.recipient_id).collect()).run(tx).await
}

fn about(db: &impl ConnectionTrait, posts: &[PostId]) -> Select<Entity> {
    Entity::find().filter(db.any_of(Column::SubjectId, posts.iter().map(|post| post.0)))
}

#[derive(Serialize, Deserialize)]
pub struct Recount(Vec<PostId>);

impl ExternalJob for Recount {
    const NAME: &'static str = "inbox-recount";
}

pub async fn finish(store: &Store, Recount(posts): Recount) -> Result<()> {
    let db = &store.db.background;
    let unread =
        about(db, &posts).filter(Column::IsRead.eq(false)).filter(Column::PostId.is_not_null());
    let members = unread.select_only().column(Column::RecipientId).distinct();
    for some in members.into_tuple::<MemberId>().all(db).await?.chunks(AT_ONCE) {
        store.write(Tell(some.iter().copied().collect())).await?;
    }
    Ok(())
}

struct Tell(BTreeSet<MemberId>);

#[async_trait]
impl Action<Event> for Tell {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        self.0.iter().for_each(|&member| tx.record(Event::InboxChanged { member }));
        Ok(())
    }
}
