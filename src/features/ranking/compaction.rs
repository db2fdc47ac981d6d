//! Keeps the reputation history from growing as votes are toggled. The leaderboards add up each
//! change once, so only those that they have counted are compacted.

use std::time::Duration;

use async_trait::async_trait;
use entity::rank_progress::{Column, Entity};
use platform::error::Result;
use platform::store::Action;
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter};

use super::progress;
use crate::accounts::reputation;
use crate::events::Event;
use crate::{Store, Transaction};

const INTERVAL: Duration = Duration::from_secs(60);
const CHANGES_AT_ONCE: i64 = 50_000;

pub async fn keep_compacting(store: &Store) {
    loop {
        if let Err(error) = compact_reputation(store).await {
            tracing::warn!("cannot compact the reputation history: {}", error.cause());
        }
        tokio::time::sleep(INTERVAL).await;
    }
}

async fn compact_reputation(store: &Store) -> Result<()> {
    let progress = progress(&store.db.background).await?;
    let (mut after, counted) = (progress.last_compacted_change, progress.last_reputation_change);
    while after < counted {
        let until = counted.min(after + CHANGES_AT_ONCE);
        reputation::compact(store, after, until).await?;
        store.write(Advance(until)).await?;
        after = until;
    }
    Ok(())
}

struct Advance(i64);

#[async_trait]
impl Action<Event> for Advance {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        let update = Entity::update_many().col_expr(Column::LastCompactedChange, Expr::val(self.0));
        update.filter(Column::LastCompactedChange.lt(self.0)).exec(tx).await?;
        Ok(())
    }
}
