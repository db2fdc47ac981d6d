//! Finding `@name` in Markdown.

use std::collections::HashSet;

use comrak::Arena;
use comrak::nodes::NodeValue;

use super::markdown;
use super::names::{USERNAME_LENGTH, Username, is_username_character};

/// More than this is a mailing list.
const MAX_MENTIONS: usize = 20;

/// For each mention outside code and links, the usernames that it may mean, longest first.
/// Chinese puts no space after a name, so only the list of members can tell where one ends.
pub fn find(source: &str) -> Vec<Vec<Username>> {
    if !source.contains(['@', '＠']) {
        return Vec::new();
    }
    let arena = Arena::new();
    let (mut mentions, mut nodes) = (Vec::new(), vec![markdown::parse(&arena, source)]);
    // Reading a name is slow, and a post may repeat one a thousand times.
    let mut seen = HashSet::new();
    while let Some(node) = nodes.pop() {
        match &node.data().value {
            NodeValue::Link(_) | NodeValue::Image(_) => {}
            NodeValue::Text(text) => {
                for spellings in in_text(text) {
                    if !seen.insert(spellings.join(" ")) {
                        continue;
                    }
                    let readings: Vec<_> =
                        spellings.iter().filter_map(|it| Username::parse(it).ok()).collect();
                    if !readings.is_empty() && !mentions.contains(&readings) {
                        mentions.push(readings);
                    }
                    if mentions.len() == MAX_MENTIONS {
                        return mentions;
                    }
                }
            }
            _ => nodes.extend(node.reverse_children()),
        }
    }
    mentions
}

fn in_text(text: &str) -> impl Iterator<Item = Vec<&str>> {
    let signs = text.match_indices(['@', '＠']);
    let starts =
        signs.filter(|(at, _)| !text[..*at].ends_with(|c: char| c.is_ascii_alphanumeric()));
    starts.map(|(at, sign)| spellings(&text[at + sign.len()..]))
}

/// The starts of the text that may be a name, longest first.
fn spellings(text: &str) -> Vec<&str> {
    let run = text.char_indices().take_while(|(_, c)| is_username_character(*c));
    let mut ends: Vec<_> =
        run.take(*USERNAME_LENGTH.end()).map(|(at, c)| at + c.len_utf8()).collect();
    ends.retain(|end| may_end_before(&text[*end..]));
    ends.iter().rev().map(|end| &text[..*end]).collect()
}

/// Not within a word of a script that has spaces, nor within `ann.lee`.
fn may_end_before(rest: &str) -> bool {
    let is_spaced_script =
        |c: char| c.is_alphanumeric() && c < '\u{2e80}' && !('\u{0e00}'..='\u{0eff}').contains(&c);
    !rest.trim_start_matches(['.', '-', '_']).starts_with(is_spaced_script)
}
