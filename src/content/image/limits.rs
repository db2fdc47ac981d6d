//! How many megapixels each kind of file may have. Each limit keeps the decoder under about 75 MiB.

use super::Refusal;

/// Decoded at down to an eighth of its size. Phones give up to 16,384 by 12,288.
pub const JPEG: u32 = 210;
/// Decoded a row at a time, so this bounds only the time.
pub const PNG: u32 = 64;
pub const LOSSY_WEBP: u32 = 13;
/// Held whole, at up to 8 bytes a pixel: GIF, lossless WebP, and interlaced or turned PNG.
pub const WHOLE: u32 = 9;
/// Animation, and alpha beside lossy colour, are put together from several whole pictures.
pub const LAYERED_WEBP: u32 = 5;

/// The most that JPEG and GIF can express. Decoding and resizing keep buffers per row.
pub const MAX_SIDE: u32 = 65_535;

/// A progressive JPEG holds two bytes for each sample until its last scan.
pub fn progressive_jpeg(samples_in_ten_pixels: u64) -> u32 {
    match samples_in_ten_pixels {
        ..=15 => 25,
        16..=30 => 13,
        _ => 9,
    }
}

#[derive(Clone, Copy)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub fn within((width, height): (u32, u32), megapixels: u32) -> Result<Self, Refusal> {
        let size = Self { width, height };
        match size.pixels() {
            0 => Err(Refusal::Damaged),
            _ if !size.fits(megapixels) => Err(Refusal::TooManyPixels { megapixels }),
            _ if width.max(height) > MAX_SIDE => Err(Refusal::TooLong),
            _ => Ok(size),
        }
    }

    pub fn pixels(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    pub fn fits(self, megapixels: u32) -> bool {
        self.pixels() <= u64::from(megapixels) * 1_000_000
    }
}
