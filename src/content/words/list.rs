//! A file of words, one a line.

use encoding_rs::{Encoding, UTF_8};

const SEPARATORS: [char; 8] = [',', '，', '\t', '|', '｜', '、', ';', '；'];

/// The comma or the like that makes this several words.
pub fn separator_in(word: &str) -> Option<char> {
    word.chars().find(|c| SEPARATORS.contains(c))
}

/// The words with their line numbers. `encoding` is a label such as "gbk".
pub fn read_list(file: &[u8], encoding: Option<&str>) -> Result<Vec<(usize, String)>, String> {
    let encoding = encoding.map_or(Ok(UTF_8), |label| {
        Encoding::for_label(label.as_bytes()).ok_or_else(|| {
            format!("--encoding does not know “{label}”. Try gbk, big5 or utf-16le.")
        })
    })?;
    let (text, encoding, is_malformed) = encoding.decode(file);
    // UTF-16 with no byte order mark can be valid UTF-8, full of NULs.
    if is_malformed || text.contains('\0') {
        return Err(format!(
            "The file is not {} text. Name its encoding with --encoding, such as gbk or utf-16le.",
            encoding.name()
        ));
    }

    // Spreadsheets pad rows with separators, and files that were joined keep their marks.
    let is_padding =
        |c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}' || SEPARATORS.contains(&c);
    let mut words = Vec::new();
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        let word = line.trim_matches(is_padding);
        // Not split: a second column is as often a category as another word.
        if let Some(separator) = separator_in(word) {
            return Err(format!(
                "Line {number} holds several words separated by {separator:?}. Put one on each line."
            ));
        }
        if !word.is_empty() {
            words.push((number, word.to_owned()));
        }
    }
    Ok(words)
}
