//! What HTML a post may hold, and the text inside it.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::LazyLock;

use super::{html_growth, text};

/// Kept only without attributes. A parser reopens each distinct unclosed one in every later
/// paragraph, so distinct ones would multiply the output.
const FORMATTING_TAGS: &[&str] = &["b", "code", "em", "i", "s", "small", "strike", "strong", "u"];
const OTHER_TAGS: &[&str] = &[
    "a",
    "abbr",
    "blockquote",
    "br",
    "caption",
    "dd",
    "del",
    "details",
    "div",
    "dl",
    "dt",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "hr",
    "img",
    "ins",
    "kbd",
    "li",
    "mark",
    "ol",
    "p",
    "pre",
    "rp",
    "rt",
    "ruby",
    "span",
    "sub",
    "summary",
    "sup",
    "table",
    "tbody",
    "td",
    "tfoot",
    "th",
    "thead",
    "tr",
    "ul",
];
pub(super) const WORD_BREAKING_TAGS: &[&str] = &[
    "details",
    "blockquote",
    "br",
    "caption",
    "dd",
    "div",
    "dt",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "hr",
    "li",
    "p",
    "pre",
    "summary",
    "td",
    "th",
];
const VOID_TAGS: &[&str] = &["br", "hr", "img"];
const MAX_RAW_TAGS: usize = 2000;
/// A list of short links makes 10 times its bytes of HTML, and a table of digits 14 times.
const MAX_GROWTH: usize = 16;
/// Room for the markup around a very short text.
const SPARE_BYTES: usize = 256;

static SANITISER: LazyLock<ammonia::Builder<'static>> = LazyLock::new(|| {
    let mut builder = ammonia::Builder::default();
    builder
        .tags(allowed_tags().collect())
        .url_schemes(["http", "https", "mailto"].into())
        .link_rel(Some("nofollow ugc noopener noreferrer"))
        .add_tag_attributes("code", ["class"])
        .attribute_filter(|_, attribute, value| {
            let names_language =
                || value.starts_with("language-") && !value.contains(char::is_whitespace);
            (attribute != "class" || names_language()).then_some(Cow::Borrowed(value))
        });
    builder
});

pub fn allowed_tags() -> impl Iterator<Item = &'static str> {
    FORMATTING_TAGS.iter().chain(OTHER_TAGS).copied()
}

pub fn sanitise(html: &str) -> String {
    SANITISER.clean(html).to_string()
}

/// The most HTML that a text may become.
pub fn max_bytes_from(source: &str) -> usize {
    MAX_GROWTH * source.len() + SPARE_BYTES
}

/// For HTML that a person wrote. `None` if it would grow past `max_bytes`.
pub fn sanitise_within(html: &str, max_bytes: usize) -> Option<String> {
    html_growth::stays_within(html, max_bytes)
        .then(|| sanitise(html))
        .filter(|sanitised| sanitised.len() <= max_bytes)
}

/// For an element's text, or an attribute in double quotes.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// The text exactly as typed.
pub fn preformatted(text: &str) -> String {
    sanitise(&format!("<pre>{}</pre>", ammonia::clean_text(text)))
}

/// Turns what only looks like markup into text, so that `Vec<String>` and `Box<U>` stay readable.
/// It decides only what is shown: safety rests on [`sanitise`].
pub struct RawHtmlFilter {
    /// The tags that are both opened and closed. One that is not is only being talked about.
    paired: HashSet<&'static str>,
    tags_kept: usize,
}

impl RawHtmlFilter {
    pub fn new(source: &str) -> Self {
        let names = |closing: bool| {
            let tags = source.split('<').skip(1).filter(|tag| tag.starts_with('/') == closing);
            tags.filter_map(|tag| allowed_tag(tag_name(tag).0)).collect::<HashSet<_>>()
        };
        Self { paired: &names(false) & &names(true), tags_kept: 0 }
    }

    pub fn has_kept_any(&self) -> bool {
        self.tags_kept > 0
    }

    pub fn keep_known_tags(&mut self, raw: &str) -> String {
        let mut pieces = raw.split('<');
        let mut filtered = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (name, rest) = tag_name(piece);
            let is_markup = |tag: &str| {
                let is_whole = if FORMATTING_TAGS.contains(&tag) {
                    rest.starts_with('>')
                } else {
                    !rest.is_empty()
                };
                is_whole && (VOID_TAGS.contains(&tag) || self.paired.contains(tag))
            };
            let is_known = allowed_tag(name).is_some_and(is_markup)
                || (piece.starts_with("!--") && piece.contains("-->"));
            let keep = is_known && self.tags_kept < MAX_RAW_TAGS;
            self.tags_kept += usize::from(keep);
            filtered.push_str(if keep { "<" } else { "&lt;" });
            filtered.push_str(piece);
        }
        filtered
    }
}

fn allowed_tag(name: &str) -> Option<&'static str> {
    allowed_tags().find(|known| known.eq_ignore_ascii_case(name))
}

/// Splits what follows a `<` into the tag's name and the rest.
fn tag_name(tag: &str) -> (&str, &str) {
    let tag = tag.strip_prefix('/').unwrap_or(tag);
    tag.split_at(
        tag.find(|c: char| c.is_ascii_whitespace() || c == '>' || c == '/').unwrap_or(tag.len()),
    )
}

/// The start of the text in sanitised HTML, on one line.
pub fn excerpt(sanitised: &str, max_characters: usize) -> String {
    // The sanitiser escapes every < and > that is not part of a tag, in attributes too.
    let mut plain = String::new();
    for piece in sanitised.split('<') {
        let (tag, words) = piece.split_once('>').unwrap_or(("", piece));
        if WORD_BREAKING_TAGS.contains(&tag_name(tag).0) {
            plain.push(' ');
        }
        plain.push_str(words);
    }
    let plain = plain
        .replace("&nbsp;", " ")
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&");
    text::shorten(&text::single_line(&plain), max_characters)
}
