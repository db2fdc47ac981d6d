//! A member's video of a lift, and the path of the bar in it.

use sea_orm::entity::prelude::*;

use crate::{MemberId, Millis, UploadId};

#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "bar_path")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = true)]
    pub id: i64,
    pub member_id: MemberId,
    /// Its file in the storage of uploads, for as long as that is kept.
    pub video: Option<String>,
    pub duration: Millis,
    pub frame_count: i32,
    /// The first frame, whose pixels all places are in.
    pub frame_id: UploadId,
    pub width: i32,
    pub height: i32,
    pub state: State,
    /// Counts the boxes drawn, so that the job of an earlier one stores nothing.
    pub run: i32,
    pub percent: i32,
    pub failure: Option<Failure>,
    /// This and the next are JSON.
    pub plate: Option<String>,
    pub path: Option<String>,
    pub picture_id: Option<UploadId>,
    pub created_at: Millis,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl Model {
    pub fn is_busy(&self) -> bool {
        matches!(self.state, State::Queued | State::Running)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "i16", db_type = "SmallInteger")]
pub enum State {
    Uploaded = 1,
    Queued = 2,
    Running = 3,
    Done = 4,
    Failed = 5,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "i16", db_type = "SmallInteger")]
pub enum Failure {
    NothingToFollow = 1,
    TargetLost = 2,
    Unreadable = 3,
    VideoGone = 4,
    NoFfmpeg = 5,
    QuotaFull = 6,
}
