//! What an operator sees of the outbox.

use entity::Millis;
use entity::job::{Column, Entity};
use sea_orm::{ColumnTrait, EntityTrait, PaginatorTrait, QueryFilter, QueryOrder};

use super::dead_jobs::is_dead;
use super::{Event, Store};
use crate::clock;
use crate::error::Result;

pub struct Backlog {
    pub due: u64,
    pub dead: u64,
    /// How long the longest due job has waited.
    pub lag: Millis,
}

impl<E: Event> Store<E> {
    pub async fn backlog(&self) -> Result<Backlog> {
        let (db, now) = (&self.db.background, clock::now());
        let due = || Entity::find().filter(Column::RunAt.lte(now));
        let oldest = due().order_by_asc(Column::RunAt).one(db).await?;
        Ok(Backlog {
            due: due().count(db).await?,
            dead: Entity::find().filter(is_dead()).count(db).await?,
            lag: oldest.and_then(|job| job.run_at).map_or(0, |since| now - since),
        })
    }
}
