//! Watches the first box ahead of the tracker, to see what the plate leaves behind there. Taken for
//! a part of the plate, that would hold the tracker where it started.

use image::RgbImage;

use super::Region;
use super::appearance::{Appearance, Patch, shifts_around};

/// The share of the box's colour that has changed once the plate is leaving, and once it has left.
const LEAVING: f32 = 0.25;
const LEFT: f32 = 0.8;
/// A camera in a hand moves the background by up to this many cells meanwhile.
const SHAKE: isize = 2;

pub struct Scout {
    region: Region,
    first: Appearance,
    greatest_change: f32,
}

impl Scout {
    pub fn new(region: Region, first: Appearance) -> Self {
        Self { region, first, greatest_change: LEAVING }
    }

    pub fn look(&mut self, frame: &RgbImage, plate: &mut Appearance) {
        if self.greatest_change >= LEFT {
            return;
        }
        let patch = Patch::of(frame, self.region, SHAKE as usize);
        let change = 1.0 - self.first.agreement(&patch, [0, 0]).colour;
        if change > self.greatest_change {
            self.greatest_change = change;
            let shifts = shifts_around([0, 0], SHAKE, 1);
            let scored = shifts.map(|shift| (shift, self.first.agreement(&patch, shift).edges));
            plate.discount(&patch, scored.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default().0);
        }
    }
}
