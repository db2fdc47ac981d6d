//! Finds listed words in text, however they are disguised, and masks them.

mod list;
mod markup;
mod mask;
mod matcher;
mod reading;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub use list::{read_list, separator_in};
use markup::Syntax;
use matcher::{Matcher, Word};
use reading::Reading;

use super::html;

/// A mask can bring a word together, as in `赌赌博博`. Text that keeps doing so is masked whole.
const MAX_MASKING_ROUNDS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    Allow,
    Mask,
    Hold,
    Reject,
}

#[derive(Debug, Default)]
pub struct Screened {
    /// The first hit of the strictest rule that was hit. Never `Allow`.
    pub worst: Option<Hit>,
    /// Set if a `Mask` word was hit: the text with each such hit replaced by `***`.
    pub masked: Option<String>,
    /// Set with `masked`, for Markdown: sanitised HTML in which the stars are not read as marks.
    pub masked_html: Option<String>,
}

#[derive(Debug)]
pub struct Hit {
    pub rule: Rule,
    /// As typed.
    pub quote: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// Every word of this rule that was hit, as folded letters.
    pub words: BTreeSet<String>,
}

impl Hit {
    /// The first of the `hits`, which are ranges of the reading's letters.
    fn first(rule: Rule, text: &str, reading: &Reading, hits: &[Range<usize>]) -> Option<Self> {
        let span = reading.span_of(hits.first()?);
        let words = hits.iter().map(|hit| reading.word_at(hit)).collect();
        let before = text[..span.start].replace("\r\n", "\n");
        let lines = || before.rsplit(['\n', '\r']);
        let column = lines().next().unwrap_or_default().chars().count() + 1;
        Some(Self { rule, quote: text[span].to_owned(), line: lines().count(), column, words })
    }
}

/// Equal for spellings that match alike.
pub fn key(word: &str) -> Result<String, String> {
    Word::parse(word).map(|word| word.key())
}

pub struct Filter {
    allowed: Option<Matcher>,
    forbidden: BTreeMap<Rule, Matcher>,
}

impl Filter {
    pub fn new(words: impl IntoIterator<Item = (String, Rule)>) -> Result<Self, String> {
        let mut lists = BTreeMap::<Rule, BTreeSet<Word>>::new();
        for (word, rule) in words {
            lists.entry(rule).or_default().insert(Word::parse(&word)?);
        }
        let mut forbidden = BTreeMap::new();
        for (rule, words) in lists {
            forbidden.insert(rule, Matcher::new(words)?);
        }
        Ok(Self { allowed: forbidden.remove(&Rule::Allow), forbidden })
    }

    pub fn plain(&self, text: &str) -> Screened {
        if self.forbidden.is_empty() {
            return Screened::default();
        }
        let (worst, masked) = self.screen(text, Syntax::Plain);
        Screened { worst, masked: masked.as_deref().map(mask::as_stars), masked_html: None }
    }

    /// For a post or a message, which `render` turns into sanitised HTML.
    pub fn body(&self, source: &str, render: fn(&str) -> String) -> Screened {
        if self.forbidden.is_empty() {
            return Screened::default();
        }
        let (mut worst, mut masked) = self.screen(source, Syntax::Markdown);
        let mut rendered = render(masked.as_deref().unwrap_or(source));

        // The source's markup is only estimated, so what readers will see has the last word.
        if let (Some(shown), masked_html) = self.screen(&rendered, Syntax::Html) {
            let (typed, masked_as_typed) = self.screen(source, Syntax::Plain);
            if let Some(hit) = worst.as_mut().filter(|hit| hit.rule == shown.rule) {
                hit.words.extend(shown.words);
            } else if worst.as_ref().is_none_or(|hit| hit.rule < shown.rule) {
                let quote = html::excerpt(&mask::as_stars(&shown.quote), matcher::MAX_LETTERS);
                worst = Some(match typed.filter(|hit| hit.rule == shown.rule) {
                    Some(placed) => Hit { words: shown.words, ..placed },
                    None => Hit { quote, line: 1, column: 1, ..shown },
                });
            }
            if let Some(masked_html) = masked_html {
                rendered = html::sanitise(&masked_html);
                masked = masked_as_typed.filter(|text| self.is_fully_masked(text, render));
                masked.get_or_insert_with(|| rendered.clone());
            }
        }
        let masked_html = masked.is_some().then(|| mask::as_stars(&rendered));
        Screened { worst, masked: masked.as_deref().map(mask::as_stars), masked_html }
    }

    fn is_fully_masked(&self, source: &str, render: fn(&str) -> String) -> bool {
        self.screen(source, Syntax::Markdown).1.is_none()
            && self.screen(&render(source), Syntax::Html).1.is_none()
    }

    /// The worst hit, and the text with placeholders if any word is to be masked.
    fn screen(&self, text: &str, syntax: Syntax) -> (Option<Hit>, Option<String>) {
        let (mut worst, mut masked) = (None, None::<String>);
        for round in 0..=MAX_MASKING_ROUNDS {
            let text = masked.as_deref().unwrap_or(text);
            let marks = markup::find(text, syntax);
            let reading = Reading::new(text, &marks, syntax);
            let mut hits = self.hits(&reading);
            if round == 0 {
                let mut strictest_first = hits.iter().rev();
                worst =
                    strictest_first.find_map(|(rule, it)| Hit::first(*rule, text, &reading, it));
            }
            match hits.remove(&Rule::Mask) {
                Some(hits) if !hits.is_empty() => {
                    let spans: Vec<_> = hits.iter().map(|hit| reading.span_of(hit)).collect();
                    masked = Some(mask::apply(text, &spans, &marks))
                }
                _ => return (worst, masked),
            }
        }
        (worst, Some(mask::PLACEHOLDER.to_owned()))
    }

    /// For each rule, the runs of letters that no allowed word shields, in the text's order.
    fn hits(&self, reading: &Reading) -> BTreeMap<Rule, Vec<Range<usize>>> {
        let letters = &reading.letters;
        let mut shields = self.allowed.as_ref().map(|list| list.find(letters)).unwrap_or_default();
        // Each shield takes the earliest start of those that end no sooner.
        for at in (1..shields.len()).rev() {
            shields[at - 1].start = shields[at - 1].start.min(shields[at].start);
        }
        let is_exposed = |hit: &Range<usize>| {
            let shield = shields.get(shields.partition_point(|shield| shield.end < hit.end));
            shield.is_none_or(|shield| shield.start > hit.start)
        };
        let exposed = |matcher: &Matcher| {
            let mut hits: Vec<_> = matcher.find(letters).into_iter().filter(is_exposed).collect();
            hits.sort_by_key(|hit| {
                let span = reading.span_of(hit);
                (span.start, std::cmp::Reverse(span.end))
            });
            hits
        };
        self.forbidden.iter().map(|(rule, matcher)| (*rule, exposed(matcher))).collect()
    }
}
