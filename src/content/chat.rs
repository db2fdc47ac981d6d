//! Messages to safe HTML. They are plain text with links, code and images.

use std::sync::LazyLock;

use regex::Regex;

use super::html::{self, escape};
use super::links;

static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let block = r"(?s)```(?:[\w+#-]*\n)?(?<block>.+?)\n?```\n?";
    let code = r"`(?<code>[^`\n]+)`";
    let address = r"(?:https?://|/uploads/)(?:[^\s()]|\([^\s()]*\))+";
    let link = format!(r"(?<image>!)?\[(?<label>[^\[\]\n]*)\]\((?<address>{address})\)");
    Regex::new(&format!("{block}|{code}|{link}")).expect("a pattern")
});

pub fn render(source: &str) -> String {
    let text = source.replace("\r\n", "\n");
    let text = text.trim_start_matches('\n').trim_end();
    let (mut rendered, mut copied) = (String::from("<p>"), 0);
    for markup in MARKUP.captures_iter(text) {
        let whole = markup.get_match();
        let part = |name| markup.name(name).map(|part| escape(part.as_str()));
        let plain = &text[copied..whole.start()];
        copied = whole.end();
        if let Some(code) = part("block") {
            rendered += &with_links(plain.trim_end_matches('\n'));
            rendered += &format!("</p><pre><code>{code}</code></pre><p>");
            continue;
        }
        rendered += &with_links(plain);
        rendered += &match (part("code"), part("address"), part("label").unwrap_or_default()) {
            (Some(code), ..) => format!("<code>{code}</code>"),
            (_, Some(address), label) if markup.name("image").is_some() => {
                format!(r#"<img src="{address}" alt="{label}">"#)
            }
            (_, Some(address), label) if !label.trim().is_empty() => link(&address, &label),
            _ => with_links(whole.as_str()),
        };
    }
    let rendered = format!("{rendered}{}</p>", with_links(&text[copied..]));
    html::or_as_typed(html::sanitise(&rendered.replace("<p></p>", "")), source)
}

fn with_links(text: &str) -> String {
    let (mut rendered, mut copied) = (String::new(), 0);
    for found in links::bare(text) {
        let address = without_punctuation(&text[found.clone()]);
        let target = links::with_scheme(address).unwrap_or_else(|| address.to_owned());
        if url::Url::parse(&target).is_ok() {
            rendered += &escape(&text[copied..found.start]);
            rendered += &link(&escape(&target), &escape(address));
            copied = found.start + address.len();
        }
    }
    (rendered + &escape(&text[copied..])).replace('\n', "<br>")
}

/// Less the end of the sentence, or of the brackets, that the address stands in.
fn without_punctuation(address: &str) -> &str {
    let mut unmatched = address.matches(')').count().saturating_sub(address.matches('(').count());
    address.trim_end_matches(|c| match c {
        ')' if unmatched > 0 => {
            unmatched -= 1;
            true
        }
        _ => ".,:;!?'\"*]>".contains(c),
    })
}

fn link(address: &str, label: &str) -> String {
    format!(r#"<a href="{address}">{label}</a>"#)
}
