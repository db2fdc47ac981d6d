//! Imports one site of a Stack Exchange data dump.

mod convert;
mod dump;
mod xml;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, ensure};
use entity::{MemberId, PostId};
use indicatif::ProgressBar;
use url::Url;

use self::convert::{Author, PostConverter};
use self::dump::Dump;
use self::xml::{Row, Rows};
use super::Summary;
use super::sink::{BATCH, Importable, Sink, Stored};
use crate::features::Store;
use crate::features::posts::rows::Placement;

const USERS: &str = "Users.xml";
const VOTES: &str = "Votes.xml";
const POSTS: &str = "Posts.xml";
const COMMENTS: &str = "Comments.xml";
const QUESTION_TYPE: u32 = 1;
const ANSWER_TYPE: u32 = 2;
const DOWNVOTE_TYPE: u32 = 3;
/// How many of a site's first posts identify it. Some may be gone from a later dump.
const MARKS: usize = 50;

/// Blocks until done. `site` is the address that credits link to, if the path does not name it.
pub fn import(
    store: &Store,
    path: &Path,
    site: Option<Url>,
    progress: &ProgressBar,
) -> anyhow::Result<Summary> {
    let dump = Dump::open(path)?;
    let mut summary = Summary::default();
    // Without their authors, posts would lose their credit for good.
    for name in [POSTS, USERS] {
        dump.size(name).with_context(|| format!("{} holds no {name}", path.display()))?;
    }
    if dump.size(COMMENTS).is_none() {
        summary.note("The dump has no Comments.xml, so no comments were imported.");
    }
    let site = site.or_else(|| format!("https://{}", dump.site()?).parse().ok());
    if site.is_none() {
        summary.note("Neither the path nor --site names the site, so new credits have no links.");
    }
    progress.set_length(
        [USERS, VOTES, POSTS, COMMENTS].iter().filter_map(|name| dump.size(name)).sum(),
    );

    let mut run = Run {
        sink: Sink::open(store, marks(&dump)?)?,
        converter: PostConverter::new(site),
        posts: HashMap::new(),
        accepted: HashSet::new(),
        early_answers: Vec::new(),
        tags: HashSet::new(),
        summary,
    };
    let steps: [(&str, Step<'_>); 4] =
        [(USERS, Run::users), (VOTES, Run::votes), (POSTS, Run::posts), (COMMENTS, Run::comments)];
    for (name, step) in steps.into_iter().filter(|(name, _)| dump.size(name).is_some()) {
        progress.set_message(name);
        dump.read(name, |file| {
            let mut rows = Rows::new(progress.wrap_read(file));
            loop {
                let batch = std::iter::from_fn(|| rows.next_row().transpose()).take(BATCH);
                let batch = batch.collect::<anyhow::Result<Vec<_>>>()?;
                let is_last = batch.len() < BATCH;
                step(&mut run, batch)?;
                if is_last {
                    return run.early_answers();
                }
            }
        })?;
    }
    Ok(run.summary)
}

fn marks(dump: &Dump) -> anyhow::Result<Vec<String>> {
    dump.read(POSTS, |file| {
        let (mut rows, mut marks) = (Rows::new(file), Vec::new());
        while marks.len() < MARKS
            && let Some(row) = rows.next_row()?
        {
            if let (Ok(id), Ok(time)) = (row.number::<i64>("Id"), row.time("CreationDate")) {
                marks.push(format!("stackexchange:{id}:{time}"));
            }
        }
        ensure!(!marks.is_empty(), "no row has an Id, and a CreationDate like 2014-01-21T20:26:05");
        Ok(marks)
    })
}

type Step<'a> = fn(&mut Run<'a>, Vec<Row>) -> anyhow::Result<()>;

#[derive(Clone, Copy)]
struct LocalPost {
    id: PostId,
    thread: PostId,
}

/// A row that is now in the database, with its id in the dump.
struct Taken<'r> {
    row: &'r Row,
    id: i64,
    stored: Stored,
}

/// Every `i64` in here is an id of the dump.
struct Run<'a> {
    sink: Sink<'a>,
    converter: PostConverter,
    posts: HashMap<i64, LocalPost>,
    accepted: HashSet<i64>,
    /// Answers that come before their question, as they do after a merge.
    early_answers: Vec<Row>,
    tags: HashSet<String>,
    summary: Summary,
}

