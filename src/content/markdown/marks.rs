//! Marks that steer the parser. They go into a copy of the source, and are taken out of the HTML.
//! Each holds a noncharacter, which is never real text, so it can be found wherever it lands.

/// The parser takes this for a letter, so what follows it does not start a block.
pub const TEXT: char = '\u{fdd0}';
/// Stands for a dollar sign that opens no maths.
pub const DOLLAR: char = '\u{fdd2}';
/// A `www.` link may start after a bracket, but not after a Chinese character.
pub const LINK_START: &str = "\u{fdd0}(";
/// A `<` ends a bare link.
pub const LINK_END: &str = "<\u{fdd0}";

/// Each mark as it comes out in text and in an address, and what it stands for. The longest are first.
const RENDERED: [(&str, &str); 8] = [
    ("&lt;\u{fdd0}", ""),
    ("%3C%EF%B7%90", ""),
    ("\u{fdd0}(", ""),
    ("%EF%B7%90(", ""),
    ("\u{fdd0}", ""),
    ("%EF%B7%90", ""),
    ("\u{fdd2}", "$"),
    ("%EF%B7%92", "$"),
];

pub fn remove(html: String) -> String {
    RENDERED.iter().fold(
        html,
        |html, (mark, meant)| {
            if html.contains(mark) { html.replace(mark, meant) } else { html }
        },
    )
}
