//! Durations and dates as people type them.

use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

/// Longer than any date that JavaScript can hold, and short enough never to overflow a clock.
const LONGEST: Duration = Duration::from_secs(300_000 * 366 * 86_400);

pub fn duration(text: &str) -> Result<Duration, String> {
    // humantime reads a capital M as months, which nobody means here.
    match humantime::parse_duration(&text.to_lowercase().replace(", ", " ")) {
        Ok(duration) if duration <= LONGEST => Ok(duration),
        Ok(_) => Err("the longest duration is 300,000 years".into()),
        Err(_) => {
            Err("expected a duration with its unit, such as 500ms, 1.5s, 2h or \"1h 30m\"".into())
        }
    }
}

/// A duration of at most a minute, in milliseconds.
pub fn whole_millis(text: &str) -> Result<u32, String> {
    let given = duration(text)?;
    let fits = given <= Duration::from_secs(60) && given.subsec_nanos() % 1_000_000 == 0;
    let problem = "expected whole milliseconds up to a minute, such as 5ms";
    fits.then_some(given.as_millis() as u32).ok_or(problem.into())
}

/// Bytes. As with memory everywhere, a megabyte is 2²⁰.
pub fn size(text: &str) -> Result<u64, String> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text.trim()).ok();
    bytes
        .filter(|&bytes| bytes >= 32 << 20)
        .ok_or("expected a size from 32MB up, such as 512MB or 2GB".into())
}

/// Milliseconds since the Unix epoch. A date with no offset is in UTC, the same on every machine.
pub fn date(text: &str) -> Result<i64, String> {
    let text = text.trim();
    let instant = (text.parse::<Timestamp>())
        .or_else(|_| TimeZone::UTC.to_timestamp(text.parse::<DateTime>()?));
    instant.map(Timestamp::as_millisecond).map_err(|_| {
        "expected a date such as 2030-01-01, \"2030-01-01 09:30\" or 2030-01-01T09:30:00+02:00"
            .into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_durations_as_people_type_them() {
        let cases = [
            ("500ms", 500),
            ("1.5s", 1500),
            ("2h", 7_200_000),
            ("1h 30m", 5_400_000),
            ("1h30m", 5_400_000),
            ("2 Minutes", 120_000),
            ("1M", 60_000),
            ("0", 0),
        ];
        for (text, millis) in cases {
            assert_eq!(duration(text), Ok(Duration::from_millis(millis)), "{text}");
        }
        for text in ["", "5", "soon", "-1s", "1,5s"] {
            assert!(duration(text).unwrap_err().contains("500ms"), "{text}");
        }
    }

    #[test]
    fn reads_dates_as_people_type_them() {
        for text in
            ["2030-01-01", "2030-01-01 00:00", "2030-01-01T00:00:00.000Z", "2030-01-01T02:00+02:00"]
        {
            assert_eq!(date(text), Ok(1_893_456_000_000), "{text}");
        }
        for text in ["", "01/02/2030", "2030-02-30", "tomorrow"] {
            assert!(date(text).unwrap_err().contains("2030-01-01"), "{text}");
        }
    }
}
