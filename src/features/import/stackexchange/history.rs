//! PostHistory.xml, which is in the order of time, set aside so that it can be read post by post.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, BufWriter, Seek, SeekFrom, Write};

use anyhow::Context;
use entity::Millis;
use serde::{Deserialize, Serialize};

use super::convert;
use super::xml::Row;
use crate::posts::rows::{History, Version};

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Part {
    Title,
    Body,
    Tags,
}

/// A part of a post, as a revision left it.
#[derive(Serialize, Deserialize)]
pub struct Change(Part, Millis, String, String);

/// With the post that it is of. `None` for a row that changes no text, such as a vote to close.
pub fn change(row: &Row) -> Result<Option<(i64, Change)>, String> {
    // Each part has a type for when it was written, edited and rolled back.
    let part = match row.number::<u32>("PostHistoryTypeId")? {
        1 | 4 | 7 => Part::Title,
        2 | 5 | 8 => Part::Body,
        3 | 6 | 9 => Part::Tags,
        _ => return Ok(None),
    };
    let [revision, text] = ["RevisionGUID", "Text"].map(|name| row.text(name).unwrap_or_default());
    let change =
        Change(part, row.time("CreationDate")?, revision.into(), text.replace("\r\n", "\n"));
    Ok(Some((row.number("PostId")?, change)))
}

/// A temporary file, in which each change names where its post's previous one starts.
pub struct Spool {
    file: BufWriter<File>,
    length: u64,
    latest: HashMap<i64, u64>,
}

impl Spool {
    pub fn new() -> anyhow::Result<Self> {
        let file = tempfile::tempfile().context("cannot make a temporary file (TMPDIR)")?;
        Ok(Self { file: BufWriter::new(file), length: 0, latest: HashMap::new() })
    }

    pub fn add(&mut self, changes: impl Iterator<Item = (i64, Change)>) -> anyhow::Result<()> {
        let adding = || {
            for (post, change) in changes {
                let record = serde_json::to_vec(&(self.latest.insert(post, self.length), change))?;
                self.file.write_all(&record)?;
                self.length += record.len() as u64;
            }
            anyhow::Ok(self.file.flush()?)
        };
        adding().context("cannot write the history to a temporary file (TMPDIR)")
    }

    /// A post's current Markdown and what came before it, if the dump has that.
    pub fn of(&self, post: i64) -> anyhow::Result<Option<(String, History)>> {
        let (mut next, mut changes) = (self.latest.get(&post).copied(), Vec::new());
        while let Some(start) = next {
            let mut file = self.file.get_ref();
            file.seek(SeekFrom::Start(start))?;
            let mut record =
                serde_json::Deserializer::from_reader(BufReader::with_capacity(2048, file));
            let change;
            (next, change) = <(Option<u64>, Change)>::deserialize(&mut record)?;
            changes.push(change);
        }
        changes.reverse();
        changes.sort_by_key(|Change(_, at, ..)| *at);

        let (mut version, mut replaced) = (Version::default(), Vec::new());
        let is_together = |a: &Change, b: &Change| a.1 == b.1 || (a.2 == b.2 && !a.2.is_empty());
        for revision in changes.chunk_by(is_together) {
            for Change(part, at, _, text) in revision {
                version.created_at = *at;
                match part {
                    Part::Title => version.title = Some(text.clone()),
                    Part::Body => version.body.clone_from(text),
                    Part::Tags => version.tags = convert::tags(text).0,
                }
            }
            replaced.extend(Some(&version).filter(|it| !it.body.is_empty()).cloned());
        }
        Ok(replaced.pop().map(|current| {
            let edited_at = (!replaced.is_empty()).then_some(current.created_at);
            (current.body, History { replaced, edited_at })
        }))
    }
}
