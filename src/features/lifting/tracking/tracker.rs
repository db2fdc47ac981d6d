//! Finds the plate in each frame, near where its motion would have taken it.

use std::collections::VecDeque;

use image::RgbImage;

use super::appearance::{Agreement, Appearance, Patch, shifts_around};
use super::scout::Scout;
use super::{PLATE_CELLS, Region};

/// How far it is looked for, in cells: at first, more with each frame that it was missed, and at most.
const REACH: [usize; 3] = [14, 4, 56];
/// What a match at the edge of the search gives up to one where the plate was expected.
const SURPRISE: f32 = 0.15;
/// A part of the plate will do to go on from the last frame. After a gap or a leap, most of it must show.
const ENOUGH_TO_GO_ON: Agreement = Agreement { edges: 0.3, colour: 0.3 };
const ENOUGH_TO_RETURN: Agreement = Agreement { edges: 0.55, colour: 0.55 };
const LEAP_CELLS: f32 = 4.0;
/// Only a plate in full view is learned from.
const IN_FULL_VIEW: Agreement = Agreement { edges: 0.6, colour: 0.65 };
const SCOUT_FRAMES_AHEAD: usize = 45;
const ZOOM_STEP: f32 = 1.05;

impl Agreement {
    fn reaches(self, least: Self) -> bool {
        self.edges >= least.edges && self.colour >= least.colour
    }

    fn score(self) -> f32 {
        self.edges + self.colour / 2.0
    }
}

pub struct Tracker {
    appearance: Appearance,
    scout: Scout,
    scouted: VecDeque<RgbImage>,
    /// Where it was last seen.
    region: Region,
    /// In pixels a frame.
    velocity: [f32; 2],
    missed: usize,
}

impl Tracker {
    /// `None` if the box holds nothing to follow.
    pub fn start(first: &RgbImage, region: Region) -> Option<Self> {
        let appearance = Appearance::of(first, region)?;
        let (scout, scouted) = (Scout::new(region, appearance.clone()), VecDeque::new());
        Some(Self { appearance, scout, scouted, region, velocity: [0.0; 2], missed: 0 })
    }

    /// Takes the next frames, and tells where the plate is in as many as it can yet judge: all of
    /// them, once it is given none.
    pub fn follow(&mut self, frames: Vec<RgbImage>) -> Vec<Option<Region>> {
        let kept = if frames.is_empty() { 0 } else { SCOUT_FRAMES_AHEAD };
        for frame in frames {
            self.scout.look(&frame, &mut self.appearance);
            self.scouted.push_back(frame);
        }
        let due: Vec<_> = self.scouted.drain(..self.scouted.len().saturating_sub(kept)).collect();
        due.iter().map(|frame| self.find(frame)).collect()
    }

    fn find(&mut self, frame: &RgbImage) -> Option<Region> {
        let (last, frames) = (self.region, self.missed as f32 + 1.0);
        // Out of sight it may have turned, so it is not expected to have gone far.
        let [across, down] = self.velocity.map(|speed| speed * frames.min(4.0));
        let expected = Region { x: last.x + across, y: last.y + down, ..last };
        let (found, agreement) = self.search(frame, expected);
        let goes_on = self.missed == 0 && cells_between(expected, found) <= LEAP_CELLS;
        if !agreement.reaches(if goes_on { ENOUGH_TO_GO_ON } else { ENOUGH_TO_RETURN }) {
            self.missed += 1;
            return None;
        }
        let moved = [found.x - last.x, found.y - last.y];
        self.velocity = [0, 1].map(|axis| (self.velocity[axis] + moved[axis] / frames) / 2.0);
        (self.region, self.missed) = (found, 0);
        if agreement.reaches(IN_FULL_VIEW) {
            self.region = self.resized(frame, found);
            // At rest there is nothing new to tell the plate from what is behind it.
            let rate = (0.02 + 0.03 * cells_between(last, found)).min(0.12);
            self.appearance.learn(&Patch::of(frame, self.region, 0), rate);
        }
        Some(self.region)
    }

    fn search(&self, frame: &RgbImage, around: Region) -> (Region, Agreement) {
        let reach = (REACH[0] + REACH[1] * self.missed).min(REACH[2]) as isize;
        let patch = Patch::of(frame, around, reach as usize + 2);
        let score = |shift: [isize; 2]| self.appearance.agreement(&patch, shift).score();
        let best_of = |centre: [isize; 2], radius: isize, step: usize| {
            let shifts = shifts_around(centre, radius, step);
            let distance = |[x, y]: [isize; 2]| (x * x + y * y) as f32 / (reach * reach) as f32;
            let scored = shifts.map(|shift| (shift, score(shift) - SURPRISE * distance(shift)));
            scored.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default().0
        };
        let [x, y] = best_of(best_of([0, 0], reach, 2), 1, 1);
        let across = x as f32 + peak([-1, 0, 1].map(|step| score([x + step, y])));
        let down = y as f32 + peak([-1, 0, 1].map(|step| score([x, y + step])));
        let found = Region {
            x: around.x + across * around.width / PLATE_CELLS as f32,
            y: around.y + down * around.height / PLATE_CELLS as f32,
            ..around
        };
        (found, self.appearance.agreement(&patch, [x, y]))
    }

    /// A little nearer to the size that fits best, as the plate comes closer or goes away.
    fn resized(&self, frame: &RgbImage, region: Region) -> Region {
        let zoomed = |steps: f32| {
            let zoom = ZOOM_STEP.powf(steps);
            Region { width: region.width * zoom, height: region.height * zoom, ..region }
        };
        let fit = |steps| self.appearance.agreement(&Patch::of(frame, zoomed(steps), 0), [0, 0]);
        zoomed(peak([-1.0, 0.0, 1.0].map(|steps| fit(steps).edges)) / 2.0)
    }
}

fn cells_between(a: Region, b: Region) -> f32 {
    ((b.x - a.x) / a.width).hypot((b.y - a.y) / a.height) * PLATE_CELLS as f32
}

/// Where the parabola through three evenly spaced scores is highest, within half a step of the middle.
fn peak([before, middle, after]: [f32; 3]) -> f32 {
    let curvature = (2.0 * middle - before - after).max(f32::EPSILON);
    ((after - before) / (2.0 * curvature)).clamp(-0.5, 0.5)
}
