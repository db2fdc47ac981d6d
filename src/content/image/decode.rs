//! Reads the pixels of a file, once its header shows that they are within the limits.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageReader};

use super::limits::{self, Size};
use super::shrink::{self, Reducer};
use super::strip::Stripped;
use super::{Format, Refusal, jpeg};

/// Every thumbnail carries a copy. Those of cameras and screens take a few KiB.
const MAX_PROFILE_BYTES: usize = 1 << 20;
/// For a row of pixels and the inflated colour profile. The picture itself is not counted.
const MAX_PNG_BUFFER_BYTES: usize = 16 << 20;

/// Always of 8 bits a channel.
pub enum Pixels {
    Whole(DynamicImage),
    /// Enough for the thumbnails.
    Reduced(shrink::Reduced),
}

pub struct Decoded {
    pub size: Size,
    pub pixels: Pixels,
    pub profile: Option<Vec<u8>>,
}

/// With `is_to_be_turned` it gives the whole picture, unless that is a large JPEG.
pub fn first_frame(
    format: Format,
    file: &Stripped,
    is_to_be_turned: bool,
) -> Result<Decoded, Refusal> {
    let mut decoded = match format {
        Format::Jpeg => jpeg::decode(&file.bytes, is_to_be_turned),
        Format::Png => png(&file.bytes, is_to_be_turned),
        Format::Gif | Format::WebP => whole(format, file, is_to_be_turned),
    }?;
    let color = match &decoded.pixels {
        Pixels::Whole(image) => image.color(),
        Pixels::Reduced(reduced) => reduced.color(),
    };
    let space = if color.has_color() { b"RGB " } else { b"GRAY" };
    decoded.profile.take_if(|it| it.len() > MAX_PROFILE_BYTES || !describes(it, space));
    Ok(decoded)
}

pub fn describes(profile: &[u8], space: &[u8; 4]) -> bool {
    profile.get(16..20) == Some(space)
}

fn png(file: &[u8], is_to_be_turned: bool) -> Result<Decoded, Refusal> {
    let buffers = png::Limits { bytes: MAX_PNG_BUFFER_BYTES };
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(file), buffers);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let header = decoder.read_header_info().map_err(damaged)?;
    let is_whole = is_to_be_turned || header.interlaced;
    let size = Size::within(header.size(), if is_whole { limits::WHOLE } else { limits::PNG })?;

    let mut reader = decoder.read_info().map_err(damaged)?;
    let profile = reader.info().icc_profile.as_deref().map(<[u8]>::to_vec);
    let color = match reader.output_color_type().0.samples() {
        1 => image::ColorType::L8,
        2 => image::ColorType::La8,
        3 => image::ColorType::Rgb8,
        _ => image::ColorType::Rgba8,
    };
    let pixels = if is_whole {
        let mut image = DynamicImage::new(size.width, size.height, color);
        reader.next_frame(shrink::samples(&mut image)).map_err(damaged)?;
        Pixels::Whole(image)
    } else {
        let mut reducer = Reducer::new(size, color);
        while let Some(row) = reader.next_row().map_err(damaged)? {
            reducer.add_row(row.data());
        }
        Pixels::Reduced(reducer.finish())
    };
    Ok(Decoded { size, pixels, profile })
}

/// These decoders cannot give a row at a time.
fn whole(format: Format, file: &Stripped, is_to_be_turned: bool) -> Result<Decoded, Refusal> {
    let reader = ImageReader::with_format(Cursor::new(&file.bytes), format.codec());
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let limit = match (file.animated, file.lossy, decoder.color_type().has_alpha()) {
        (true, ..) | (_, true, true) => limits::LAYERED_WEBP,
        (_, true, false) if !is_to_be_turned => limits::LOSSY_WEBP,
        _ => limits::WHOLE,
    };
    let size = Size::within(decoder.dimensions(), limit)?;
    let profile = decoder.icc_profile().ok().flatten();
    let image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    Ok(Decoded { size, pixels: Pixels::Whole(image), profile })
}

pub fn damaged<E>(_: E) -> Refusal {
    Refusal::Damaged
}

/// The same picture, without alpha if it is opaque.
pub fn simplest(image: DynamicImage) -> DynamicImage {
    let color = image.color();
    let mut pixels = image.as_bytes().chunks_exact(color.channel_count().into());
    if !color.has_alpha() || pixels.any(|pixel| pixel.last() != Some(&u8::MAX)) {
        return image;
    }
    if color.has_color() { image.into_rgb8().into() } else { image.into_luma8().into() }
}
