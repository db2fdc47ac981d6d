//! Imports one site of a Stack Exchange data dump.

mod closures;
mod convert;
mod dump;
mod history;
mod run;
mod xml;

use std::path::Path;

use anyhow::{Context, ensure};
use content::from_html::MarkdownConverter;
use url::Url;

use self::convert::PostConverter;
use self::dump::Dump;
use self::history::Spool;
use self::run::Run;
use self::xml::{Row, Rows};
use super::Import;
use super::sink::Sink;

const USERS: &str = "Users.xml";
const VOTES: &str = "Votes.xml";
const HISTORY: &str = "PostHistory.xml";
const POSTS: &str = "Posts.xml";
const LINKS: &str = "PostLinks.xml";
const COMMENTS: &str = "Comments.xml";
/// How many of a site's first posts identify it. Some may be gone from a later dump.
const MARKS: usize = 50;

/// `site` is the address that credits link to, if the path does not name it.
pub fn import(
    Import { target, summary, progress }: Import<'_>,
    path: &Path,
    site: Option<Url>,
) -> anyhow::Result<()> {
    let dump = Dump::open(path)?;
    // Without their authors, posts would lose their credit for good.
    for name in [POSTS, USERS] {
        dump.size(name).with_context(|| format!("{} holds no {name}", path.display()))?;
    }
    for (name, loss) in [
        (HISTORY, "posts have no revisions, and their Markdown is made from their HTML"),
        (LINKS, "closed duplicates are locked, and name no original"),
        (COMMENTS, "no comments were imported"),
    ] {
        if dump.size(name).is_none() {
            summary.note(format!("The dump has no {name}, so {loss}."));
        }
    }
    let site = site.or_else(|| format!("https://{}", dump.site()?).parse().ok());
    if site.is_none() {
        summary.note("Neither the path nor --site names the site, so new credits have no links.");
    }
    let files = [USERS, VOTES, HISTORY, POSTS, LINKS, COMMENTS];
    progress.set_length(files.iter().filter_map(|name| dump.size(name)).sum());

    let (markdown, mut spool) = (MarkdownConverter::new(site.clone()), Spool::new()?);
    let mut run = Run::new(Sink::open(target, marks(&dump)?)?, PostConverter::new(site), summary);
    dump.rows(USERS, progress, |row| Ok(convert::member(row)), |rows| run.users(rows))?;
    dump.rows(VOTES, progress, |row| Ok(convert::downvoted(row)), |rows| run.votes(rows))?;
    dump.rows(
        HISTORY,
        progress,
        |row| Ok(history::change(row)),
        |rows| spool.add(run.readable(HISTORY, rows)),
    )?;
    let post_text = |row: &Row| {
        let written = row.number("Id").map_or(Ok(None), |id| spool.of(id))?;
        Ok(convert::post_text(&markdown, row, written))
    };
    dump.rows(POSTS, progress, post_text, |rows| run.posts(rows))?;
    run.early_answers()?;
    dump.rows(LINKS, progress, |row| Ok(closures::duplicate(row)), |rows| run.links(rows))?;
    run.closures()?;
    dump.rows(COMMENTS, progress, |row| Ok(convert::comment_text(row)), |rows| run.comments(rows))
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
