//! Markdown to safe HTML.

mod autolinks;
mod definitions;
mod marks;
mod maths;
mod raw_html;

use comrak::arena_tree::NodeEdge;
use comrak::nodes::{NodeCodeBlock, NodeValue};
use comrak::{Arena, Node, Options};
use raw_html::RawHtml;
use sha2::{Digest, Sha256};

use super::html;

/// Text past these limits would keep the sanitiser busy for seconds, so it is shown as typed. So is
/// text that makes more HTML than [`html::max_bytes_from`] allows.
const MAX_NESTING: usize = 64;
const MAX_NODES: usize = 50_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// What members type. Line breaks show, there are footnotes and maths, and no text is hidden.
    Typed,
    /// CommonMark, as other sites and converters write it.
    Imported,
    /// The same with a break at the end of each line, as in a spreadsheet's cell.
    ImportedByLine,
}

pub fn render(source: &str, dialect: Dialect) -> String {
    match render_within_limits(source, dialect) {
        Some(sanitised) => html::or_as_typed(sanitised, source),
        None => html::preformatted(source),
    }
}

fn render_within_limits(source: &str, dialect: Dialect) -> Option<String> {
    let mut marked = autolinks::mark_edges(&source.replace("\r\n", "\n").replace('\r', "\n"));
    let options = options(&marked, dialect);
    let mut raw_html = RawHtml::new(source, dialect != Dialect::Typed);
    if dialect == Dialect::Typed {
        marked = maths::hide_other_dollars(&raw_html.mark_sentences(&marked));
        marked = definitions::mark_unused(marked, &options);
    }
    let arena = Arena::new();
    let document = comrak::parse_document(&arena, &marked, &options);
    if !is_within_limits(document) {
        return None;
    }
    name_footnotes(document, source);
    for node in document.descendants() {
        autolinks::mend(node);
        adapt(&mut node.data_mut().value, &mut raw_html, dialect);
    }

    let mut rendered = String::new();
    comrak::format_html(document, &options, &mut rendered).ok()?;
    let rendered = marks::remove(rendered);
    if raw_html.has_kept_any() {
        return html::sanitise_within(&rendered, html::max_bytes_from(source));
    }
    // Markdown's own tags are all closed, so they are not parsed twice.
    Some(html::sanitise(&rendered))
}

fn is_within_limits(document: Node<'_>) -> bool {
    let (mut depth, mut nodes) = (0, 0);
    document.traverse().all(|edge| {
        match edge {
            NodeEdge::Start(_) => (depth, nodes) = (depth + 1, nodes + 1),
            NodeEdge::End(_) => depth -= 1,
        }
        depth <= MAX_NESTING && nodes <= MAX_NODES
    })
}

/// Changes a node that the parser's own HTML would show wrongly.
fn adapt(value: &mut NodeValue, raw_html: &mut RawHtml, dialect: Dialect) {
    match value {
        NodeValue::HtmlInline(literal) => {
            *literal = raw_html.filter(literal);
            if dialect == Dialect::Typed && !literal.contains('<') {
                *literal = literal.replace('\n', "<br>\n");
            }
        }
        NodeValue::HtmlBlock(block)
            if dialect == Dialect::Typed && raw_html.is_code(&block.literal) =>
        {
            *value = NodeValue::CodeBlock(Box::new(NodeCodeBlock::fenced("", &block.literal)));
        }
        NodeValue::HtmlBlock(block) => block.literal = raw_html.filter(&block.literal),
        NodeValue::Subscript => *value = NodeValue::EscapedTag("~"),
        _ => {
            if let Some(maths) = maths::render(value) {
                *value = NodeValue::Raw(maths);
            }
        }
    }
}

/// Footnotes link by name, and each post on a page may have a `[^1]`.
fn name_footnotes(document: Node<'_>, source: &str) {
    if !source.contains("[^") {
        return;
    }
    let post = hex::encode(&Sha256::digest(source)[..4]);
    let mut definitions = 0;
    for node in document.descendants() {
        match &mut node.data_mut().value {
            NodeValue::FootnoteReference(note) => note.name = format!("{post}-{}", note.ix),
            NodeValue::FootnoteDefinition(note) => {
                definitions += 1;
                note.name = format!("{post}-{definitions}");
            }
            _ => {}
        }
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

pub(super) fn parse<'a>(arena: &'a Arena<'a>, line: &str) -> Node<'a> {
    comrak::parse_document(arena, line, &options(line, Dialect::Imported))
}

/// The parser fills out a table's short rows, so 2 KB of text can make 500,000 cells.
fn most_table_cells(source: &str) -> usize {
    let (mut columns, mut cells) = (0, 0);
    for line in source.lines() {
        if line.trim_matches([' ', '\t']).is_empty() {
            columns = 0;
        } else if line.chars().all(|c| "|-:>".contains(c) || c.is_whitespace()) {
            columns = columns.max(line.matches('|').count());
        }
        cells += columns;
    }
    cells
}

fn options(source: &str, dialect: Dialect) -> Options<'static> {
    let mut options = Options::default();
    options.render.hardbreaks = dialect != Dialect::Imported;
    options.extension.footnotes = dialect == Dialect::Typed;
    options.extension.math_dollars = dialect == Dialect::Typed;
    options.extension.math_dollars_block = dialect == Dialect::Typed;
    options.extension.table = most_table_cells(source) <= MAX_NODES;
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
