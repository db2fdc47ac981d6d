//! A video's bar path, as its member sees it.

use async_graphql::{Context, Enum, ID, InputObject, Object, SimpleObject};
use entity::bar_path::Model;
use entity::upload;
use features::Site;
use features::lifting::bar_paths::{self, Plate};
use features::lifting::tracking::{Point, Repetition};
use features::media::lookups::UploadById;
use platform::error::Result;

use crate::context::{Execution, translated};
use crate::id;
use crate::types::{DateTime, Image, Nullable, related, upload_json, wraps};

/// The answer to a video's upload, with the names of the GraphQL type.
pub fn video_json(site: &Site, row: &Model, frame: &upload::Model) -> serde_json::Value {
    serde_json::json!({
        "id": id::encode(id::BAR_PATH, &[row.id]),
        "seconds": row.duration as f64 / 1000.0,
        "frame": upload_json(site, frame),
    })
}

/// How far a bar path has come.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "entity::bar_path::State")]
enum BarPathState {
    /// It waits for `trackBarPath`.
    Uploaded,
    /// It waits for its turn.
    Queued,
    /// The plate is being followed. See `percent`.
    Running,
    /// It has its path.
    Done,
    /// See `failure`.
    Failed,
}

/// Why a bar path failed.
#[derive(Clone, Copy, PartialEq, Eq, Enum)]
#[graphql(remote = "entity::bar_path::Failure")]
enum BarPathFailure {
    /// The box holds nothing to tell a plate by.
    NothingToFollow,
    /// The plate was out of sight for over a second, or at the end. The path and the picture go as far as it was seen.
    TargetLost,
    /// The video is damaged, or takes too much time or memory to decode.
    Unreadable,
    /// The video is no longer kept.
    VideoGone,
    /// The server has no ffmpeg.
    NoFfmpeg,
    /// There is a path, but the member's uploads leave no room for its picture.
    QuotaFull,
}

/// A box round a plate, in pixels of the first frame.
#[derive(SimpleObject, InputObject)]
#[graphql(input_name = "PlateBoxInput")]
pub(super) struct PlateBox {
    /// From the frame's left to the box's.
    pub x: i32,
    /// From the frame's top to the box's.
    pub y: i32,
    /// At least 16.
    pub width: i32,
    /// At least 16.
    pub height: i32,
}

fn rounded(number: f32, scale: f64) -> f64 {
    (f64::from(number) * scale).round() / scale
}

struct PathPoint(Point);

/// Where the middle of the box was at one moment, in pixels of the first frame.
#[Object]
impl PathPoint {
    /// From the first frame.
    async fn seconds(&self) -> f64 {
        rounded(self.0.seconds, 1000.0)
    }

    /// From the left.
    async fn x(&self) -> f64 {
        rounded(self.0.x, 10.0)
    }

    /// From the top.
    async fn y(&self) -> f64 {
        rounded(self.0.y, 10.0)
    }

    /// The plate was hidden, and this lies on the line between where it was seen before and after.
    async fn is_estimated(&self) -> bool {
        self.0.is_estimated
    }
}

struct BarRepetition(Repetition);

/// One rise of the bar.
#[Object]
impl BarRepetition {
    /// As it left the bottom.
    async fn start(&self) -> PathPoint {
        PathPoint(self.0.start)
    }

    /// As it reached the top.
    async fn end(&self) -> PathPoint {
        PathPoint(self.0.end)
    }
}

wraps!(BarPath, Model);

/// A video that the viewer sent to `POST /lifting/videos`, and the path of the bar in it.
#[Object]
impl BarPath {
    /// Opaque, and unique across all types.
    async fn id(&self) -> ID {
        id::encode(id::BAR_PATH, &[self.0.id]).into()
    }

    /// How far it has come.
    async fn state(&self) -> BarPathState {
        self.0.state.into()
    }

    /// How much of the analysis is over, from 0 to 100.
    async fn percent(&self) -> i32 {
        self.0.percent
    }

    /// Null unless it is FAILED.
    async fn failure(&self) -> Option<BarPathFailure> {
        self.0.failure.map(Into::into)
    }

    /// What to tell the member of the failure. In a subscription it is always in English.
    async fn failure_message(&self, ctx: &Context<'_>) -> Option<String> {
        Some(translated(ctx, bar_paths::explain(self.0.failure?)))
    }

    /// The video's length.
    async fn seconds(&self) -> f64 {
        self.0.duration as f64 / 1000.0
    }

    /// Whether the video is still kept, so that a box can be drawn.
    async fn has_video(&self) -> bool {
        self.0.video.is_some()
    }

    /// The first frame, upright, at most 1,280 pixels a side. Null if that upload was deleted.
    async fn frame(&self, ctx: &Context<'_>) -> Nullable<Image> {
        related(Execution::of(ctx), Some(UploadById(self.0.frame_id))).await
    }

    /// The box that was drawn last, if any.
    async fn plate(&self) -> Nullable<PlateBox> {
        let plate = Plate::of(&self.0).transpose()?;
        Some(plate.map(|Plate { x, y, width, height }| PlateBox { x, y, width, height }))
    }

    /// About 30 a second, or one for each frame of a slower video. Empty until the analysis ends.
    async fn path(&self) -> Result<Vec<PathPoint>> {
        Ok(bar_paths::path_of(&self.0)?.points.into_iter().map(PathPoint).collect())
    }

    /// Each rise of at least half the greatest. Empty until the analysis ends.
    async fn repetitions(&self) -> Result<Vec<BarRepetition>> {
        Ok(bar_paths::path_of(&self.0)?.repetitions.into_iter().map(BarRepetition).collect())
    }

    /// The path over the first frame, with the repetitions in blue. Its URL can go in a post.
    async fn picture(&self, ctx: &Context<'_>) -> Nullable<Image> {
        related(Execution::of(ctx), self.0.picture_id.map(UploadById)).await
    }

    /// When the video was uploaded.
    async fn created_at(&self) -> DateTime {
        DateTime(self.0.created_at)
    }
}
