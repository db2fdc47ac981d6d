//! The limit on how much of what members wrote one operation may read.

use super::error::Error;

pub const MAX_TEXT_BYTES: usize = 16 << 20;

pub fn too_much_text() -> Error {
    Error::TooComplex("The response would hold over 16 MiB of text. Ask for less.".into())
}
