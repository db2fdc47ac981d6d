//! Turns an uploaded file into pictures that are safe to publish.

mod decode;
mod encode;
mod format;
mod jpeg;
mod limits;
mod shrink;
mod strip;

use std::panic::{AssertUnwindSafe, catch_unwind};

use image::metadata::Orientation;

use self::decode::{Decoded, Pixels};
pub use self::format::Format;
use self::limits::{MAX_SIDE, Size};
use self::shrink::Reduced;

pub struct Picture {
    pub format: Format,
    pub bytes: Vec<u8>,
    pub width: u32,
    pub height: u32,
}

pub struct Prepared {
    pub full: Picture,
    pub thumbnail: Picture,
    pub square: Picture,
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("The file is empty. Choose a JPEG, PNG, GIF or WebP image.")]
    Empty,
    #[error("This type of file is not supported. Choose a JPEG, PNG, GIF or WebP image.")]
    OtherType,
    #[error(
        "An image of this kind can have at most {megapixels} megapixels. \
         Make it smaller, or save it as an ordinary JPEG."
    )]
    TooManyPixels { megapixels: u32 },
    #[error("An image can be at most {MAX_SIDE} pixels wide or high.")]
    TooLong,
    #[error("The image is damaged or incomplete. Save it again and retry.")]
    Damaged,
}

/// The error is a sentence for the member. The file is let go of before it is decoded.
pub fn prepare(file: impl AsRef<[u8]>) -> Result<Prepared, String> {
    // A file that makes a codec panic is one that it cannot read.
    catch_unwind(AssertUnwindSafe(|| pictures(file)))
        .unwrap_or(Err(Refusal::Damaged))
        .map_err(|refusal| refusal.to_string())
}

fn pictures(file: impl AsRef<[u8]>) -> Result<Prepared, Refusal> {
    if file.as_ref().is_empty() {
        return Err(Refusal::Empty);
    }
    let format = Format::of(file.as_ref()).ok_or(Refusal::OtherType)?;
    let stripped = strip::metadata(format, file.as_ref())?;
    drop(file);
    // Turning an animation would cost work for every frame, and cameras do not ask for it.
    let turn =
        stripped.orientation.filter(|it| *it != Orientation::NoTransforms && !stripped.animated);
    let Decoded { size: Size { width, height }, pixels, profile } =
        decode::first_frame(format, &stripped, turn.is_some())?;
    let profile = profile.as_deref();

    let original = Picture { format, bytes: stripped.bytes, width, height };
    let (full, reduced) = match (pixels, turn) {
        (Pixels::Whole(image), None) => (original, Reduced::of(image)),
        (Pixels::Reduced(reduced), None) => (original, reduced),
        (Pixels::Whole(image), Some(turn)) => {
            let original_bytes = original.bytes.len();
            drop(original);
            let mut image = decode::simplest(image);
            image.apply_orientation(turn);
            let full = match stripped.lossy && !image.has_alpha() {
                true => encode::photo(&image, profile, original_bytes)?,
                false => encode::png(&image, profile)?,
            };
            (full, Reduced::of(image))
        }
        (Pixels::Reduced(mut reduced), Some(turn)) => {
            reduced.turn(turn);
            (left_to_the_browser(original, turn), reduced)
        }
    };
    Ok(Prepared {
        thumbnail: encode::preview(&reduced.thumbnail(full.width, full.height), profile)?,
        square: encode::preview(&reduced.square(), profile)?,
        full,
    })
}

/// A JPEG that is too large to turn in memory keeps its orientation tag.
fn left_to_the_browser(mut photo: Picture, turn: Orientation) -> Picture {
    jpeg::mark_orientation(&mut photo.bytes, turn);
    // From 5 up, EXIF's orientations are quarter turns.
    if turn.to_exif() >= 5 {
        (photo.width, photo.height) = (photo.height, photo.width);
    }
    photo
}
