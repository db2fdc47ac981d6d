//! Dates as people, spreadsheets and forums write them.

use std::sync::LazyLock;

use chrono::{FixedOffset, NaiveDate, NaiveTime, TimeDelta};
use entity::Millis;
use platform::clock;
use regex::Regex;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// Not CST, IST or BST, each of which names several.
const ZONES: [(&str, i32); 10] = [
    ("est", -5),
    ("edt", -4),
    ("cdt", -5),
    ("mst", -7),
    ("mdt", -6),
    ("pst", -8),
    ("pdt", -7),
    ("cet", 1),
    ("cest", 2),
    ("jst", 9),
];
const DAY: Millis = 86_400_000;
/// The serial number that spreadsheets give 1970-01-01.
const SERIAL_OF_1970: f64 = 25_569.0;

static TIME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) (?<before>上午|早上|凌晨|中午|下午|晚上)? \s* t? (?<h>[0-9]{1,2}) : (?<m>[0-9]{2}) (:(?<s>[0-9]{2}(\.[0-9]+)?))?
        \s* ((?<after>[ap])\.?\s?m\b\.?)? \s* (?<utc>(z|utc|gmt)\b)? ((?<sign>[+-])(?<hours>[0-9]{1,2}):?(?<minutes>[0-9]{2})?\b)?
        (?<zone>([ecmp][sd]|bs|ces?|js|is|ae[sd])t\b)?";
    Regex::new(pattern).expect("a pattern")
});
static PIECES: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9]+|[a-z]+").expect("a pattern"));

/// Of the numbers in a date that does not start with a year of four digits.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

pub enum Doubt {
    /// Like 01/02/2024.
    Ambiguous,
    /// The reason, as a summary gives it.
    Unreadable(&'static str),
}

const UNREADABLE: Doubt = Doubt::Unreadable("its date is not one like 2024-01-31");

#[derive(Clone, Copy)]
pub struct Dates {
    pub order: Option<DateOrder>,
    /// Of a time that names none.
    pub zone: FixedOffset,
}

impl Dates {
    /// The one order in which this can be read, if it can in only one.
    pub fn order_shown_by(self, text: &str) -> Option<DateOrder> {
        let fits = |order| Self { order: Some(order), ..self }.spelled(text).is_ok();
        Self { order: None, ..self }.spelled(text).ok()?;
        match (fits(DateOrder::Dmy), fits(DateOrder::Mdy)) {
            (true, false) => Some(DateOrder::Dmy),
            (false, true) => Some(DateOrder::Mdy),
            _ => None,
        }
    }

    pub fn read(self, text: &str) -> Result<Millis, Doubt> {
        match self.spelled(text)? {
            ..0 => Err(UNREADABLE),
            time if time > clock::now() + DAY => {
                Err(Doubt::Unreadable("its date is in the future"))
            }
            time => Ok(time),
        }
    }

    fn spelled(self, text: &str) -> Result<Millis, Doubt> {
        let text = text.nfkc().collect::<String>().trim().to_lowercase();
        let shift = |zone: FixedOffset| Millis::from(zone.local_minus_utc()) * 1000;
        match text.parse::<f64>() {
            Ok(serial @ SERIAL_OF_1970..1e5) => {
                return Ok(((serial - SERIAL_OF_1970) * 86_400.0).round() as Millis * 1000
                    - shift(self.zone));
            }
            Ok(seconds @ 1e8..1e11) => return Ok((seconds * 1000.0) as Millis),
            Ok(millis @ 1e11..1e13) => return Ok(millis as Millis),
            _ => {}
        }
        let (time, zone) = time_in(&text)?;
        let moment = self.day_in(&TIME.replace(&text, " "))?.and_time(time);
        Ok(moment.and_utc().timestamp_millis() - shift(zone.unwrap_or(self.zone)))
    }

