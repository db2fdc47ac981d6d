//! Copies the parts of a file that are needed to show it, up to its end marker, and no others.
//! Nothing is decompressed, so the cost follows the file's length however many frames it has.

use image::metadata::Orientation;

use super::limits::{self, Size};
use super::{Format, Refusal};

/// Each scan is a pass over the whole picture. Progressive encoders write about ten.
const MAX_JPEG_SCANS: usize = 100;

#[derive(Default)]
pub struct Stripped {
    pub bytes: Vec<u8>,
    pub orientation: Option<Orientation>,
    pub animated: bool,
    pub lossy: bool,
}

pub fn metadata(format: Format, file: &[u8]) -> Result<Stripped, Refusal> {
    let mut stripped = Stripped { bytes: Vec::with_capacity(file.len()), ..Stripped::default() };
    match format {
        Format::Jpeg => stripped.copy_jpeg(file),
        Format::Png => stripped.copy_png(file),
        Format::Gif => stripped.copy_gif(file),
        Format::WebP => stripped.copy_webp(file),
    }?;
    Ok(stripped)
}

impl Stripped {
    fn copy_jpeg(&mut self, mut rest: &[u8]) -> Result<(), Refusal> {
        const END: u8 = 0xD9;
        const SCAN: u8 = 0xDA;
        self.lossy = true;
        self.bytes.extend(take(&mut rest, 2)?);
        let mut scans = 0;
        while scans <= MAX_JPEG_SCANS {
            take_until_jpeg_marker(&mut rest)?;
            let [_, marker] = peek(rest, 0)?;
            if marker == END {
                self.bytes.extend([0xFF, END]);
                return Ok(());
            }
            let length = usize::from(u16::from_be_bytes(peek(rest, 2)?));
            let segment = take(&mut rest, 2 + length)?;
            let body = segment.get(4..).ok_or(Refusal::Damaged)?;
            match marker {
                SCAN => {
                    scans += 1;
                    self.bytes.extend(segment);
                    self.bytes.extend(take_until_jpeg_marker(&mut rest)?);
                }
                // Frame headers and coding tables.
                0xC0..=0xCF | 0xDB..=0xDD => self.bytes.extend(segment),
                // JFIF and Adobe headers say how colours are coded. JFIF's ends in a thumbnail.
                0xE0 if body.starts_with(b"JFIF\0") && body.len() >= 12 => {
                    self.bytes.extend([&[0xFF, marker, 0, 16], &body[..12], &[0, 0]].concat());
                }
                0xEE if body.starts_with(b"Adobe") => self.bytes.extend(segment),
                0xE2 if body.starts_with(b"ICC_PROFILE\0") => self.bytes.extend(segment),
                0xE1 => self.note_orientation(body),
                _ => {}
            }
        }
        Err(Refusal::Damaged)
    }

    fn copy_png(&mut self, mut rest: &[u8]) -> Result<(), Refusal> {
        self.bytes.extend(take(&mut rest, 8)?);
        loop {
            let length = u32::from_be_bytes(peek(rest, 0)?) as usize;
            let name = peek(rest, 4)?;
            let chunk = take(&mut rest, length.saturating_add(12))?;
            self.animated |= &name == b"acTL";
            match &name {
                b"IHDR" | b"PLTE" | b"tRNS" | b"IDAT" | b"acTL" | b"fcTL" | b"fdAT" | b"iCCP"
                | b"sRGB" | b"gAMA" | b"cHRM" | b"cICP" | b"mDCV" | b"cLLI" | b"sBIT" => {
                    self.bytes.extend(chunk);
                }
                b"eXIf" => self.note_orientation(&chunk[8..8 + length]),
                b"IEND" => {
                    self.bytes.extend(chunk);
                    return Ok(());
                }
                _ => {}
            }
        }
    }

    fn copy_gif(&mut self, mut rest: &[u8]) -> Result<(), Refusal> {
        const END: u8 = 0x3B;
        let palette_length = |[flags]: [u8; 1]| usize::from(flags >> 7) * (6 << (flags & 7));
        let header_length = 13 + palette_length(peek(rest, 10)?);
        self.bytes.extend(take(&mut rest, header_length)?);
        loop {
            match rest {
                // Some encoders leave the end marker out, and browsers do not mind.
                [] | [END, ..] => {
                    self.bytes.push(END);
                    return Ok(());
                }
                // Others pad between blocks.
                [0, after @ ..] => rest = after,
                // A frame, whose size is not bound by that of the canvas.
                [0x2C, ..] => {
                    let side = |offset| peek(rest, offset).map(u16::from_le_bytes);
                    Size::within((side(5)?.max(1).into(), side(7)?.max(1).into()), limits::WHOLE)?;
                    let header_length = 11 + palette_length(peek(rest, 9)?);
                    self.bytes.extend(take_gif_block(&mut rest, header_length)?);
                }
                // An extension. Those for timing, looping and colour stay.
                [0x21, ..] => {
                    let block = take_gif_block(&mut rest, 2)?;
                    let application = block.get(3..14).filter(|_| block[1] == 0xFF);
                    let needed = matches!(
                        application,
                        Some(b"NETSCAPE2.0" | b"ANIMEXTS1.0" | b"ICCRGBG1012")
                    );
                    if needed || block[1] == 0xF9 {
                        self.bytes.extend(block);
                    }
                }
                _ => return Err(Refusal::Damaged),
            }
        }
    }

