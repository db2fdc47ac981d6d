//! What becomes of an uploaded image.

use std::io::Cursor;

use image::codecs::gif::{GifDecoder, GifEncoder, Repeat};
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::LoopCount;
use image::{
    AnimationDecoder, Delay, Frame, GenericImageView, ImageBuffer, ImageDecoder, ImageFormat, Luma,
    Rgba,
};

use crate::support::images::*;
use crate::support::*;

#[tokio::test]
async fn photos_are_served_upright_and_without_their_location() {
    let (_site, node) = Site::running().await;
    let river = node.member("river").await;
    let jpeg = saved(&quarters(), ImageFormat::Jpeg);
    let png = saved(&quarters(), ImageFormat::Png);
    let webp = webp_with(0x08, &[webp_pixels(&quarters()), riff_chunk(b"EXIF", &[&exif(6)])]);
    for (file, size, corners) in [
        (jpeg_with(&jpeg, &[jpeg_exif(1)]), [48, 32], [RED, GREEN, BLUE, WHITE]),
        (jpeg_with(&jpeg, &[jpeg_exif(2)]), [48, 32], [GREEN, RED, WHITE, BLUE]),
        (jpeg_with(&jpeg, &[jpeg_exif(3)]), [48, 32], [WHITE, BLUE, GREEN, RED]),
        (jpeg_with(&jpeg, &[jpeg_exif(6)]), [32, 48], [BLUE, RED, WHITE, GREEN]),
        (png_with(&png, &[png_chunk(b"eXIf", &exif(8))]), [32, 48], [GREEN, WHITE, RED, BLUE]),
        (webp, [32, 48], [BLUE, RED, WHITE, GREEN]),
    ] {
        let upload = river.upload(file).await.unwrap();
        assert_eq!(json!([upload["width"], upload["height"]]), json!(size));
        for version in VERSIONS {
            let served = river.download(&upload[version]).await;
            assert_corners(&served, corners);
            assert_no_place(&served);
        }
    }
}

#[tokio::test]
async fn an_upright_image_loses_its_metadata_and_nothing_else() {
    let (_site, node) = Site::running().await;
    let river = node.member("river").await;

    let jpeg = saved(&quarters(), ImageFormat::Jpeg);
    let comment = jpeg_segment(0xFE, &[PLACE]);
    let segments = [
        jpeg_exif(1),
        jpeg_segment(0xE0, &[b"JFXX\0\x10", PLACE]),
        jpeg_segment(0xE1, &[b"http://ns.adobe.com/xap/1.0/\0", PLACE]),
        jpeg_segment(0xE2, &[b"MPF\0", PLACE]),
        jpeg_segment(0xED, &[b"Photoshop 3.0\0", PLACE]),
    ];
    let tagged = jpeg_with(&jpeg, &segments);
    let with_second_image = [&tagged[..tagged.len() - 2], &comment, b"\xFF\xD9", &tagged].concat();

    let png = saved(&quarters(), ImageFormat::Png);
    let chunks = [b"tEXt", b"zTXt", b"iTXt", b"eXIf", b"caBX"].map(|name| png_chunk(name, PLACE));

    let gif = saved(&quarters(), ImageFormat::Gif);
    let text = [&[PLACE.len() as u8], PLACE, b"\0"].concat();
    let extensions = [b"\x21\xFE", &text[..], b"\x21\xFF\x0BXMP DataXMP", &text].concat();

    let pixels = webp_pixels(&quarters());
    let tags = [b"EXIF", b"XMP ", b"C2PA"].map(|name| riff_chunk(name, &[PLACE])).concat();

    for (file, expected) in [
        (with_second_image, &jpeg),
        (png_with(&png, &chunks), &png),
        ([&gif[..gif.len() - 1], &extensions, b";"].concat(), &gif),
        (webp_with(0x0C, &[pixels.clone(), tags]), &webp_with(0, &[pixels])),
    ] {
        let upload = river.upload([&file, PLACE].concat()).await.unwrap();
        assert_eq!(&river.download(&upload["url"]).await, expected);
    }
}

