//! Decodes a JPEG at the smallest scale that the thumbnails allow.

use std::sync::Arc;

use image::metadata::Orientation;
use image::{ColorType, DynamicImage, RgbImage};
use moxcms::{ColorProfile, Layout, Transform8BitExecutor, TransformOptions};
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, JpegScale};

use super::Refusal;
use super::decode::{Decoded, Pixels, damaged, describes};
use super::limits::{self, MAX_SIDE, Size};
use super::shrink::{self, Reduced};

/// Turning takes two copies of the picture. This covers a phone's ordinary photos.
const TURNED_MEGAPIXELS: u32 = 13;
/// For progressive and CMYK files, which take more to decode.
const TURNED_COSTLY_MEGAPIXELS: u32 = 5;
/// A scaled picture takes 9 bytes a pixel to decode. Only a long strip would have more than this.
const MAX_SCALED_PIXELS: u64 = 1280 * 1280;

type Decoder<'a> = JpegDecoder<ZCursor<&'a [u8]>>;

fn open(file: &[u8], output: ColorSpace) -> Result<Decoder<'_>, Refusal> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(MAX_SIDE as usize)
        .set_max_height(MAX_SIDE as usize)
        .jpeg_set_out_colorspace(output);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options);
    decoder.decode_headers().map_err(damaged)?;
    Ok(decoder)
}

pub fn decode(file: &[u8], is_to_be_turned: bool) -> Result<Decoded, Refusal> {
    let mut header = open(file, ColorSpace::RGB)?;
    let info = header.info().ok_or(Refusal::Damaged)?;
    let is_progressive = header.buffers_all_coefficients() == Some(true);
    let size = Size { width: info.width.into(), height: info.height.into() };
    let limit = if is_progressive { progressive_limit(&mut header, size) } else { limits::JPEG };
    Size::within((size.width, size.height), limit)?;

    let is_costly = is_progressive || info.components == 4;
    let turned = if is_costly { TURNED_COSTLY_MEGAPIXELS } else { TURNED_MEGAPIXELS };
    let scale = if is_to_be_turned && size.fits(turned) { None } else { scale_for(size) };

    let profile = header.icc_profile();
    let press = profile.as_deref().filter(|_| info.components == 4).and_then(press_to_srgb);
    let printed = press.and_then(|press| as_printed(file, scale, &*press));
    let image = match (printed, info.components) {
        (Some(image), _) => image,
        (None, 1) => read(file, scale, ColorSpace::Luma, ColorType::L8)?,
        (None, _) => read(file, scale, ColorSpace::RGB, ColorType::Rgb8)?,
    };
    let pixels =
        if scale.is_some() { Pixels::Reduced(Reduced::of(image)) } else { Pixels::Whole(image) };
    Ok(Decoded { size, pixels, profile })
}

fn progressive_limit(header: &mut Decoder, size: Size) -> u32 {
    let planes = header.raw_output().layout().unwrap_or_default();
    let samples: u64 = planes.iter().map(|plane| (plane.width * plane.height) as u64).sum();
    limits::progressive_jpeg(10 * samples / size.pixels().max(1))
}

/// `None` is the full size.
fn scale_for(size: Size) -> Option<JpegScale> {
    let least = shrink::factor_to_fit(size, MAX_SCALED_PIXELS).next_power_of_two();
    match shrink::spare_factor(size).max(least) {
        ..2 => None,
        2..4 => Some(JpegScale::Half),
        4..8 => Some(JpegScale::Quarter),
        8.. => Some(JpegScale::Eighth),
    }
}

/// `color` must have as many channels as `output`.
fn read(
    file: &[u8],
    scale: Option<JpegScale>,
    output: ColorSpace,
    color: ColorType,
) -> Result<DynamicImage, Refusal> {
    let mut decoder = open(file, output)?;
    let size = scale.map_or(decoder.dimensions(), |scale| decoder.scaled_dimensions(scale));
    let (width, height) = size.ok_or(Refusal::Damaged)?;
    let mut image = DynamicImage::new(width as u32, height as u32, color);
    match scale {
        Some(scale) => decoder.decode_scaled_into(scale, shrink::samples(&mut image)),
        None => decoder.decode_into(shrink::samples(&mut image)),
    }
    .map_err(damaged)?;
    Ok(image)
}

/// What the inks of a file made for print look like is known only from its profile.
fn press_to_srgb(profile: &[u8]) -> Option<Arc<Transform8BitExecutor>> {
    let press =
        ColorProfile::new_from_slice(profile).ok().filter(|_| describes(profile, b"CMYK"))?;
    let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
    // Rgba is its name for any four channels.
    press.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgb, options).ok()
}

fn as_printed(
    file: &[u8],
    scale: Option<JpegScale>,
    press: &Transform8BitExecutor,
) -> Option<DynamicImage> {
    let mut inks = read(file, scale, ColorSpace::CMYK, ColorType::Rgba8).ok()?.into_rgba8();
    // The file holds how much of each ink is missing.
    inks.iter_mut().for_each(|ink| *ink = !*ink);
    let mut image = RgbImage::new(inks.width(), inks.height());
    press.transform(&inks, &mut image).ok()?;
    Some(image.into())
}

/// Adds EXIF that holds the orientation and nothing else, for the browser to turn the picture by.
pub fn mark_orientation(file: &mut Vec<u8>, orientation: Orientation) {
    let header = b"\xFF\xE1\0\x22Exif\0\0MM\0\x2A\0\0\0\x08";
    let directory =
        [0, 1, 0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation.to_exif(), 0, 0, 0, 0, 0, 0];
    file.splice(2..2, header.iter().copied().chain(directory));
}
