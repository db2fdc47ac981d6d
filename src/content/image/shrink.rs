//! Makes the small versions of a picture.

use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{ColorType, DynamicImage};

use super::decode::simplest;
use super::limits::Size;

const THUMBNAIL_SIDE: u32 = 640;
const SQUARE_SIDE: u32 = 256;
/// Filtering takes several copies of what it is given.
const MAX_REDUCED_PIXELS: u64 = 3_000_000;

/// How many times larger each side is than the thumbnails need.
pub fn spare_factor(Size { width, height }: Size) -> u32 {
    (width.max(height) / THUMBNAIL_SIDE).min(width.min(height) / SQUARE_SIDE)
}

/// By how much each side must shrink to leave at most `pixels`.
pub fn factor_to_fit(size: Size, pixels: u64) -> u32 {
    (size.pixels() as f64 / pixels as f64).sqrt().ceil() as u32
}

/// Averages square blocks of pixels as the rows arrive, so that the picture is never held whole.
pub struct Reducer {
    small: DynamicImage,
    block: usize,
    /// For each sample of a row, its sum over the rows of the blocks under way.
    sums: Vec<u32>,
    rows: usize,
}

impl Reducer {
    pub fn new(size: Size, color: ColorType) -> Self {
        // Averaging is far cheaper than filtering, and does as well down to twice the size.
        let block = (spare_factor(size) / 2).max(factor_to_fit(size, MAX_REDUCED_PIXELS));
        Self {
            small: DynamicImage::new(size.width / block, size.height / block, color),
            block: block as usize,
            sums: vec![0; size.width as usize * usize::from(color.channel_count())],
            rows: 0,
        }
    }

    pub fn add_row(&mut self, row: &[u8]) {
        let color = self.small.color();
        let channels = usize::from(color.channel_count());
        if color.has_alpha() {
            let pixels = self.sums.chunks_exact_mut(channels).zip(row.chunks_exact(channels));
            for (sums, pixel) in pixels {
                let alpha = u32::from(pixel[channels - 1]);
                for channel in 0..channels - 1 {
                    sums[channel] += (u32::from(pixel[channel]) * alpha + 127) / 255;
                }
                sums[channels - 1] += alpha;
            }
        } else {
            self.sums.iter_mut().zip(row).for_each(|(sum, &sample)| *sum += u32::from(sample));
        }
        self.rows += 1;
        if self.rows.is_multiple_of(self.block) {
            self.finish_blocks(channels);
        }
    }

    fn finish_blocks(&mut self, channels: usize) {
        let (block, row_length) = (self.block, self.small.width() as usize * channels);
        let area = (block * block) as u32;
        let row = samples(&mut self.small).chunks_exact_mut(row_length).nth(self.rows / block - 1);
        let pixels = row.unwrap_or_default().chunks_exact_mut(channels);
        for (sums, pixel) in self.sums.chunks_exact(channels * block).zip(pixels) {
            for (channel, sample) in pixel.iter_mut().enumerate() {
                let sum: u32 = (0..block).map(|column| sums[column * channels + channel]).sum();
                *sample = ((sum + area / 2) / area) as u8;
            }
        }
        self.sums.fill(0);
    }

    pub fn finish(self) -> Reduced {
        Reduced(self.small)
    }
}

/// Its colours are weighted by alpha, so that those under transparent pixels cannot bleed into edges.
pub struct Reduced(DynamicImage);

impl Reduced {
    pub fn of(image: DynamicImage) -> Self {
        let (size, color) = (Size { width: image.width(), height: image.height() }, image.color());
        let mut reducer = Reducer::new(size, color);
        for row in image.as_bytes().chunks_exact(reducer.sums.len()) {
            reducer.add_row(row);
        }
        reducer.finish()
    }

    pub fn color(&self) -> ColorType {
        self.0.color()
    }

    pub fn turn(&mut self, orientation: Orientation) {
        self.0.apply_orientation(orientation);
    }

    /// `width` and `height` are those of the whole picture.
    pub fn thumbnail(&self, width: u32, height: u32) -> DynamicImage {
        let long = width.max(height);
        let fit = |side: u32| ((side * long.min(THUMBNAIL_SIDE) + long / 2) / long).max(1);
        resize(&self.0, fit(width), fit(height))
    }

    pub fn square(&self) -> DynamicImage {
        let (width, height) = (self.0.width(), self.0.height());
        let side = width.min(height);
        let centre = self.0.crop_imm((width - side) / 2, (height - side) / 2, side, side);
        resize(&centre, side.min(SQUARE_SIDE), side.min(SQUARE_SIDE))
    }
}

fn resize(weighted: &DynamicImage, width: u32, height: u32) -> DynamicImage {
    let mut image = weighted.resize_exact(width, height, FilterType::CatmullRom);
    if image.has_alpha() {
        let channels = image.color().channel_count().into();
        for pixel in samples(&mut image).chunks_exact_mut(channels) {
            let alpha = u32::from(pixel[channels - 1]);
            for colour in &mut pixel[..channels - 1] {
                *colour = ((u32::from(*colour) * 255 + alpha / 2) / alpha.max(1)).min(255) as u8;
            }
        }
    }
    simplest(image)
}

pub fn samples(image: &mut DynamicImage) -> &mut [u8] {
    match image {
        DynamicImage::ImageLuma8(pixels) => pixels,
        DynamicImage::ImageLumaA8(pixels) => pixels,
        DynamicImage::ImageRgb8(pixels) => pixels,
        DynamicImage::ImageRgba8(pixels) => pixels,
        _ => unreachable!("decoding gives 8 bits a channel"),
    }
}
