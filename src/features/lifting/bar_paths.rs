//! A member's bar paths, which only they can see: asking for an analysis, deleting and reading.

use std::time::Duration;

use async_trait::async_trait;
use entity::MemberId;
use entity::bar_path::{ActiveModel, Column, Entity, Failure, Model, State};
use platform::db::Dialect;
use platform::error::{Mistake, MistakeKind, Result};
use platform::page::{FreshList, Listing, Window};
use platform::rate_limit::Limit;
use platform::store::Action;
use sea_orm::{ColumnTrait, EntityTrait, IntoActiveModel, Order, QueryFilter, QueryTrait, Set};
use serde::{Deserialize, Serialize};

use super::analysis::Analysis;
use super::require_on;
use super::tracking::Path;
use crate::accounts::{Caller, gate};
use crate::events::Event;
use crate::media::uses::{self, Holder};
use crate::{Services, Transaction, media};

const ANALYSES: Limit = Limit { name: "bar-path", attempts: 60, per: Duration::from_secs(3600) };
const DELETIONS: Limit = Limit { name: "unpath", attempts: 300, per: Duration::from_secs(600) };
const LEAST_SIDE: i32 = 16;

pub fn explain(failure: Failure) -> &'static str {
    match failure {
        Failure::NothingToFollow => {
            "There is nothing to follow in that box. Draw it closely round the plate."
        }
        Failure::TargetLost => {
            "The plate was lost from sight, so the path ends where it was last seen."
        }
        Failure::Unreadable => {
            "The video cannot be read. Choose an MP4, MOV, WebM, MKV or AVI of at most 4K."
        }
        Failure::VideoGone => "The video is no longer kept. Upload it again.",
        Failure::NoFfmpeg => {
            "This site cannot read videos, because ffmpeg is not installed on its server."
        }
        Failure::QuotaFull => "Your uploads have filled your quota. Delete some first.",
    }
}

/// The box round the plate in the first frame. Stored as JSON, so a released shape must stay readable.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plate {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Plate {
    pub fn of(row: &Model) -> Result<Option<Self>> {
        Ok(row.plate.as_deref().map(serde_json::from_str).transpose()?)
    }

    fn fits(self, row: &Model) -> bool {
        let fits = |start: i32, length: i32, room: i32| {
            (0..room).contains(&start) && (LEAST_SIDE..=room - start).contains(&length)
        };
        fits(self.x, self.width, row.width) && fits(self.y, self.height, row.height)
    }
}

/// Empty until there is one.
pub fn path_of(row: &Model) -> Result<Path> {
    Ok(row.path.as_deref().map(serde_json::from_str).transpose()?.unwrap_or_default())
}

async fn own(tx: &Transaction, member: MemberId, id: Option<i64>) -> Result<Model> {
    let row = tx.find_any::<Entity, _>(Column::Id, id).await?.pop();
    let row = row.filter(|row| row.member_id == member);
    Ok(row.ok_or(Mistake::not_found("barPathId", "You have no such bar path."))?)
}

pub(super) async fn update(tx: &Transaction, changes: ActiveModel) -> Result<Model> {
    let row = Entity::update(changes).exec(tx).await?;
    tx.record(Event::BarPathChanged { id: row.id });
    Ok(row)
}

pub async fn track(
    services: &Services,
    caller: &Caller,
    id: Option<i64>,
    plate: Plate,
) -> Result<Model> {
    require_on(&services.site)?;
    let member = gate::member(services, caller, &ANALYSES).await?;
    services.store.write(Track { member, id, plate }).await
}

struct Track {
    member: MemberId,
    id: Option<i64>,
    plate: Plate,
}

#[async_trait]
impl Action<Event> for Track {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        let row = own(tx, self.member, self.id).await?;
        if Plate::of(&row)? == Some(self.plate) && row.state != State::Failed {
            return Ok(row);
        } else if row.video.is_none() {
            return Err(Mistake::general(MistakeKind::Conflict, explain(Failure::VideoGone)).into());
        } else if !self.plate.fits(&row) {
            let message = format!(
                "The box must lie within the frame, and be at least {LEAST_SIDE} pixels a side."
            );
            return Err(Mistake::invalid("plate", message).into());
        }
        // The last box's picture goes with the sweep, unless a post shows it.
        uses::release(tx, vec![Holder::BarPath(row.id)]).await?;
        uses::attach(tx, Holder::BarPath(row.id), vec![row.frame_id]).await?;
        tx.defer(&Analysis { id: row.id, run: row.run + 1 }).await?;
        let changes = ActiveModel {
            state: Set(State::Queued),
            run: Set(row.run + 1),
            percent: Set(0),
            failure: Set(None),
            plate: Set(Some(serde_json::to_string(&self.plate)?)),
            path: Set(None),
            picture_id: Set(None),
            ..row.into_active_model()
        };
        update(tx, changes).await
    }
}

pub async fn delete(services: &Services, caller: &Caller, id: Option<i64>) -> Result<()> {
    require_on(&services.site)?;
    let member = gate::member(services, caller, &DELETIONS).await?;
    services.store.write(Delete { member, id }).await
}

struct Delete {
    member: MemberId,
    id: Option<i64>,
}

#[async_trait]
impl Action<Event> for Delete {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        remove(tx, own(tx, self.member, self.id).await?).await
    }
}

/// With its video, and those of its pictures that nothing else shows.
pub(super) async fn remove(tx: &Transaction, row: Model) -> Result<()> {
    Entity::delete_by_id(row.id).exec(tx).await?;
    tx.record(Event::BarPathChanged { id: row.id });
    uses::release(tx, vec![Holder::BarPath(row.id)]).await?;
    media::removal::remove_unused(tx, row.picture_id.into_iter().chain([row.frame_id]).collect())
        .await?;
    media::removal::defer_deleting(tx, row.video.into_iter().collect()).await
}

pub(super) async fn forget(tx: &Transaction, member: MemberId) -> Result<bool> {
    let Some(row) = Entity::find().filter(Column::MemberId.eq(member)).one(tx).await? else {
        return Ok(false);
    };
    remove(tx, row).await.map(|()| true)
}

/// The latest first. Private: ask only for the viewer's own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BarPathPage {
    pub viewer: MemberId,
    pub window: Window,
}

impl FreshList for BarPathPage {
    fn window(&self) -> &Window {
        &self.window
    }

    fn listing(&self) -> Listing {
        let rows = Entity::find().filter(Column::MemberId.eq(self.viewer)).into_query();
        Listing { rows, keys: vec![Column::Id.into_expr()], order: Order::Desc }
    }
}

platform::row_by_id!(
    /// Show it only to its member.
    BarPathById(i64) => Entity, Column::Id, Model
);
