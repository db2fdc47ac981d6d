//! Imports a forum that has no export, by reading its pages as a recipe says.

mod fetcher;
mod page;
mod recipe;
mod thread;

use std::collections::{HashSet, VecDeque};

use anyhow::{bail, ensure};
use chrono::FixedOffset;
use futures_util::{StreamExt, stream};
use indicatif::ProgressBar;
use platform::error::Result;
use tokio::runtime::Handle;
use url::Url;

use self::fetcher::{Fetcher, Miss};
pub use self::recipe::{Charset, Recipe};
use self::thread::{Reader, Visit};
use super::Import;
use super::dates::Dates;
use super::sink::{Importable, Sink};
use super::summary::Rows;
use super::threads::{self, Writer};
use crate::Transaction;

const PAGES: Rows = Rows { of: "the forum", by: "at" };
const FINISHED: &str = "finished threads";
/// How many threads that are ready at once share a commit.
const STORED_AT_ONCE: usize = 64;

/// The note that a link's thread was read to its end.
struct Finished;

impl Importable for Finished {
    async fn insert(_: &Transaction, rows: &[&Self]) -> Result<Vec<i64>> {
        Ok(vec![0; rows.len()])
    }
}

/// With `revisits`, threads that an earlier run finished are fetched again, for their new answers.
pub fn import(
    Import { target, summary, progress }: Import<'_>,
    recipe: &Recipe,
    zone: FixedOffset,
    revisits: bool,
) -> anyhow::Result<()> {
    let marks = recipe.hosts().map(|host| format!("crawl:{}", host.to_lowercase())).collect();
    let writer = Writer::new(Sink::open(target, marks)?, summary, recipe.license.clone());
    let reader = Reader {
        recipe,
        fetcher: Fetcher::new(recipe)?,
        dates: Dates { order: recipe.date_order, zone },
    };
    let mut crawl = Crawl { writer, progress, is_cut_short: false, passed_over: 0, read: 0 };
    progress.set_message("Threads");
    progress.set_length(0);

    let mut seen_lists = HashSet::new();
    let starts = recipe.start.iter().map(|url| recipe.plain(url.0.clone()));
    let mut lists: VecDeque<_> = starts.filter(|url| seen_lists.insert(url.clone())).collect();
    let mut seen = HashSet::new();
    while let Some(url) = lists.pop_front().filter(|_| !crawl.is_cut_short) {
        match Handle::current().block_on(reader.page(url.clone())) {
            Ok(page) => {
                let next = page.links(recipe.list.next.as_ref()).into_iter();
                lists.extend(next.filter(|url| seen_lists.insert(url.clone())));
                let mut links = page.links(Some(&recipe.list.links));
                links.retain(|link| seen.insert(link.clone()));
                let links = if revisits { links } else { crawl.unfinished(links)? };
                crawl.threads(&reader, links)?;
            }
            Err(miss) => crawl.miss(&url, miss),
        }
    }

    if crawl.passed_over > 0 {
        let count = crawl.passed_over;
        crawl.writer.summary.note(format!(
            "{count} finished threads were not fetched again; pass --revisit for their new answers."
        ));
    }
    if crawl.is_cut_short {
        crawl.writer.summary.note("The crawl stopped at max_pages. Run it again to go on.");
    } else if seen.is_empty() {
        bail!("no start page could be read, or list.links finds no link in any");
    }
    ensure!(crawl.read + crawl.passed_over > 0 || crawl.is_cut_short, "no thread could be read");
    Ok(())
}

struct Crawl<'a> {
    writer: Writer<'a>,
    progress: &'a ProgressBar,
    is_cut_short: bool,
    passed_over: usize,
    read: usize,
}

fn key_of(link: &Url) -> String {
    threads::key(&[link.as_str()])
}

impl Crawl<'_> {
    fn unfinished(&mut self, mut links: Vec<Url>) -> anyhow::Result<Vec<Url>> {
        let finished = self.writer.sink.posts(FINISHED, links.iter().map(key_of).collect())?;
        self.passed_over += finished.len();
        links.retain(|link| !finished.contains_key(&key_of(link)));
        Ok(links)
    }

    fn threads(&mut self, reader: &Reader<'_>, links: Vec<Url>) -> anyhow::Result<()> {
        self.progress.inc_length(links.len() as u64);
        let visits = stream::iter(links).map(|link| reader.visit(link));
        let mut visits =
            visits.buffered(reader.recipe.limits.concurrency).ready_chunks(STORED_AT_ONCE);
        while let Some(visits) = Handle::current().block_on(visits.next()) {
            let (mut threads, mut finished) = (Vec::new(), Vec::new());
            self.progress.inc(visits.len() as u64);
            for visit in visits {
                let Visit { link, thread, misses, skipped } = visit?;
                finished.extend(misses.is_empty().then(|| (key_of(&link), Finished)));
                misses.into_iter().for_each(|(url, miss)| self.miss(&url, miss));
                skipped.iter().for_each(|(url, reason)| {
                    self.writer.summary.skip(PAGES, url.as_str(), reason)
                });
                threads.extend(thread);
            }
            self.read += threads.len();
            self.writer.store(threads)?;
            self.writer.sink.put(FINISHED, finished)?;
        }
        Ok(())
    }

    fn miss(&mut self, url: &Url, miss: Miss) {
        match miss {
            Miss::Enough => self.is_cut_short = true,
            Miss::Because(reason) => self.writer.summary.skip(PAGES, url.as_str(), &reason),
        }
    }
}
