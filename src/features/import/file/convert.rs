//! From rows to threads. Each error is the reason for skipping the row.

use std::collections::HashMap;
use std::hash::BuildHasher;

use content::from_html::MarkdownConverter;
use content::{html, text};
use entity::Millis;
use entity::post::Kind;
use foldhash::quality::FixedState;
use platform::{clock, web};

use super::columns::{AnswerPart, Column, Row};
use super::{Markup, Options};
use crate::import::dates::Doubt;
use crate::import::sink::BATCH;
use crate::import::threads::{self, Answer, Post, Thread};
use crate::posts::Body;

const TAG_SEPARATORS: [char; 8] = [',', ';', '|', '\n', '，', '；', '、', '>'];
const YES: [&str; 9] = ["yes", "y", "true", "1", "x", "✓", "✔", "是", "已采纳"];
const NO: [&str; 6] = ["no", "n", "false", "0", "否", "未采纳"];

#[derive(Default)]
pub struct Batch {
    pub threads: Vec<Thread>,
    /// Lines, with reasons.
    pub skipped: Vec<(u64, String)>,
}

pub struct Converter<'a> {
    options: &'a Options,
    from_html: MarkdownConverter,
    batch: Batch,
    rows: usize,
    /// Hashes, of each question and of the tags that it first came with.
    first_tags: HashMap<u64, u64>,
    /// Whether the last thread is that of the last row that had a question.
    may_go_on: bool,
    now: Millis,
}

impl<'a> Converter<'a> {
    pub fn new(options: &'a Options) -> Self {
        let (from_html, batch) = (MarkdownConverter::new(None), Batch::default());
        Self {
            options,
            from_html,
            batch,
            rows: 0,
            first_tags: HashMap::new(),
            may_go_on: false,
            now: clock::now(),
        }
    }

    /// Gives the threads before this row's, once they fill a batch.
    pub fn take(&mut self, line: u64, row: Result<Row, String>) -> Option<Batch> {
        self.may_go_on &= row.is_ok();
        if let Err(reason) = row.and_then(|row| self.add(line, &row)) {
            self.batch.skipped.push((line, reason));
        }
        self.rows += 1;
        if self.rows < BATCH {
            return None;
        }
        self.rows = 0;
        let open =
            Batch { threads: self.batch.threads.pop().into_iter().collect(), skipped: Vec::new() };
        Some(std::mem::replace(&mut self.batch, open))
    }

    pub fn finish(self) -> Batch {
        self.batch
    }

    fn add(&mut self, line: u64, row: &Row) -> Result<(), String> {
        let Some(typed) = row.get(Column::Title).or(row.get(Column::Question)) else {
            // A merged cell is saved in its first row only.
            let thread = self.batch.threads.last().filter(|_| self.may_go_on);
            let answers =
                self.answers(row, thread.map_or(self.now, |it| it.question.created_at))?;
            let goes_on = self.may_go_on && !answers.is_empty() && row.get(Column::Body).is_none();
            let thread = self.batch.threads.last_mut().filter(|_| goes_on);
            thread
                .ok_or("it has no question, and is no answer to the one above")?
                .answers
                .extend(answers);
            return Ok(());
        };
        let follows = std::mem::take(&mut self.may_go_on);
        let title = threads::title(typed)?;
        let whole = Some(typed).filter(|typed| text::single_line(typed) != title);
        let beside_title = row.get(Column::Question).filter(|_| row.get(Column::Title).is_some());
        let body = [whole, beside_title, row.get(Column::Body)]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("\n\n");
        let typed_tags = row.filled().filter(|cell| cell.0 == Column::Tags);
        let (tags, refusals) =
            threads::tags(typed_tags.flat_map(|cell| cell.1.split(TAG_SEPARATORS)));
        let asked_at = self.date(row.get(Column::Date))?.unwrap_or(self.now);
        let answers = self.answers(row, asked_at)?;
        let key = self.key(threads::key(&[typed, &body]), &tags);

        let is_same = |last: &&mut Thread| {
            let is_bare_repeat =
                last.title == title && body.is_empty() && (tags.is_empty() || tags == last.tags);
            follows && (last.key == key || is_bare_repeat)
        };
        if let Some(thread) = self.batch.threads.last_mut().filter(is_same) {
            thread.answers.extend(answers);
        } else {
            let author = row.get(Column::Asker).or(row.get(Column::Author));
            let question = self.post(row, body, Kind::Question, author, asked_at)?;
            self.batch.skipped.extend(refusals.into_iter().map(|reason| (line, reason)));
            self.batch.threads.push(Thread { key, title, tags, question, answers });
        }
        self.may_go_on = true;
        Ok(())
    }

