//! Finds HTML that grows when it is parsed, before the sanitiser has built all of it.
//!
//! A parser reopens an unclosed `<a>` or `<b>` in every later paragraph, with all its attributes.
//! Only a parser can tell which are unclosed, so this runs one and stops it early.

use html5ever::tendril::TendrilSink;
use html5ever::{ParseOpts, QualName, local_name, ns};
use scraper::{Html, HtmlTreeSink, Node};

/// A parser looks through all the open elements for each new one.
const MAX_DEPTH: usize = 100;
/// About what the tags around an element, or the quotes around a value, take.
const MARKUP_BYTES: usize = 8;

/// Whether the elements that `html` makes are shallow, and take at most `max_bytes`.
pub fn stays_within(html: &str, max_bytes: usize) -> bool {
    let mut parser = html5ever::parse_fragment(
        HtmlTreeSink::new(Html::new_fragment()),
        ParseOpts::default(),
        QualName::new(None, ns!(html), local_name!("div")),
        Vec::new(),
        false,
    );
    let (mut counted, mut bytes) = (0, 0);
    html.split_inclusive('>').all(|piece| {
        parser.process(piece.into());
        let tree = &parser.tokenizer.sink.sink.0.borrow().tree;
        let total = tree.values().len();
        let added = total - std::mem::replace(&mut counted, total);
        bytes += tree.values().rev().take(added).map(element_bytes).sum::<usize>();
        let depth = tree.nodes().next_back().map_or(0, |newest| newest.ancestors().count());
        bytes <= max_bytes && depth <= MAX_DEPTH
    })
}

fn element_bytes(node: &Node) -> usize {
    let Some(element) = node.as_element() else { return 0 };
    let attributes = element.attrs().map(|(name, value)| MARKUP_BYTES + name.len() + value.len());
    MARKUP_BYTES + attributes.sum::<usize>()
}
