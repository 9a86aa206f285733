//! Formats dates for `Intl.DateTimeFormat` and `toLocaleString`.
//!
//! ICU4X offers a few fixed sets of fields in three lengths, where a script chooses each field's
//! width. The nearest set gives the order and the punctuation, and `date_parts` then adjusts the
//! fields one by one.

use std::fmt::Display;

use icu_calendar::{Date, Gregorian};
use icu_datetime::fieldsets::builder::{DateFields, FieldSetBuilder, ZoneStyle};
use icu_datetime::fieldsets::enums::CompositeFieldSet;
use icu_datetime::options::{Length, SubsecondDigits, TimePrecision, YearStyle};
use icu_datetime::pattern::{DateTimePattern, FixedCalendarDateTimeNames};
use icu_datetime::preferences::HourCycle;
use icu_datetime::{DateTimeFormatter, DateTimeFormatterPreferences};
use icu_locale::Locale;
use icu_time::zone::models::AtTime;
use icu_time::zone::{IanaParser, UtcOffset, ZoneNameTimestamp};
use icu_time::{Time, TimeZone, TimeZoneInfo, ZonedDateTime};
use writeable::TryWriteable;

use super::conventions::fact;
use super::date_options::{Choice, DateOptions, Fields, NUMERIC, TWO_DIGIT};
use super::parts::{LITERAL, Parts};
use super::{record, text, unsupported};
use crate::builtins::date::utils::time_clip;
use crate::builtins::intl::locale::default_locale;
use crate::date::Zone;
use crate::{Context, JsError, JsNativeError, JsResult, JsValue};

pub(super) type Moment = ZonedDateTime<Gregorian, TimeZoneInfo<AtTime>>;

#[derive(Clone, Debug)]
pub(crate) struct DateFormat {
    pub(super) locale: Locale,
    pub(super) preferences: DateTimeFormatterPreferences,
    pub(super) options: DateOptions,
    /// Whether midnight is hour 24, which ICU4X cannot show.
    pub(crate) ends_at_24: bool,
    /// Whether the locale's own short month is a number, so that a long one must be cut down.
    pub(super) shortens_month: bool,
    /// Two if ICU4X cannot put this date and time together.
    formatters: Vec<DateTimeFormatter<CompositeFieldSet>>,
}

fn failure(error: impl Display) -> JsError {
    JsNativeError::range().with_message(format!("Cannot format this date: {error}")).into()
}

/// `time` is in milliseconds since the epoch.
fn moment(time: f64, zone: &Zone, context: &Context) -> JsResult<Moment> {
    let provider = context.intl_provider().erased_provider();
    let names = IanaParser::try_new_with_buffer_provider(provider).map_err(failure)?;
    let id = zone.name().map_or(TimeZone::UNKNOWN, |name| names.as_borrowed().parse(&name));
    let offset = UtcOffset::from_seconds_unchecked(zone.offset_at(time));
    let local = ZonedDateTime::from_epoch_milliseconds_and_utc_offset(time as i64, offset);
    let (date, time): (Date<_>, Time) = (local.date, local.time);
    let zone = id
        .with_offset(Some(offset))
        .with_zone_name_timestamp(ZoneNameTimestamp::from_zoned_date_time(local));
    Ok(ZonedDateTime { date: date.to_calendar(Gregorian), time, zone })
}

/// One field of `moment`, given as a pattern such as `EEEE`.
pub(super) fn field(
    letters: &str,
    moment: &Moment,
    preferences: DateTimeFormatterPreferences,
    context: &Context,
) -> JsResult<String> {
    let provider = context.intl_provider();
    let pattern: DateTimePattern = letters.parse().map_err(failure)?;
    let mut names = FixedCalendarDateTimeNames::<Gregorian, CompositeFieldSet>::try_new_unstable(
        provider,
        preferences,
    )
    .map_err(failure)?;
    let formatted = names.load_for_pattern(provider, &pattern).map_err(failure)?.format(moment);
    Ok(formatted.try_write_to_string().map_err(|(error, _)| failure(error))?.into_owned())
}

/// Zones do not go through [`field`], as ICU4X 2.3 loads the wrong place names for a pattern.
pub(super) fn zone_name(
    style: ZoneStyle,
    moment: &Moment,
    preferences: DateTimeFormatterPreferences,
    context: &Context,
) -> JsResult<String> {
    let provider = context.intl_provider().erased_provider();
    let mut set = FieldSetBuilder::new();
    set.zone_style = Some(style);
    let set = set.build_composite().map_err(failure)?;
    let formatter = DateTimeFormatter::try_new_with_buffer_provider(provider, preferences, set);
    Ok(formatter.map_err(failure)?.format(moment).to_string())
}

