//! Markdown to safe HTML.

use comrak::nodes::NodeValue;
use comrak::{Arena, Options};

use super::html;

/// Text past these limits would keep the sanitiser busy for seconds, so it is shown as typed.
/// Only a table whose short rows are filled out can have more nodes than a post has characters.
const MAX_NESTING: usize = 64;
const MAX_NODES: usize = 50_000;

pub fn render(source: &str) -> String {
    let options = options();
    let arena = Arena::new();
    let document = comrak::parse_document(&arena, source, &options);

    let mut raw_html = html::RawHtmlFilter::default();
    let (mut depth, mut nodes) = (0, 0);
    for edge in document.traverse() {
        let comrak::arena_tree::NodeEdge::Start(node) = edge else {
            depth -= 1;
            continue;
        };
        depth += 1;
        nodes += 1;
        if depth > MAX_NESTING || nodes > MAX_NODES {
            return html::preformatted(source);
        }
        match &mut node.data_mut().value {
            NodeValue::HtmlInline(literal) => *literal = raw_html.keep_known_tags(literal),
            NodeValue::HtmlBlock(block) => block.literal = raw_html.keep_known_tags(&block.literal),
            _ => {}
        }
    }

    let mut rendered = String::new();
    match comrak::format_html(document, &options, &mut rendered) {
        Ok(()) => html::sanitise(&rendered),
        Err(_) => html::preformatted(source),
    }
}

fn options() -> Options<'static> {
    let mut options = Options::default();
    options.extension.autolink = true;
    options.extension.strikethrough = true;
    options.extension.table = true;
    // CommonMark would leave the stars in `**注意：**请看`.
    options.extension.cjk_friendly_emphasis = true;
    // The sanitiser runs last, on everything.
    options.render.r#unsafe = true;
    options
}
