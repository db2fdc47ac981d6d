//! Checking and rendering what a member typed.

use std::ops::RangeInclusive;

use content::markdown::{self, Dialect};
use content::mentions::Mentions;
use content::{chat, html, names, text};
use entity::MemberId;
use entity::post::Kind;
use platform::error;

use crate::Store;
use crate::accounts::members;
use crate::words::Screen;

pub const TITLE_LENGTH: RangeInclusive<usize> = 2..=200;
const MAX_POST_LENGTH: usize = 50_000;
const MAX_COMMENT_LENGTH: usize = 5_000;
/// For each character that a text may have. Plain text needs at most 6.
const HTML_BYTES_PER_CHARACTER: usize = 8;
const EXCERPT_LENGTH: usize = 200;
pub const MAX_TAGS: usize = 5;

#[derive(Clone, Default)]
pub struct Body {
    pub source: String,
    /// The public Markdown, where the word filter has changed it. The rest is made from that.
    pub masked: Option<String>,
    pub html: String,
    /// Only for a question.
    pub excerpt: Option<String>,
    /// Those that have yet to be linked.
    mentions: Mentions,
}

impl Body {
    /// For an imported post. Takes a while on long text, so call it off the async threads.
    pub fn render(source: String, kind: Kind) -> Self {
        Self::with_html(markdown::render(&source, Dialect::Imported), source, None, kind)
    }

    /// For imported text that was typed where each line break shows.
    pub fn render_by_line(source: String, kind: Kind) -> Self {
        Self::with_html(markdown::render(&source, Dialect::ImportedByLine), source, None, kind)
    }

    /// For Markdown of another dialect, with the HTML that its site made of it.
    pub fn as_published(source: String, published: &str, kind: Kind) -> Self {
        match html::sanitise_within(published, html::max_bytes_from(published)) {
            Some(html) => Self::with_html(html, source, None, kind),
            None => Self::render(source, kind),
        }
    }

    /// Refuses an imported post that no member could have written.
    pub fn within_limits(
        source: String,
        render: impl FnOnce(String) -> Self,
    ) -> Result<Self, String> {
        if source.chars().count() > MAX_POST_LENGTH {
            return Err(format!("its text is longer than {MAX_POST_LENGTH} characters"));
        }
        let body = render(source);
        (body.html.len() <= MAX_POST_LENGTH * HTML_BYTES_PER_CHARACTER)
            .then_some(body)
            .ok_or("its text makes too much HTML".into())
    }

    fn with_html(html: String, source: String, masked: Option<String>, kind: Kind) -> Self {
        let excerpt = (kind == Kind::Question).then(|| html::excerpt(&html, EXCERPT_LENGTH));
        Self { source, masked, html, excerpt, mentions: Mentions::default() }
    }

    /// A post that a member typed. Call it off the async threads, then [`Body::link_mentions`].
    pub fn parse(source: String, kind: Kind, screen: Option<&mut Screen>) -> Result<Self, String> {
        let body = Self::typed(source, kind, screen, |it| markdown::render(it, Dialect::Typed))?;
        Ok(Self { mentions: Mentions::find(&body.html), ..body })
    }

    /// A message, which is held to a comment's limits.
    pub fn parse_message(source: String, screen: &mut Screen) -> Result<Self, String> {
        Self::typed(source, Kind::Comment, Some(screen), chat::render)
    }

    fn typed(
        source: String,
        kind: Kind,
        screen: Option<&mut Screen>,
        render: fn(&str) -> String,
    ) -> Result<Self, String> {
        let max = if kind == Kind::Comment { MAX_COMMENT_LENGTH } else { MAX_POST_LENGTH };
        text::check_length(max, &source)?;
        if !text::shows_at_least(1, &source) {
            return Err("The text is empty.".into());
        }
        let body = match screen.map(|screen| screen.body(&source, render)).transpose()?.flatten() {
            Some((masked, html)) => Self::with_html(html, source, Some(masked), kind),
            None => Self::with_html(render(&source), source, None, kind),
        };
        if body.html.len() > max * HTML_BYTES_PER_CHARACTER {
            return Err("The text has too much formatting. Shorten it, or split it in two.".into());
        }
        Ok(body)
    }

    /// Returns the members whom it mentions.
    pub async fn link_mentions(&mut self, store: &Store) -> error::Result<Vec<MemberId>> {
        let mentions = std::mem::take(&mut self.mentions);
        let members = members::ids_by_name(&store.db.reader, mentions.names()).await?;
        if !members.is_empty() {
            self.html = mentions.link(&self.html, &members);
        }
        Ok(mentions.members(&members))
    }
}

/// Returns the masked title, if anything was masked.
pub(super) fn check_title(typed: &str, screen: &mut Screen) -> Result<Option<String>, String> {
    let (min, max) = TITLE_LENGTH.into_inner();
    if typed.chars().count() > max || !text::shows_at_least(min, typed) {
        return Err(format!("A title has {min} to {max} characters."));
    }
    screen.title(typed)
}

/// The stored spellings, in the order typed, without repeats.
pub(super) fn parse_tags(typed: &[String], screen: &mut Screen) -> Result<Vec<String>, String> {
    let mut tags = Vec::new();
    for tag in typed {
        let name = names::tag_name(tag)?;
        screen.tag(&name)?;
        if !tags.contains(&name) {
            tags.push(name);
        }
        if tags.len() > MAX_TAGS {
            return Err(format!("A question has at most {MAX_TAGS} tags."));
        }
    }
    Ok(tags)
}
