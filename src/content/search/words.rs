//! Cuts text into words. Posts and queries take the same path.
//!
//! The index stores what this returns, so a change here needs a migration that rebuilds it.

use std::iter::once;
use std::ops::Range;

use caseless::Caseless;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{compose, is_combining_mark};

use crate::text::is_invisible;

/// A longer word is known by its start.
const MAX_WORD_LENGTH: usize = 64;

/// A folded and stemmed word, or one character of a script that is written without spaces.
#[derive(Clone)]
pub struct Word {
    pub text: String,
    /// Its bytes in the original.
    pub span: Range<usize>,
    pub link: Link,
}

/// How a word hangs on the one before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    None,
    /// As in `node.js` and `max_size`.
    Compound,
    /// Two characters of an unspaced script, side by side.
    Pair,
}

struct Letter {
    folded: char,
    span: Range<usize>,
}

fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}')
}

/// Chinese, Japanese, Korean, Thai, Lao, Burmese and Khmer.
fn is_unspaced(c: char) -> bool {
    let is_in_block = matches!(c,
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}'
        | '\u{3005}'..='\u{31ff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}'
        | '\u{20000}'..='\u{3ffff}');
    is_ideograph(c) || (is_in_block && is_in_word(c))
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || (!c.is_ascii() && is_combining_mark(c))
}

/// Unicode does not take these apart.
fn plain_form(c: char) -> char {
    match c {
        'ø' => 'o',
        'ł' => 'l',
        'đ' => 'd',
        'ı' => 'i',
        '’' => '\'',
        '♯' => '#',
        other => other,
    }
}

/// Without case, accents, width and what does not show.
fn fold(text: &str) -> Vec<Letter> {
    let mut letters = Vec::<Letter>::with_capacity(text.len());
    for (start, c) in text.char_indices() {
        let span = start..start + c.len_utf8();
        if c.is_ascii() || is_ideograph(c) {
            letters.push(Letter { folded: c.to_ascii_lowercase(), span });
            continue;
        }
        if is_invisible(c) {
            continue;
        }
        // Its parts are letters, which would join the word before it.
        if c == '™' {
            letters.push(Letter { folded: ' ', span });
            continue;
        }
        for part in once(c).nfkd().default_case_fold().nfkd() {
            let is_accent = ('\u{300}'..='\u{36f}').contains(&part);
            // Voiced kana and Hangul syllables are put together again.
            if let Some(last) = letters.last_mut()
                && let Some(whole) =
                    if is_accent { Some(last.folded) } else { compose(last.folded, part) }
            {
                (last.folded, last.span.end) = (whole, span.end);
            } else {
                letters.push(Letter { folded: plain_form(part), span: span.clone() });
            }
        }
    }
    letters
}

/// How many letters make up the word, in a spaced script, that `letters` starts with.
fn word_length(letters: &[Letter]) -> usize {
    let at = |index: usize| letters.get(index).map_or(' ', |letter| letter.folded);
    let continues = |index| is_in_word(at(index)) && !is_unspaced(at(index));
    let mut end = 1;
    while continues(end) || (at(end) == '\'' && continues(end + 1)) {
        end += 1;
    }
    // C++, C++20 and C# are names, but `a+b` and `page#top` are two words.
    let signs = match (at(end), at(end + 1)) {
        ('+', '+') => 2,
        ('#', next) if end == 1 && !next.is_ascii_alphabetic() => 1,
        _ => 0,
    };
    end + signs
}

pub fn words(text: &str) -> Vec<Word> {
    let (letters, stemmer) = (fold(text), Stemmer::create(Algorithm::English));
    let (mut words, mut start) = (Vec::new(), 0);
    // Where the last word ended, and whether it was unspaced.
    let mut last: Option<(usize, bool)> = None;
    while let Some(first) = letters.get(start) {
        let unspaced = is_unspaced(first.folded);
        if !unspaced && !first.folded.is_alphanumeric() {
            start += 1;
            continue;
        }
        let end = start + if unspaced { 1 } else { word_length(&letters[start..]) };
        let link = match (last, unspaced) {
            (Some((ended, true)), true) if ended == start => Link::Pair,
            (Some((ended, false)), false)
                if ended + 1 == start && matches!(letters[ended].folded, '.' | '_') =>
            {
                Link::Compound
            }
            _ => Link::None,
        };
        // Or `Redis's` would be `rediss`.
        let spelled = match &letters[start..end] {
            [owner @ .., Letter { folded: '\'', .. }, Letter { folded: 's', .. }] => owner,
            whole => whole,
        };
        let kept = spelled.iter().map(|letter| letter.folded).filter(|c| *c != '\'');
        let mut text: String = kept.take(MAX_WORD_LENGTH).collect();
        if text.is_ascii() {
            text = stemmer.stem(&text).into_owned();
        }
        words.push(Word { text, span: first.span.start..letters[end - 1].span.end, link });
        (last, start) = (Some((end, unspaced)), end);
    }
    words
}

/// The words with a space on both sides of each, so that a phrase is a substring.
pub fn spaced(words: &[Word]) -> String {
    words.iter().fold(" ".to_owned(), |line, word| line + &word.text + " ")
}

pub(super) fn pair(first: &Word, second: &Word) -> Option<String> {
    (second.link == Link::Pair).then(|| format!("{}{}", first.text, second.text))
}

/// What a text is indexed under: its words, and each pair of unspaced characters.
pub fn terms(words: &[Word]) -> impl Iterator<Item = String> {
    let pairs = words.windows(2).filter_map(|two| pair(&two[0], &two[1]));
    words.iter().map(|word| word.text.clone()).chain(pairs)
}
