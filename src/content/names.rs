//! The spelling of usernames, e-mail addresses and tags, and when two spellings are the same.

use std::ops::RangeInclusive;

use email_address::{EmailAddress, Options};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_security::skeleton;
use url::Host;

use super::text::{self, is_invisible};

pub(super) const USERNAME_LENGTH: RangeInclusive<usize> = 2..=32;
const MAX_DISPLAY_NAME_LENGTH: usize = 64;
const TAG_LENGTH: RangeInclusive<usize> = 1..=35;
const MAX_EMAIL_BYTES: usize = 254;
/// The two middle dots join the parts of a foreign name in Chinese and Japanese.
const USERNAME_PUNCTUATION: [char; 5] = ['_', '-', '.', '·', '・'];
const TAG_PUNCTUATION: [char; 5] = ['_', '-', '.', '+', '#'];

fn is_word_character(character: char) -> bool {
    (character.is_alphanumeric() || is_combining_mark(character)) && !is_invisible(character)
}

pub(super) fn is_username_character(character: char) -> bool {
    is_word_character(character) || USERNAME_PUNCTUATION.contains(&character)
}

/// Compatibility-normalised, and cut off well past any name's limit so that long input is cheap.
fn normalised(typed: &str) -> String {
    typed.trim().chars().take(256).nfkc().collect()
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Username {
    pub name: String,
    pub caseless_key: String,
    pub lookalike_key: String,
}

impl Username {
    pub fn parse(typed: &str) -> Result<Self, String> {
        let name = normalised(typed);
        let (min, max) = USERNAME_LENGTH.into_inner();
        if !USERNAME_LENGTH.contains(&name.chars().count()) {
            return Err(format!("A username has {min} to {max} characters."));
        }
        let starts_well = name.starts_with(|c: char| c.is_alphanumeric() && !is_combining_mark(c));
        if !starts_well || !name.chars().all(is_username_character) {
            return Err(
                "A username starts with a letter or digit, and may also hold _ - and .".into()
            );
        }
        // One key cannot serve: I is both a capital i and a look-alike of l, but i and l differ.
        let caseless_key = shape(&fold_case(&name));
        let lookalike_key = shape(&fold_case(&skeleton(&name).collect::<String>()));
        Ok(Self { name, caseless_key, lookalike_key })
    }

    /// Whether this spells `other`, apart from case.
    pub fn spells(&self, other: &str) -> bool {
        fold_case(&self.name) == fold_case(other)
    }
}

/// The start of a username, as someone types it.
pub struct UsernamePrefix {
    folded: String,
    /// Starts the `caseless_key` of every username that fits, and of some that only look alike.
    pub caseless_key: String,
}

impl UsernamePrefix {
    pub fn new(typed: &str) -> Self {
        let folded = fold_case(normalised(typed).trim_start_matches('@'));
        Self { caseless_key: shape(&folded), folded }
    }

    pub fn starts(&self, username: &str) -> bool {
        fold_case(username).starts_with(&self.folded)
    }
}

/// The start of a tag, spelled as tags are stored.
pub fn tag_prefix(typed: &str) -> String {
    normalised(typed).to_lowercase().split_whitespace().collect::<Vec<_>>().join("-")
}

fn fold_case(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    caseless::default_case_fold_str(text).nfkc().collect()
}

fn shape(text: &str) -> String {
    fold_case(&skeleton(text).collect::<String>())
}

pub fn display_name(typed: &str) -> Result<String, String> {
    let name = text::single_line(typed);
    if name.chars().count() > MAX_DISPLAY_NAME_LENGTH || !text::shows_at_least(1, &name) {
        return Err(format!("A name has 1 to {MAX_DISPLAY_NAME_LENGTH} characters that show."));
    }
    Ok(name)
}

/// The usernames to try, best first, for someone whom another site knows by a free-form name.
pub fn usernames_like(name: &str, number: i64) -> Vec<Username> {
    let name = normalised(name);
    let words = name.split(|c| !is_word_character(c)).filter(|word| !word.is_empty());
    let stem = words.collect::<Vec<_>>().join("-");
    let with_suffix = |stem: &str, suffix: String| {
        let start: String = stem.chars().take(USERNAME_LENGTH.end() - suffix.len()).collect();
        Username::parse(&(start + &suffix)).ok()
    };
    let usernames = [
        with_suffix(&stem, String::new()),
        with_suffix(&stem, format!("-{number}")),
        with_suffix("user", format!("-{number}")),
        with_suffix("user", format!("-{:012x}", rand::random::<u64>() >> 16)),
    ];
    usernames.into_iter().flatten().collect()
}

/// Such a name as a display name, cut to fit. `None` if nothing of it shows.
pub fn display_name_like(name: &str) -> Option<String> {
    display_name(&text::shorten(&text::single_line(name), MAX_DISPLAY_NAME_LENGTH)).ok()
}

#[derive(Clone, Debug, Default)]
pub struct Email {
    pub address: String,
    /// Equal for addresses that differ only in case.
    pub key: String,
}

impl Email {
    pub fn parse(typed: &str) -> Result<Self, String> {
        let invalid = || "That is not an e-mail address.".to_owned();
        let typed: String =
            typed.trim().chars().take(MAX_EMAIL_BYTES + 1).map(half_width).collect();
        let (mailbox, domain) = typed.rsplit_once('@').ok_or_else(invalid)?;
        // Every mail server takes a domain in its ASCII form, and each domain has only one.
        let Ok(Host::Domain(ascii)) = Host::parse(domain) else { return Err(invalid()) };
        let domain = if domain.is_ascii() { domain } else { &ascii };
        let address = &format!("{mailbox}@{domain}");
        let options =
            Options::default().without_display_text().without_domain_literal().with_required_tld();
        let is_valid = address.len() <= MAX_EMAIL_BYTES
            && !address.chars().any(|c| c.is_whitespace() || c.is_control() || is_invisible(c))
            && domain.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '.')
            && EmailAddress::parse_with_options(address, options).is_ok();
        if !is_valid {
            return Err(invalid());
        }
        Ok(Self { address: address.to_owned(), key: address.chars().map(lower_case).collect() })
    }
}

/// What a Chinese keyboard types in place of ASCII.
fn half_width(character: char) -> char {
    let is_full_width = ('！'..='～').contains(&character);
    character.nfkc().next().filter(|_| is_full_width).unwrap_or(character)
}

/// Only true capitals: the Kelvin sign also lowers to k, but belongs to another mailbox.
fn lower_case(character: char) -> char {
    let lower = character.to_lowercase().next().unwrap_or(character);
    if lower.to_uppercase().eq([character]) { lower } else { character }
}

/// A tag as it is stored: in lower case, with hyphens for spaces.
pub fn tag_name(typed: &str) -> Result<String, String> {
    let name = tag_prefix(typed);
    let (min, max) = TAG_LENGTH.into_inner();
    let is_valid = TAG_LENGTH.contains(&name.chars().count())
        && name.chars().any(char::is_alphanumeric)
        && name.chars().all(|c| is_word_character(c) || TAG_PUNCTUATION.contains(&c));
    if is_valid {
        Ok(name)
    } else {
        Err(format!(
            "“{}” cannot be a tag. A tag has {min} to {max} letters and digits, and may also hold _ - . + and #",
            text::shorten(typed.trim(), 50)
        ))
    }
}
