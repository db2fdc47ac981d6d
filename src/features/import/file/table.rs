//! CSV, with any of the usual separators, and anything above its header.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io::{BufRead, Read};

use anyhow::{Context, bail, ensure};
use csv::ByteRecord;

use super::columns::{Column, Row};
use super::tidy::Tidy;
use super::{ENCODING_ADVICE, Take};

const SEPARATORS: [u8; 4] = *b",;\t|";
const HEADER_WITHIN_ROWS: usize = 30;
const HEADER_WITHIN_BYTES: u64 = 64 << 10;

/// With a last line end, so that every record has one.
fn reader(text: impl BufRead, separator: u8) -> csv::Reader<impl Read> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(separator);
    reader.from_reader(Tidy::new(text.chain(&b"\n"[..]), separator))
}

struct Header {
    separator: u8,
    /// How many records it ends.
    rows: usize,
    names: ByteRecord,
    columns: Vec<Option<Column>>,
}

impl Header {
    /// The first row that names a question's column and the most others.
    fn find(start: &[u8]) -> anyhow::Result<Self> {
        let candidates = SEPARATORS.into_iter().flat_map(|separator| {
            let records = reader(start, separator).into_byte_records().map_while(Result::ok);
            (1..).zip(records).take(HEADER_WITHIN_ROWS).map(move |(rows, names)| {
                let columns =
                    names.iter().map(|name| Column::named(str::from_utf8(name).ok()?)).collect();
                Self { separator, rows, names, columns }
            })
        });
        let candidates: Vec<_> =
            candidates.filter(|it| it.columns.iter().flatten().any(|it| it.is_title())).collect();
        let known = |it: &Self| Reverse(it.columns.iter().flatten().count());
        // By another separator, a table inside a cell would pass for rows.
        let first = candidates.iter().min_by_key(|it| (it.names.len() == 1, it.rows, known(it)));
        let separator = first.map(|it| it.separator);
        let best =
            candidates.into_iter().filter(|it| Some(it.separator) == separator).min_by_key(known);
        let is_text = !start.contains(&0)
            && str::from_utf8(start).map_or_else(|it| it.error_len().is_none(), |_| true);
        ensure!(best.is_some() || is_text, "it is not UTF-8 text; {ENCODING_ADVICE}");
        best.context("no row near its top names a Question or a Title column")
    }

    fn name(&self, at: usize) -> String {
        String::from_utf8_lossy(&self.names[at]).trim().into()
    }

    fn row(&self, record: &ByteRecord, line: u64) -> anyhow::Result<Result<Row, String>> {
        let mut row = Row::default();
        for (at, cell) in record.iter().enumerate() {
            let Ok(text) = str::from_utf8(cell) else {
                bail!("line {line} is not UTF-8 text; {ENCODING_ADVICE}")
            };
            match self.columns.get(at) {
                Some(column) => column.iter().for_each(|column| row.add(*column, text)),
                None if text.trim().is_empty() => {}
                None => {
                    return Ok(Err(
                        "it has more cells than the header; quote text that holds the separator"
                            .into(),
                    ));
                }
            }
        }
        Ok(Ok(row))
    }
}

pub fn read<R: BufRead>(
    open: impl Fn() -> anyhow::Result<R>,
    take: Take<'_>,
) -> anyhow::Result<BTreeSet<String>> {
    let mut start = Vec::new();
    open()?.take(HEADER_WITHIN_BYTES).read_to_end(&mut start)?;
    let header = Header::find(&start)?;
    for (at, column) in header.columns.iter().enumerate() {
        let twin = header.columns[..at]
            .iter()
            .position(|it| it == column && it.is_some_and(|it| !it.may_repeat()));
        if let Some(twin) = twin {
            bail!(
                "the columns {:?} and {:?} mean the same; rename or number one",
                header.name(twin),
                header.name(at)
            );
        }
    }

    let (mut reader, mut record) = (reader(open()?, header.separator), ByteRecord::new());
    for number in 1.. {
        if !reader.read_byte_record(&mut record)? {
            break;
        }
        let is_blank = record.iter().all(|cell| String::from_utf8_lossy(cell).trim().is_empty());
        // Files that were joined repeat their header.
        if number > header.rows && !is_blank && record != header.names {
            // From its end, since a record's own position is that of any empty lines before it.
            let breaks = record.as_slice().iter().filter(|byte| **byte == b'\n').count();
            let line = reader.position().line() - 1 - breaks as u64;
            take(line, header.row(&record, line)?)?;
        }
    }
    let unknown = (0..header.columns.len()).filter(|at| header.columns[*at].is_none());
    Ok(unknown.map(|at| header.name(at)).filter(|name| !name.is_empty()).collect())
}
