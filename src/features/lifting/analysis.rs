//! The job that follows the plate through a video. A node runs one at a time, on one thread, while
//! ffmpeg decodes at the lowest priority.

use std::fs::File;
use std::io::Cursor;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use entity::bar_path::{ActiveModel, Entity, Failure, Model, State};
use platform::error::{Error, Result};
use platform::store::{Action, ExternalJob};
use sea_orm::{EntityTrait, Set};
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;

use super::bar_paths::{self, Plate};
use super::ffmpeg::{self, Frames, Trouble};
use super::tracking::{PLATE_CELLS, Path, Region, Tracker, picture};
use crate::events::Event;
use crate::media::upload::Uploader;
use crate::media::uses::{self, Holder};
use crate::{Services, Store, Transaction, media};

/// A video with more frames a second is thinned by a whole factor to about this.
const FRAMES_A_SECOND: f32 = 30.0;
/// Frames are shrunk until the plate fills its cells, and to at most this many pixels a side.
const MAX_SIDE: f32 = 960.0;
/// A path that stops more than this before its video does was lost.
const LAST_GAP_SECONDS: f32 = 0.3;
const FRAMES_AT_ONCE: usize = 15;
const REPORT_INTERVAL: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Analysis {
    pub(super) id: i64,
    pub(super) run: i32,
}

impl ExternalJob for Analysis {
    const NAME: &'static str = "bar-path";
    const AT_ONCE: usize = 1;
    const TIME_LIMIT: Duration = Duration::from_secs(900);
}

enum Stop {
    Failed(Failure),
    /// It was deleted, or given another box.
    Unwanted,
    /// The job is tried again.
    Error(Error),
}

impl From<Trouble> for Stop {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::NotInstalled => Self::Failed(Failure::NoFfmpeg),
            Trouble::Unreadable => Self::Failed(Failure::Unreadable),
            Trouble::Ours(error) => Self::Error(error),
        }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

pub async fn analyse(services: &Arc<Services>, analysis: Analysis) -> Result<()> {
    let changes = match analysis.carry_out(services).await {
        Ok(finished) => finished,
        Err(Stop::Failed(failure)) => ending(Some(failure)),
        Err(Stop::Unwanted) => return Ok(()),
        Err(Stop::Error(error)) => return Err(error),
    };
    services.store.write(Note { analysis, changes }).await.map(drop)
}

fn ending(failure: Option<Failure>) -> ActiveModel {
    let state = Set(if failure.is_some() { State::Failed } else { State::Done });
    ActiveModel { state, percent: Set(100), failure: Set(failure), ..ActiveModel::default() }
}

impl Analysis {
    async fn carry_out(self, services: &Arc<Services>) -> Result<ActiveModel, Stop> {
        let row = self.report(&services.store, 0).await?;
        let gone = || Stop::Failed(Failure::VideoGone);
        let name = row.video.as_deref().ok_or_else(gone)?;
        let video = services.uploads.get_private(&services.store, name).await?.ok_or_else(gone)?;
        let (path, is_lost) = self.follow(&services.store, &row, &video).await?;
        let json = serde_json::to_string(&path).map_err(Error::from)?;

        let frame = ffmpeg::first_frame(&video).await?;
        let drawn = spawn_blocking(move || picture::draw(&frame, &path)).await;
        let drawn = drawn.map_err(Error::from)?.map_err(Error::internal)?;
        let stored =
            media::upload::store(services.clone(), Uploader(row.member_id), Cursor::new(drawn))
                .await;
        let (picture, failure) = match stored {
            Ok(picture) => (Some(picture.id), is_lost.then_some(Failure::TargetLost)),
            Err(Error::Mistakes(_)) => (None, Some(Failure::QuotaFull)),
            Err(error) => return Err(error.into()),
        };
        Ok(ActiveModel { path: Set(Some(json)), picture_id: Set(picture), ..ending(failure) })
    }