#[tokio::test]
async fn animations_keep_their_frames_timing_and_looping() {
    let (_site, node) = Site::running().await;
    let river = node.member("river").await;
    let frames = [(RED, 50_u8), (GREEN, 100), (BLUE, 200)];

    let (mut gif, mut apng) = (Vec::new(), Vec::new());
    let mut webp = vec![riff_chunk(b"ANIM", &[&[0, 0, 0, 0, 4, 0]])];
    let mut gif_writer = GifEncoder::new(&mut gif);
    gif_writer.set_repeat(Repeat::Finite(4)).unwrap();
    let mut apng_writer = png::Encoder::new(&mut apng, 48, 32);
    apng_writer.set_color(png::ColorType::Rgba);
    apng_writer.set_animated(3, 4).unwrap();
    let mut apng_writer = apng_writer.write_header().unwrap();
    for (colour, milliseconds) in frames {
        let image = painted(48, 32, |_, _| colour);
        let delay = Delay::from_numer_denom_ms(milliseconds.into(), 1);
        gif_writer.encode_frame(Frame::from_parts(image.to_rgba8(), 0, 0, delay)).unwrap();
        apng_writer.set_frame_delay(milliseconds.into(), 1000).unwrap();
        apng_writer.write_image_data(image.as_bytes()).unwrap();
        let header = [0, 0, 0, 0, 0, 0, 47, 0, 0, 31, 0, 0, milliseconds, 0, 0, 2];
        let note = riff_chunk(b"note", &[PLACE]);
        webp.push(riff_chunk(b"ANMF", &[&header, &webp_pixels(&image), &note]));
    }
    drop((gif_writer, apng_writer));

    fn played<'a>(animation: impl AnimationDecoder<'a>) -> Vec<([u8; 4], u8)> {
        assert!(matches!(animation.loop_count(), LoopCount::Finite(count) if count.get() == 4));
        let shown = |frame: Frame| {
            let (numerator, denominator) = frame.delay().numer_denom_ms();
            (frame.buffer()[(0, 0)].0, (numerator / denominator) as u8)
        };
        animation.into_frames().map(|frame| shown(frame.unwrap())).collect()
    }
    let apng = png_with(&apng, &[png_chunk(b"eXIf", &exif(6))]);
    for file in [gif, apng, webp_with(0x02, &webp)] {
        let upload = river.upload(file).await.unwrap();
        let served = river.download(&upload["url"]).await;
        assert_no_place(&served);
        let reader = Cursor::new(&served);
        let served_frames = match image::guess_format(&served).unwrap() {
            ImageFormat::Gif => played(GifDecoder::new(reader).unwrap()),
            ImageFormat::Png => played(PngDecoder::new(reader).unwrap().apng().unwrap()),
            _ => played(WebPDecoder::new(reader).unwrap()),
        };
        assert_eq!(served_frames, frames);
        let thumbnail = river.download(&upload["thumbnailUrl"]).await;
        assert_eq!(image::guess_format(&thumbnail).unwrap(), ImageFormat::Jpeg);
        assert_corners(&thumbnail, [RED; 4]);
    }
}

#[tokio::test]
async fn thumbnails_fit_and_squares_show_the_centre() {
    let (_site, node) = Site::running().await;
    let river = node.member("river").await;
    for (size, thumbnail_size, side) in [
        ((800, 40), (640, 32), 40),
        ((260, 300), (260, 300), 256),
        ((1, 1501), (1, 640), 1),
        ((1, 1), (1, 1), 1),
    ] {
        let (width, height): (u32, u32) = size;
        let in_centre = |x: u32, y: u32| {
            (2 * x + 1).abs_diff(width).max((2 * y + 1).abs_diff(height)) < width.min(height)
        };
        let image = painted(width, height, |x, y| if in_centre(x, y) { GREEN } else { RED });
        let upload = river.upload(saved(&image, ImageFormat::Png)).await.unwrap();
        let thumbnail = river.download(&upload["thumbnailUrl"]).await;
        assert_eq!(image::guess_format(&thumbnail).unwrap(), ImageFormat::Jpeg);
        assert_eq!(decoder(&thumbnail).dimensions(), thumbnail_size);
        let square = opened(&river.download(&upload["squareUrl"]).await);
        assert_eq!(square.dimensions(), (side, side));
        assert_near(square.get_pixel(0, 0), GREEN);
        assert_near(square.get_pixel(side - 1, side - 1), GREEN);
    }
}

