//! Image files to upload, and checks of those that are served.

use std::io::Cursor;

use image::{
    DynamicImage, GenericImageView, ImageDecoder, ImageFormat, ImageReader, Rgba, RgbaImage,
};

pub const RED: [u8; 4] = [220, 30, 30, 255];
pub const GREEN: [u8; 4] = [30, 200, 30, 255];
pub const BLUE: [u8; 4] = [30, 30, 220, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const VERSIONS: [&str; 3] = ["url", "thumbnailUrl", "squareUrl"];
/// Stands in every kind of metadata.
pub const PLACE: &[u8] = b"12 Harbour Street";

pub fn painted(width: u32, height: u32, paint: impl Fn(u32, u32) -> [u8; 4]) -> DynamicImage {
    RgbaImage::from_fn(width, height, |x, y| Rgba(paint(x, y))).into()
}

/// 48 by 32: red and green above, blue and white below.
pub fn quarters() -> DynamicImage {
    painted(48, 32, |x, y| [[RED, GREEN], [BLUE, WHITE]][y as usize / 16][x as usize / 24])
}

pub fn saved(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn opened(file: &[u8]) -> DynamicImage {
    image::load_from_memory(file).unwrap()
}

pub fn decoder(file: &[u8]) -> impl ImageDecoder {
    ImageReader::new(Cursor::new(file)).with_guessed_format().unwrap().into_decoder().unwrap()
}

#[track_caller]
pub fn assert_near(actual: Rgba<u8>, expected: [u8; 4]) {
    let near =
        actual.0.iter().zip(expected).all(|(actual, expected)| actual.abs_diff(expected) < 9);
    assert!(near, "{actual:?} is not {expected:?}");
}

#[track_caller]
pub fn assert_corners(file: &[u8], expected: [[u8; 4]; 4]) {
    let image = opened(file);
    let (right, bottom) = (image.width() - 3, image.height() - 3);
    for ((x, y), colour) in
        [(2, 2), (right, 2), (2, bottom), (right, bottom)].into_iter().zip(expected)
    {
        assert_near(image.get_pixel(x, y), colour);
    }
}

#[track_caller]
pub fn assert_no_place(file: &[u8]) {
    assert!(!file.windows(PLACE.len()).any(|window| window == PLACE));
    assert_eq!(decoder(file).exif_metadata().unwrap(), None);
}

/// An orientation, and a GPS directory that names the area.
pub fn exif(orientation: u32) -> Vec<u8> {
    let entry = |tag: u16, kind: u16, count: u32, value: u32| {
        [&tag.to_le_bytes()[..], &kind.to_le_bytes(), &count.to_le_bytes(), &value.to_le_bytes()]
            .concat()
    };
    let main = [entry(0x0112, 3, 1, orientation), entry(0x8825, 4, 1, 38)].concat();
    let gps = entry(0x001C, 7, PLACE.len() as u32, 56);
    [b"II*\0\x08\0\0\0\x02\0", &main[..], b"\0\0\0\0\x01\0", &gps, b"\0\0\0\0", PLACE].concat()
}

pub fn jpeg_segment(marker: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&[0xFF, marker], &(body.len() as u16 + 2).to_be_bytes(), &body[..]].concat()
}

pub fn jpeg_with(jpeg: &[u8], segments: &[Vec<u8>]) -> Vec<u8> {
    [&jpeg[..2], &segments.concat(), &jpeg[2..]].concat()
}

pub fn jpeg_exif(orientation: u32) -> Vec<u8> {
    jpeg_segment(0xE1, &[b"Exif\0\0", &exif(orientation)])
}

pub fn png_chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut writer = png::Encoder::new(&mut file, 1, 1).write_header().unwrap();
    writer.write_chunk(png::chunk::ChunkType(*name), body).unwrap();
    drop(writer);
    file[33..][..body.len() + 12].to_vec()
}

/// Puts the chunks last, where a reader of headers would miss them.
pub fn png_with(png: &[u8], chunks: &[Vec<u8>]) -> Vec<u8> {
    let (start, end) = png.split_at(png.len() - 12);
    [start, &chunks.concat(), end].concat()
}

pub fn riff_chunk(name: &[u8; 4], parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [name, &(body.len() as u32).to_le_bytes(), &body[..], &[0][..body.len() % 2]].concat()
}

/// A canvas of 48 by 32.
pub fn webp_with(flags: u8, chunks: &[Vec<u8>]) -> Vec<u8> {
    let header = riff_chunk(b"VP8X", &[&[flags, 0, 0, 0, 47, 0, 0, 31, 0, 0]]);
    riff_chunk(b"RIFF", &[b"WEBP", &header, &chunks.concat()])
}

pub fn webp_pixels(image: &DynamicImage) -> Vec<u8> {
    saved(image, ImageFormat::WebP)[12..].to_vec()
}
