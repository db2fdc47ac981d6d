//! What a plate looks like, and how well a part of a frame agrees with that.
//!
//! Edges place it exactly, whatever the light, and what is hidden simply has no vote. Colour tells it
//! from the clutter that happens to have like edges.

use image::RgbImage;

use super::Region;

/// A box is cut into this many cells each way.
pub const PLATE_CELLS: usize = 28;
/// With a margin, so that a tight box still holds the rim.
const SIDE: usize = PLATE_CELLS + 4;
/// An edge of this many levels counts about half as much as the sharpest. Noise counts for little.
const FAINT_EDGE: f32 = 30.0;
/// Colours this many levels apart, over the three channels, are simply different.
const OTHER_COLOUR: f32 = 100.0;
/// Less edge than this is a blank wall.
const LEAST_EDGE: f32 = 6.0;
/// The first frame keeps this share of the edges, so that small errors cannot add up.
const ANCHOR: f32 = 0.2;
const BACKGROUND_DISCOUNT: f32 = 0.95;

#[derive(Clone, Copy, Default)]
struct Cell {
    /// Across and down for each channel, of at most unit length. Padded for the vector unit.
    edge: [f32; 8],
    colour: [f32; 3],
    is_in_frame: bool,
}

/// A box and its surroundings, in cells.
pub struct Patch {
    cells: Vec<Cell>,
    reach: usize,
}

impl Patch {
    /// It extends `reach` cells beyond the box on each side.
    pub fn of(frame: &RgbImage, region: Region, reach: usize) -> Self {
        let side = SIDE + 2 * reach;
        let bordered = side + 2;
        let place = |centre: f32, size: f32, at: usize| {
            centre + (at as f32 + 0.5 - bordered as f32 / 2.0) * size / PLATE_CELLS as f32
        };
        let colours: Vec<_> = (0..bordered * bordered)
            .map(|at| {
                let x = place(region.x, region.width, at % bordered);
                sample(frame, x, place(region.y, region.height, at / bordered))
            })
            .collect();
        let cell = |at: usize| {
            let at = (at / side + 1) * bordered + at % side + 1;
            let (left, right) = (colours[at - 1]?, colours[at + 1]?);
            let (above, below) = (colours[at - bordered]?, colours[at + bordered]?);
            let mut edge = [0.0; 8];
            for channel in 0..3 {
                edge[channel] = right[channel] - left[channel];
                edge[channel + 3] = below[channel] - above[channel];
            }
            let length = (dot(&edge, &edge) + 3.0 * FAINT_EDGE.powi(2)).sqrt();
            Some(Cell { edge: edge.map(|it| it / length), colour: colours[at]?, is_in_frame: true })
        };
        Self { cells: (0..side * side).map(|at| cell(at).unwrap_or_default()).collect(), reach }
    }

    /// The rows of the box, moved by some cells.
    fn rows(&self, [across, down]: [isize; 2]) -> impl Iterator<Item = &[Cell]> {
        let [left, top] = [across, down].map(|shift| self.reach.saturating_add_signed(shift));
        let rows = self.cells.chunks_exact(SIDE + 2 * self.reach).skip(top).take(SIDE);
        rows.map(move |row| &row[left..left + SIDE])
    }
}

pub fn shifts_around(
    [across, down]: [isize; 2],
    radius: isize,
    step: usize,
) -> impl Iterator<Item = [isize; 2]> {
    let steps = move || (-radius..=radius).step_by(step);
    steps().flat_map(move |y| steps().map(move |x| [across + x, down + y]))
}

fn sample(frame: &RgbImage, x: f32, y: f32) -> Option<[f32; 3]> {
    let (x, y) = (x - 0.5, y - 0.5);
    if x < 0.0 || y < 0.0 || x >= (frame.width() - 1) as f32 || y >= (frame.height() - 1) as f32 {
        return None;
    }
    let (row, bytes) = (3 * frame.width() as usize, frame.as_raw());
    let at = y as usize * row + 3 * x as usize;
    let (across, down) = (x - x as usize as f32, y - y as usize as f32);
    let along = |at: usize| mix(bytes[at].into(), bytes[at + 3].into(), across);
    Some([0, 1, 2].map(|channel| mix(along(at + channel), along(at + row + channel), down)))
}

fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

