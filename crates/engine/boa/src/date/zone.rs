//! Time zones, from the database in the executable, so that `Date`, `Intl` and `Temporal` agree.

use std::env;

use timezone_provider::experimental_tzif::ZeroCompiledTzdbProvider as Database;
use timezone_provider::provider::{TimeZoneId, TimeZoneProvider};

use crate::Context;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Zone {
    Utc,
    Named(TimeZoneId),
    /// Seconds east of Greenwich.
    Fixed(i32),
}

impl Zone {
    pub(crate) fn named(name: &str) -> Option<Self> {
        if name.eq_ignore_ascii_case("UTC") {
            return Some(Self::Utc);
        }
        let database = Database::default();
        let id = database.get(name.as_bytes()).ok()?;
        let canonical = database.identifier(database.canonicalized(id).ok()?).ok()?;
        let is_utc = matches!(&*canonical, "UTC" | "Etc/UTC" | "Etc/GMT" | "GMT");
        Some(if is_utc { Self::Utc } else { Self::Named(id) })
    }

    /// Reads `+HH`, `+HHMM` or `+HH:MM`.
    pub(crate) fn from_offset(text: &str) -> Option<Self> {
        let (sign, digits) = split_sign(text)?;
        let (hours, minutes) = digits.split_at_checked(2)?;
        let minutes =
            if minutes.is_empty() { "00" } else { minutes.strip_prefix(':').unwrap_or(minutes) };
        Self::fixed(sign, hours, Some(minutes).filter(|minutes| minutes.len() == 2)?)
    }

    fn fixed(sign: i32, hours: &str, minutes: &str) -> Option<Self> {
        let below = |text: &str, limit| {
            text.parse()
                .ok()
                .filter(|number: &i32| *number < limit && !text.starts_with(['+', '-']))
        };
        Some(Self::Fixed(sign * (below(hours, 24)? * 3600 + below(minutes, 60)? * 60)))
    }

    /// Reads a value of `TZ`: a name, a path in the system's database, or the likes of `JST-9`.
    fn from_setting(setting: &str) -> Self {
        let setting = setting.trim_start_matches(':');
        let name = setting.rsplit_once("zoneinfo/").map_or(setting, |(_, name)| name);
        let posix = || {
            let offset = name.trim_start_matches(char::is_alphabetic);
            let (west, offset) = split_sign(offset).unwrap_or((1, offset));
            let (hours, minutes) = offset.split_once(':').unwrap_or((offset, "0"));
            Self::fixed(-west, hours, minutes)
        };
        Self::named(name).or_else(posix).unwrap_or(Self::Utc)
    }

    fn of_system() -> Self {
        let setting = env::var("TZ").ok().or_else(|| iana_time_zone::get_timezone().ok());
        setting.map_or(Self::Utc, |setting| Self::from_setting(&setting))
    }

    /// The IANA name, if there is one.
    pub(crate) fn name(&self) -> Option<String> {
        match *self {
            Self::Utc => Some("UTC".into()),
            Self::Named(id) => Database::default().identifier(id).ok().map(String::from),
            Self::Fixed(_) => None,
        }
    }

    /// The name, or else the offset.
    pub(crate) fn identifier(&self) -> String {
        self.name().unwrap_or_else(|| {
            let minutes = self.offset_at(0.0) / 60;
            let sign = if minutes < 0 { '-' } else { '+' };
            format!("{sign}{:02}:{:02}", minutes.abs() / 60, minutes.abs() % 60)
        })
    }

    /// Seconds east of Greenwich at `time`, in milliseconds since the epoch.
    pub(crate) fn offset_at(&self, time: f64) -> i32 {
        match *self {
            Self::Utc => 0,
            Self::Fixed(seconds) => seconds,
            Self::Named(id) => {
                let nanoseconds = i128::from((time / 1000.0).floor() as i64) * 1_000_000_000;
                let offset = Database::default()
                    .transition_nanoseconds_for_utc_epoch_nanoseconds(id, nanoseconds);
                offset.map_or(0, |offset| offset.0 as i32)
            }
        }
    }

    /// The time at which clocks here read `local`. If they did so twice or never, it is reckoned
    /// by the offset before the change.
    pub(crate) fn to_utc(self, local: f64) -> f64 {
        const DAY: f64 = 86_400_000.0;
        let shift = |time: f64| f64::from(self.offset_at(time)) * 1000.0;
        let (before, after) = (shift(local - DAY), shift(local + DAY));
        let is_after =
            before != after && shift(local - before) != before && shift(local - after) == after;
        local - if is_after { after } else { before }
    }
}

fn split_sign(text: &str) -> Option<(i32, &str)> {
    text.strip_prefix('+').map(|rest| (1, rest)).or_else(|| Some((-1, text.strip_prefix('-')?)))
}

impl Context {
    /// Sets the local time zone from a value of `TZ`, such as `Europe/Paris`. An unknown one means
    /// UTC. With `None`, the process's `TZ` or the system decides, as it does at first.
    pub fn set_time_zone(&mut self, setting: Option<&str>) {
        self.time_zone = setting.map(Zone::from_setting).map(Into::into).unwrap_or_default();
    }

    pub(crate) fn time_zone(&self) -> Zone {
        *self.time_zone.get_or_init(Zone::of_system)
    }
}
