//! TeX between dollar signs. It keeps its signs, so it reads as typed where nothing draws it.

use std::sync::LazyLock;

use comrak::nodes::NodeValue;
use regex::Regex;

use super::marks;
use crate::html::escape;

/// Maths holds no backtick and no empty line. Between single signs, it is on one line and touches both.
static MATHS: LazyLock<Regex> = LazyLock::new(|| {
    let display = r"\$\$(?:[^$`\n]|\$[^$`\n]|\n[ \t]*[^$`\s])+(?:\n[ \t]*)?\$\$";
    let inline = r"\$(?:[^\s$`](?:[^$`\n]|\\\$)*?)??[^\s$`\\]\$";
    Regex::new(&format!("^(?:{display}|{inline})")).expect("a pattern")
});

/// The parser would pair the signs in `$HOME/$USER`, and even reach into code for a second one.
pub fn hide_other_dollars(source: &str) -> String {
    let (mut marked, mut rest) = (String::with_capacity(source.len()), source);
    while let Some(at) = rest.find('$') {
        marked.push_str(&rest[..at]);
        rest = &rest[at..];
        let kept = if marked.ends_with('\\') { Some("$") } else { maths_at(&marked, rest) };
        match kept {
            Some(maths) if opens_endless_block(maths) => {
                marked.extend(["$$", &marks::TEXT.to_string(), &maths[2..]]);
            }
            Some(maths) => marked.push_str(maths),
            None => marked.push(marks::DOLLAR),
        }
        rest = &rest[kept.map_or(1, str::len)..];
    }
    marked + rest
}

fn maths_at<'a>(before: &str, text: &'a str) -> Option<&'a str> {
    let maths = MATHS.find(text)?.as_str();
    let is_name = |c: char| c.is_ascii_alphanumeric();
    let is_code_or_price = before.ends_with(is_name)
        || text[maths.len()..].starts_with(|c: char| is_name(c) || "({_".contains(c));
    (maths.starts_with("$$") || !is_code_or_price).then_some(maths)
}

/// `$$` on a line of its own opens a block, which only another such line closes.
fn opens_endless_block(maths: &str) -> bool {
    let is_fence =
        |line: Option<&str>| line.is_some_and(|it| it.trim_matches([' ', '\t', '>']) == "$$");
    is_fence(maths.lines().next()) && !is_fence(maths.lines().next_back())
}

/// The HTML of a node that is maths.
pub fn render(value: &NodeValue) -> Option<String> {
    let span = |style: &str, signs: &str, tex: &str| {
        format!(r#"<span class="math {style}">{signs}{}{signs}</span>"#, escape(tex))
    };
    match value {
        NodeValue::Math(maths) if maths.display_math => Some(span("display", "$$", &maths.literal)),
        NodeValue::Math(maths) => Some(span("inline", "$", &maths.literal)),
        NodeValue::MathBlock(block) => {
            Some(format!("<p>{}</p>\n", span("display", "$$", &format!("\n{}", block.literal))))
        }
        _ => None,
    }
}
