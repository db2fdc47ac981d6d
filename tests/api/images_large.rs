//! Photos at the sizes that phones give, and the memory that images take.

use image::metadata::Orientation;
use image::{GenericImageView, ImageDecoder, ImageFormat};
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

use crate::support::images::*;
use crate::support::*;

/// Where a segment ends.
fn after(jpeg: &[u8], marker: u8) -> usize {
    let start = jpeg.windows(2).position(|pair| pair == [0xFF, marker]).unwrap();
    start + 2 + usize::from(u16::from_be_bytes([jpeg[start + 2], jpeg[start + 3]]))
}

/// Changes only what the header says.
fn resized(mut jpeg: Vec<u8>, frame_marker: u8, width: u16, height: u16) -> Vec<u8> {
    let frame = jpeg.windows(2).position(|pair| pair == [0xFF, frame_marker]).unwrap();
    jpeg[frame + 5..][..4].copy_from_slice([height, width].map(u16::to_be_bytes).as_flattened());
    jpeg
}

fn tile(colour: [u8; 4], set_up: impl FnOnce(&mut Encoder<&mut Vec<u8>>)) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, 95);
    encoder.set_sampling_factor(SamplingFactor::R_4_2_0);
    set_up(&mut encoder);
    encoder.encode(&colour.repeat(256), 16, 16, ColorType::Rgba).unwrap();
    file
}

/// Coloured as `quarters`. It is put together from tiles, since encoding one would take minutes.
fn photo(width: u16, height: u16) -> Vec<u8> {
    let tiles = [RED, GREEN, BLUE, WHITE].map(|it| tile(it, |jpeg| jpeg.set_restart_interval(1)));
    let scan = after(&tiles[0], 0xDA);
    let mut file = resized(tiles[0][..scan].to_vec(), 0xC0, width, height);
    let (columns, rows) = (usize::from(width).div_ceil(16), usize::from(height).div_ceil(16));
    for place in 0..columns * rows {
        let tile = &tiles[place / columns * 2 / rows * 2 + place % columns * 2 / columns];
        file.extend(&tile[scan..tile.len() - 2]);
        file.extend([0xFF, 0xD0 + (place % 8) as u8]);
    }
    *file.last_mut().unwrap() = 0xD9;
    file
}

/// Black, in RGBA.
fn screenshot(width: u32, height: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&[0; 3]);
    encoder.set_trns(&[255]);
    let rows = vec![0; (width.div_ceil(8) * height) as usize];
    encoder.write_header().unwrap().write_image_data(&rows).unwrap();
    file
}

#[tokio::test]
async fn photos_of_the_sizes_that_phones_give_are_kept_whole() {
    let (_site, node) = Site::running().await;
    let river = node.member("river").await;
    // Sold as 12, 50, 64, 108 and 200 megapixels, and a panorama.
    for (width, height) in
        [(4032, 3024), (8160, 6144), (9280, 6944), (12_000, 9000), (16_384, 12_288), (16_382, 3628)]
    {
        let file = photo(width, height);
        let upload = river.upload(file.clone()).await.unwrap();
        assert_eq!(json!([upload["width"], upload["height"]]), json!([width, height]));
        assert!(river.download(&upload["url"]).await == file);
        let thumbnail = river.download(&upload["thumbnailUrl"]).await;
        assert_eq!(decoder(&thumbnail).dimensions().0, 640);
        assert_corners(&thumbnail, [RED, GREEN, BLUE, WHITE]);
        assert_eq!(decoder(&river.download(&upload["squareUrl"]).await).dimensions(), (256, 256));
    }
}