/// The local zone's name at `time`, as `Date.prototype.toString` shows it.
pub(crate) fn long_zone_name(time: f64, context: &Context) -> JsResult<String> {
    let locale = default_locale(context.intl_provider().locale_canonicalizer()?);
    let moment = moment(time, &context.time_zone(), context)?;
    zone_name(ZoneStyle::SpecificLong, &moment, (&locale).into(), context)
}

impl DateFormat {
    pub(crate) fn new(
        locale: Locale,
        mut preferences: DateTimeFormatterPreferences,
        hour12: Option<bool>,
        options: DateOptions,
        context: &Context,
    ) -> JsResult<Self> {
        preferences.locale_preferences = (&locale).into();
        preferences.hour_cycle = match hour12 {
            Some(true) if locale.id.language.as_str() == "ja" => Some(HourCycle::H11),
            Some(true) => Some(HourCycle::H12),
            Some(false) => Some(HourCycle::H23),
            None => preferences.hour_cycle,
        };
        let formatters = Vec::new();
        let mut format = Self {
            locale,
            preferences,
            options,
            ends_at_24: false,
            shortens_month: false,
            formatters,
        };
        let mut date = format.date_fields();
        if matches!(format.options.fields.month, Some("short" | "narrow")) {
            let sample = format.sample(date.clone(), context)?;
            let month = sample.list.iter().find(|part| part.kind == "month");
            format.shortens_month = month
                .is_some_and(|month| month.text.chars().all(char::is_numeric))
                && sample.list.iter().all(|part| !part.text.ends_with(['月', '월']));
            if format.shortens_month {
                date.length = Some(Length::Long);
            }
        }
        let mut time = FieldSetBuilder::new();
        time.time_precision = format.time_precision();
        let sets = match (date.date_fields, time.time_precision) {
            (None, _) => vec![time],
            (Some(fields), Some(_)) if fields.is_calendar_period() || format.shortens_month => {
                vec![date, time]
            }
            (_, precision) => {
                date.time_precision = precision;
                vec![date]
            }
        };
        for set in sets {
            format.formatters.push(format.formatter(set, context)?);
        }
        Ok(format)
    }

    fn formatter(
        &self,
        set: FieldSetBuilder,
        context: &Context,
    ) -> JsResult<DateTimeFormatter<CompositeFieldSet>> {
        let provider = context.intl_provider().erased_provider();
        let set = set.build_composite().map_err(failure)?;
        DateTimeFormatter::try_new_with_buffer_provider(provider, self.preferences, set)
            .map_err(failure)
    }

    fn sample(&self, set: FieldSetBuilder, context: &Context) -> JsResult<Parts> {
        Ok(Parts::of(&self.formatter(set, context)?.format(&moment(0.0, &Zone::Utc, context)?)))
    }

    fn date_fields(&self) -> FieldSetBuilder {
        let Fields { weekday, era, year, month, day, .. } = self.options.fields;
        let mut set = FieldSetBuilder::new();
        if let Some(style) = self.options.date_style {
            set.date_fields =
                Some(if style == "full" { DateFields::YMDE } else { DateFields::YMD });
            set.length = Some(length(style));
            let is_whole = fact(&self.locale, &format!("{style} year")) == NUMERIC;
            set.year_style = is_whole.then_some(YearStyle::Full);
            return set;
        }
        let has_day = day.is_some() || weekday.is_some();
        set.date_fields = match (year.is_some(), month.is_some(), has_day, weekday.is_some()) {
            (false, false, false, _) => return set,
            (true, _, _, true) => Some(DateFields::YMDE),
            (true, _, true, _) => Some(DateFields::YMD),
            (true, true, ..) => Some(DateFields::YM),
            (true, ..) => Some(DateFields::Y),
            (_, true, _, true) => Some(DateFields::MDE),
            (_, true, true, _) => Some(DateFields::MD),
            (_, true, ..) => Some(DateFields::M),
            (.., true) => Some(if day.is_some() { DateFields::DE } else { DateFields::E }),
            _ => Some(DateFields::D),
        };
        set.length = Some(match month {
            Some("long") => Length::Long,
            Some("short" | "narrow") => Length::Medium,
            _ => Length::Short,
        });
        set.year_style =
            year.map(|_| if era.is_some() { YearStyle::WithEra } else { YearStyle::Full });
        set
    }