#[tokio::test]
async fn a_large_image_shrinks_evenly() {
    let (_site, node) = Site::running().await;
    let river = node.member("river").await;
    // One bit a pixel: columns of black and white in turn, which blend to grey.
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2560, 1024);
    encoder.set_depth(png::BitDepth::One);
    encoder.write_header().unwrap().write_image_data(&vec![0x55; 320 * 1024]).unwrap();
    let upload = river.upload(file).await.unwrap();
    for (version, size) in [("thumbnailUrl", (640, 256)), ("squareUrl", (256, 256))] {
        let served = river.download(&upload[version]).await;
        assert_eq!(decoder(&served).dimensions(), size);
        assert_corners(&served, [[128, 128, 128, 255]; 4]);
    }
}

#[tokio::test]
async fn transparency_stays_without_dark_fringes() {
    let (_site, node) = Site::running().await;
    let river = node.member("river").await;
    let stripes = painted(900, 12, |x, _| if x % 14 < 7 { WHITE } else { [0; 4] });
    let upload = river.upload(saved(&stripes, ImageFormat::Png)).await.unwrap();
    let thumbnail = opened(&river.download(&upload["thumbnailUrl"]).await).into_rgba8();
    assert!(thumbnail.pixels().any(|pixel| pixel[3] == 0));
    assert!(thumbnail.pixels().any(|pixel| (64..192).contains(&pixel[3])));
    assert!(thumbnail.pixels().all(|pixel| pixel[3] == 0 || pixel.0[..3] == [255; 3]));
}

#[tokio::test]
async fn every_version_keeps_the_colour_profile() {
    let (_site, node) = Site::running().await;
    let river = node.member("river").await;
    let profile = moxcms::ColorProfile::new_display_p3().encode().unwrap();
    let jpeg = saved(&quarters(), ImageFormat::Jpeg);
    let segment = jpeg_segment(0xE2, &[b"ICC_PROFILE\0\x01\x01", &profile]);
    let clear = webp_pixels(&painted(48, 32, |_, _| [9, 9, 9, 99]));
    for file in [
        jpeg_with(&jpeg, &[jpeg_exif(1), segment.clone()]),
        jpeg_with(&jpeg, &[jpeg_exif(6), segment]),
        webp_with(0x30, &[riff_chunk(b"ICCP", &[&profile]), clear]),
    ] {
        let upload = river.upload(file).await.unwrap();
        for version in VERSIONS {
            let served = river.download(&upload[version]).await;
            assert_eq!(decoder(&served).icc_profile().unwrap().as_ref(), Some(&profile));
        }
    }
}

/// Describes a press on which any mix of inks prints a middle grey.
fn grey_press_profile() -> Vec<u8> {
    let mut header = [0; 128];
    header[8..24].copy_from_slice(b"\x02\0\0\0prtrCMYKLab ");
    header[36..40].copy_from_slice(b"acsp");
    let identity = [1_u32, 0, 0, 0, 1, 0, 0, 0, 1].map(|cell| (cell << 16).to_be_bytes()).concat();
    let ramp: Vec<u8> = (0..=255).collect();
    let grid = [137, 128, 128].repeat(16);
    let table =
        [b"mft1\0\0\0\0\x04\x03\x02\0", &identity[..], &ramp.repeat(4), &grid, &ramp.repeat(3)]
            .concat();
    [&header[..], b"\0\0\0\x01A2B0\0\0\0\x90", &(table.len() as u32).to_be_bytes(), &table].concat()
}

#[tokio::test]
async fn print_grey_and_deep_images_keep_their_colours() {
    use jpeg_encoder::ColorType::{Cmyk, CmykAsYcck, Luma as Grey};

    let (_site, node) = Site::running().await;
    let river = node.member("river").await;
    let jpeg = |pixel: &[u8], color, profile: Option<Vec<u8>>| {
        let mut file = Vec::new();
        let mut encoder = jpeg_encoder::Encoder::new(&mut file, 95);
        if let Some(profile) = profile {
            encoder.add_icc_profile(&profile).unwrap();
        }
        encoder.encode(&pixel.repeat(256), 16, 16, color).unwrap();
        jpeg_with(&file, &[jpeg_exif(6)])
    };
    let deep_grey = ImageBuffer::from_pixel(16, 16, Luma([0x40FF_u16]));
    let deep_colour = ImageBuffer::from_pixel(16, 16, Rgba([0xC000_u16, 0x8000, 0x40FF, 0x80FF]));
    for (file, colour) in [
        (jpeg(&[0, 255, 255, 0], Cmyk, None), [255, 0, 0, 255]),
        (jpeg(&[0, 255, 255, 0], CmykAsYcck, None), [255, 0, 0, 255]),
        (jpeg(&[0, 255, 255, 0], Cmyk, Some(grey_press_profile())), [128, 128, 128, 255]),
        (jpeg(&[90], Grey, None), [90, 90, 90, 255]),
        (saved(&deep_grey.into(), ImageFormat::Png), [64, 64, 64, 255]),
        (saved(&deep_colour.into(), ImageFormat::Png), [192, 128, 64, 128]),
    ] {
        let upload = river.upload(file).await.unwrap();
        for version in VERSIONS {
            assert_corners(&river.download(&upload[version]).await, [colour; 4]);
        }
    }
}

