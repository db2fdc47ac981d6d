//! Text as a reader takes it in: folded letters, and what stands between them.

use std::ops::Range;

use caseless::Caseless;
use comrak::Arena;
use comrak::nodes::NodeValue;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{compose, is_combining_mark};

use super::markup::{Mark, Syntax};
use crate::{markdown, text};

const MAX_ENTITY_LENGTH: usize = 32;

/// What parts two letters, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Symbol,
    Space,
    /// The end of a clause or a sentence.
    Pause,
    LineBreak,
    /// The edge of a paragraph, a cell or the text.
    Edge,
}

pub struct Letter {
    pub folded: char,
    pub span: Range<usize>,
    pub gap_before: Gap,
    /// Whether its script puts spaces between words, as Latin does and Chinese does not.
    pub is_spaced: bool,
}

pub struct Reading {
    pub letters: Vec<Letter>,
    gap: Gap,
    previous: char,
}

impl Reading {
    pub fn new(text: &str, marks: &[Mark], syntax: Syntax) -> Self {
        let mut reading = Self { letters: Vec::new(), gap: Gap::Edge, previous: ' ' };
        let mut at = 0;
        for mark in marks {
            reading.read(text, at..mark.span.start, syntax);
            if mark.divides {
                reading.gap = Gap::Edge;
            }
            at = mark.span.end;
        }
        reading.read(text, at..text.len(), syntax);

        // Targets, attributes and comments can be read in the source, each on its own.
        for mark in marks.iter().filter(|_| syntax == Syntax::Markdown) {
            let source = &text[mark.span.clone()];
            let name_length = source.strip_prefix('<').map_or(0, |tag| {
                1 + tag.find(|c: char| !c.is_ascii_alphanumeric() && c != '/').unwrap_or(0)
            });
            reading.gap = Gap::Edge;
            reading.read(text, mark.span.start + name_length..mark.span.end, syntax);
        }
        reading
    }

    /// Where a run of letters stands in the text.
    pub fn span_of(&self, run: &Range<usize>) -> Range<usize> {
        self.letters[run.start].span.start..self.letters[run.end - 1].span.end
    }

    pub fn word_at(&self, run: &Range<usize>) -> String {
        self.letters[run.clone()].iter().map(|letter| letter.folded).collect()
    }

    fn read(&mut self, text: &str, Range { mut start, end }: Range<usize>, syntax: Syntax) {
        while let Some(character) = text[start..end].chars().next() {
            let mut span = start..start + character.len_utf8();
            if character == '&'
                && syntax != Syntax::Plain
                && let Some((length, decoded)) = entity(&text[start..end])
            {
                span.end = start + length;
                decoded.chars().for_each(|character| self.fold(character, &span));
            } else {
                self.fold(character, &span);
            }
            start = span.end;
        }
    }

    fn fold(&mut self, character: char, span: &Range<usize>) {
        if character.is_ascii() || is_common_han(character) {
            self.push(character.to_ascii_lowercase(), span);
        } else if character == '™' {
            // It would fold to letters, and lengthen the word before it.
            self.push('*', span);
        } else if matches!(character, '—' | '…' | '（' | '）') {
            // In Chinese prose these end a clause, which their folded forms would not show.
            self.push('。', span);
        } else if !text::is_invisible(character) {
            character.nfkd().default_case_fold().nfkd().for_each(|part| self.push(part, span));
        }
    }

    fn push(&mut self, folded: char, span: &Range<usize>) {
        let is_plain = folded.is_ascii() || is_common_han(folded);
        if !is_plain && let Some(last) = self.letters.last_mut().filter(|_| self.gap == Gap::None) {
            // Kana and Hangul are put together again: their marks make other letters.
            let joined = if is_accent(folded)
                || ((last.folded.is_ascii() || is_common_han(last.folded))
                    && is_combining_mark(folded))
            {
                Some(last.folded)
            } else {
                compose(last.folded, folded)
            };
            if let Some(joined) = joined {
                (last.folded, last.span.end) = (joined, span.end);
                return;
            }
        }
        let is_letter = is_common_han(folded)
            || folded.is_alphanumeric()
            || (!is_plain && is_combining_mark(folded));
        if is_letter && !is_accent(folded) {
            let gap_before = std::mem::replace(&mut self.gap, Gap::None);
            let is_spaced = is_spaced(folded);
            self.letters.push(Letter { folded, span: span.clone(), gap_before, is_spaced });
        } else {
            self.gap = self.gap.max(self.gap_made_by(folded));
        }
        self.previous = folded;
    }

    fn gap_made_by(&self, character: char) -> Gap {
        match (self.previous, character) {
            ('\r', '\n') => Gap::LineBreak,
            (_, '\n' | '\r') if self.gap >= Gap::Pause => Gap::Edge,
            (_, '\n' | '\r' | '\u{2028}' | '\u{2029}') => Gap::LineBreak,
            ('|', ' ') => Gap::Edge,
            ('.', ' ') | (_, ',' | ';' | ':' | '!' | '?' | '。' | '、') => Gap::Pause,
            // `he'll` is two words.
            (_, '\'' | '’') => Gap::Space,
            _ if character.is_whitespace() => Gap::Space,
            _ => Gap::Symbol,
        }
    }
}

/// The length and the meaning of the entity that the text starts with.
fn entity(text: &str) -> Option<(usize, String)> {
    let mut name = text.bytes().take(MAX_ENTITY_LENGTH).skip(1);
    let length = name.position(|byte| !byte.is_ascii_alphanumeric() && byte != b'#')? + "&;".len();
    let entity = text.get(..length).filter(|entity| entity.ends_with(';'))?;
    let arena = Arena::new();
    let node = markdown::parse(&arena, entity).first_child()?.first_child()?;
    match &node.data().value {
        NodeValue::Text(decoded) if decoded != entity => Some((length, decoded.to_string())),
        _ => None,
    }
}

fn is_common_han(character: char) -> bool {
    matches!(character, '\u{4e00}'..='\u{9fff}')
}

fn is_accent(character: char) -> bool {
    matches!(u32::from(character),
        0x300..=0x36f | 0x1ab0..=0x1aff | 0x1dc0..=0x1dff | 0x20d0..=0x20ff | 0xfe20..=0xfe2f)
}

/// Not Thai, Lao, Tibetan, Burmese, Khmer, Chinese, Japanese or Korean, which attaches particles.
fn is_spaced(letter: char) -> bool {
    !matches!(u32::from(letter),
        0xe00..=0x109f | 0x1100..=0x11ff | 0x1780..=0x17ff | 0x2e80..=0x9fff | 0xac00..=0xd7ff
        | 0xf900..=0xfaff | 0x20000..=0x3ffff)
}
