//! Where the markup is. The Markdown parser cannot tell: it keeps no position for each character.

use std::collections::HashMap;
use std::ops::Range;

use crate::html;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Plain,
    Markdown,
    Html,
}

/// A piece of the text that is not shown.
pub struct Mark {
    pub span: Range<usize>,
    /// Where the mark that opens or closes this one starts. Its own start, if it stands alone.
    pub partner: usize,
    /// Whether it parts the text, as the edge of a cell does.
    pub divides: bool,
}

/// The marks in order. No search runs past the next mark of its kind, which keeps this linear.
pub fn find(text: &str, syntax: Syntax) -> Vec<Mark> {
    if syntax == Syntax::Plain {
        return Vec::new();
    }
    let mut scan = Scan { text, is_table_row: text.starts_with('|'), ..Scan::default() };
    let mut at = 0;
    while let Some(&byte) = text.as_bytes().get(at) {
        let length = match byte {
            b'<' => scan.tag(at),
            _ if syntax == Syntax::Markdown && byte.is_ascii() => scan.markdown(at, byte),
            _ => None,
        };
        at += length.unwrap_or(1);
    }
    scan.marks.sort_by_key(|mark| mark.span.start);
    scan.marks
}

/// Each method gives the length of what it has read.
#[derive(Default)]
struct Scan<'a> {
    text: &'a str,
    marks: Vec<Mark>,
    open_tags: HashMap<&'static str, Vec<Range<usize>>>,
    open_runs: Vec<Range<usize>>,
    open_brackets: Vec<usize>,
    is_table_row: bool,
}

impl Scan<'_> {
    fn markdown(&mut self, at: usize, byte: u8) -> Option<usize> {
        let after = &self.text[at + 1..];
        match byte {
            b'\\' if after.starts_with(|c: char| c.is_ascii_punctuation()) => return Some(2),
            b'*' | b'_' | b'~' | b'`' => return Some(self.run(at, char::from(byte))),
            b'[' => self.open_brackets.push(at),
            b']' => {
                let opening = self.open_brackets.pop()?;
                let length = 1 + target_length(after)?;
                self.pair(opening..opening + 1, at..at + length);
                return Some(length);
            }
            b'|' if self.is_table_row => self.single(at..at + 1, true),
            b'\n' => {
                self.open_runs.clear();
                self.is_table_row = after.starts_with('|');
            }
            _ => {}
        }
        None
    }

    fn run(&mut self, at: usize, delimiter: char) -> usize {
        let (before, rest) = self.text.split_at(at);
        let after = rest.trim_start_matches(delimiter);
        let run = &rest[..rest.len() - after.len()];
        if run.len() > 3 || run == "~" {
            return run.len();
        }
        let (span, is_snake_case) = (at..at + run.len(), delimiter == '_');
        let flanks = |inner: Option<char>, outer: Option<char>| {
            inner.is_some_and(|c| !c.is_whitespace())
                && !(is_snake_case && outer.is_some_and(char::is_alphanumeric))
        };
        let (previous, next) = (before.chars().next_back(), after.chars().next());
        match self.open_runs.iter().position(|open| self.text[open.clone()] == *run) {
            Some(open) if flanks(previous, next) => {
                let opening = self.open_runs.swap_remove(open);
                self.pair(opening, span);
            }
            None if flanks(next, previous) => self.open_runs.push(span),
            _ => {}
        }
        run.len()
    }

    fn tag(&mut self, at: usize) -> Option<usize> {
        let piece = self.text[at + 1..].split('<').next()?;
        if piece.starts_with("!--") {
            let length = piece.find("-->")? + "<-->".len();
            self.single(at..at + length, false);
            return Some(length);
        }
        let (inside, _) = piece.split_once('>')?;
        let span = at..at + inside.len() + "<>".len();
        let name = inside.trim_start_matches('/').split([' ', '\t', '\r', '\n', '/']).next()?;
        let name = html::allowed_tags().find(|known| known.eq_ignore_ascii_case(name))?;
        let is_inline = !html::WORD_BREAKING_TAGS.contains(&name);
        if !is_inline || name == "img" {
            self.single(span.clone(), !is_inline);
        } else if inside.starts_with('/') {
            let opening = self.open_tags.get_mut(name)?.pop()?;
            self.pair(opening, span.clone());
        } else {
            self.open_tags.entry(name).or_default().push(span.clone());
        }
        Some(span.len())
    }

    fn single(&mut self, span: Range<usize>, divides: bool) {
        self.marks.push(Mark { partner: span.start, span, divides });
    }

    fn pair(&mut self, opening: Range<usize>, closing: Range<usize>) {
        let partner = opening.start;
        self.marks.push(Mark { span: opening, partner: closing.start, divides: false });
        self.marks.push(Mark { span: closing, partner, divides: false });
    }
}

/// The length of the `(target)` or `[label]` that the text starts with.
fn target_length(text: &str) -> Option<usize> {
    let (open, close) =
        [('(', ')'), ('[', ']')].into_iter().find(|pair| text.starts_with(pair.0))?;
    let mut depth = 0;
    for (at, character) in text.char_indices() {
        depth += i32::from(character == open) - i32::from(character == close);
        if depth == 0 {
            return Some(at + 1);
        } else if matches!(character, ']' | '\n') {
            break;
        }
    }
    None
}
