//! Tells the HTML that a member means as markup from the HTML that they only talk about, so that
//! `Vec<String>` stays readable. This decides only what is shown: safety rests on the sanitiser.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::marks;
use crate::html::{FORMATTING_TAGS, allowed_tag, tag_name};

const VOID_TAGS: &[&str] = &["br", "hr", "img"];
const MAX_RAW_TAGS: usize = 2000;

static CODE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)```.*?```|~~~.*?~~~|`[^`\n]+`").expect("a pattern"));
/// A line that starts with a `<`, after any marks of quotations and lists.
static TAG_LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^((?:[ \t>]|[-*+][ \t]|[0-9]+[.)][ \t])*)<(.*)").expect("a pattern")
});

pub struct RawHtml {
    /// The names of the tags that are both opened and closed outside code, in lower case.
    paired: HashSet<String>,
    hides_comments: bool,
    tags_kept: usize,
}

impl RawHtml {
    pub fn new(source: &str, hides_comments: bool) -> Self {
        let prose = if source.contains('<') { CODE.replace_all(source, "") } else { "".into() };
        let names = |closing: bool| {
            let tags = prose.split('<').skip(1).filter(|tag| tag.starts_with('/') == closing);
            tags.map(|tag| tag_name(tag).0.to_ascii_lowercase()).collect::<HashSet<_>>()
        };
        Self { paired: &names(false) & &names(true), hides_comments, tags_kept: 0 }
    }

    /// A line that starts with a tag opens a block in which Markdown does not work, and after
    /// `<script>` that block has no end. This keeps a sentence about a tag from opening one.
    pub fn mark_sentences(&self, source: &str) -> String {
        let marked = TAG_LINE.replace_all(source, |line: &Captures<'_>| {
            let (_, [indent, tag]) = line.extract();
            let is_pasted = tag.trim_end().ends_with('>') && self.is_paired(tag_name(tag).0);
            if is_pasted || self.is_markup(tag) {
                line[0].to_owned()
            } else {
                format!("{indent}{}<{tag}", marks::TEXT)
            }
        });
        marked.into_owned()
    }

    /// Whether a block is pasted code, such as XML or a whole page.
    pub fn is_code(&self, block: &str) -> bool {
        block.split_once('<').is_some_and(|(_, tag)| !self.is_markup(tag))
    }

    pub fn has_kept_any(&self) -> bool {
        self.tags_kept > 0
    }

    /// Escapes each `<` that does not start markup.
    pub fn filter(&mut self, raw: &str) -> String {
        let mut pieces = raw.split('<');
        let mut filtered = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let keep = self.is_markup(piece) && self.tags_kept < MAX_RAW_TAGS;
            self.tags_kept += usize::from(keep);
            filtered.push_str(if keep { "<" } else { "&lt;" });
            filtered.push_str(piece);
        }
        filtered
    }

    /// Takes what follows a `<`.
    fn is_markup(&self, tag: &str) -> bool {
        if tag.starts_with("!--") {
            return self.hides_comments && tag.contains("-->");
        }
        let (name, rest) = tag_name(tag);
        allowed_tag(name).is_some_and(|name| {
            let is_whole = !FORMATTING_TAGS.contains(&name) || rest.starts_with('>');
            is_whole && (VOID_TAGS.contains(&name) || self.is_paired(name))
        })
    }

    fn is_paired(&self, name: &str) -> bool {
        self.paired.contains(&name.to_ascii_lowercase())
    }
}
