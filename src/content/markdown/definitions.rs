//! Lines such as `[ERROR]: failed`. Markdown reads them as definitions of links or footnotes, and
//! shows nothing of one that is not used.

use std::collections::{BTreeMap, HashSet};

use comrak::nodes::NodeValue;
use comrak::{Arena, Node, Options};

use super::marks;
use crate::links;

/// Turns each definition into text, unless it is a used footnote or the used address of a link.
pub fn mark_unused(source: String, options: &Options<'_>) -> String {
    if !source.contains("]:") {
        return source;
    }
    let mut options = options.clone();
    options.parse.leave_footnote_definitions = true;
    options.parse.leave_link_reference_definitions = true;
    let arena = Arena::new();
    let is_used = by_line(comrak::parse_document(&arena, &source, &options));

    let (mut marked, mut follows_text) = (String::with_capacity(source.len()), false);
    for (line, number) in source.split_inclusive('\n').zip(1..) {
        match (is_used.get(&number), line.find('[')) {
            (Some(false), Some(at)) => {
                marked.extend([&line[..at], &marks::TEXT.to_string(), &line[at..]])
            }
            // A definition cannot interrupt a paragraph.
            (Some(true), _) if follows_text => marked.extend(["\n", line]),
            _ => marked.push_str(line),
        }
        follows_text = is_used.get(&number).map_or(follows_text, |is_used| !is_used);
    }
    marked
}

/// For each line where a definition starts, whether it is used.
fn by_line(document: Node<'_>) -> BTreeMap<usize, bool> {
    let label = |node: Node<'_>| match &node.data().value {
        NodeValue::Link(link) | NodeValue::Image(link) => link.reference.clone(),
        _ => None,
    };
    let mut wanted: HashSet<_> = document.descendants().filter_map(label).collect();
    let lines = document.descendants().filter_map(|node| {
        let node = node.data();
        let is_used = match &node.value {
            NodeValue::FootnoteDefinition(note) => note.total_references > 0,
            // Only the first definition of a label counts.
            NodeValue::LinkReferenceDefinition(link) => {
                is_address(&link.url) && wanted.remove(&link.normalized_label)
            }
            _ => return None,
        };
        Some((node.sourcepos.start.line, is_used))
    });
    lines.collect()
}

fn is_address(target: &str) -> bool {
    ["http://", "https://", "mailto:", "/", "#"].iter().any(|start| target.starts_with(start))
        || links::with_scheme(target).is_some()
}
