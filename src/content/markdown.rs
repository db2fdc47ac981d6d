//! Markdown to safe HTML.

use comrak::arena_tree::NodeEdge;
use comrak::nodes::NodeValue;
use comrak::{Arena, Node, Options};

use super::{bare_links, html};

/// Text past these limits would keep the sanitiser busy for seconds, so it is shown as typed. So is
/// text that makes more HTML than [`html::max_bytes_from`] allows.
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
    render_within_limits(source, options).unwrap_or_else(|| html::preformatted(source))
}

fn render_within_limits(source: &str, options: Options<'_>) -> Option<String> {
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
            return None;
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
    comrak::format_html(document, &options, &mut rendered).ok()?;
    let (rendered, max_bytes) = (bare_links::remove_marks(&rendered), html::max_bytes_from(source));
    if raw_html.has_kept_any() {
        return html::sanitise_within(&rendered, max_bytes);
    }
    // Markdown's own tags are all closed, so they are not parsed twice.
    Some(html::sanitise(&rendered)).filter(|sanitised| sanitised.len() <= max_bytes)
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
    let mut options = options();
    options.extension.table = most_table_cells(source) <= MAX_NODES;
    comrak::parse_document(arena, &bare_links::mark_ends(source), &options)
}

/// The parser fills out a table's short rows, so 2 KB of text can make 500,000 cells.
fn most_table_cells(source: &str) -> usize {
    let (mut columns, mut cells) = (0, 0);
    for line in
        source.split_terminator('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'))
    {
        if line.trim_matches([' ', '\t']).is_empty() {
            columns = 0;
        } else if line.chars().all(|c| "|-:>".contains(c) || c.is_whitespace()) {
            columns = columns.max(line.matches('|').count());
        }
        cells += columns;
    }
    cells
}

fn options() -> Options<'static> {
    let mut options = Options::default();
    options.extension.autolink = true;
    options.extension.strikethrough = true;
    // Only to tell single tildes from double ones: in `3~5元或10~20元` they are text.
    options.extension.subscript = true;
    // CommonMark would leave the stars in `**注意：**请看`.
    options.extension.cjk_friendly_emphasis = true;
    // The sanitiser runs last, on everything.
    options.render.r#unsafe = true;
    options
}
