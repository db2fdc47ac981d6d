//! Evens out a CSV file for the library, which takes a quote after a space for text, and reads on
//! to the next quote, however far, after one that was never closed.

use std::io::{self, BufRead, Read};

#[derive(Clone, Copy, PartialEq)]
enum Place {
    BeforeCell,
    Unquoted,
    Quoted,
    AfterQuote,
}

pub struct Tidy<R> {
    text: R,
    separator: u8,
    place: Place,
    previous: u8,
    line: u64,
    quoted_from: u64,
}

impl<R> Tidy<R> {
    pub fn new(text: R, separator: u8) -> Self {
        Self { text, separator, place: Place::BeforeCell, previous: 0, line: 1, quoted_from: 0 }
    }

    fn unclosed(&self) -> io::Error {
        io::Error::other(format!(
            "the quote that opens a cell on line {} is never closed",
            self.quoted_from
        ))
    }

    /// What to pass on for a byte. Every kind of line end becomes a line feed.
    fn pass(&mut self, byte: u8) -> io::Result<Option<u8>> {
        let byte = match (std::mem::replace(&mut self.previous, byte), byte) {
            (b'\r', b'\n') => return Ok(None),
            (_, b'\r') => b'\n',
            (_, byte) => byte,
        };
        self.place = match (self.place, byte) {
            (Place::Quoted, b'"') => Place::AfterQuote,
            (Place::Quoted, _) | (Place::AfterQuote, b'"') => Place::Quoted,
            _ if byte == self.separator || byte == b'\n' => Place::BeforeCell,
            (Place::BeforeCell, b' ') => return Ok(None),
            (Place::BeforeCell, b'"') => {
                self.quoted_from = self.line;
                Place::Quoted
            }
            // That quote opened a cell of a later row.
            (Place::AfterQuote, _) if byte != b' ' && self.line > self.quoted_from => {
                return Err(self.unclosed());
            }
            _ => Place::Unquoted,
        };
        self.line += u64::from(byte == b'\n');
        Ok(Some(byte))
    }
}

impl<R: BufRead> Read for Tidy<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut kept = 0;
        while kept == 0 {
            // A line at a time, so that a fault hides no row above it.
            let ahead = self.text.fill_buf()?;
            let line = ahead
                .iter()
                .position(|byte| b"\r\n".contains(byte))
                .map_or(ahead.len(), |at| at + 1);
            let room = line.min(buffer.len());
            let read = self.text.read(&mut buffer[..room])?;
            if read == 0 {
                return if self.place == Place::Quoted { Err(self.unclosed()) } else { Ok(0) };
            }
            for at in 0..read {
                if let Some(byte) = self.pass(buffer[at])? {
                    buffer[kept] = byte;
                    kept += 1;
                }
            }
        }
        Ok(kept)
    }
}
