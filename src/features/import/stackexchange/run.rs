//! Stores a dump's rows, and joins each to those that it names.

use std::collections::{BTreeSet, HashMap, HashSet};

use entity::post::Kind;
use entity::{MemberId, PostId};

use super::closures::{self, Closure};
use super::convert::{self, Author, PostConverter, Text};
use super::dump::Prepared;
use super::xml::Row;
use super::{COMMENTS, LINKS, POSTS, USERS, VOTES};
use crate::import::members::ImportedMember;
use crate::import::sink::{BATCH, Importable, LocalPost, Sink, Stored};
use crate::import::summary::{Rows, Summary};
use crate::posts::rows::Placement;

/// A row that is now in the database, with its id in the dump.
struct Taken {
    row: Row,
    id: i64,
    stored: Stored,
}

/// Every `i64` in here is an id of the dump.
pub struct Run<'a> {
    sink: Sink<'a>,
    converter: PostConverter,
    /// Of the rows at hand only, so that memory does not grow with the posts.
    parents: HashMap<String, LocalPost>,
    accepted: HashSet<i64>,
    /// Answers that come before their question, as they do after a merge.
    early_answers: Vec<Prepared<Text>>,
    tags: HashSet<String>,
    closed: BTreeSet<i64>,
    /// Of the closed questions that are duplicates.
    originals: HashMap<i64, i64>,
    summary: &'a mut Summary,
}

impl<'a> Run<'a> {
    pub fn new(sink: Sink<'a>, converter: PostConverter, summary: &'a mut Summary) -> Self {
        Self {
            sink,
            converter,
            parents: HashMap::new(),
            accepted: HashSet::new(),
            early_answers: Vec::new(),
            tags: HashSet::new(),
            closed: BTreeSet::new(),
            originals: HashMap::new(),
            summary,
        }
    }

    /// What some rows say, with those that cannot be read noted.
    pub fn readable<T>(
        &mut self,
        file: &'static str,
        rows: Vec<Prepared<Option<T>>>,
    ) -> impl Iterator<Item = T> + use<T> {
        let read =
            |(row, made): Prepared<_>| made.map_err(|reason| self.skip(file, &row, &reason)).ok();
        rows.into_iter().filter_map(read).flatten().collect::<Vec<_>>().into_iter()
    }

