//! What a worker says of its file. The runner's `command_report.js` and the search write it.

use std::path::PathBuf;

use jsrun::TestSettings;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Record {
    /// A test that a listing has met, with the verdict `Skip` if it would not run.
    Found(Test),
    Start(Test),
    End(Test),
    /// All tests have ended.
    Done {
        has_timers: bool,
    },
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Test {
    /// With those of its suites.
    pub name: String,
    /// What `--only` calls it. A failure outside the tests has none.
    pub key: Option<String>,
    /// The file that was loading when it was defined, if its worker loads several.
    pub file: Option<PathBuf>,
    /// Whether it ran with its project's other files loaded.
    pub needs_all_files: bool,
    /// Where it is defined.
    pub place: Option<Place>,
    pub verdict: Verdict,
    pub millis: f64,
    pub error: Option<Failure>,
    pub notes: Vec<String>,
    /// What was printed since the test before it ended.
    pub output: String,
    pub search: Option<Search>,
    pub replay: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    Flaky,
    #[default]
    Fail,
    Pass,
    Skip,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Place {
    pub file: PathBuf,
    pub line: usize,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Failure {
    pub message: String,
    pub stack: Vec<Place>,
    /// What was expected and what came, if the message does not show how they differ.
    pub values: Option<[String; 2]>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Search {
    pub runs: usize,
    pub complete: bool,
    /// Why it is not complete, a clause each.
    pub gaps: Vec<String>,
    /// The simplest schedule that fails.
    pub schedule: Option<String>,
    /// What makes a flaky test fail.
    pub reason: Option<String>,
}

impl Verdict {
    pub fn is_bad(self) -> bool {
        matches!(self, Self::Flaky | Self::Fail)
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self { message, ..Self::default() }
    }
}

impl Record {
    pub fn line(&self) -> serde_json::Result<String> {
        Ok(format!("{}{}\n", TestSettings::RECORD_MARK, serde_json::to_string(self)?))
    }
}

/// The most that is kept of what one test prints.
const MOST_OUTPUT: usize = 1 << 20;

/// All that a run of a test file has said.
#[derive(Default)]
pub(super) struct Transcript {
    pub found: Vec<Test>,
    /// The tests that have started and not ended.
    pub running: Vec<Test>,
    pub ended: Vec<Test>,
    /// What has been printed since a test last ended.
    pub output: String,
    pub is_done: bool,
    pub has_timers: bool,
}

impl Transcript {
    pub fn of(output: &str) -> Self {
        let mut transcript = Self::default();
        output.split_inclusive('\n').for_each(|line| _ = transcript.read(line));
        transcript
    }

    /// Takes a line of output, and says whether it held a record.
    pub fn read(&mut self, line: &str) -> bool {
        let parts = line.split_once(TestSettings::RECORD_MARK);
        let parts = parts.and_then(|(text, json)| Some((text, serde_json::from_str(json).ok()?)));
        self.output += parts.as_ref().map_or(line, |parts| parts.0);
        if self.output.len() > 2 * MOST_OUTPUT {
            self.output.drain(..self.output.floor_char_boundary(self.output.len() - MOST_OUTPUT));
        }
        let Some((_, record)) = parts else { return false };
        match record {
            Record::Found(test) => self.found.push(test),
            Record::Start(test) => self.running.push(test),
            Record::End(mut test) => {
                self.running.retain(|running| running.key != test.key);
                if test.verdict != Verdict::Skip {
                    test.output += &std::mem::take(&mut self.output);
                }
                self.ended.push(test);
            }
            Record::Done { has_timers } => (self.is_done, self.has_timers) = (true, has_timers),
        }
        true
    }

    /// Whether the file has shown no sign of using the runner.
    pub fn is_plain(&self) -> bool {
        !self.is_done && self.found.is_empty() && self.running.is_empty() && self.ended.is_empty()
    }
}
