//! What an import took and skipped.

use std::collections::BTreeMap;
use std::fmt;

const EXAMPLES: usize = 5;

#[derive(Default)]
pub struct Summary {
    /// In the order first met.
    taken: Vec<(&'static str, Tally)>,
    skipped: BTreeMap<(&'static str, String), Skipped>,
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
    examples: Vec<String>,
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

    pub(super) fn skip(&mut self, file: &'static str, id: &str, reason: &str) {
        let skipped = self.skipped.entry((file, reason.to_owned())).or_default();
        skipped.count += 1;
        if skipped.examples.len() < EXAMPLES {
            skipped.examples.push(id.escape_debug().to_string());
        }
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{:<18}{:>10}{:>15}", "", "imported", "already there")?;
        for (what, Tally { new, known }) in &self.taken {
            writeln!(out, "{what:<18}{new:>10}{known:>15}")?;
        }
        for ((file, reason), Skipped { count, examples }) in &self.skipped {
            let more = if *count as usize > examples.len() { ", …" } else { "" };
            writeln!(
                out,
                "Skipped {count} in {file}: {reason} (Id {}{more})",
                examples.join(", ")
            )?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "{note}"))
    }
}
