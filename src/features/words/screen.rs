//! What each rule means for each kind of text. An error is a sentence for the member.

use std::collections::BTreeSet;
use std::sync::Arc;

use content::markdown::{self, Dialect};
use content::text;
use content::words::{Filter, Hit, Rule, Screened};

/// For one form.
pub struct Screen {
    filter: Arc<Filter>,
    /// Why the form must wait for a moderator.
    pub held_for: Option<String>,
    /// All that it must wait for, as folded letters.
    held_words: BTreeSet<String>,
}

impl Screen {
    pub(super) fn new(filter: Arc<Filter>) -> Self {
        Self { filter, held_for: None, held_words: BTreeSet::new() }
    }

    /// The masked source and its HTML, if anything was masked.
    pub fn body(
        &mut self,
        source: &str,
        render: fn(&str) -> String,
    ) -> Result<Option<(String, String)>, String> {
        let Screened { worst, masked, masked_html } = self.filter.body(source, render);
        self.hold_or_refuse(worst).map(|()| masked.zip(masked_html))
    }

    /// The masked title, if anything was masked.
    pub fn title(&mut self, title: &str) -> Result<Option<String>, String> {
        // As it is shown, where a line break parts nothing.
        let Screened { worst, masked, .. } = self.filter.plain(&text::single_line(title));
        self.hold_or_refuse(worst).map(|()| masked)
    }

    /// A tag cannot be masked, so that is refused too.
    pub fn tag(&mut self, name: &str) -> Result<(), String> {
        match self.filter.plain(name) {
            Screened { worst: Some(hit), masked: Some(_), .. } => Err(refusal(&hit)),
            Screened { worst, .. } => self.hold_or_refuse(worst),
        }
    }

    /// Text that cannot wait, such as a bio: what would be held is refused.
    pub fn at_once(&self, text: String) -> Result<String, String> {
        match self.filter.plain(&text) {
            Screened { worst: Some(hit), .. } if hit.rule > Rule::Mask => Err(refusal(&hit)),
            Screened { masked, .. } => Ok(masked.unwrap_or(text)),
        }
    }

    /// Any listed word refuses a name.
    pub fn name(&self, name: &str) -> Result<(), String> {
        self.filter.plain(name).worst.map_or(Ok(()), |hit| Err(refusal(&hit)))
    }

    /// For an edit, once it is screened: it waits only for a word that the post did not have.
    pub fn excuse_words_of(&mut self, title: &str, source: &str, tags: &[String]) {
        if self.held_for.is_none() {
            return;
        }
        let lines = tags.iter().map(String::as_str).chain([title]);
        let lines = lines.map(|line| self.filter.plain(&text::single_line(line)));
        let body = self.filter.body(source, |it| markdown::render(it, Dialect::Typed));
        let hits = lines.chain([body]).filter_map(|part| part.worst);
        let excused: BTreeSet<_> =
            hits.filter(|hit| hit.rule == Rule::Hold).flat_map(|hit| hit.words).collect();
        if !self.held_words.is_disjoint(&excused) {
            self.held_for =
                self.held_words.difference(&excused).next().map(|it| reason_to_hold(it));
        }
    }

    fn hold_or_refuse(&mut self, worst: Option<Hit>) -> Result<(), String> {
        match worst {
            Some(hit) if hit.rule == Rule::Reject => return Err(refusal(&hit)),
            Some(hit) if hit.rule == Rule::Hold => {
                self.held_for.get_or_insert(reason_to_hold(&hit.quote));
                self.held_words.extend(hit.words);
            }
            _ => {}
        }
        Ok(())
    }
}

fn reason_to_hold(word: &str) -> String {
    format!("It has the word “{}”.", text::shorten(word, 200))
}

fn refusal(Hit { quote, line, column, .. }: &Hit) -> String {
    format!("“{}” is not allowed here (line {line}, column {column}).", text::shorten(quote, 200))
}
