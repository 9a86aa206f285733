//! The options of `Intl.DateTimeFormat` that say which fields to show, and how.

use super::choice;
use crate::builtins::intl::date_time_format::{FormatDefaults, FormatType};
use crate::builtins::intl::options::get_number_option;
use crate::date::Zone;
use crate::{Context, JsNativeError, JsObject, JsResult, js_string};

/// An option's value as a script writes it.
pub(super) type Choice = Option<&'static str>;

pub(super) const NUMERIC: Choice = Some("numeric");
pub(super) const TWO_DIGIT: Choice = Some("2-digit");

#[derive(Clone, Debug, Default)]
pub(super) struct Fields {
    pub(super) weekday: Choice,
    pub(super) era: Choice,
    pub(super) year: Choice,
    pub(super) month: Choice,
    pub(super) day: Choice,
    pub(super) day_period: Choice,
    pub(super) hour: Choice,
    pub(super) minute: Choice,
    pub(super) second: Choice,
    pub(super) fraction_digits: Option<u8>,
    pub(super) zone_name: Choice,
}

impl Fields {
    pub(super) fn has_date(&self) -> bool {
        self.weekday.or(self.year).or(self.month).or(self.day).is_some()
    }

    pub(super) fn has_time(&self) -> bool {
        self.day_period.or(self.hour).or(self.minute).or(self.second).is_some()
            || self.fraction_digits.is_some()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct DateOptions {
    pub(super) zone: Zone,
    pub(super) fields: Fields,
    pub(super) date_style: Choice,
    pub(super) time_style: Choice,
}

impl DateOptions {
    /// Reads the options from `timeZone` on, in the specification's order.
    pub(crate) fn read(
        options: &JsObject,
        required: FormatType,
        defaults: FormatDefaults,
        context: &mut Context,
    ) -> JsResult<Self> {
        const NAMES: &[&str] = &["narrow", "short", "long"];
        const DIGITS: &[&str] = &["2-digit", "numeric"];
        const STYLES: &[&str] = &["full", "long", "medium", "short"];
        const ZONE_NAMES: &[&str] =
            &["short", "long", "shortOffset", "longOffset", "shortGeneric", "longGeneric"];
        let read = |name, allowed: &[&'static str], context: &mut Context| {
            choice(options, name, allowed, "DateTimeFormat", context)
        };
        let zone = read_zone(options, context)?;
        let fields = Fields {
            weekday: read("weekday", NAMES, context)?,
            era: read("era", NAMES, context)?,
            year: read("year", DIGITS, context)?,
            month: read("month", &[DIGITS, NAMES].concat(), context)?,
            day: read("day", DIGITS, context)?,
            day_period: read("dayPeriod", NAMES, context)?,
            hour: read("hour", DIGITS, context)?,
            minute: read("minute", DIGITS, context)?,
            second: read("second", DIGITS, context)?,
            fraction_digits: get_number_option(
                options,
                js_string!("fractionalSecondDigits"),
                1,
                3,
                context,
            )?,
            zone_name: read("timeZoneName", ZONE_NAMES, context)?,
        };
        read("formatMatcher", &["basic", "best fit"], context)?;
        let date_style = read("dateStyle", STYLES, context)?;
        let time_style = read("timeStyle", STYLES, context)?;
        let mut read = Self { zone, fields, date_style, time_style };
        if date_style.or(time_style).is_some() {
            read.check_styles(required)?;
        } else {
            read.add_defaults(required, defaults);
        }
        Ok(read)
    }

    fn check_styles(&self, required: FormatType) -> JsResult<()> {
        let fields = &self.fields;
        let fault = if fields.has_date()
            || fields.has_time()
            || fields.era.or(fields.zone_name).is_some()
        {
            "Invalid option : option"
        } else if required == FormatType::Date && self.time_style.is_some() {
            "Invalid option : timeStyle"
        } else if required == FormatType::Time && self.date_style.is_some() {
            "Invalid option : dateStyle"
        } else {
            return Ok(());
        };
        Err(JsNativeError::typ().with_message(fault).into())
    }

    fn add_defaults(&mut self, required: FormatType, defaults: FormatDefaults) {
        let fields = &mut self.fields;
        if (required != FormatType::Time && fields.has_date())
            || (required != FormatType::Date && fields.has_time())
        {
            return;
        }
        if defaults != FormatDefaults::Time {
            (fields.year, fields.month, fields.day) = (NUMERIC, NUMERIC, NUMERIC);
        }
        if defaults != FormatDefaults::Date {
            (fields.hour, fields.minute, fields.second) = (NUMERIC, NUMERIC, NUMERIC);
        }
    }
}

fn read_zone(options: &JsObject, context: &mut Context) -> JsResult<Zone> {
    let name = options.get(js_string!("timeZone"), context)?;
    if name.is_undefined() {
        return Ok(context.time_zone());
    }
    let name = name.to_string(context)?.to_std_string_escaped();
    let invalid =
        || JsNativeError::range().with_message(format!("Invalid time zone specified: {name}"));
    Ok(Zone::named(&name).or_else(|| Zone::from_offset(&name)).ok_or_else(invalid)?)
}