    fn copy_webp(&mut self, file: &[u8]) -> Result<(), Refusal> {
        let (_, body) = take_riff_chunk(&mut &*file)?;
        let chunks = body.get(4..).ok_or(Refusal::Damaged)?;
        self.write_riff_chunk(*b"RIFF", b"WEBP", |this| this.copy_webp_chunks(chunks, false))
    }

    fn copy_webp_chunks(&mut self, mut rest: &[u8], in_frame: bool) -> Result<(), Refusal> {
        const HAS_EXIF_OR_XMP: u8 = 0b1100;
        while !rest.is_empty() {
            let (name, body) = take_riff_chunk(&mut rest)?;
            match &name {
                b"VP8X" => {
                    let mut header: [u8; 10] = peek(body, 0)?;
                    header[0] &= !HAS_EXIF_OR_XMP;
                    self.write_riff_chunk(name, &header, |_| Ok(()))?;
                }
                b"VP8 " => {
                    // The decoder compares this size with the canvas only after decoding.
                    let side = |offset| peek(body, offset).map(u16::from_le_bytes);
                    let size = ((side(6)? & 0x3FFF).into(), (side(8)? & 0x3FFF).into());
                    Size::within(size, limits::LOSSY_WEBP)?;
                    self.lossy = true;
                    self.write_riff_chunk(name, body, |_| Ok(()))?;
                }
                b"VP8L" | b"ALPH" | b"ANIM" | b"ICCP" => {
                    self.write_riff_chunk(name, body, |_| Ok(()))?;
                }
                b"ANMF" if !in_frame => {
                    let (header, chunks) = body.split_at_checked(16).ok_or(Refusal::Damaged)?;
                    self.animated = true;
                    self.write_riff_chunk(name, header, |this| {
                        this.copy_webp_chunks(chunks, true)
                    })?;
                }
                b"EXIF" => self.note_orientation(body),
                _ => {}
            }
        }
        Ok(())
    }

    fn write_riff_chunk(
        &mut self,
        name: [u8; 4],
        body: &[u8],
        write_children: impl FnOnce(&mut Self) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        self.bytes.extend([name, [0; 4]].as_flattened());
        let start = self.bytes.len();
        self.bytes.extend(body);
        write_children(self)?;
        let length = self.bytes.len() - start;
        self.bytes[start - 4..start].copy_from_slice(&(length as u32).to_le_bytes());
        self.bytes.resize(start + length.next_multiple_of(2), 0);
        Ok(())
    }

    fn note_orientation(&mut self, exif: &[u8]) {
        let tags = exif.strip_prefix(b"Exif\0\0").unwrap_or(exif);
        self.orientation = self.orientation.or_else(|| Orientation::from_exif_chunk(tags));
    }
}

fn peek<const N: usize>(bytes: &[u8], offset: usize) -> Result<[u8; N], Refusal> {
    bytes.get(offset..).and_then(<[u8]>::first_chunk).copied().ok_or(Refusal::Damaged)
}

fn take<'a>(rest: &mut &'a [u8], length: usize) -> Result<&'a [u8], Refusal> {
    rest.split_off(..length).ok_or(Refusal::Damaged)
}

/// Escaped bytes, restart markers and padding belong to the data around them.
fn take_until_jpeg_marker<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8], Refusal> {
    let is_marker = |pair: &[u8]| pair[0] == 0xFF && !matches!(pair[1], 0 | 0xD0..=0xD7 | 0xFF);
    let length = rest.windows(2).position(is_marker).ok_or(Refusal::Damaged)?;
    take(rest, length)
}

/// After its header, a block is a run of counted pieces that ends with an empty one.
fn take_gif_block<'a>(rest: &mut &'a [u8], header_length: usize) -> Result<&'a [u8], Refusal> {
    let mut length = header_length;
    while let [piece @ 1..=255] = peek(rest, length)? {
        length += 1 + usize::from(piece);
    }
    take(rest, length + 1)
}

fn take_riff_chunk<'a>(rest: &mut &'a [u8]) -> Result<([u8; 4], &'a [u8]), Refusal> {
    let header = take(rest, 8)?;
    let body = take(rest, u32::from_le_bytes(peek(header, 4)?) as usize)?;
    *rest = rest.get(body.len() % 2..).unwrap_or_default();
    Ok((peek(header, 0)?, body))
}
