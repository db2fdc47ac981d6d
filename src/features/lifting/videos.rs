//! Taking in a video, and letting go of it. It is kept only so that a box can be drawn, and drawn again.

use std::fs::File;
use std::io::Cursor;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use entity::bar_path::{ActiveModel, Column, Entity, Failure, Model, State};
use entity::{MemberId, upload};
use platform::clock::millis;
use platform::digest::random_hex;
use platform::error::{Error, Mistake, Result};
use platform::rate_limit::Limit;
use platform::store::Action;
use sea_orm::{
    ColumnTrait, EntityTrait, IntoActiveModel, NotSet, QueryFilter, QueryOrder, QuerySelect, Set,
};
use tokio::sync::Semaphore;

use super::ffmpeg::{self, Length, Trouble};
use super::{bar_paths, require_on};
use crate::accounts::{Caller, gate, members};
use crate::events::Event;
use crate::media::upload::Uploader;
use crate::media::uses::{self, Holder};
use crate::{Services, Store, Transaction, media};

const PER_MEMBER: Limit = Limit { name: "video", attempts: 30, per: Duration::from_secs(3600) };
/// A phone that was stopped at two minutes runs a little over.
const LONGEST: Duration = Duration::from_secs(121);
const SHORTEST: Duration = Duration::from_millis(500);
const KEPT_FOR: Duration = Duration::from_secs(24 * 3600);
const KEPT_FOR_EACH: usize = 3;
const PRUNED_AT_ONCE: u64 = 50;

static GLANCES: Semaphore = Semaphore::const_new(2);

pub async fn admit(services: &Services, caller: &Caller) -> Result<Uploader> {
    require_on(&services.site)?;
    gate::member(services, caller, &PER_MEMBER).await.map(Uploader)
}

fn refusal(message: &str) -> Error {
    Mistake::invalid("file", message).into()
}

impl From<Trouble> for Error {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::NotInstalled => refusal(bar_paths::explain(Failure::NoFfmpeg)),
            Trouble::Unreadable => refusal(bar_paths::explain(Failure::Unreadable)),
            Trouble::Ours(error) => error,
        }
    }
}

/// Gives its new bar path, with the first frame.
pub async fn store(
    services: Arc<Services>,
    Uploader(member): Uploader,
    video: File,
) -> Result<(Model, upload::Model)> {
    let turn = GLANCES.acquire().await;
    let length = ffmpeg::length(&video, LONGEST * 2).await?;
    if length.duration > millis(LONGEST) {
        return Err(refusal("A video can be at most 2 minutes long."));
    } else if length.duration < millis(SHORTEST) {
        return Err(refusal("The video is too short to show a lift."));
    }
    let frame = ffmpeg::first_frame(&video).await?;
    drop(turn);
    // In a task, so that a client who hangs up leaves no row without its file.
    let keeping = tokio::spawn(async move {
        let frame =
            media::upload::store(services.clone(), Uploader(member), Cursor::new(frame)).await?;
        let (store, name) = (&services.store, format!("{}.video", random_hex::<16>()));
        // The row comes first, so that no file is ever left without one to name it.
        let row =
            store.write(Add { member, name: name.clone(), length, frame: frame.clone() }).await?;
        let stored = services.uploads.put_private(store, &name, video).await;
        store.write(Confirm { id: row.id, name, is_stored: stored.is_ok() }).await?;
        stored.map(|()| (row, frame))
    });
    keeping.await?
}

struct Add {
    member: MemberId,
    name: String,
    length: Length,
    frame: upload::Model,
}

#[async_trait]
impl Action<Event> for Add {
    type Output = Model;

    async fn run(&self, tx: &Transaction) -> Result<Model> {
        members::acting(tx, self.member).await?;
        let own = Entity::find().filter(Column::MemberId.eq(self.member));
        let kept = own.filter(Column::Video.is_not_null()).order_by_asc(Column::Id).all(tx).await?;
        if kept.len() >= KEPT_FOR_EACH {
            let idle = kept.into_iter().find(|row| !row.is_busy());
            let_go(tx, idle.ok_or(refusal("Wait until one of your videos has been analysed."))?)
                .await?;
        }
        let row = ActiveModel {
            id: NotSet,
            member_id: Set(self.member),
            video: Set(Some(self.name.clone())),
            duration: Set(self.length.duration),
            frame_count: Set(self.length.frame_count),
            frame_id: Set(self.frame.id),
            width: Set(self.frame.width),
            height: Set(self.frame.height),
            state: Set(State::Uploaded),
            run: Set(0),
            percent: Set(0),
            created_at: Set(tx.now()),
            ..ActiveModel::default()
        };
        let row = Entity::insert(row).exec_with_returning(tx).await?;
        uses::attach(tx, Holder::BarPath(row.id), vec![row.frame_id]).await.map(|()| row)
    }
}

/// While the file was being written, its row may have gone or let go of it.
struct Confirm {
    id: i64,
    name: String,
    is_stored: bool,
}

#[async_trait]
impl Action<Event> for Confirm {
    type Output = ();

    async fn run(&self, tx: &Transaction) -> Result<()> {
        match Entity::find_by_id(self.id).one(tx).await? {
            Some(row) if !self.is_stored => bar_paths::remove(tx, row).await,
            Some(Model { video: Some(_), .. }) => Ok(()),
            _ => media::removal::defer_deleting(tx, vec![self.name.clone()]).await,
        }
    }
}

async fn let_go(tx: &Transaction, row: Model) -> Result<()> {
    media::removal::defer_deleting(tx, row.video.iter().cloned().collect()).await?;
    let is_unfinished = row.is_busy() || row.state == State::Uploaded;
    let mut row = ActiveModel { video: Set(None), ..row.into_active_model() };
    if is_unfinished {
        (row.state, row.failure) = (Set(State::Failed), Set(Some(Failure::VideoGone)));
    }
    bar_paths::update(tx, row).await.map(drop)
}

pub async fn prune(store: &Store) -> Result<()> {
    while store.write(Prune).await? {}
    Ok(())
}

struct Prune;

#[async_trait]
impl Action<Event> for Prune {
    type Output = bool;

    async fn run(&self, tx: &Transaction) -> Result<bool> {
        let kept = Entity::find().filter(Column::Video.is_not_null());
        let old = kept.filter(Column::CreatedAt.lt(tx.now() - millis(KEPT_FOR)));
        let old = old.limit(PRUNED_AT_ONCE).all(tx).await?;
        let has_any = !old.is_empty();
        for row in old {
            let_go(tx, row).await?;
        }
        Ok(has_any)
    }
}
