//! Reads one thread, over all of its pages.

use std::collections::{HashSet, VecDeque};

use anyhow::bail;
use entity::Millis;
use entity::post::Kind;
use platform::clock;
use url::Url;

use super::fetcher::{Fetcher, Miss};
use super::page::{Found, Page};
use super::recipe::Recipe;
use crate::import::dates::{Dates, Doubt};
use crate::import::threads::{self, Answer, Post, Thread};
use crate::posts::Body;

pub struct Reader<'a> {
    pub recipe: &'a Recipe,
    pub fetcher: Fetcher<'a>,
    pub dates: Dates,
}

pub struct Visit {
    pub link: Url,
    pub thread: Option<Thread>,
    /// The pages that were not read. With none, the thread need not be fetched again.
    pub misses: Vec<(Url, Miss)>,
    /// The parts of those that were read, and were left out.
    pub skipped: Vec<(Url, String)>,
}

impl<'a> Reader<'a> {
    pub async fn page(&self, url: Url) -> Result<Page<'a>, Miss> {
        Ok(Page::parse(self.recipe, self.fetcher.page(url).await?)?)
    }

    pub async fn visit(&self, link: Url) -> anyhow::Result<Visit> {
        let mut visit =
            Visit { link: link.clone(), thread: None, misses: Vec::new(), skipped: Vec::new() };
        let (mut seen, mut pages) = (HashSet::from([link.clone()]), VecDeque::from([link]));
        while let Some(url) = pages.pop_front() {
            let page = match self.page(url.clone()).await {
                Ok(page) => page,
                Err(miss) => {
                    visit.misses.push((url, miss));
                    continue;
                }
            };
            let mut thread = match visit.thread.take() {
                Some(thread) => thread,
                None => match self.question(&page, &mut visit.skipped)? {
                    Ok(thread) => thread,
                    Err(reason) => {
                        return Ok(Visit { misses: vec![(url, reason.into())], ..visit });
                    }
                },
            };
            self.add_answers(&page, &mut thread, &mut visit.skipped)?;
            visit.thread = Some(thread);
            seen.insert(page.url.clone());
            let next = page.links(self.recipe.answers.as_ref().and_then(|it| it.next.as_ref()));
            pages.extend(next.into_iter().filter(|url| seen.insert(url.clone())));
        }
        Ok(visit)
    }

    fn question(
        &self,
        page: &Page<'_>,
        skipped: &mut Vec<(Url, String)>,
    ) -> anyhow::Result<Result<Thread, String>> {
        let (Some(title), Some(found)) = (page.title(), page.question()) else {
            return Ok(Err("question.title or question.body finds nothing in it".into()));
        };
        let question = self.post(page, found, Kind::Question, clock::now(), skipped)?;
        let (tags, refusals) = threads::tags(page.tags().iter().map(String::as_str));
        skipped.extend(refusals.into_iter().map(|reason| (page.url.clone(), reason)));
        // Not the scheme, since a site may move to HTTPS between two runs.
        let key = threads::key(&[&page.url[url::Position::BeforeHost..]]);
        Ok(threads::title(&title).and_then(|title| {
            Ok(Thread { key, title, tags, question: question?, answers: Vec::new() })
        }))
    }

    fn add_answers(
        &self,
        page: &Page<'_>,
        thread: &mut Thread,
        skipped: &mut Vec<(Url, String)>,
    ) -> anyhow::Result<()> {
        for found in page.answers() {
            // Many forums mark up the question as they do an answer, and repeat it on each page.
            if found.markdown.as_ref() == Ok(&thread.question.body.source) {
                continue;
            }
            let before =
                thread.answers.last().map_or(&thread.question, |answer| &answer.post).created_at;
            let is_accepted = found.is_accepted;
            match self.post(page, found, Kind::Answer, before, skipped)? {
                Ok(post) if post.body.source.is_empty() => {
                    skipped.push((page.url.clone(), "only an answer with no text".into()))
                }
                Ok(post) => thread.answers.push(Answer { post, is_accepted }),
                Err(reason) => {
                    skipped.push((page.url.clone(), format!("only an answer, since {reason}")))
                }
            }
        }
        Ok(())
    }

    /// A post whose date cannot be read is kept, and dated `otherwise`.
    fn post(
        &self,
        page: &Page<'_>,
        Found { markdown, author, dates, anchor, .. }: Found,
        kind: Kind,
        otherwise: Millis,
        skipped: &mut Vec<(Url, String)>,
    ) -> anyhow::Result<Result<Post, String>> {
        let mut url = page.url.clone();
        url.set_fragment(anchor.as_deref());
        let date = dates.iter().find_map(|date| self.dates.read(date).ok());
        if date.is_none() {
            if let Some(date) =
                dates.iter().find(|date| matches!(self.dates.read(date), Err(Doubt::Ambiguous)))
            {
                bail!(
                    "{date:?} in {url} could be read in more than one order; set date_order to dmy, mdy or ymd"
                );
            }
            let selector = match kind {
                Kind::Question => self.recipe.question.date.as_ref(),
                _ => self.recipe.answers.as_ref().and_then(|answers| answers.date.as_ref()),
            };
            skipped.extend(
                selector.map(|_| {
                    (url.clone(), "only a date, which is missing or cannot be read".into())
                }),
            );
        }
        let body = markdown.and_then(|it| Body::within_limits(it, |it| Body::render(it, kind)));
        let (author, created_at) =
            (author.as_deref().and_then(threads::author), date.unwrap_or(otherwise));
        Ok(body.map(|body| Post { body, author, created_at, url: Some(url) }))
    }
}
