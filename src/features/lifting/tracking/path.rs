//! The plate's places over time, and the repetitions that they show.

use serde::{Deserialize, Serialize};

use super::Region;

/// A plate that is out of sight for longer is lost.
const LONGEST_GAP_SECONDS: f32 = 1.0;
/// A repetition rises at least this share of the plate's height, and of the greatest rise.
const LEAST_OF_PLATE: f32 = 0.3;
const LEAST_OF_GREATEST: f32 = 0.5;
/// Within this share of its rise from either end, the bar is still at rest.
const AT_REST: f32 = 0.03;

/// Stored as JSON, so a released shape must stay readable.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Path {
    pub points: Vec<Point>,
    pub repetitions: Vec<Repetition>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Point {
    pub seconds: f32,
    pub x: f32,
    pub y: f32,
    /// The plate was hidden, and this lies between where it was seen before and after.
    pub is_estimated: bool,
}

/// One rise of the bar.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Repetition {
    pub start: Point,
    pub end: Point,
}

impl Repetition {
    pub fn rise(&self) -> f32 {
        self.start.y - self.end.y
    }
}

impl Path {
    /// Takes the frame with this number, counted from 0. Tells whether the plate may still be followed.
    pub fn add(&mut self, frame: usize, frames_a_second: f32, plate: Option<Region>) -> bool {
        let known = self.points.len();
        let Some(Region { x, y, .. }) = plate else {
            return (frame + 1 - known) as f32 <= LONGEST_GAP_SECONDS * frames_a_second;
        };
        let (from_x, from_y) = self.points.last().map_or((x, y), |last| (last.x, last.y));
        self.points.extend((known..=frame).map(|at| {
            let share = (at + 1 - known) as f32 / (frame + 1 - known) as f32;
            Point {
                seconds: at as f32 / frames_a_second,
                x: from_x + (x - from_x) * share,
                y: from_y + (y - from_y) * share,
                is_estimated: at < frame,
            }
        }));
        true
    }

    pub fn count_repetitions(&mut self, plate_height: f32) {
        let least = LEAST_OF_PLATE * plate_height;
        let greatest = self.rises(least).iter().map(Repetition::rise).fold(0.0, f32::max);
        self.repetitions = self.rises(least.max(LEAST_OF_GREATEST * greatest));
    }

    /// From each bottom to the next top, where a turn counts only after `least` pixels.
    fn rises(&self, least: f32) -> Vec<Repetition> {
        let (points, mut spans) = (&self.points, Vec::new());
        let (mut bottom, mut top) = (0, None::<usize>);
        for (at, point) in points.iter().enumerate() {
            match top {
                None if point.y > points[bottom].y => bottom = at,
                None if points[bottom].y - point.y >= least => top = Some(at),
                Some(highest) if point.y < points[highest].y => top = Some(at),
                Some(highest) if point.y - points[highest].y >= least => {
                    spans.push(bottom..=highest);
                    (bottom, top) = (at, None);
                }
                _ => {}
            }
        }
        spans.extend(top.map(|top| bottom..=top));
        let without_rests = |span: &[Point]| {
            let (low, high) = (span.first()?.y, span.last()?.y);
            let margin = AT_REST * (low - high);
            let end = span.iter().position(|point| point.y <= high + margin)?;
            let start = span[..end].iter().rfind(|point| point.y >= low - margin)?;
            Some(Repetition { start: *start, end: span[end] })
        };
        spans.into_iter().filter_map(|span| without_rests(&points[span])).collect()
    }
}
