//! The report of `jsrun test`, in each of its forms.

mod details;
mod formats;
mod progress;
mod text;

use std::io::{self, Write};
use std::path::Path;

use super::record::{Test, Verdict};
use crate::golden;
pub(super) use progress::Progress;
use text::Text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// For people, with failures first
    #[default]
    #[value(alias = "spec")]
    Text,
    /// One object a line, for each test
    Json,
    /// TAP version 13
    Tap,
    /// JUnit XML
    Junit,
}

pub(super) struct Report {
    format: Format,
    pub text: Text,
    /// Each file so far, with its results.
    files: Vec<(String, Vec<Test>)>,
}

impl Report {
    pub fn new(format: Format) -> Self {
        Self { format, text: Text::default(), files: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Adds a golden script, which is one test.
    pub fn script(&mut self, path: &Path, verdict: golden::Verdict) -> io::Result<()> {
        let name = path.to_string_lossy().into_owned();
        let shown = self.text.script(&name, &verdict);
        let test = Test { name: name.clone(), ..Test::default() };
        let test = match verdict {
            golden::Verdict::Failed(details) => Test { error: Some(details.into()), ..test },
            _ => Test { verdict: Verdict::Pass, ..test },
        };
        self.add(name, vec![test], &shown)
    }

    pub fn file(&mut self, path: &Path, tests: Vec<Test>) -> io::Result<()> {
        if tests.is_empty() {
            return Ok(());
        }
        let name = path.to_string_lossy().into_owned();
        let shown = self.text.file(&name, &tests);
        self.add(name, tests, &shown)
    }

    fn add(&mut self, file: String, tests: Vec<Test>, text: &str) -> io::Result<()> {
        let mut out = anstream::stdout().lock();
        match self.format {
            Format::Text => out.write_all(text.as_bytes())?,
            Format::Json => out.write_all(formats::json(&file, &tests).as_bytes())?,
            Format::Tap | Format::Junit => {}
        }
        self.files.push((file, tests));
        Ok(())
    }

    /// Prints the rest, and gives the exit code.
    pub fn finish(self) -> io::Result<u8> {
        let rest = match self.format {
            Format::Text => self.text.ending(&self.files),
            Format::Json => String::new(),
            Format::Tap => formats::tap(&self.files),
            Format::Junit => formats::junit(&self.files),
        };
        anstream::stdout().write_all(rest.as_bytes())?;
        Ok(self.files.iter().flat_map(|file| &file.1).any(|test| test.verdict.is_bad()).into())
    }
}
