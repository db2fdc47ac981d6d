//! What HTML a post may hold, and the text inside it.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::{html_growth, text};

/// Kept only without attributes. A parser reopens each distinct unclosed one in every later
/// paragraph, so distinct ones would multiply the output.
pub(super) const FORMATTING_TAGS: &[&str] =
    &["b", "code", "em", "i", "s", "small", "strike", "strong", "u"];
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
/// The classes that Markdown's maths and footnotes come with.
const CLASSES: &[&str] = &["math inline", "math display", "footnotes", "footnote-backref"];
/// A list of short links makes 10 times its bytes of HTML, and a table of digits 14 times.
const MAX_GROWTH: usize = 16;
/// Room for the markup around a very short text.
const SPARE_BYTES: usize = 512;

static SANITISER: LazyLock<ammonia::Builder<'static>> = LazyLock::new(|| {
    let mut builder = ammonia::Builder::default();
    builder
        .tags(allowed_tags().collect())
        .url_schemes(["http", "https", "mailto"].into())
        .link_rel(Some("nofollow ugc noopener noreferrer"))
        .add_tags(["section"])
        .add_tag_attributes("a", ["class", "id"])
        .add_tag_attributes("code", ["class"])
        .add_tag_attributes("li", ["id"])
        .add_tag_attributes("section", ["class"])
        .add_tag_attributes("span", ["class"])
        .attribute_filter(|element, attribute, value| {
            let is_allowed = match (element, attribute) {
                ("code", "class") => {
                    value.starts_with("language-") && !value.contains(char::is_whitespace)
                }
                (_, "class") => CLASSES.contains(&value),
                (_, "id") => value.starts_with("fn-") || value.starts_with("fnref-"),
                _ => true,
            };
            is_allowed.then_some(Cow::Borrowed(value))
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

/// The HTML, unless it is too large for its source or shows nothing, as `<b></b>` or a lone `#` would.
pub(super) fn or_as_typed(sanitised: String, source: &str) -> String {
    let shows = |(tag, words): (&str, &str)| {
        ["img", "hr"].contains(&tag_name(tag).0) || !words.trim().is_empty()
    };
    if sanitised.len() > max_bytes_from(source) {
        preformatted(source)
    } else if pieces(&sanitised).any(shows) {
        sanitised
    } else {
        sanitise(&format!("<p>{}</p>", escape(source.trim()).replace('\n', "<br>")))
    }
}

pub(super) fn allowed_tag(name: &str) -> Option<&'static str> {
    allowed_tags().find(|known| known.eq_ignore_ascii_case(name))
}

/// Splits what follows a `<` into the tag's name and the rest.
pub(super) fn tag_name(tag: &str) -> (&str, &str) {
    let tag = tag.strip_prefix('/').unwrap_or(tag);
    tag.split_at(
        tag.find(|c: char| c.is_ascii_whitespace() || c == '>' || c == '/').unwrap_or(tag.len()),
    )
}

/// Each tag without its angle brackets, and the text after it. The first tag is empty.
pub(super) fn pieces(sanitised: &str) -> impl Iterator<Item = (&str, &str)> {
    // The sanitiser escapes every < and > that is not part of a tag, in attributes too.
    sanitised.split('<').map(|piece| piece.split_once('>').unwrap_or(("", piece)))
}

/// The start of the text in sanitised HTML, on one line.
pub fn excerpt(sanitised: &str, max_characters: usize) -> String {
    let mut plain = String::new();
    for (tag, words) in pieces(sanitised) {
        if WORD_BREAKING_TAGS.contains(&tag_name(tag).0) {
            plain.push(' ');
        }
        plain.push_str(if tag.contains("footnote-backref") {
            words.trim_matches('↩')
        } else {
            words
        });
    }
    let plain = plain
        .replace("&nbsp;", " ")
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&amp;", "&");
    text::shorten(&text::single_line(&plain), max_characters)
}
