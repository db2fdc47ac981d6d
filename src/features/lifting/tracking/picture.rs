//! The path, drawn over the first frame.

use image::{ImageFormat, Pixel, Rgb, RgbImage};

use super::{Path, Point};

const QUALITY: u8 = 90;
const OUTLINE: Rgb<u8> = Rgb([0, 0, 0]);
const RISING: Rgb<u8> = Rgb([0, 230, 255]);
const OTHERWISE: Rgb<u8> = Rgb([255, 200, 0]);

/// From a JPEG to a JPEG.
pub fn draw(frame: &[u8], path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut frame = image::load_from_memory_with_format(frame, ImageFormat::Jpeg)?.into_rgb8();
    trace(&mut frame, path);
    let (width, height, mut file) = (frame.width() as u16, frame.height() as u16, Vec::new());
    let encoder = jpeg_encoder::Encoder::new(&mut file, QUALITY);
    encoder.encode(&frame, width, height, jpeg_encoder::ColorType::Rgb)?;
    Ok(file)
}

/// Repetitions are blue and the rest is yellow. Where the plate was hidden there are only dots.
fn trace(frame: &mut RgbImage, path: &Path) {
    let radius = (frame.width().max(frame.height()) as f32 / 600.0).max(1.0);
    let is_rising = |point: &Point| {
        let mut spans = path.repetitions.iter().map(|it| it.start.seconds..it.end.seconds);
        spans.any(|span| span.contains(&point.seconds))
    };
    for (colour, radius) in [(OUTLINE, 1.6 * radius), (OTHERWISE, radius), (RISING, radius)] {
        for pair in path.points.windows(2).filter(|pair| colour != RISING || is_rising(&pair[0])) {
            let (from, to) = (pair[0], pair[1]);
            let is_hidden = from.is_estimated || to.is_estimated;
            let steps = if is_hidden { 1.0 } else { (to.x - from.x).hypot(to.y - from.y).ceil() };
            for share in (0..steps.max(1.0) as u32).map(|step| step as f32 / steps.max(1.0)) {
                let centre = [from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share];
                dot(frame, centre, radius, colour);
            }
        }
    }
}

fn dot(frame: &mut RgbImage, [x, y]: [f32; 2], radius: f32, colour: Rgb<u8>) {
    let around = |centre: f32| (centre - radius - 1.0) as u32..=(centre + radius + 1.0) as u32;
    for (column, row) in around(y).flat_map(|row| around(x).map(move |column| (column, row))) {
        let distance = (column as f32 + 0.5 - x).hypot(row as f32 + 0.5 - y);
        let cover = (radius + 0.5 - distance).clamp(0.0, 1.0);
        if let Some(pixel) = frame.get_pixel_mut_checked(column, row) {
            pixel.apply2(&colour, |under, over| {
                (f32::from(under) * (1.0 - cover) + f32::from(over) * cover) as u8
            });
        }
    }
}
