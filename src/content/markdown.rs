//! Markdown to safe HTML.

use comrak::arena_tree::NodeEdge;
use comrak::nodes::NodeValue;
use comrak::{Arena, Node, Options};

use super::{bare_links, html};

/// Text past these limits would keep the sanitiser busy for seconds, so it is shown as typed.
/// Only a table whose short rows are filled out can have more nodes than a post has characters.
const MAX_NESTING: usize = 64;
const MAX_NODES: usize = 50_000;

pub fn render(source: &str) -> String {
    render_with(source, options())
}

/// With a break at the end of each line, as in a spreadsheet's cell.
pub fn render_by_line(source: &str) -> String {
    let mut options = options();
    options.render.hardbreaks = true;
    render_with(source, options)
}

fn render_with(source: &str, options: Options<'_>) -> String {
    let arena = Arena::new();
    let document = parse(&arena, source);

    let mut raw_html = html::RawHtmlFilter::new(source);
    let (mut depth, mut nodes) = (0, 0);
    for edge in document.traverse() {
        let NodeEdge::Start(node) = edge else {
            depth -= 1;
            continue;
        };
        depth += 1;
        nodes += 1;
        if depth > MAX_NESTING || nodes > MAX_NODES {
            return html::preformatted(source);
        }
        bare_links::unescape(node);
        match &mut node.data_mut().value {
            NodeValue::HtmlInline(literal) => *literal = raw_html.keep_known_tags(literal),
            NodeValue::HtmlBlock(block) => block.literal = raw_html.keep_known_tags(&block.literal),
            value @ NodeValue::Subscript => *value = NodeValue::EscapedTag("~"),
            _ => {}
        }
    }

    let mut rendered = String::new();
    match comrak::format_html(document, &options, &mut rendered) {
        Ok(()) => html::sanitise(&bare_links::remove_marks(&rendered)),
        Err(_) => html::preformatted(source),
    }
}

/// Markdown that is one paragraph, for text from a source that knows only inline marks.
pub fn as_paragraph(inline: &str) -> String {
    let line = inline.trim().replace(['\r', '\n'], " ");
    let (digits, rest) =
        line.split_at(line.find(|c: char| !c.is_ascii_digit()).unwrap_or(line.len()));
    let arena = Arena::new();
    let first_block = parse(&arena, &line).first_child();
    if first_block.is_some_and(|block| matches!(block.data().value, NodeValue::Paragraph))
        || rest.is_empty()
    {
        return line;
    }
    format!("{digits}\\{rest}")
}

pub(super) fn parse<'a>(arena: &'a Arena<'a>, source: &str) -> Node<'a> {
    comrak::parse_document(arena, &bare_links::mark_ends(source), &options())
}

fn options() -> Options<'static> {
    let mut options = Options::default();
    options.extension.autolink = true;
    options.extension.strikethrough = true;
    // Only to tell single tildes from double ones: in `3~5元或10~20元` they are text.
    options.extension.subscript = true;
    options.extension.table = true;
    // CommonMark would leave the stars in `**注意：**请看`.
    options.extension.cjk_friendly_emphasis = true;
    // The sanitiser runs last, on everything.
    options.render.r#unsafe = true;
    options
}
