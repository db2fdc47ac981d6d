//! Mends what GitHub-flavoured Markdown gets wrong in links.

use comrak::Node;
use comrak::nodes::NodeValue;

use super::marks;
use crate::links;

/// The parser knows only spaces as the edges of a bare link, and Chinese has none.
pub fn mark_edges(source: &str) -> String {
    let (mut marked, mut copied) = (String::with_capacity(source.len()), 0);
    for link in links::bare(source) {
        let (before, after) = (&source[..link.start], &source[link.end..]);
        // In angle brackets, a link already says where it ends.
        if before.ends_with('<') {
            continue;
        }
        marked.push_str(&source[copied..link.start]);
        if before.ends_with(|c: char| !c.is_ascii()) && source[link.start..].starts_with("www.") {
            marked.push_str(marks::LINK_START);
        }
        marked.push_str(&source[link.clone()]);
        if after.starts_with(|c: char| !c.is_ascii()) {
            marked.push_str(marks::LINK_END);
        }
        copied = link.end;
    }
    marked + &source[copied..]
}

pub fn mend(node: Node<'_>) {
    let (NodeValue::Link(link) | NodeValue::Image(link)) = &mut node.data_mut().value else {
        return;
    };
    // A bare link keeps its backslashes, though editors and converters write `a\_b` for `a_b`.
    if let Some(child) = node.first_child()
        && let NodeValue::Text(text) = &mut child.data_mut().value
        && text.contains('\\')
        && link.url.ends_with(&**text)
    {
        link.url = link.url.replace('\\', "");
        *text = text.replace('\\', "").into();
    }
    if let Some(whole) = links::with_scheme(&link.url) {
        link.url = whole;
    }
}
