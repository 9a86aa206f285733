//! Dates as people write them, such as `Jan 2, 2020 3:04 pm` or `2020-01-02 15:04:05 +0100`.
//!
//! The standard leaves these to the engine. This follows what V8 is seen to accept.

use super::Zone;
use crate::builtins::date::utils::{make_date, make_day, make_time, time_clip};

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
/// Hours east of Greenwich.
const ZONES: [(&str, i32); 12] = [
    ("z", 0),
    ("ut", 0),
    ("utc", 0),
    ("gmt", 0),
    ("edt", -4),
    ("est", -5),
    ("cdt", -5),
    ("cst", -6),
    ("mdt", -6),
    ("mst", -7),
    ("pdt", -7),
    ("pst", -8),
];

/// Milliseconds since the epoch. `zone` applies if the text names none.
pub(crate) fn parse_loosely(text: &str, zone: Zone) -> Option<f64> {
    let text = text.to_ascii_lowercase();
    // A signed year is ISO 8601 or nothing.
    if text.starts_with(['+', '-']) {
        return None;
    }
    let mut reader = Reader { rest: &text, ..Reader::default() };
    while let Some(next) = reader.rest.chars().next() {
        match next {
            '0'..='9' => reader.number()?,
            '+' | '-' if reader.clock.is_some() || reader.offset.is_some() => reader.offset()?,
            '(' => reader.rest = reader.rest.split_once(')').map_or("", |(_, rest)| rest),
            _ if next.is_alphabetic() => reader.word()?,
            _ => reader.rest = &reader.rest[next.len_utf8()..],
        }
    }
    let (year, month, day) = reader.date()?;
    let [hour, minute, second, millisecond] = reader.clock.unwrap_or_default().map(f64::from);
    let day = make_day(year.into(), f64::from(month) - 1.0, day.into());
    let local = make_date(day, make_time(hour, minute, second, millisecond));
    let zone = reader.offset.map_or(zone, |minutes| Zone::Fixed(minutes * 60));
    Some(time_clip(zone.to_utc(local))).filter(|time| !time.is_nan())
}

#[derive(Default)]
struct Reader<'a> {
    rest: &'a str,
    /// The numbers of the date, as they came.
    numbers: Vec<u32>,
    month: Option<u32>,
    /// Hour, minute, second and millisecond.
    clock: Option<[u32; 4]>,
    /// Minutes east of Greenwich.
    offset: Option<i32>,
}

impl<'a> Reader<'a> {
    fn run(&mut self, belongs: fn(char) -> bool) -> &'a str {
        let (run, rest) =
            self.rest.split_at(self.rest.find(|next| !belongs(next)).unwrap_or(self.rest.len()));
        self.rest = rest;
        run
    }

    fn digits(&mut self) -> &'a str {
        self.run(|next| next.is_ascii_digit())
    }

    /// The digits after `mark`, if it comes next.
    fn digits_after(&mut self, mark: char) -> Option<&'a str> {
        self.rest = self.rest.strip_prefix(mark)?;
        Some(self.digits())
    }

    fn number(&mut self) -> Option<()> {
        let number = self.digits().parse().ok()?;
        let Some(minute) = self.digits_after(':') else {
            self.numbers.push(number);
            return (self.numbers.len() <= 3).then_some(());
        };
        let second = self.digits_after(':').unwrap_or("0");
        let millisecond = format!("{:0<3.3}", self.digits_after('.').unwrap_or_default());
        let clock = [number, minute.parse().ok()?, second.parse().ok()?, millisecond.parse().ok()?];
        let is_valid = (number < 24 && clock[1] < 60 && clock[2] < 60) || clock == [24, 0, 0, 0];
        (is_valid && self.clock.replace(clock).is_none()).then_some(())
    }

    fn offset(&mut self) -> Option<()> {
        let sign = if self.rest.starts_with('-') { -1 } else { 1 };
        self.rest = &self.rest[1..];
        let digits = self.digits();
        let (hours, minutes) = match self.digits_after(':') {
            Some(minutes) => (digits, minutes),
            None if digits.len() > 2 => digits.split_at(digits.len() - 2),
            None => (digits, "0"),
        };
        let [hours, minutes] = [hours, minutes].map(|part| part.parse::<u8>().ok().map(i32::from));
        self.offset = Some(sign * (hours? * 60 + minutes?));
        Some(())
    }

    fn word(&mut self) -> Option<()> {
        let word = self.run(char::is_alphabetic);
        let has_begun = !self.numbers.is_empty() || self.clock.is_some();
        if let Some(month) = MONTHS.iter().position(|month| word.starts_with(month)) {
            self.month = Some(month as u32 + 1);
        } else if let ("am" | "pm", Some([hour, ..])) = (word, &mut self.clock) {
            *hour =
                Some(*hour).filter(|hour| *hour <= 12)? % 12 + if word == "pm" { 12 } else { 0 };
        } else if let Some((_, hours)) = ZONES.iter().find(|(name, _)| has_begun && *name == word) {
            self.offset = Some(hours * 60);
        } else if word == "t" && self.numbers.len() == 3 {
            return self.rest.starts_with(|next: char| next.is_ascii_digit()).then_some(());
        } else if has_begun || self.rest.starts_with(|next: char| next.is_ascii_digit()) {
            // Only what comes before the first number is skipped, such as the day of the week.
            return None;
        }
        Some(())
    }

    /// Year, month and day. A number that cannot be a day is the year.
    fn date(&self) -> Option<(u32, u32, u32)> {
        let is_day = |number: u32| (1..=31).contains(&number);
        let number = |index: usize| self.numbers.get(index).copied().unwrap_or(1);
        let first = *self.numbers.first()?;
        let (year, month, day) = match self.month {
            Some(month) if is_day(first) => (number(1), month, first),
            Some(month) => (first, month, number(1)),
            None if is_day(first) => (number(2), first, number(1)),
            None => (first, number(1), number(2)),
        };
        let year = match year {
            0..50 => year + 2000,
            50..100 => year + 1900,
            _ => year,
        };
        ((1..=12).contains(&month) && is_day(day)).then_some((year, month, day))
    }
}
