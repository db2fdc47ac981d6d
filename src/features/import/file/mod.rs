//! Imports questions and answers from a CSV or JSON Lines file.

mod columns;
mod convert;
mod json;
mod table;
mod tidy;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use indicatif::ProgressBar;
use platform::progress;

use self::columns::Row;
use self::convert::{Batch, Converter};
use super::dates::{DateOrder, Dates, Doubt};
use super::sink::Sink;
use super::summary::Rows;
use super::threads::Writer;
use super::{Import, ahead};

const LINES: Rows = Rows { of: "the file", by: "line" };
const ENCODING_ADVICE: &str =
    "save it as UTF-8, or name its encoding with --encoding, such as gbk or windows-1252";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Markup {
    /// With each line break shown
    Markdown,
    /// Every character stands for itself
    Plain,
    Html,
}

pub struct Options {
    pub encoding: Option<&'static Encoding>,
    pub dates: Dates,
    pub text: Markup,
    pub license: Option<String>,
}

/// Takes each row's line, and its cells or the reason to skip it.
type Take<'a> = &'a mut dyn FnMut(u64, Result<Row, String>) -> anyhow::Result<()>;

pub fn import(
    Import { target, summary, progress }: Import<'_>,
    path: &Path,
    mut options: Options,
) -> anyhow::Result<()> {
    let source = Source { path, encoding: options.encoding, progress };
    // Whatever would stop the import does so before anything is written.
    let (order, ignored) = source.survey(options.dates)?;
    options.dates.order = order;
    if !ignored.is_empty() {
        summary.note(format!("These columns were not read: {:?}", Vec::from_iter(ignored)));
    }
    // All files are one source, so that a FAQ is known again however it is saved.
    let mut writer =
        Writer::new(Sink::open(target, vec!["file".into()])?, summary, options.license.clone());
    let read = |hand_on: &dyn Fn(Batch) -> anyhow::Result<()>| {
        let mut converter = Converter::new(&options);
        source.read("Importing", &mut |line, row| {
            converter.take(line, row).map_or(Ok(()), hand_on)
        })?;
        hand_on(converter.finish())
    };
    ahead::overlap(read, |Batch { threads, skipped }| {
        skipped
            .iter()
            .for_each(|(line, reason)| writer.summary.skip(LINES, &line.to_string(), reason));
        writer.store(threads)
    })
}

struct Source<'a> {
    path: &'a Path,
    encoding: Option<&'static Encoding>,
    progress: &'a ProgressBar,
}

impl Source<'_> {
    /// Returns the names of the columns that mean nothing here.
    fn read(&self, stage: &'static str, take: Take<'_>) -> anyhow::Result<BTreeSet<String>> {
        let open = || {
            let file = File::open(self.path)?;
            ensure!(
                file.metadata()?.is_file(),
                "it is read more than once, so it must be a plain file"
            );
            progress::begin(self.progress, stage, file.metadata()?.len());
            let mut decoder = DecodeReaderBytesBuilder::new();
            decoder.encoding(self.encoding).utf8_passthru(true).strip_bom(true).bom_override(true);
            Ok(BufReader::new(
                Box::new(decoder.build(self.progress.wrap_read(file))) as Box<dyn Read>
            ))
        };
        let reading =
            match &*self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
                "jsonl" | "ndjson" | "json" => open().and_then(|text| json::read(text, take)),
                "xlsx" | "xls" | "ods" | "numbers" | "et" => {
                    Err(anyhow::anyhow!("save the sheet as CSV first"))
                }
                _ => table::read(open, take),
            };
        reading.with_context(|| format!("cannot import {}", self.path.display()))
    }

    /// The order of the file's dates, and the columns that mean nothing here.
    fn survey(&self, dates: Dates) -> anyhow::Result<(Option<DateOrder>, BTreeSet<String>)> {
        let (mut shown, mut ambiguous, mut readable) = (Vec::new(), None, 0);
        let mut first_refusal = None;
        let ignored = self.read("Checking", &mut |line, row| {
            let Ok(row) = row else {
                first_refusal =
                    first_refusal.take().or(row.err().map(|it| format!(": on line {line}, {it}")));
                return Ok(());
            };
            readable += 1;
            for date in row.dates().filter(|_| dates.order.is_none()) {
                shown.extend(dates.order_shown_by(date).filter(|order| !shown.contains(order)));
                if ambiguous.is_none() && matches!(dates.read(date), Err(Doubt::Ambiguous)) {
                    ambiguous = Some(format!("{date:?} on line {line}"));
                }
            }
            Ok(())
        })?;
        ensure!(
            readable > 0,
            "{} holds no questions{}",
            self.path.display(),
            first_refusal.unwrap_or_default()
        );
        match (&shown[..], ambiguous) {
            (&[order], _) => Ok((Some(order), ignored)),
            (_, None) => Ok((dates.order, ignored)),
            (_, Some(date)) => {
                bail!(
                    "{date} could be read in more than one order; pass --date-order dmy, mdy or ymd"
                )
            }
        }
    }
}
