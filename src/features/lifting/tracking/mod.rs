//! Following a plate through frames. Nothing here knows of files or of the database.

mod appearance;
mod path;
pub mod picture;
mod scout;
mod tracker;

pub use self::appearance::PLATE_CELLS;
pub use self::path::{Path, Point, Repetition};
pub use self::tracker::Tracker;

/// A box by its centre, in pixels. A pixel's own centre is half way through it.
#[derive(Clone, Copy)]
pub struct Region {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Region {
    pub fn stretched(self, across: f32, down: f32) -> Self {
        let Self { x, y, width, height } = self;
        Self { x: x * across, y: y * down, width: width * across, height: height * down }
    }
}
