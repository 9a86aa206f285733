//! Gives each field of a formatted date the width that the options ask for.

use icu_datetime::fieldsets::builder::ZoneStyle;

use super::conventions::fact;
use super::date_format::{DateFormat, Moment, field, zone_name};
use super::date_options::{Choice, Fields, NUMERIC, TWO_DIGIT};
use super::parts::{LITERAL, Part, Parts};
use crate::{Context, JsResult};

impl DateFormat {
    pub(super) fn adjust(
        &self,
        parts: Parts,
        moment: &Moment,
        context: &Context,
    ) -> JsResult<Parts> {
        let mut list = parts.list;
        if self.options.date_style.or(self.options.time_style).is_none() {
            self.drop_unwanted(&mut list);
        }
        let mut adjusted = Parts::default();
        for Part { kind, text } in list {
            let text = match self.name_pattern(kind, &text) {
                Some(pattern) => field(&pattern, moment, self.preferences, context)?,
                None if kind == "hour" && self.ends_at_24 && moment.time.hour.number() == 0 => {
                    "24".into()
                }
                None => resized(text, self.digits(kind)),
            };
            // V8 keeps to the plain space that scripts have come to expect before AM and PM.
            adjusted.push(kind, &text.replace('\u{202f}', " "));
        }
        if let Some(style) = self.zone_style() {
            let follows_time = self.options.fields.has_time() || self.options.time_style.is_some();
            adjusted.push(LITERAL, if follows_time { " " } else { ", " });
            adjusted.push("timeZoneName", &zone_name(style, moment, self.preferences, context)?);
        }
        Ok(adjusted)
    }

    /// Removes the fields that came with the nearest set, each with one of its separators.
    fn drop_unwanted(&self, list: &mut Vec<Part>) {
        let fields = &self.options.fields;
        let is_unwanted = |part: &Part| match part.kind {
            "month" => fields.month.is_none(),
            "day" => fields.day.is_none(),
            "era" => fields.era.is_none() && self.is_gregorian(),
            "hour" | "dayPeriod" => fields.hour.is_none(),
            "minute" => fields.minute.is_none(),
            "second" => fields.second.is_none(),
            _ => false,
        };
        while let Some(index) = list.iter().position(is_unwanted) {
            list.remove(index);
            let is_literal =
                |&index: &usize| list.get(index).is_some_and(|part| part.kind == LITERAL);
            if let Some(separator) = [index, index.wrapping_sub(1)].into_iter().find(is_literal) {
                list.remove(separator);
            }
        }
    }

    fn is_gregorian(&self) -> bool {
        match self.preferences.calendar_algorithm {
            Some(calendar) => calendar.as_str() == "gregory",
            None => !matches!(self.locale.id.language.as_str(), "th" | "fa" | "ps"),
        }
    }

    /// The pattern for a field that is a name and may have come in another width.
    fn name_pattern(&self, kind: &str, text: &str) -> Option<String> {
        let Fields { weekday, era, year, month, day, .. } = self.options.fields;
        let is_word = !text.starts_with(char::is_numeric);
        let (letter, width) = match kind {
            "weekday" => (if day.is_some() { "E" } else { "c" }, weekday?),
            "era" if self.is_gregorian() => ("G", era?),
            "month"
                if self.is_gregorian()
                    && is_word
                    && (self.shortens_month || month? == "narrow") =>
            {
                (if day.or(year).is_some() { "M" } else { "L" }, month?)
            }
            _ => return None,
        };
        Some(letter.repeat(match width {
            "short" => 3,
            "long" => 4,
            _ => 5,
        }))
    }

    /// Whether a field is padded, or nothing to leave it as the locale's pattern has it.
    fn digits(&self, kind: &str) -> Choice {
        let Fields { year, month, day, hour, minute, second, .. } = self.options.fields;
        let is_numeric_date = matches!(month, NUMERIC | TWO_DIGIT) && day.is_some();
        let alone = |width: Choice, others: Choice| {
            others.is_none().then_some(NUMERIC).filter(|_| width.is_some())?
        };
        match kind {
            "year" => year.filter(|_| year == TWO_DIGIT),
            "month" if month == TWO_DIGIT => month,
            "day" if day == TWO_DIGIT => day,
            "month" | "day" if is_numeric_date => fact(&self.locale, &format!("numeric {kind}")),
            "month" | "day" if self.options.date_style.is_some() => {
                fact(&self.locale, &format!("{} {kind}", self.options.date_style?))
            }
            "day" => day,
            "hour" if hour == TWO_DIGIT => hour,
            // With another clock than its own, a locale always pads hours that run to 23.
            "hour" if self.preferences.hour_cycle.is_some() => None,
            "hour" if self.options.fields.weekday.is_some() && day.is_none() => None,
            "hour" if minute == TWO_DIGIT || self.options.fields.zone_name.is_some() => hour,
            "hour" => fact(&self.locale, "numeric hour").filter(|width| *width == "numeric"),
            "minute" => alone(minute, hour.or(second)),
            "second" => alone(second, hour.or(minute)),
            _ => None,
        }
    }

    fn zone_style(&self) -> Option<ZoneStyle> {
        match (self.options.fields.zone_name, self.options.time_style) {
            (Some("short"), _) | (_, Some("long")) => Some(ZoneStyle::SpecificShort),
            (Some("long"), _) | (_, Some("full")) => Some(ZoneStyle::SpecificLong),
            (Some("shortOffset"), _) => Some(ZoneStyle::LocalizedOffsetShort),
            (Some("longOffset"), _) => Some(ZoneStyle::LocalizedOffsetLong),
            (Some("shortGeneric"), _) => Some(ZoneStyle::GenericShort),
            (Some("longGeneric"), _) => Some(ZoneStyle::GenericLong),
            _ => None,
        }
    }
}

/// Pads, cuts or unpads a number in any script whose digits are consecutive code points.
fn resized(number: String, width: Choice) -> String {
    let digits: Vec<char> = number.chars().collect();
    let Some(&last) = digits.last().filter(|last| last.is_numeric()) else { return number };
    let zero = (0..10)
        .filter_map(|step| char::from_u32(last as u32 - step))
        .take_while(|digit| digit.is_numeric())
        .last();
    match (width, &digits[..], zero) {
        (TWO_DIGIT, [_], Some(zero)) => format!("{zero}{last}"),
        (TWO_DIGIT, [.., tens, _], _) => format!("{tens}{last}"),
        (NUMERIC, [first, _], Some(zero)) if *first == zero => last.into(),
        _ => number,
    }
}
