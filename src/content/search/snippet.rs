//! The passage of a text that best shows why it was found.

use std::ops::Range;

use super::phrases::Phrase;
use super::words::words;
use crate::html::escape;

/// Both in characters.
const LENGTH: usize = 200;
const LEAD: usize = 40;
/// How many matches are weighed as a place to start.
const STARTS: usize = 64;

/// Where a phrase stands in the text, and which it is.
type Found = (Range<usize>, usize);

/// Escaped HTML with `<mark>` around the phrases, from the first of the plain texts that has any.
/// If none has, it is the start of the first.
pub fn snippet(texts: &[&str], phrases: &[Phrase]) -> String {
    let mut searched = texts.iter().map(|text| (*text, find(text, phrases)));
    let (text, found) = searched
        .find(|(_, found)| !found.is_empty())
        .unwrap_or((texts.first().copied().unwrap_or_default(), Vec::new()));
    let passage = best_passage(text, &found);

    let mut html = String::from(if passage.start > 0 { "…" } else { "" });
    let mut done = passage.start;
    for mark in merged(&found) {
        let (start, end) = (mark.start.max(done), mark.end.min(passage.end));
        if start < end {
            html += &format!(
                "{}<mark>{}</mark>",
                escape(&text[done..start]),
                escape(&text[start..end])
            );
            done = end;
        }
    }
    html + &escape(&text[done..passage.end]) + if passage.end < text.len() { "…" } else { "" }
}

/// In the order of the text.
fn find(text: &str, phrases: &[Phrase]) -> Vec<Found> {
    let words = words(text);
    let mut found = Vec::new();
    for start in 0..words.len() {
        for (index, Phrase(wanted)) in phrases.iter().enumerate() {
            if let Some(here) = words.get(start..start + wanted.len())
                && here.iter().zip(wanted).all(|(a, b)| a.text == b.text)
                && let (Some(first), Some(last)) = (here.first(), here.last())
            {
                found.push((first.span.start..last.span.end, index));
            }
        }
    }
    found
}

/// The earliest passage with the most distinct phrases.
fn best_passage(text: &str, found: &[Found]) -> Range<usize> {
    let variety = |passage: &Range<usize>| {
        let from = found.partition_point(|(span, _)| span.start < passage.start);
        let inside = found[from..].iter().take_while(|(span, _)| span.end <= passage.end);
        inside.map(|(_, phrase)| phrase).collect::<std::collections::HashSet<_>>().len()
    };
    let passages = found.iter().take(STARTS).rev().map(|(span, _)| passage_around(text, span));
    passages.max_by_key(variety).unwrap_or_else(|| passage_around(text, &(0..0)))
}

/// It is cut at spaces, where there are any near its ends.
fn passage_around(text: &str, span: &Range<usize>) -> Range<usize> {
    if text.chars().nth(LENGTH).is_none() {
        return 0..text.len();
    }
    let start = match text[..span.start].char_indices().nth_back(LEAD) {
        Some((at, _)) => text[at..span.start].find(' ').map_or(at, |space| at + space + 1),
        None => 0,
    };
    let Some((length, _)) = text[start..].char_indices().nth(LENGTH) else {
        return start..text.len();
    };
    let space = text[start..start + length].rfind(' ');
    let space = space.filter(|space| length - space < LEAD && start + space >= span.end);
    start..start + space.unwrap_or(length)
}

fn merged(found: &[Found]) -> Vec<Range<usize>> {
    let mut marks = Vec::<Range<usize>>::new();
    for (span, _) in found {
        match marks.last_mut() {
            Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
            _ => marks.push(span.clone()),
        }
    }
    marks
}
