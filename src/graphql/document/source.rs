//! Limits on a document's text, which protect the parser itself.

use crate::platform::error::{Error, Result};

const MAX_BYTES: usize = 64 << 10;
/// Room for the deepest allowed selection to take a nested argument.
const MAX_BRACKETS: usize = 40;
const MAX_NAME_BYTES: usize = 256;

pub fn check_size(text: &str) -> Result<()> {
    if text.len() > MAX_BYTES {
        return Err(Error::TooComplex(
            "The document is larger than 64 KiB. Send long text in variables.".into(),
        ));
    }
    Ok(())
}

/// The parser recurses on every kind of bracket, and the validator copies names into each error.
pub fn check_shape(text: &str) -> Result<()> {
    let (mut rest, mut depth, mut name_bytes) = (text.as_bytes(), 0_usize, 0);
    while let Some((&byte, tail)) = rest.split_first() {
        rest = match byte {
            b'#' => skip_past(tail, &[b"\n", b"\r"], &[]).unwrap_or_default(),
            b'"' => match tail.strip_prefix(b"\"\"") {
                Some(block) => skip_past(block, &[b"\"\"\""], &[b"\\\"\"\""]),
                None => skip_past(tail, &[b"\""], &[b"\\\"", b"\\\\"]),
            }
            // Not left to the parser, which reads an unclosed block string as two plain ones.
            .ok_or_else(|| {
                Error::BadInput("The document has a string that is never closed.".into())
            })?,
            _ => tail,
        };
        match byte {
            b'{' | b'[' | b'(' => depth += 1,
            b'}' | b']' | b')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        name_bytes = if byte.is_ascii_alphanumeric() || byte == b'_' { name_bytes + 1 } else { 0 };
        if name_bytes > MAX_NAME_BYTES {
            return Err(Error::TooComplex(format!(
                "The document has a name of over {MAX_NAME_BYTES} characters."
            )));
        }
        if depth > MAX_BRACKETS {
            return Err(Error::TooComplex(format!(
                "The document nests more than {MAX_BRACKETS} brackets."
            )));
        }
    }
    Ok(())
}

/// What follows the first of `ends` that is not part of an escape.
fn skip_past<'a>(mut rest: &'a [u8], ends: &[&[u8]], escapes: &[&[u8]]) -> Option<&'a [u8]> {
    while !rest.is_empty() {
        let strip =
            |patterns: &[&[u8]]| patterns.iter().find_map(|pattern| rest.strip_prefix(*pattern));
        if let Some(after) = strip(ends) {
            return Some(after);
        }
        rest = strip(escapes).unwrap_or(&rest[1..]);
    }
    None
}
