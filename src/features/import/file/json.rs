//! JSON Lines, or one JSON array, of objects whose keys are the columns' names.

use std::collections::BTreeSet;
use std::io::BufRead;

use anyhow::Context;
use serde::Deserializer;
use serde::de::{Error, SeqAccess, Visitor};
use serde_json::Value;

use super::columns::{AnswerPart, Column, Row};
use super::{ENCODING_ADVICE, Take};

pub fn read(mut text: impl BufRead, take: Take<'_>) -> anyhow::Result<BTreeSet<String>> {
    let mut objects = Objects { take, ignored: BTreeSet::new() };
    if text.fill_buf()?.trim_ascii_start().starts_with(b"[") {
        let mut array = serde_json::Deserializer::from_reader(text);
        array.deserialize_seq(&mut objects).and_then(|()| array.end())?;
        return Ok(objects.ignored);
    }
    let mut number = 0;
    for lines in text.split(b'\n') {
        let lines = String::from_utf8(lines?);
        let lines = lines
            .ok()
            .with_context(|| format!("line {} is not UTF-8 text; {ENCODING_ADVICE}", number + 1))?;
        for line in lines.strip_suffix('\r').unwrap_or(&lines).split('\r') {
            number += 1;
            // Files that were joined keep their marks.
            let line = line.trim_start_matches('\u{feff}').trim().trim_end_matches(',');
            if !line.is_empty() {
                match serde_json::from_str(line) {
                    Ok(value) => objects.take(number, value)?,
                    Err(error) => (objects.take)(number, Err(not_json(&error)))?,
                }
            }
        }
    }
    Ok(objects.ignored)
}

/// Without its place, so that lines with one fault are listed together.
fn not_json(error: &serde_json::Error) -> String {
    let fault = error.to_string();
    format!(
        "it is not one whole JSON object: {}",
        fault.split(" at line ").next().unwrap_or_default()
    )
}

struct Objects<'a> {
    take: Take<'a>,
    ignored: BTreeSet<String>,
}

impl Objects<'_> {
    fn take(&mut self, line: u64, value: Value) -> anyhow::Result<()> {
        let row = self.row(&value);
        (self.take)(line, row)
    }

    fn row(&mut self, value: &Value) -> Result<Row, String> {
        let mut row = Row::default();
        for (key, value) in value.as_object().ok_or("it is not a JSON object")? {
            match (Column::named(key), value) {
                (None, _) => drop(self.ignored.insert(key.clone())),
                (Some(Column::Tags), Value::Array(tags)) => {
                    tags.iter().try_for_each(|tag| add(&mut row, Column::Tags, key, tag))?;
                }
                (Some(Column::Answer(_, AnswerPart::Text)), Value::Array(_) | Value::Object(_)) => {
                    let answers =
                        value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
                    // Past the numbers that a key's name could give.
                    for (number, answer) in (1 << 16..).zip(answers) {
                        self.add_answer(&mut row, number, key, answer)?;
                    }
                }
                (Some(column), _) if row.has(column) && !column.may_repeat() => {
                    return Err(format!("its {key:?} means the same as another of its keys"));
                }
                (Some(column), _) => add(&mut row, column, key, value)?,
            }
        }
        let has_content =
            row.filled().any(|(it, _)| it.is_title() || matches!(it, Column::Answer(..)));
        has_content.then_some(row).ok_or("it has no question or title".into())
    }

    fn add_answer(
        &mut self,
        row: &mut Row,
        number: u32,
        key: &str,
        answer: &Value,
    ) -> Result<(), String> {
        // Blank, so that it is not taken to be by the question's author.
        row.add(Column::Answer(number, AnswerPart::Author), "");
        let Some(fields) = answer.as_object() else {
            return add(row, Column::Answer(number, AnswerPart::Text), key, answer);
        };
        for (name, value) in fields {
            let part = match Column::named(name) {
                Some(Column::Answer(_, part)) => part,
                Some(Column::Body) => AnswerPart::Text,
                Some(Column::Author) => AnswerPart::Author,
                Some(Column::Date) => AnswerPart::Date,
                _ if name.eq_ignore_ascii_case("text") => AnswerPart::Text,
                _ => {
                    self.ignored.insert(format!("{key}.{name}"));
                    continue;
                }
            };
            add(row, Column::Answer(number, part), name, value)?;
        }
        Ok(())
    }
}

fn add(row: &mut Row, column: Column, key: &str, value: &Value) -> Result<(), String> {
    match value {
        Value::Null => row.add(column, ""),
        Value::String(text) => row.add(column, text),
        Value::Bool(_) | Value::Number(_) => row.add(column, &value.to_string()),
        _ => return Err(format!("its {key:?} is not text")),
    }
    Ok(())
}

/// An array's items stand in for lines.
impl<'de> Visitor<'de> for &mut Objects<'_> {
    type Value = ();

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("an array of questions")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let mut number = 0;
        while let Some(item) = items.next_element()? {
            number += 1;
            self.take(number, item).map_err(A::Error::custom)?;
        }
        Ok(())
    }
}
