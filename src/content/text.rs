//! Measuring and tidying plain text.

use unicode_normalization::UnicodeNormalization;

/// Whether a character draws nothing, like a zero-width space or the Hangul filler.
pub fn is_invisible(character: char) -> bool {
    // A skeleton drops Unicode's default ignorable characters, and keeps all others.
    !character.is_ascii()
        && unicode_security::skeleton(character.encode_utf8(&mut [0; 4])).next().is_none()
}

/// Whether a character is a letter of a script that puts no spaces between words, such as Chinese or Thai.
pub fn is_unspaced(character: char) -> bool {
    character.is_alphanumeric() && matches!(character, '\u{0e00}'..='\u{0eff}' | '\u{2e80}'..)
}

/// Whether at least `count` characters draw something.
pub fn shows_at_least(count: usize, text: &str) -> bool {
    let draws = |c: &char| !(c.is_whitespace() || c.is_control() || is_invisible(*c));
    text.chars().filter(draws).take(count).count() == count
}

/// The text on one line, without the controls that would reorder what is shown around it.
pub fn single_line(text: &str) -> String {
    let reorders = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let breaks = |c: char| c == ' ' || c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    let kept = text.replace(reorders, "");
    let words: Vec<&str> = kept.split(breaks).filter(|word| !word.is_empty()).collect();
    words.join(" ").trim().to_owned()
}

/// At most `max` characters, ending in an ellipsis if some were cut.
pub fn shorten(text: &str, max: usize) -> String {
    if text.chars().nth(max).is_none() {
        return text.to_owned();
    }
    let kept: String = text.chars().take(max - 1).collect();
    format!("{}…", kept.trim_end())
}

pub fn check_length(max: usize, text: &str) -> Result<(), String> {
    if text.chars().count() > max {
        return Err(format!("The text is longer than {max} characters."));
    }
    Ok(())
}

/// Plain text without the space around it, if it is short enough.
pub fn at_most(max: usize, text: String) -> Result<String, String> {
    check_length(max, &text).map(|()| text.trim().to_owned())
}

/// A code without the spaces, hyphens, capitals and full-width forms that it may be typed with.
pub fn typed_code(typed: &str) -> String {
    let plain = typed.chars().take(128).nfkc().filter(|character| character.is_alphanumeric());
    plain.map(|character| character.to_ascii_lowercase()).collect()
}