#[tokio::test]
async fn a_turned_image_of_few_colours_stays_small_and_exact() {
    let (_site, node) = Site::running().await;
    let river = node.member("river").await;
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 80, 60);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(rand::random::<[u8; 768]>().to_vec());
    encoder.write_header().unwrap().write_image_data(&rand::random::<[u8; 4800]>()).unwrap();
    let upload = river.upload(png_with(&file, &[png_chunk(b"eXIf", &exif(6))])).await.unwrap();
    let served = river.download(&upload["url"]).await;
    assert_eq!(opened(&served), opened(&file).rotate90());
    assert!(served.len() < file.len() * 5 / 4, "{} became {}", file.len(), served.len());
}

#[tokio::test]
async fn other_types_are_refused_with_the_formats_that_work() {
    let (_site, node) = Site::running().await;
    let river = node.member("river").await;
    let form = [b"--boundary\r\n\r\n", &saved(&quarters(), ImageFormat::Png)[..]].concat();
    for file in [
        &b""[..],
        b"\0\0\0\x18ftypheic\0\0\0\0mif1heic",
        b"\0\0\0\x18ftypavif\0\0\0\0mif1avif",
        br#"<svg xmlns="http://www.w3.org/2000/svg"/>"#,
        b"%PDF-1.7\n",
        b"BM\x3A\0\0\0\0\0\0\0\x36\0\0\0",
        b"RIFF\x04\0\0\0WAVE",
        &form,
    ] {
        let message = river.upload(file.to_vec()).await.unwrap_err();
        assert!(message.contains("JPEG, PNG, GIF or WebP"), "{message}");
    }
}

#[tokio::test]
async fn damaged_files_are_refused() {
    let (_site, node) = Site::running().await;
    let river = node.member("river").await;
    let [jpeg, mut png, gif, webp] =
        [ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::Gif, ImageFormat::WebP]
            .map(|format| saved(&quarters(), format));
    let mut files = vec![b"\xFF\xD8\xFF\xD9".to_vec()];
    for file in [&jpeg, &png, &gif, &webp] {
        files.extend([file[..14].to_vec(), file[..file.len() - 6].to_vec()]);
    }
    png[50] ^= 1;
    files.push(png);
    for file in files {
        let message = river.upload(file).await.unwrap_err();
        assert!(message.contains("damaged or incomplete"), "{message}");
    }
}

/// Only the headers are that large, so decoding would have found these files damaged instead.
#[tokio::test]
async fn too_many_pixels_are_refused_before_decoding() {
    let (_site, node) = Site::running().await;
    let river = node.member("river").await;
    let png = |width: u32, height: u32| {
        let file = saved(&quarters(), ImageFormat::Png);
        let header = [&width.to_be_bytes(), &height.to_be_bytes(), &file[24..29]].concat();
        [&file[..8], &png_chunk(b"IHDR", &header), &file[33..]].concat()
    };
    let mut jpeg = saved(&quarters(), ImageFormat::Jpeg);
    let frame = jpeg.windows(2).position(|marker| marker == b"\xFF\xC0").unwrap();
    jpeg[frame + 5..][..4].fill(0x40);
    let mut gif = saved(&quarters(), ImageFormat::Gif);
    gif.pop();
    gif.extend(b"\x2C\0\0\0\0\x20\x20\x20\x20\0\x02\0;");
    let webp = webp_with(0, &[riff_chunk(b"VP8 ", &[b"\0\0\0\x9D\x01\x2A\x20\x20\x20\x20"])]);
    for (file, expected) in [
        (png(8_000, 8_001), "at most 64 megapixels"),
        (png(8_000, 8_000), "damaged"),
        (png(65_536, 1), "at most 65535 pixels"),
        (jpeg, "at most 210 megapixels"),
        (gif, "at most 9 megapixels"),
        (webp, "at most 13 megapixels"),
    ] {
        let message = river.upload(file).await.unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}
