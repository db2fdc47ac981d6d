//! HTML from other sites to Markdown.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use ammonia::UrlRelative;
use htmd::HtmlToMarkdown;
use htmd::element_handler::{Element, HandlerResult, Handlers};
use htmd::options::{BulletListMarker, NestingDepthLimit, Options, TranslationMode};
use regex::Regex;
use url::Url;

use super::html;
use super::markdown::{self, Dialect};

/// Their Markdown spellings fail in some places, so the careful converter often keeps the HTML.
const DELICATE_TAGS: [&str; 3] = ["strong", "em", "br"];

/// A post cannot hold these, but their text must not run into what is beside it.
static OTHER_BLOCKS: LazyLock<Regex> = LazyLock::new(|| {
    let names =
        "address|article|aside|center|fieldset|figcaption|figure|footer|header|legend|main|section";
    Regex::new(&format!(r"(?i)<(/?)(?:{names})\b")).expect("a pattern")
});

pub struct MarkdownConverter {
    simplifier: ammonia::Builder<'static>,
    careful: HtmlToMarkdown,
    eager: HtmlToMarkdown,
}

impl MarkdownConverter {
    /// Relative links are resolved against `base`.
    pub fn new(base: Option<Url>) -> Self {
        // Whatever Markdown cannot say stays as HTML, so first drop what is not worth that.
        let mut simplifier = ammonia::Builder::default();
        simplifier
            .tags(html::allowed_tags().filter(|tag| *tag != "span").collect())
            .generic_attributes(HashSet::new())
            .tag_attributes(HashMap::from([
                ("a", ["href", "title"].into()),
                ("code", ["class"].into()),
                ("div", ["class"].into()),
                ("img", ["src", "alt", "title"].into()),
                ("ol", ["start"].into()),
            ]))
            .link_rel(None)
            .url_relative(base.map_or(UrlRelative::PassThrough, UrlRelative::RewriteWithBase));
        let builder = || {
            HtmlToMarkdown::builder()
                .options(Options {
                    translation_mode: TranslationMode::Faithful,
                    nesting_depth_limit: NestingDepthLimit::Error(128),
                    bullet_list_marker: BulletListMarker::Dash,
                    ul_bullet_spacing: 1,
                    ol_number_spacing: 1,
                    pad_table_cells: false,
                    ..Options::default()
                })
                .add_handler(vec!["div"], spell_block)
        };
        let eager = builder().add_handler(DELICATE_TAGS.into(), spell_in_markdown).build();
        Self { simplifier, careful: builder().build(), eager }
    }

    /// With absolute links, and only the tags that a post may hold.
    pub fn simplify(&self, html: &str) -> String {
        self.simplifier.clean(&OTHER_BLOCKS.replace_all(html, "<${1}div")).to_string()
    }

    pub fn convert(&self, html: &str) -> std::io::Result<String> {
        let html = self.simplify(html);
        let careful = self.careful.convert(html.as_str())?;
        if !DELICATE_TAGS.iter().any(|tag| careful.contains(&format!("<{tag}>"))) {
            return Ok(careful);
        }
        let eager = self.eager.convert(html.as_str())?;
        let shown = |source| {
            markdown::render(source, Dialect::Imported).split_whitespace().collect::<String>()
        };
        Ok(if shown(&eager) == shown(&careful) { eager } else { careful })
    }
}

/// Many forums mark a quotation only by a class.
fn spell_block(handlers: &dyn Handlers, element: &Element<'_>) -> Option<HandlerResult> {
    let content = handlers.walk_children_content(element.node, element.context);
    let classes = element.node.attr("class").map(|it| it.to_lowercase()).unwrap_or_default();
    let is_quote = classes.split(' ').any(|class| class.ends_with("quote"));
    let mark = if is_quote && !content.trim_start().starts_with('>') { "> " } else { "" };
    let lines = content.trim_matches('\n').lines().map(|line| format!("{mark}{line}\n"));
    Some(format!("\n\n{}\n", String::from_iter(lines)).into())
}

fn spell_in_markdown(handlers: &dyn Handlers, element: &Element<'_>) -> Option<HandlerResult> {
    let marker = match element.tag {
        "strong" => "**",
        "em" => "*",
        _ => return Some("  \n".into()),
    };
    let content = handlers.walk_children_content(element.node, element.context);
    if content.is_empty() || content.trim() != content {
        return handlers.fallback(element);
    }
    Some(format!("{marker}{content}{marker}").into())
}
