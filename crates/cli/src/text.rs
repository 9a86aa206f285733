//! Text on its way to a terminal. `anstream` drops the styles where there is none.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const CYAN: Style = AnsiColor::Cyan.on_default();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default();
pub(crate) const MAGENTA: Style = AnsiColor::Magenta.on_default();
pub(crate) const RED: Style = AnsiColor::Red.on_default();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default();

pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// One line of a user's text, with whatever would steer the terminal or hide in it spelled out.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders || character == '\u{feff}' {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// A word for a shell. What cannot be shown as it is goes into `$'…'`, byte by byte.
pub(crate) fn quoted(word: &str) -> String {
    match shlex::try_quote(word) {
        Ok(quoted) if printable(word) == word => quoted.into(),
        _ => format!("$'{}'", word.as_bytes().escape_ascii()),
    }
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub(crate) fn say(line: &str) {
    writeln!(io::stderr(), "{line}").ok();
}

/// Such as `1 timer` or `2 timers`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Whole milliseconds, in larger units once those are easier to read.
pub(crate) fn time(time: Duration) -> String {
    let millis = time.as_millis() as u64;
    if millis < 10_000 {
        return format!("{millis} ms");
    }
    let units =
        [(millis / 86_400_000, "d"), (millis / 3_600_000 % 24, "h"), (millis / 60_000 % 60, "m")];
    let mut parts: Vec<_> =
        units.iter().filter(|part| part.0 > 0).map(|(n, unit)| format!("{n}{unit}")).collect();
    if !millis.is_multiple_of(60_000) {
        parts.push(format!("{}s", (millis % 60_000) as f64 / 1000.0));
    }
    parts.join(" ")
}
