//! HTML from other sites to Markdown.

use std::collections::{HashMap, HashSet};

use ammonia::UrlRelative;
use htmd::HtmlToMarkdown;
use htmd::options::{BulletListMarker, NestingDepthLimit, Options, TranslationMode};
use url::Url;

use super::html;

pub struct MarkdownConverter {
    simplifier: ammonia::Builder<'static>,
    converter: HtmlToMarkdown,
}

impl MarkdownConverter {
    /// Relative links are resolved against `base`.
    pub fn new(base: Option<Url>) -> Self {
        // Whatever Markdown cannot say stays as HTML, so first drop what is not worth that.
        let mut simplifier = ammonia::Builder::default();
        simplifier
            .tags(html::allowed_tags().filter(|tag| !["div", "span"].contains(tag)).collect())
            .generic_attributes(HashSet::new())
            .tag_attributes(HashMap::from([
                ("a", ["href", "title"].into()),
                ("img", ["src", "alt", "title"].into()),
                ("ol", ["start"].into()),
            ]))
            .link_rel(None)
            .url_relative(base.map_or(UrlRelative::PassThrough, UrlRelative::RewriteWithBase));
        let options = Options {
            translation_mode: TranslationMode::Faithful,
            nesting_depth_limit: NestingDepthLimit::Error(128),
            bullet_list_marker: BulletListMarker::Dash,
            ul_bullet_spacing: 1,
            ol_number_spacing: 1,
            pad_table_cells: false,
            ..Options::default()
        };
        Self { simplifier, converter: HtmlToMarkdown::builder().options(options).build() }
    }

    pub fn convert(&self, html: &str) -> std::io::Result<String> {
        self.converter.convert(self.simplifier.clean(html).to_string().as_str())
    }
}