fn dot(a: &[f32; 8], b: &[f32; 8]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn likeness(a: &[f32; 3], b: &[f32; 3]) -> f32 {
    let apart = (a[0] - b[0]).abs() + (a[1] - b[1]).abs() + (a[2] - b[2]).abs();
    (1.0 - apart / OTHER_COLOUR).max(0.0)
}

/// Each is about 1 for the whole plate, and about 0 for anything else.
#[derive(Clone, Copy)]
pub struct Agreement {
    pub edges: f32,
    pub colour: f32,
}

#[derive(Clone)]
struct Expected {
    first: Cell,
    /// An average over the plate's travel, in which what passes behind it and what spins on it cancel.
    usual_edge: [f32; 8],
    /// The two together, weighted.
    edge: [f32; 8],
    colour: [f32; 3],
    edge_weight: f32,
    colour_weight: f32,
}

/// Of a cell's edge and its colour. The plate is taken to be the oval in the box.
fn weights(at: usize, cell: &Cell) -> [f32; 2] {
    let offset = |at: usize| at as f32 + 0.5 - SIDE as f32 / 2.0;
    let radius = offset(at % SIDE).hypot(offset(at / SIDE)) / (PLATE_CELLS as f32 / 2.0);
    let within = |limit: f32| ((limit - radius) / 0.2).clamp(0.0, 1.0);
    if cell.is_in_frame { [within(1.2), within(0.95)] } else { [0.0; 2] }
}

#[derive(Clone)]
pub struct Appearance {
    cells: Vec<Expected>,
    edge_total: f32,
    colour_total: f32,
}

impl Appearance {
    /// `None` if the box holds nothing to tell it by.
    pub fn of(frame: &RgbImage, region: Region) -> Option<Self> {
        let cells = Patch::of(frame, region, 0).cells.into_iter().enumerate().map(|(at, cell)| {
            let [edge_weight, colour_weight] = weights(at, &cell);
            let Cell { edge, colour, .. } = cell;
            Expected { first: cell, usual_edge: edge, edge, colour, edge_weight, colour_weight }
        });
        let mut appearance = Self { cells: cells.collect(), edge_total: 0.0, colour_total: 0.0 };
        appearance.weigh();
        (appearance.edge_total >= LEAST_EDGE).then_some(appearance)
    }

    fn weigh(&mut self) {
        (self.edge_total, self.colour_total) = (0.0, 0.0);
        for cell in &mut self.cells {
            let edge =
                std::array::from_fn(|at| mix(cell.usual_edge[at], cell.first.edge[at], ANCHOR));
            cell.edge = edge.map(|it| it * cell.edge_weight);
            self.edge_total += dot(&cell.edge, &cell.usual_edge);
            self.colour_total += cell.colour_weight;
        }
    }

    pub fn agreement(&self, patch: &Patch, shift: [isize; 2]) -> Agreement {
        let (mut edges, mut colour) = ([0.0; 8], 0.0);
        for (expected, seen) in self.cells.as_chunks::<SIDE>().0.iter().zip(patch.rows(shift)) {
            for (expected, seen) in expected.iter().zip(seen) {
                for ((sum, expected), seen) in edges.iter_mut().zip(expected.edge).zip(seen.edge) {
                    *sum += expected * seen;
                }
                if expected.colour_weight > 0.0 && seen.is_in_frame {
                    colour += expected.colour_weight * likeness(&expected.colour, &seen.colour);
                }
            }
        }
        let edges = edges.iter().sum::<f32>() / self.edge_total;
        Agreement { edges, colour: colour / self.colour_total }
    }

    /// Given the first box after the plate has left it: what is still there was never the plate.
    pub fn discount(&mut self, vacated: &Patch, shift: [isize; 2]) {
        for (at, (cell, left)) in
            self.cells.iter_mut().zip(vacated.rows(shift).flatten()).enumerate()
        {
            let first = &cell.first;
            let strength = dot(&first.edge, &first.edge).max(dot(&left.edge, &left.edge));
            let same_edge =
                (dot(&first.edge, &left.edge) / (0.7 * strength + 0.01)).clamp(0.0, 1.0);
            let [edge_weight, colour_weight] = weights(at, first);
            cell.edge_weight = edge_weight * (1.0 - BACKGROUND_DISCOUNT * same_edge);
            cell.colour_weight =
                colour_weight * (1.0 - BACKGROUND_DISCOUNT * likeness(&first.colour, &left.colour));
        }
        self.weigh();
    }

    /// Moves `rate` of the way towards a patch that holds the plate.
    pub fn learn(&mut self, patch: &Patch, rate: f32) {
        let cells = self.cells.iter_mut().zip(patch.rows([0, 0]).flatten());
        for (expected, seen) in cells.filter(|(_, seen)| seen.is_in_frame) {
            let (edge, colour) = (expected.usual_edge, expected.colour);
            expected.usual_edge = std::array::from_fn(|at| mix(edge[at], seen.edge[at], rate));
            expected.colour = std::array::from_fn(|at| mix(colour[at], seen.colour[at], rate));
        }
        self.weigh();
    }
}