    /// Words other than a month's name are passed over.
    fn day_in(self, text: &str) -> Result<NaiveDate, Doubt> {
        let pieces = || PIECES.find_iter(text).map(|piece| piece.as_str());
        let month_named =
            |word: &str| MONTHS.iter().position(|it| word.len() >= 3 && it.starts_with(word));
        let mut months = pieces().filter_map(month_named);
        let named = months.next();
        if months.any(|other| Some(other) != named) {
            return Err(UNREADABLE);
        }
        let named = named.map(|at| (at + 1).to_string());
        let numbers: Vec<_> =
            pieces().filter(|it| it.starts_with(|c: char| c.is_ascii_digit())).collect();
        let date = |year: &str, month: &str, day: &str| {
            let year = match (year.len(), year.parse().ok()?) {
                (2, year @ ..70) => 2000 + year,
                (2, year) => 1900 + year,
                (4, year) => year,
                _ => return None,
            };
            NaiveDate::from_ymd_opt(year, month.parse().ok()?, day.parse().ok()?)
        };
        let found = match (named, &numbers[..]) {
            (Some(month), [year, day]) if year.len() == 4 => date(year, &month, day),
            (Some(month), [day, year]) => date(year, &month, day),
            (None, [all]) if all.len() == 8 => date(&all[..4], &all[4..6], &all[6..]),
            (None, [year, month, day]) if year.len() == 4 || text.contains('年') => {
                date(year, month, day)
            }
            (None, [a, b, c]) => {
                let [dmy, mdy, ymd] = [date(c, b, a), date(c, a, b), date(a, b, c)];
                match self.order {
                    Some(DateOrder::Dmy) => dmy,
                    Some(DateOrder::Mdy) => mdy,
                    Some(DateOrder::Ymd) => ymd,
                    None => {
                        // A short year is commonly put first only with hyphens.
                        let mut days =
                            [dmy, mdy, ymd.filter(|_| text.contains('-'))].into_iter().flatten();
                        let day = days.next();
                        if days.any(|other| Some(other) != day) {
                            return Err(Doubt::Ambiguous);
                        }
                        day
                    }
                }
            }
            _ => None,
        };
        found.ok_or(UNREADABLE)
    }
}

/// Midnight if the text has none.
fn time_in(text: &str) -> Result<(NaiveTime, Option<FixedOffset>), Doubt> {
    let Some(found) = TIME.captures(text) else { return Ok((NaiveTime::MIN, None)) };
    let part = |name| found.name(name).map(|part| part.as_str());
    let number = |name| part(name).and_then(|digits| digits.parse::<u32>().ok()).unwrap_or(0);
    let hour = match (number("h"), part("before").or(part("after"))) {
        (hour @ 11, Some("中午")) => hour,
        (hour @ 1..=12, Some("p" | "中午" | "下午" | "晚上")) => hour % 12 + 12,
        (12, Some(_)) => 0,
        (hour, _) => hour,
    };
    let seconds = part("s").unwrap_or("0").parse::<f64>().ok().filter(|seconds| *seconds < 61.0);
    let time = NaiveTime::from_hms_opt(hour, number("m"), 0).ok_or(UNREADABLE)?;
    let time = time + TimeDelta::milliseconds((seconds.ok_or(UNREADABLE)? * 1000.0).round() as i64);
    let minutes = (60 * number("hours") + number("minutes")).cast_signed();
    let east = match part("sign").or(part("zone")).or(part("utc")) {
        None => return Ok((time, None)),
        Some("-") => -minutes,
        Some("+" | "z" | "utc" | "gmt") => minutes,
        Some(name) => {
            let known = ZONES.iter().find(|(known, _)| *known == name);
            60 * known.ok_or(Doubt::Unreadable("its time zone must be written like +08:00"))?.1
        }
    };
    Ok((time, Some(FixedOffset::east_opt(60 * east).ok_or(UNREADABLE)?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, order: Option<DateOrder>) -> String {
        match (Dates { order, zone: FixedOffset::east_opt(8 * 3600).unwrap() }).read(text) {
            Ok(time) => clock::rfc3339(time),
            Err(Doubt::Ambiguous) => "ambiguous".into(),
            Err(Doubt::Unreadable(_)) => "unreadable".into(),
        }
    }

    #[test]
    fn one_day_reads_alike_in_every_spelling() {
        let days = "2024-03-15|2024/3/15|20240315|2024年3月15日|24年3月15日|２０２４．０３．１５|15.03.2024|15/3/24|3/15/2024|\
            15-Mar-24|March 15th, 2024|Fri, 15 Mar 2024|2024 Mar 15|45366|1710432000|1710432000000";
        for text in days.split('|') {
            assert_eq!(read(text, None), "2024-03-14T16:00:00.000Z", "{text}");
        }
        let times = "2024-03-15 13:30|2024-03-15T05:30:00Z|2024-03-15T00:30:00.000-05:00|2024-03-15 07:30:00+02|\
            3/15/2024 1:30:00 PM|Posted on Mar 15, 2024 at 1:30 p.m.|2024/3/15 下午1:30|45366.5625|\
            Fri, 15 Mar 2024 05:30:00 GMT|Fri Mar 15 2024 13:30:00 GMT+0800|13:30, 15 March 2024|\
            2024/03/15 1:30:00 PM GMT+8|2024/03/15 12:30:00 AM EST|15/3/2024 1:30 p. m.|2024-3-15 中午1:30";
        for text in times.split('|') {
            assert_eq!(read(text, None), "2024-03-15T05:30:00.000Z", "{text}");
        }
    }

    #[test]
    fn nothing_is_guessed() {
        assert_eq!([read("01/02/2024", None), read("24-03-15", None)], ["ambiguous"; 2]);
        assert_eq!(read("24-03-15 晚上8:30", Some(DateOrder::Ymd)), "2024-03-15T12:30:00.000Z");
        assert_eq!(read("01/02/2024", Some(DateOrder::Dmy)), "2024-01-31T16:00:00.000Z");
        assert_eq!(read("01/02/2024", Some(DateOrder::Mdy)), "2024-01-01T16:00:00.000Z");
        assert_eq!(read("13/02/2024", Some(DateOrder::Mdy)), "unreadable");
        let bad = "|2024|March 2024|Mar 15|2 days ago|2024-02-30|2024-03-15 25:00|2999-01-01|2024-03-15 10:00 CST|NaN|mar. 15 oct. 2024";
        for text in bad.split('|') {
            assert_eq!(read(text, None), "unreadable", "{text}");
        }
    }
}