#[tokio::test]
async fn a_large_photo_keeps_its_orientation_and_no_other_tag() {
    let (_site, node) = Site::running().await;
    let river = node.member("river").await;
    let file = photo(8160, 6144);
    let upload = river.upload(jpeg_with(&file, &[jpeg_exif(6)])).await.unwrap();
    assert_eq!(json!([upload["width"], upload["height"]]), json!([6144, 8160]));

    let served = river.download(&upload["url"]).await;
    assert_eq!(decoder(&served).orientation().unwrap(), Orientation::Rotate90);
    assert_eq!(decoder(&served).exif_metadata().unwrap().unwrap().len(), 26, "one tag");
    assert!(served[after(&served, 0xE1)..] == file[2..]);

    let thumbnail = river.download(&upload["thumbnailUrl"]).await;
    assert_eq!(opened(&thumbnail).dimensions(), (482, 640));
    assert_corners(&thumbnail, [BLUE, RED, WHITE, GREEN]);
    assert_no_place(&thumbnail);
}

#[tokio::test]
async fn progressive_grey_and_print_photos_keep_their_colours_when_decoded_small() {
    let (_site, node) = Site::running().await;
    let river = node.member("river").await;
    for (pixel, color, is_progressive, colour) in [
        (&RED[..3], ColorType::Rgb, true, RED),
        (&[90], ColorType::Luma, false, [90, 90, 90, 255]),
        (&[0, 255, 255, 0], ColorType::Cmyk, false, [255, 0, 0, 255]),
        (&[0, 255, 255, 0], ColorType::CmykAsYcck, false, [255, 0, 0, 255]),
    ] {
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, 95);
        encoder.set_progressive(is_progressive);
        encoder.encode(&pixel.repeat(1280 * 512), 1280, 512, color).unwrap();
        let upload = river.upload(file).await.unwrap();
        assert_corners(&river.download(&upload["thumbnailUrl"]).await, [colour; 4]);
    }
}

#[tokio::test]
async fn kinds_that_take_more_memory_have_lower_limits() {
    let (_site, node) = Site::running().await;
    let river = node.member("river").await;
    let progressive = |sampling, width, height| {
        let set_up = |jpeg: &mut Encoder<&mut Vec<u8>>| {
            jpeg.set_progressive(true);
            jpeg.set_sampling_factor(sampling);
        };
        resized(tile(RED, set_up), 0xC2, width, height)
    };
    let turned = png_with(&screenshot(3000, 3001), &[png_chunk(b"eXIf", &exif(6))]);
    let mut gif = saved(&quarters(), ImageFormat::Gif);
    gif[6..10].copy_from_slice([3000, 3001].map(u16::to_le_bytes).as_flattened());
    for (file, megapixels) in [
        (resized(tile(RED, |_| ()), 0xC0, 15_000, 14_001), 210),
        (progressive(SamplingFactor::R_4_2_0, 5000, 5001), 25),
        (progressive(SamplingFactor::R_4_4_4, 5000, 2601), 13),
        (turned, 9),
        (gif, 9),
    ] {
        let message = river.upload(file).await.unwrap_err();
        assert!(message.contains(&format!("at most {megapixels} megapixels")), "{message}");
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn one_members_images_grow_a_node_by_under_100_mib() {
    let site = Site::new().await;
    let (process, node) = site.spawn().await;
    let mib = |field: &str| {
        let status = std::fs::read_to_string(format!("/proc/{}/status", process.id().unwrap()));
        let status = status.unwrap();
        let kib = status.split_once(field).unwrap().1.split_whitespace().next().unwrap();
        kib.parse::<u64>().unwrap() / 1024
    };
    let river = node.member("river").await;
    let before = mib("VmRSS:");

    // What follows the end of an image is dropped, but must be read first.
    let padded = |mut file: Vec<u8>| {
        file.resize(20 << 20, 0);
        file
    };
    let mut files = vec![screenshot(8000, 4000), jpeg_with(&photo(8160, 6144), &[jpeg_exif(6)])];
    files.extend(std::iter::repeat_n(padded(photo(64, 64)), 8));
    let uploads = futures_util::future::join_all(files.into_iter().map(|it| river.upload(it)));
    assert!(uploads.await.iter().all(Result::is_ok));
    let growth = mib("VmHWM:") - before;
    assert!(growth < 100, "{growth} MiB");
}