    /// A question that is asked again under other tags is another. One that is only retagged is not.
    fn key(&mut self, key: String, tags: &[String]) -> String {
        let (hasher, joined) = (FixedState::default(), tags.join(","));
        let first =
            *self.first_tags.entry(hasher.hash_one(&key)).or_insert(hasher.hash_one(&joined));
        if tags.is_empty() || first == hasher.hash_one(&joined) {
            key
        } else {
            threads::key(&[&key, &joined])
        }
    }

    fn answers(&self, row: &Row, asked_at: Millis) -> Result<Vec<Answer>, String> {
        let mut texts: Vec<_> =
            row.filled().filter(|it| matches!(it.0, Column::Answer(_, AnswerPart::Text))).collect();
        texts.sort_by_key(|cell| cell.0);
        let answer = |(column, text): (Column, &str)| {
            let part = |part| {
                if let Column::Answer(number, _) = column {
                    Column::Answer(number, part)
                } else {
                    column
                }
            };
            let author =
                Some(part(AnswerPart::Author)).filter(|it| row.has(*it)).unwrap_or(Column::Author);
            let at = self.date(row.get(part(AnswerPart::Date)).or(row.get(Column::Date)))?;
            let is_accepted = match row
                .get(part(AnswerPart::Accepted))
                .map(|it| it.trim_end_matches('.').to_lowercase())
            {
                Some(word) if YES.contains(&&*word) => true,
                Some(word) if !NO.contains(&&*word) => {
                    return Err("its Accepted is neither yes nor no".into());
                }
                _ => false,
            };
            let post =
                self.post(row, text.into(), Kind::Answer, row.get(author), at.unwrap_or(asked_at))?;
            Ok(Answer { post, is_accepted })
        };
        texts.into_iter().map(answer).collect()
    }

    fn post(
        &self,
        row: &Row,
        text: String,
        kind: Kind,
        author: Option<&str>,
        created_at: Millis,
    ) -> Result<Post, String> {
        let from_html = |html: &str| {
            let markdown =
                self.from_html.convert(html).map_err(|_| "its HTML is nested too deeply")?;
            Body::within_limits(markdown, |it| Body::render(it, kind))
        };
        let body = match self.options.text {
            Markup::Markdown => Body::within_limits(text, |it| Body::render_by_line(it, kind))?,
            Markup::Html => from_html(&text)?,
            Markup::Plain => {
                let paragraphs = html::escape(&text).replace("\n\n", "<p>");
                from_html(&format!("<p>{}", paragraphs.replace('\n', "<br>")))?
            }
        };
        let url = row.get(Column::Url).map(|typed| {
            let scheme = if typed.starts_with("www.") { "https://" } else { "" };
            let url = web::http_url(&format!("{scheme}{typed}"));
            url.ok_or("its URL does not start with http:// or https://")
        });
        Ok(Post {
            body,
            author: author.and_then(threads::author),
            created_at,
            url: url.transpose()?,
        })
    }

    fn date(&self, typed: Option<&str>) -> Result<Option<Millis>, &'static str> {
        typed.map(|typed| self.options.dates.read(typed)).transpose().map_err(|doubt| match doubt {
            Doubt::Ambiguous => "its date could be read in more than one order",
            Doubt::Unreadable(reason) => reason,
        })
    }
}
