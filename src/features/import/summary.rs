//! What an import took and skipped.

use std::collections::BTreeMap;
use std::fmt;

/// A file or a site, and what its rows are known by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rows {
    pub of: &'static str,
    pub by: &'static str,
}

#[derive(Default)]
pub struct Summary {
    /// In the order first met.
    taken: Vec<(&'static str, Tally)>,
    skipped: BTreeMap<(Rows, String), Skipped>,
    notes: Vec<String>,
}

#[derive(Default)]
struct Tally {
    new: u64,
    known: u64,
}

#[derive(Default)]
struct Skipped {
    count: u64,
    names: String,
    /// The last name, if it is a number, and where a range that ends with it would be written.
    last: Option<(i64, usize)>,
}

impl Skipped {
    /// Numbers that follow each other become a range.
    fn add(&mut self, name: &str) {
        let number = name.parse::<i64>().ok();
        self.count += 1;
        self.last = match (self.last, number) {
            (Some((last, end)), Some(number)) if last.checked_add(1) == Some(number) => {
                self.names.replace_range(end.., &format!(" to {number}"));
                Some((number, end))
            }
            _ => {
                self.names += if self.count > 1 { ", " } else { "" };
                self.names.extend(name.escape_debug());
                number.map(|number| (number, self.names.len()))
            }
        };
    }
}

impl Summary {
    /// Counts a row that is now in the database, whether or not it was there before.
    pub(super) fn take(&mut self, what: &'static str, is_new: bool) {
        let at = self.taken.iter().position(|(name, _)| *name == what).unwrap_or_else(|| {
            self.taken.push((what, Tally::default()));
            self.taken.len() - 1
        });
        let tally = &mut self.taken[at].1;
        *(if is_new { &mut tally.new } else { &mut tally.known }) += 1;
    }

    pub(super) fn skip(&mut self, rows: Rows, name: &str, reason: &str) {
        self.skipped.entry((rows, reason.to_owned())).or_default().add(name);
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.taken.is_empty() {
            writeln!(out, "{:<18}{:>10}{:>15}", "", "imported", "already there")?;
        }
        for (what, Tally { new, known }) in &self.taken {
            writeln!(out, "{what:<18}{new:>10}{known:>15}")?;
        }
        for ((Rows { of, by }, reason), Skipped { count, names, .. }) in &self.skipped {
            writeln!(out, "Skipped {count} in {of}: {reason} ({by} {names})")?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "{note}"))
    }
}