    /// Gives the path in the pixels of the first frame, and whether the plate was lost at its end.
    async fn follow(self, store: &Store, row: &Model, video: &File) -> Result<(Path, bool), Stop> {
        let plate = Plate::of(row)?.ok_or(Stop::Unwanted)?;
        let [x, y, width, height] =
            [plate.x, plate.y, plate.width, plate.height].map(|it| it as f32);
        let plate = Region { x: x + width / 2.0, y: y + height / 2.0, width, height };
        let (seconds, full) = (row.duration as f32 / 1000.0, [row.width as f32, row.height as f32]);
        let rate = row.frame_count as f32 / seconds;
        let rate = rate / (rate / FRAMES_A_SECOND).round().max(1.0);
        let shrink = PLATE_CELLS as f32 / (width * height).sqrt();
        let shrink = shrink.min(MAX_SIDE / full[0].max(full[1])).min(1.0);
        let size = full.map(|side| (side * shrink).ceil());
        let (across, down) = (size[0] / full[0], size[1] / full[1]);

        let mut frames = Frames::of(video, size.map(|side| side as u32), rate)?;
        let first = frames.next().await?.ok_or(Stop::Failed(Failure::Unreadable))?;
        let tracker = Tracker::start(&first, plate.stretched(across, down));
        let mut tracker = tracker.ok_or(Stop::Failed(Failure::NothingToFollow))?;
        let (mut path, mut read, mut judged) = (Path::default(), 0, 0);
        path.add(judged, rate, Some(plate));
        let (expected, mut reported) = ((rate * seconds).ceil() as usize, Instant::now());
        let is_lost = loop {
            let mut batch = Vec::new();
            // Not past its length, whatever times its frames claim.
            while batch.len() < FRAMES_AT_ONCE
                && read < expected
                && let Some(frame) = frames.next().await?
            {
                batch.push(frame);
                read += 1;
            }
            let is_last = batch.is_empty();
            let found;
            let following = spawn_blocking(move || (tracker.follow(batch), tracker));
            (found, tracker) = following.await.map_err(Error::from)?;
            let goes_on = found.into_iter().all(|plate| {
                judged += 1;
                path.add(judged, rate, plate.map(|it| it.stretched(1.0 / across, 1.0 / down)))
            });
            if is_last || !goes_on {
                break !goes_on
                    || (judged + 1 - path.points.len()) as f32 > LAST_GAP_SECONDS * rate;
            } else if reported.elapsed() >= REPORT_INTERVAL {
                self.report(store, (99 * read / expected) as i32).await?;
                reported = Instant::now();
            }
        };
        path.count_repetitions(height);
        Ok((path, is_lost))
    }

    async fn report(self, store: &Store, percent: i32) -> Result<Model, Stop> {
        let changes = ActiveModel {
            state: Set(State::Running),
            percent: Set(percent),
            ..ActiveModel::default()
        };
        store.write(Note { analysis: self, changes }).await?.ok_or(Stop::Unwanted)
    }
}

/// Changes the row, if it still waits for this analysis.
struct Note {
    analysis: Analysis,
    changes: ActiveModel,
}

#[async_trait]
impl Action<Event> for Note {
    type Output = Option<Model>;

    async fn run(&self, tx: &Transaction) -> Result<Option<Model>> {
        let Analysis { id, run } = self.analysis;
        let picture = self.changes.picture_id.try_as_ref().into_iter().flatten().copied().collect();
        let row = Entity::find_by_id(id).one(tx).await?;
        if !row.is_some_and(|row| row.run == run && row.is_busy()) {
            return media::removal::remove_unused(tx, picture).await.map(|()| None);
        }
        uses::attach(tx, Holder::BarPath(id), picture).await?;
        bar_paths::update(tx, ActiveModel { id: Set(id), ..self.changes.clone() }).await.map(Some)
    }
}
