//! Writes 8-bit pixels and their colour profile as a file.

use std::borrow::Cow;

use foldhash::HashMap;
use image::{ColorType, DynamicImage};
use jpeg_encoder::SamplingFactor;

use super::{Format, Picture, Refusal};

pub fn preview(image: &DynamicImage, profile: Option<&[u8]>) -> Result<Picture, Refusal> {
    if image.has_alpha() {
        png(image, profile)
    } else {
        // Colour at full resolution keeps the text in screenshots sharp.
        jpeg(image, profile, 85, SamplingFactor::R_4_4_4)
    }
}

/// A JPEG of high quality, unless that would mostly spend bytes on the original's artefacts.
pub fn photo(
    image: &DynamicImage,
    profile: Option<&[u8]>,
    original_bytes: usize,
) -> Result<Picture, Refusal> {
    let mut fine = Some(jpeg(image, profile, 90, SamplingFactor::R_4_2_0)?);
    fine.take_if(|picture| picture.bytes.len() > original_bytes * 3 / 2);
    fine.map_or_else(|| jpeg(image, profile, 78, SamplingFactor::R_4_2_0), Ok)
}

fn jpeg(
    image: &DynamicImage,
    profile: Option<&[u8]>,
    quality: u8,
    sampling: SamplingFactor,
) -> Result<Picture, Refusal> {
    let (width, height) = (image.width(), image.height());
    let color = match image.color() {
        ColorType::L8 => jpeg_encoder::ColorType::Luma,
        _ => jpeg_encoder::ColorType::Rgb,
    };
    let mut bytes = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut bytes, quality);
    encoder.set_sampling_factor(sampling);
    profile
        .map_or(Ok(()), |profile| encoder.add_icc_profile(profile))
        .and_then(|()| encoder.encode(image.as_bytes(), width as u16, height as u16, color))
        .map_err(|_| Refusal::Damaged)?;
    Ok(Picture { format: Format::Jpeg, bytes, width, height })
}

pub fn png(image: &DynamicImage, profile: Option<&[u8]>) -> Result<Picture, Refusal> {
    let (width, height) = (image.width(), image.height());
    let mut info = png::Info::with_size(width, height);
    info.icc_profile = profile.map(Cow::Borrowed);
    info.color_type = match image.color() {
        ColorType::L8 => png::ColorType::Grayscale,
        ColorType::La8 => png::ColorType::GrayscaleAlpha,
        ColorType::Rgb8 => png::ColorType::Rgb,
        _ => png::ColorType::Rgba,
    };
    let mut samples = Cow::Borrowed(image.as_bytes());
    let mut filter = png::Filter::Adaptive;
    if let Some((palette, indices)) = index_colours(image) {
        info.color_type = png::ColorType::Indexed;
        info.palette = Some(palette.iter().flat_map(|colour| &colour[..3]).copied().collect());
        info.trns = image.has_alpha().then(|| palette.iter().map(|colour| colour[3]).collect());
        samples = Cow::Owned(indices);
        filter = png::Filter::NoFilter;
    }
    let mut bytes = Vec::new();
    png::Encoder::with_info(&mut bytes, info)
        .and_then(|mut encoder| {
            encoder.set_filter(filter);
            let mut writer = encoder.write_header()?;
            writer.write_image_data(&samples)?;
            writer.finish()
        })
        .map_err(|_| Refusal::Damaged)?;
    Ok(Picture { format: Format::Png, bytes, width, height })
}

/// The palette of a picture in at most 256 colours, and each pixel's place in it.
fn index_colours(image: &DynamicImage) -> Option<(Vec<&[u8]>, Vec<u8>)> {
    if !image.color().has_color() {
        return None;
    }
    let (mut palette, mut places) = (Vec::new(), HashMap::default());
    let pixels = image.as_bytes().chunks_exact(image.color().channel_count().into());
    let indices = pixels.map(|colour| {
        let place = places.entry(colour).or_insert_with(|| {
            palette.push(colour);
            palette.len() - 1
        });
        u8::try_from(*place).ok()
    });
    let indices = indices.collect::<Option<_>>()?;
    Some((palette, indices))
}
