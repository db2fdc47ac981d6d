//! Where a link in running text ends, and where one without a scheme leads.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::text::is_unspaced;

const CJK_PUNCTUATION: &str = "，。、；：！？（）【】「」『』《》〈〉“”‘’…～\u{3000}";

static START: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i-u)\b(?:https?://|www\.)").expect("a pattern"));
/// `a.png` and `README.md` are files, so a host needs a path, a port, `www.` or a common ending.
static HOST: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"[\w-]+(?:\.[\w-]+)*";
    let common = "com|org|net|edu|gov|io|dev|cn";
    let pattern =
        format!(r"(?i)^(?:www\.|{name}\.(?:[a-z]{{2,}}(?:/|:\d)|(?:{common})(?:$|[?#])))");
    Regex::new(&pattern).expect("a pattern")
});

/// The addresses that stand bare in the text, with any ASCII punctuation after them.
pub fn bare(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = START.find_at(text, from)?;
        let is_in_sentence = text[..start.start()].ends_with(is_unspaced);
        from = start.end() + length(&text[start.end()..], is_in_sentence);
        Some(start.start()..from)
    })
}

/// Chinese puts no space after a link. So one also ends at Chinese punctuation, and where Chinese
/// follows an ASCII host, as in `a.com查看`. The same goes for a path, if the link is in a Chinese
/// sentence and is not a wiki's, whose titles mix scripts.
fn length(address: &str, is_in_sentence: bool) -> usize {
    let mut is_ascii = true;
    for (at, character) in address.char_indices() {
        if character.is_whitespace() || character == '<' || CJK_PUNCTUATION.contains(character) {
            return at;
        }
        let before = &address[..at];
        if is_unspaced(character) && before.ends_with(|c| ")]>*`\"',;!".contains(c)) {
            return at;
        }
        if is_ascii && is_unspaced(character) {
            let is_whole = if before.contains(['/', '?', '#']) {
                is_in_sentence && !before.contains("/wiki/")
            } else {
                before.contains(['.', ':']) || before == "localhost"
            };
            if is_whole && before.ends_with(|c: char| c.is_ascii_alphanumeric()) {
                return at;
            }
            is_ascii = false;
        }
    }
    address.len()
}

/// The address that someone means by `www.example.com/docs` or `ann@example.com`.
pub fn with_scheme(address: &str) -> Option<String> {
    if HOST.is_match(address) {
        return Some(format!("https://{address}"));
    }
    let is_mail = !address.contains([':', '/']) && email_address::EmailAddress::is_valid(address);
    is_mail.then(|| format!("mailto:{address}"))
}
