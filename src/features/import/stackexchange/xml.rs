//! The `<row … />` elements that every file of a dump consists of.

use std::io::{BufReader, Read};
use std::str::FromStr;

use anyhow::{Context, bail};
use chrono::{DateTime, NaiveDateTime};
use encoding_rs_io::DecodeReaderBytes;
use entity::Millis;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

pub struct Rows<R> {
    reader: Reader<BufReader<DecodeReaderBytes<R, Vec<u8>>>>,
    buffer: Vec<u8>,
    /// `None` until the root element.
    depth: Option<usize>,
}

impl<R: Read> Rows<R> {
    pub fn new(file: R) -> Self {
        let mut reader =
            Reader::from_reader(BufReader::with_capacity(1 << 16, DecodeReaderBytes::new(file)));
        reader.config_mut().expand_empty_elements = true;
        Self { reader, buffer: Vec::new(), depth: None }
    }

    pub fn next_row(&mut self) -> anyhow::Result<Option<Row>> {
        loop {
            self.buffer.clear();
            let at = self.reader.buffer_position();
            let event = self.reader.read_event_into(&mut self.buffer);
            match event.with_context(|| format!("the XML is damaged after byte {at}"))? {
                Event::Start(element) => {
                    *self.depth.get_or_insert(0) += 1;
                    if element.name().0.eq_ignore_ascii_case("row") {
                        return Ok(Some(Row::from_element(&element)));
                    }
                }
                Event::End(_) => self.depth = self.depth.map(|depth| depth.saturating_sub(1)),
                Event::Eof if self.depth == Some(0) => return Ok(None),
                Event::Eof if self.depth.is_none() => bail!("the file holds no XML"),
                Event::Eof => bail!("the file is cut short at byte {at}"),
                _ => {}
            }
        }
    }
}

/// A row's attributes. Each error is the reason to give for skipping the row.
pub struct Row {
    attributes: Vec<(String, String)>,
    is_whole: bool,
}

impl Row {
    fn from_element(element: &BytesStart<'_>) -> Self {
        let mut row = Self { attributes: Vec::new(), is_whole: true };
        for attribute in element.attributes() {
            let pair = attribute.ok().and_then(|attribute| {
                let value = attribute.normalized_value(XmlVersion::Implicit1_0).ok()?;
                // PostgreSQL cannot store a NUL.
                Some((attribute.key.0.to_owned(), value.replace('\0', "")))
            });
            row.is_whole &= pair.is_some();
            row.attributes.extend(pair);
        }
        row
    }

    /// `None` if the attribute is missing or blank.
    pub fn text(&self, name: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(value.as_str()).filter(|value| !value.trim().is_empty())
    }

    pub fn required(&self, name: &str) -> Result<&str, String> {
        if !self.is_whole {
            return Err("an attribute is not valid XML".into());
        }
        self.text(name).ok_or_else(|| format!("it has no {name}"))
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<T, String> {
        self.required(name)?
            .trim()
            .parse()
            .map_err(|_| format!("its {name} is not a whole number in range"))
    }

    pub fn optional_number<T: FromStr>(&self, name: &str) -> Result<Option<T>, String> {
        self.text(name).map(|_| self.number(name)).transpose()
    }

    /// Dumps give UTC with no zone.
    pub fn time(&self, name: &str) -> Result<Millis, String> {
        let text = self.required(name)?.trim().replacen(' ', "T", 1);
        let zoned = || DateTime::parse_from_rfc3339(&text).map(|time| time.naive_utc());
        let time = text.parse::<NaiveDateTime>().or_else(|_| zoned());
        let time =
            time.map_err(|_| format!("its {name} is not a date like 2014-01-21T20:26:05"))?;
        Ok(time.and_utc().timestamp_millis())
    }
}