impl Run<'_> {
    /// Stores the rows that `convert` accepts, and notes why the others were skipped.
    fn store<'r, T: Importable>(
        &mut self,
        file: &'static str,
        what: &'static str,
        rows: &'r [Row],
        convert: impl Fn(&Self, &Row) -> Result<T, String>,
    ) -> anyhow::Result<Vec<Taken<'r>>> {
        let (mut kept, mut converted) = (Vec::new(), Vec::new());
        for row in rows {
            match row.number::<i64>("Id").and_then(|id| Ok((id, convert(self, row)?))) {
                Ok((id, new)) => {
                    kept.push((row, id));
                    converted.push((id.to_string(), new));
                }
                Err(reason) => self.skip(file, row, &reason),
            }
        }
        let stored = self.sink.put(file, converted)?;
        stored.iter().for_each(|stored| self.summary.take(what, stored.is_new));
        Ok(kept
            .into_iter()
            .zip(stored)
            .map(|((row, id), stored)| Taken { row, id, stored })
            .collect())
    }

    fn skip(&mut self, file: &'static str, row: &Row, reason: &str) {
        self.summary.skip(file, row.text("Id").unwrap_or("missing"), reason);
    }

    fn users(&mut self, rows: Vec<Row>) -> anyhow::Result<()> {
        for Taken { row, id, stored } in
            self.store(USERS, "users", &rows, |_, row| convert::member(row))?
        {
            let author = Author {
                id: MemberId(stored.local_id),
                name: row.text("DisplayName").map(Into::into),
            };
            self.converter.authors.insert(id, author);
        }
        Ok(())
    }

    /// Votes name no voter, so they serve only to split each score into up and down.
    fn votes(&mut self, rows: Vec<Row>) -> anyhow::Result<()> {
        let downvotes = rows.iter().filter(|row| row.number("VoteTypeId") == Ok(DOWNVOTE_TYPE));
        for post in downvotes.filter_map(|row| row.number("PostId").ok()) {
            *self.converter.downvotes.entry(post).or_default() += 1;
        }
        Ok(())
    }

    fn posts(&mut self, rows: Vec<Row>) -> anyhow::Result<()> {
        let (mut questions, mut answers) = (Vec::new(), Vec::new());
        for row in rows {
            match row.number("PostTypeId") {
                Ok(QUESTION_TYPE) => questions.push(row),
                Ok(ANSWER_TYPE) => answers.push(row),
                Ok(_) => self.skip(POSTS, &row, "it is a tag wiki or another page of the site"),
                Err(reason) => self.skip(POSTS, &row, &reason),
            }
        }
        self.questions(&questions)?;
        let (ready, early): (Vec<_>, Vec<_>) =
            answers.into_iter().partition(|row| self.question_of(row).is_ok());
        self.early_answers.extend(early);
        self.answers(&ready)
    }

    fn questions(&mut self, rows: &[Row]) -> anyhow::Result<()> {
        let taken = self.store(POSTS, "questions", rows, |run, row| {
            let title = row.required("Title")?.to_owned();
            run.converter.post(row, Placement::Question { title, tags: convert::tags(row).0 })
        })?;
        for Taken { row, id, stored } in taken {
            let local = PostId(stored.local_id);
            self.posts.insert(id, LocalPost { id: local, thread: local });
            self.accepted.extend(row.number::<i64>("AcceptedAnswerId"));
            let (tags, refused) = convert::tags(row);
            for tag in tags {
                if self.tags.insert(tag) {
                    self.summary.take("tags", stored.is_new);
                }
            }
            for tag in refused {
                self.skip(POSTS, row, &format!("only the tag {tag:?}, which is no valid name"));
            }
        }
        Ok(())
    }

    fn question_of(&self, answer: &Row) -> Result<PostId, String> {
        let parent =
            self.posts.get(&answer.number("ParentId")?).filter(|post| post.id == post.thread);
        Ok(parent.ok_or("its question is not in the dump")?.id)
    }

    fn answers(&mut self, rows: &[Row]) -> anyhow::Result<()> {
        let taken = self.store(POSTS, "answers", rows, |run, row| {
            let is_accepted = run.accepted.contains(&row.number("Id")?);
            run.converter
                .post(row, Placement::Answer { question: run.question_of(row)?, is_accepted })
        })?;
        for Taken { row, id, stored } in taken {
            if let Ok(thread) = self.question_of(row) {
                self.posts.insert(id, LocalPost { id: PostId(stored.local_id), thread });
            }
            if self.accepted.remove(&id) {
                self.summary.take("accepted answers", stored.is_new);
            }
        }
        Ok(())
    }

    fn early_answers(&mut self) -> anyhow::Result<()> {
        std::mem::take(&mut self.early_answers)
            .chunks(BATCH)
            .try_for_each(|rows| self.answers(rows))
    }

    fn comments(&mut self, rows: Vec<Row>) -> anyhow::Result<()> {
        let taken = self.store(COMMENTS, "comments", &rows, |run, row| {
            let parent =
                run.posts.get(&row.number("PostId")?).ok_or("its post was not imported")?;
            let placement =
                Placement::Comment { question: parent.thread, parent: parent.id, reply_to: None };
            run.converter.post(row, placement)
        });
        taken.map(drop)
    }
}
