//! The format of a `.out` file.

use std::fmt;

use super::wildcards::{self, WILDCARD};

const SEPARATOR: &str = "--- or ---\n";
const EXIT: &str = "exit: ";
pub(super) const BOM: char = '\u{feff}';

/// How a script ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// With this code, or killed by the signal with the opposite number.
    Code(i32),
    /// It was still running at its time limit.
    Never,
}

/// What a script printed and how it ended. In an [`Expectation`] the text may hold wildcards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// Its standard output.
    pub stdout: String,
    /// Its end.
    pub exit: Exit,
}

/// The outcomes that a script may have. Displaying it gives the text of its `.out` file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Expectation {
    pub(super) alternatives: Vec<Outcome>,
    /// Whether the file's lines end in CRLF, which an update keeps.
    pub(super) crlf: bool,
}

/// Why a text is no `.out` file.
#[derive(Debug, PartialEq, Eq)]
pub struct Malformed {
    line: usize,
    found: String,
}

impl Outcome {
    /// Whether `actual` fits this pattern.
    pub fn allows(&self, actual: &Outcome) -> bool {
        self.exit == actual.exit
            && match self.exit {
                Exit::Code(_) => wildcards::matches_all(&self.stdout, &actual.stdout),
                Exit::Never => wildcards::matches_start(&self.stdout, &actual.stdout),
            }
    }

    /// A pattern that allows `stdout` and survives being written to a file.
    pub(super) fn escaped(stdout: &str, exit: Exit) -> Self {
        let harmless = format!("{}{WILDCARD}\n", SEPARATOR.trim_end());
        Self { stdout: stdout.replace(SEPARATOR, &harmless), exit }
    }

    fn parse(block: &str) -> Option<Self> {
        let (stdout, exit) = block.rsplit_once(EXIT)?;
        let exit = match exit.trim() {
            "never" => Exit::Never,
            code => Exit::Code(code.parse().ok()?),
        };
        Some(Self { stdout: stdout.to_owned(), exit })
    }
}

impl Expectation {
    /// Reads the text of a `.out` file.
    pub fn parse(text: &str) -> Result<Self, Malformed> {
        let text = text.strip_prefix(BOM).unwrap_or(text);
        // The last line break is the file's own. Any other may be a script's "\r\n".
        let crlf = text.rsplit_once('\n').is_some_and(|(before, _)| before.ends_with('\r'));
        let text = if crlf { text.replace("\r\n", "\n") } else { text.to_owned() };

        let mut alternatives = Vec::new();
        let mut first_line = 1;
        for block in text.split(SEPARATOR) {
            alternatives.push(Outcome::parse(block).ok_or_else(|| {
                let (index, last) = block.trim_end().lines().enumerate().last().unwrap_or((0, ""));
                Malformed { line: first_line + index, found: last.chars().take(60).collect() }
            })?);
            first_line += block.matches('\n').count() + 1;
        }
        Ok(Self { alternatives, crlf })
    }

    /// Whether some alternative fits `actual`.
    pub fn allows(&self, actual: &Outcome) -> bool {
        self.alternatives.iter().any(|alternative| alternative.allows(actual))
    }

    pub(super) fn may_never_end(&self) -> bool {
        self.alternatives.iter().any(|alternative| alternative.exit == Exit::Never)
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "{EXIT}{code}"),
            Self::Never => write!(f, "{EXIT}never"),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}{}", self.stdout, self.exit)
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let blocks: Vec<_> = self.alternatives.iter().map(Outcome::to_string).collect();
        let text = blocks.join(SEPARATOR);
        if text.starts_with(BOM) {
            // Reading drops one, and this one is the script's.
            write!(f, "{BOM}")?;
        }
        f.write_str(&if self.crlf { text.replace('\n', "\r\n") } else { text })
    }
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, found } = self;
        write!(f, "line {line}: expected a last line `exit: N` or `exit: never`, found {found:?}")
    }
}

impl std::error::Error for Malformed {}