    /// Stores the rows that `convert` accepts, and notes why the others were skipped.
    fn store<Made, T: Importable>(
        &mut self,
        file: &'static str,
        what: &'static str,
        rows: Vec<Prepared<Made>>,
        convert: impl Fn(&Self, &Row, Made) -> Result<T, String>,
    ) -> anyhow::Result<Vec<Taken>> {
        let (mut kept, mut converted) = (Vec::new(), Vec::new());
        for (row, made) in rows {
            match row.number::<i64>("Id").and_then(|id| Ok((id, convert(self, &row, made?)?))) {
                Ok((id, new)) => {
                    kept.push((row, id));
                    converted.push((id.to_string(), new));
                }
                Err(reason) => self.skip(file, &row, &reason),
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
        self.summary.skip(Rows { of: file, by: "Id" }, row.text("Id").unwrap_or("missing"), reason);
    }

    pub fn users(&mut self, rows: Vec<Prepared<ImportedMember>>) -> anyhow::Result<()> {
        for Taken { row, id, stored } in
            self.store(USERS, "users", rows, |_, _, member| Ok(member))?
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
    pub fn votes(&mut self, rows: Vec<Prepared<Option<i64>>>) -> anyhow::Result<()> {
        for post in self.readable(VOTES, rows) {
            *self.converter.downvotes.entry(post).or_default() += 1;
        }
        Ok(())
    }

    pub fn posts(&mut self, rows: Vec<Prepared<Text>>) -> anyhow::Result<()> {
        let is_answer = |(row, _): &Prepared<Text>| convert::kind(row) == Ok(Kind::Answer);
        let (answers, questions): (Vec<_>, Vec<_>) = rows.into_iter().partition(is_answer);
        self.questions(questions)?;
        self.find_parents(&answers, "ParentId")?;
        let (ready, early): (Vec<_>, Vec<_>) =
            answers.into_iter().partition(|(row, _)| self.question_of(row).is_ok());
        self.early_answers.extend(early);
        self.answers(ready)
    }

    fn questions(&mut self, rows: Vec<Prepared<Text>>) -> anyhow::Result<()> {
        let taken = self.store(POSTS, "questions", rows, |run, row, body| {
            let title = row.required("Title")?.to_owned();
            let tags = convert::tags(row.text("Tags").unwrap_or_default()).0;
            run.converter.post(row, body, Placement::Question { title, tags })
        })?;
        for Taken { row, id, stored } in taken {
            self.closed.extend(row.text("ClosedDate").map(|_| id));
            self.accepted.extend(row.number::<i64>("AcceptedAnswerId"));
            let (tags, refused) = convert::tags(row.text("Tags").unwrap_or_default());
            for tag in tags {
                if self.tags.insert(tag) {
                    self.summary.take("tags", stored.is_new);
                }
            }
            for tag in refused {
                self.skip(POSTS, &row, &format!("only the tag {tag:?}, which is no valid name"));
            }
        }
        Ok(())
    }

    fn find_parents(&mut self, rows: &[Prepared<Text>], field: &str) -> anyhow::Result<()> {
        let ids =
            rows.iter().filter_map(|(row, _)| Some(row.number::<i64>(field).ok()?.to_string()));
        self.parents = self.sink.posts(POSTS, ids.collect())?;
        Ok(())
    }

    fn parent(&self, row: &Row, field: &str) -> Result<Option<LocalPost>, String> {
        Ok(self.parents.get(&row.number::<i64>(field)?.to_string()).copied())
    }

    fn question_of(&self, answer: &Row) -> Result<PostId, String> {
        let parent = self.parent(answer, "ParentId")?.filter(|post| post.id == post.thread);
        Ok(parent.ok_or("its question is not in the dump")?.id)
    }

    fn answers(&mut self, rows: Vec<Prepared<Text>>) -> anyhow::Result<()> {
        let taken = self.store(POSTS, "answers", rows, |run, row, body| {
            let is_accepted = run.accepted.contains(&row.number("Id")?);
            run.converter.post(
                row,
                body,
                Placement::Answer { question: run.question_of(row)?, is_accepted },
            )
        })?;
        for Taken { id, stored, .. } in taken {
            if self.accepted.remove(&id) {
                self.summary.take("accepted answers", stored.is_new);
            }
        }
        Ok(())
    }

    pub fn early_answers(&mut self) -> anyhow::Result<()> {
        while !self.early_answers.is_empty() {
            let count = BATCH.min(self.early_answers.len());
            let rows: Vec<_> = self.early_answers.drain(..count).collect();
            self.find_parents(&rows, "ParentId")?;
            self.answers(rows)?;
        }
        Ok(())
    }

    /// A link outlasts its question's reopening.
    pub fn links(&mut self, rows: Vec<Prepared<Option<(i64, i64)>>>) -> anyhow::Result<()> {
        for (duplicate, original) in self.readable(LINKS, rows) {
            if self.closed.contains(&duplicate) {
                self.originals.entry(duplicate).or_insert(original);
            }
        }
        Ok(())
    }

    pub fn closures(&mut self) -> anyhow::Result<()> {
        let closed = self.closed.iter().map(|&id| (id, closures::original(&self.originals, id)));
        for closed in closed.collect::<Vec<_>>().chunks(BATCH) {
            let ids = closed.iter().flat_map(|(id, original)| original.iter().chain([id]));
            let posts = self.sink.posts(POSTS, ids.map(i64::to_string).collect())?;
            let local = |id: i64| Some(posts.get(&id.to_string())?.id);
            let closures = closed.iter().filter_map(|&(id, original)| {
                Some((
                    id.to_string(),
                    Closure { question: local(id)?, original: original.and_then(local) },
                ))
            });
            let closures: Vec<_> = closures.collect();
            let kinds: Vec<_> = closures
                .iter()
                .map(|(_, it)| it.original.map_or("closed", |_| "duplicates"))
                .collect();
            for (what, stored) in kinds.into_iter().zip(self.sink.put("closures", closures)?) {
                self.summary.take(what, stored.is_new);
            }
        }
        Ok(())
    }

    pub fn comments(&mut self, rows: Vec<Prepared<Text>>) -> anyhow::Result<()> {
        self.find_parents(&rows, "PostId")?;
        let taken = self.store(COMMENTS, "comments", rows, |run, row, body| {
            let parent = run.parent(row, "PostId")?.ok_or("its post was not imported")?;
            let placement =
                Placement::Comment { question: parent.thread, parent: parent.id, reply_to: None };
            run.converter.post(row, body, placement)
        });
        taken.map(drop)
    }
}