    fn time_precision(&self) -> Option<TimePrecision> {
        let fields = &self.options.fields;
        Some(match (self.options.time_style, fields.fraction_digits) {
            (Some("short"), _) => TimePrecision::Minute,
            (Some(_), _) => TimePrecision::Second,
            (_, Some(digits)) => TimePrecision::Subsecond(SubsecondDigits::try_from_int(digits)?),
            _ if fields.second.is_some() => TimePrecision::Second,
            _ if fields.minute.is_some() => TimePrecision::Minute,
            _ if fields.has_time() => TimePrecision::Hour,
            _ => return None,
        })
    }

    /// Formats a time in milliseconds since the epoch.
    pub(crate) fn format(&self, time: f64, context: &Context) -> JsResult<Parts> {
        if self.options.fields.day_period.is_some() {
            return Err(unsupported("The option dayPeriod", &self.locale));
        }
        self.parts(time_clip(time), context)
    }

    fn parts(&self, time: f64, context: &Context) -> JsResult<Parts> {
        if time.is_nan() {
            return Err(JsNativeError::range().with_message("Invalid time value").into());
        }
        let moment = moment(time, &self.options.zone, context)?;
        let mut parts = Parts::default();
        for formatter in &self.formatters {
            parts.push(LITERAL, if parts.list.is_empty() { "" } else { ", " });
            parts.extend(&Parts::of(&formatter.format(&moment)).list);
        }
        self.adjust(parts, &moment, context)
    }

    fn hour_cycle(&self, context: &Context) -> JsResult<&'static str> {
        if self.ends_at_24 {
            return Ok("h24");
        } else if let Some(cycle) = self.preferences.hour_cycle {
            return Ok(cycle.as_str());
        }
        let mut hour = FieldSetBuilder::new();
        hour.time_precision = Some(TimePrecision::Hour);
        let has_period =
            self.sample(hour, context)?.list.iter().any(|part| part.kind == "dayPeriod");
        Ok(if has_period { "h12" } else { "h23" })
    }

    pub(crate) fn resolved_options(&self, context: &mut Context) -> JsResult<JsValue> {
        let DateOptions { zone, fields, date_style, time_style } = &self.options;
        let shows_hour = fields.hour.or(*time_style).is_some();
        let hour_cycle = shows_hour.then(|| self.hour_cycle(context)).transpose()?;
        let sample = self.parts(3_600_000.0 - f64::from(zone.offset_at(0.0)) * 1000.0, context)?;
        let shown = |kind: &str, asked: Choice| {
            let part = sample.list.iter().find(|part| part.kind == kind);
            let is_padded = part.is_some_and(|part| part.text.chars().count() == 2);
            (if asked == NUMERIC && is_padded { TWO_DIGIT } else { asked }).map(text)
        };
        let calendar =
            self.preferences.calendar_algorithm.map_or("gregory", |calendar| calendar.as_str());
        let numbering = self.preferences.numbering_system;
        let entries = [
            ("locale", Some(text(&self.locale.to_string()))),
            ("calendar", Some(text(calendar))),
            (
                "numberingSystem",
                Some(text(numbering.as_ref().map_or("latn", |system| system.as_str()))),
            ),
            ("timeZone", Some(text(&zone.identifier()))),
            ("hourCycle", hour_cycle.map(text)),
            ("hour12", hour_cycle.map(|cycle| matches!(cycle, "h11" | "h12").into())),
            ("weekday", fields.weekday.map(text)),
            ("era", fields.era.map(text)),
            ("year", fields.year.map(text)),
            ("month", shown("month", fields.month)),
            ("day", shown("day", fields.day)),
            ("dayPeriod", fields.day_period.map(text)),
            ("hour", shown("hour", fields.hour)),
            ("minute", shown("minute", fields.minute)),
            ("second", shown("second", fields.second)),
            ("fractionalSecondDigits", fields.fraction_digits.map(Into::into)),
            ("timeZoneName", fields.zone_name.map(text)),
            ("dateStyle", date_style.map(text)),
            ("timeStyle", time_style.map(text)),
        ];
        record(entries, context)
    }
}

fn length(style: &str) -> Length {
    match style {
        "short" => Length::Short,
        "medium" => Length::Medium,
        _ => Length::Long,
    }
}
