//! Finding `@name` in a post's sanitised HTML, and making it a link.

use std::collections::HashMap;
use std::ops::Range;

use entity::MemberId;

use super::html;
use super::names::{USERNAME_LENGTH, Username, is_username_character};
use super::text::is_unspaced;

/// More than this is a mailing list.
const MAX_MENTIONS: usize = 20;
const MAX_LINKS_PER_MENTION: usize = 10;
/// How a stored link starts. It names the member by id, since names and the site's address change.
/// The sanitiser removes this attribute, so nobody can type one.
const STORED_LINK: &str = r#"<a data-member=""#;

/// The mentions outside code, maths and links.
#[derive(Clone, Default)]
pub struct Mentions(Vec<Mention>);

#[derive(Clone)]
struct Mention {
    /// The usernames that it may mean, longest first, each with its length as typed. Chinese puts no
    /// space after a name, so only the list of members can tell where one ends.
    readings: Vec<(Username, usize)>,
    /// Where its `@` stands, each time.
    signs: Vec<Range<usize>>,
}

impl Mentions {
    pub fn find(sanitised: &str) -> Self {
        let mut mentions = Vec::<Mention>::new();
        // Reading a name is slow, and a post may repeat one a thousand times.
        let mut seen = HashMap::new();
        for (sign, spellings) in in_html(sanitised) {
            let place = *seen.entry(spellings.clone()).or_insert_with(|| {
                let read = |typed: &&str| Some((Username::parse(typed).ok()?, typed.len()));
                let readings: Vec<_> = spellings.iter().filter_map(read).collect();
                (!readings.is_empty()).then(|| {
                    mentions.push(Mention { readings, signs: Vec::new() });
                    mentions.len() - 1
                })
            });
            if let Some(place) = place {
                mentions[place].signs.push(sign);
                mentions[place].signs.truncate(MAX_LINKS_PER_MENTION);
            }
            if mentions.len() == MAX_MENTIONS {
                break;
            }
        }
        Self(mentions)
    }

    /// Every username that one of them may mean.
    pub fn names(&self) -> Vec<&Username> {
        self.0.iter().flat_map(|mention| &mention.readings).map(|(name, _)| name).collect()
    }

    /// Those who are meant. `members` holds the [`Mentions::names`] that are taken.
    pub fn members(&self, members: &HashMap<Username, MemberId>) -> Vec<MemberId> {
        self.0.iter().filter_map(|mention| Some(mention.meant(members)?.0)).collect()
    }

    /// The HTML in which they were found, with links that [`with_addresses`] completes.
    pub fn link(&self, sanitised: &str, members: &HashMap<Username, MemberId>) -> String {
        let mut links = Vec::new();
        for mention in &self.0 {
            if let Some((member, length)) = mention.meant(members) {
                links.extend(mention.signs.iter().map(|it| (it.start, it.end + length, member.0)));
            }
        }
        links.sort_unstable();
        let (mut linked, mut copied) = (String::new(), 0);
        for (start, end, member) in links {
            linked += &sanitised[copied..start];
            linked += &format!(r#"{STORED_LINK}{member}">{}</a>"#, &sanitised[start..end]);
            copied = end;
        }
        linked + &sanitised[copied..]
    }
}

impl Mention {
    fn meant(&self, members: &HashMap<Username, MemberId>) -> Option<(MemberId, usize)> {
        self.readings.iter().find_map(|(name, length)| Some((*members.get(name)?, *length)))
    }
}

/// Stored HTML with each mention leading to its member's `address`. `None` if it has no mention.
pub fn with_addresses(stored: &str, address: impl Fn(MemberId) -> String) -> Option<String> {
    if !stored.contains(STORED_LINK) {
        return None;
    }
    let mut pieces = stored.split(STORED_LINK);
    let mut linked = pieces.next()?.to_owned();
    for piece in pieces {
        let (member, rest) = piece.split_once('"')?;
        let address = html::escape(&address(MemberId(member.parse().ok()?)));
        linked += &format!(r#"<a class="mention" href="{address}"{rest}"#);
    }
    Some(linked)
}

/// Each `@`, with the starts of the text after it that may be a name.
fn in_html(sanitised: &str) -> impl Iterator<Item = (Range<usize>, Vec<&str>)> {
    let sanitised = if sanitised.contains(['@', '＠']) { sanitised } else { "" };
    let (mut end, mut skipped) = (0, None);
    html::pieces(sanitised).flat_map(move |(tag, text)| {
        let (name, attributes) = html::tag_name(tag);
        let is_literal = ["code", "pre"].contains(&name)
            || (name == "a" && !attributes.starts_with(" data-member="))
            || (name == "span" && attributes.contains(r#"class="math"#));
        if tag.starts_with('/') {
            skipped.take_if(|open| *open == name);
        } else if is_literal {
            skipped.get_or_insert(name);
        }
        let start = end + if tag.is_empty() { 0 } else { tag.len() + "<>".len() };
        end = start + text.len();
        let text = if skipped.is_some() { "" } else { text };
        text.match_indices(['@', '＠']).filter_map(move |(at, sign)| {
            let after = &text[at + sign.len()..];
            let is_mail = text[..at].ends_with(|c: char| c.is_ascii_alphanumeric())
                && !after.starts_with(is_unspaced);
            (!is_mail).then(|| (start + at..start + at + sign.len(), spellings(after)))
        })
    })
}

/// The starts of the text that may be a name, longest first.
fn spellings(text: &str) -> Vec<&str> {
    let run = text.char_indices().take_while(|(_, c)| is_username_character(*c));
    let ends = run.take(*USERNAME_LENGTH.end()).map(|(at, c)| text.split_at(at + c.len_utf8()));
    let mut names: Vec<_> =
        ends.filter(|(name, rest)| may_end(name, rest)).map(|it| it.0).collect();
    names.reverse();
    names
}

/// Not within a word of a script that has spaces, nor within `ann.lee`.
fn may_end(name: &str, rest: &str) -> bool {
    let continues = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    name.ends_with(is_unspaced) || !rest.trim_start_matches(['.', '-', '_']).starts_with(continues)
}
