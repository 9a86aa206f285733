//! Judges or records one case.

use std::io;
use std::time::Duration;

use super::case::about;
use super::diff::{self, note};
use super::{Case, Exit, Expectation, Output, Subject};

/// `exit: never` means still running after this long.
const NEVER: Duration = Duration::from_secs(2);

/// How cases are run.
#[derive(Clone, Debug)]
pub struct Check {
    /// The program under test.
    pub subject: Subject,
    /// A program whose outputs overrule the golden files.
    pub reference: Option<Subject>,
    /// How long a script may run.
    pub limit: Duration,
}

/// What became of a case. The details are indented lines, styled for `anstream`.
#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It gave what was expected.
    Passed,
    /// Its golden files were rewritten.
    Updated(String),
    /// It gave something else, or could not be run.
    Failed(String),
}

/// The contents of a case's golden files.
#[derive(PartialEq)]
struct Golden {
    expectation: Expectation,
    needles: Vec<String>,
}

impl Check {
    /// The limit when none is given.
    pub const DEFAULT_LIMIT: Duration = Duration::from_secs(20);

    /// Compares what `case` gives with what is expected of it.
    pub fn compare(&self, case: &Case) -> Verdict {
        self.try_compare(case).unwrap_or_else(|error| Verdict::Failed(note(&error.to_string())))
    }

    /// Makes the golden files of `case` fit the reference, or else the subject.
    pub fn update(&self, case: &Case) -> Verdict {
        self.try_update(case).unwrap_or_else(|error| Verdict::Failed(note(&error.to_string())))
    }

    fn try_compare(&self, case: &Case) -> io::Result<Verdict> {
        let mut golden = Golden::read(case)?;
        if let Some(reference) = &self.reference {
            golden = golden.updated(&self.record(reference, case, &golden)?);
        } else if golden.expectation.alternatives.is_empty() {
            return Err(about(&case.out_file(), "nothing is recorded yet; run with --update"));
        }
        let limit = self.limit_for(&golden);
        let outputs = self.subject.outputs(case.script(), limit)?;
        let faults: String = outputs.iter().map(|output| golden.faults(output, limit)).collect();
        Ok(if faults.is_empty() { Verdict::Passed } else { Verdict::Failed(faults) })
    }

    fn try_update(&self, case: &Case) -> io::Result<Verdict> {
        let old = Golden::read(case)?;
        let outputs = self.record(self.reference.as_ref().unwrap_or(&self.subject), case, &old)?;
        let new = old.updated(&outputs);
        if new == old {
            return Ok(Verdict::Passed);
        }
        let used_to_end =
            !old.expectation.alternatives.is_empty() && !old.expectation.may_never_end();
        if used_to_end && new.expectation.may_never_end() {
            let advice = "it used to end but reached the time limit; raise --timeout, or empty this file if it is meant to be endless";
            return Err(about(&case.out_file(), advice));
        }
        if new.expectation != old.expectation {
            case.save_expectation(&new.expectation)?;
        }
        if new.needles != old.needles {
            case.save_needles(&new.needles)?;
        }
        let limit = self.limit_for(&old);
        let mut changes: String = outputs.iter().map(|output| old.faults(output, limit)).collect();
        let count = |golden: &Golden| golden.expectation.alternatives.len();
        if let dropped @ 1.. = count(&old).saturating_sub(count(&new)) {
            changes += &note(&format!("alternatives dropped, as none matched: {dropped}"));
        }
        Ok(Verdict::Updated(changes))
    }

    /// Outputs that later runs can be held to.
    fn record(&self, source: &Subject, case: &Case, old: &Golden) -> io::Result<Vec<Output>> {
        let limit = self.limit_for(old);
        let outputs = source.outputs(case.script(), limit)?;
        let newly_endless = |Output { outcome, .. }: &Output| {
            outcome.exit == Exit::Never && !old.expectation.allows(outcome)
        };
        if !outputs.iter().any(newly_endless) {
            Ok(outputs)
        } else if limit < NEVER {
            Err(io::Error::other(format!("still running at the time limit of {limit:?}")))
        } else {
            // What comes in half the time will be there at the end of a later, slower run.
            source.outputs(case.script(), NEVER / 2)
        }
    }

    fn limit_for(&self, golden: &Golden) -> Duration {
        if golden.expectation.may_never_end() { NEVER } else { self.limit }
    }
}

impl Golden {
    fn read(case: &Case) -> io::Result<Self> {
        Ok(Self { expectation: case.expectation()?.unwrap_or_default(), needles: case.needles()? })
    }

    fn updated(&self, outputs: &[Output]) -> Self {
        let outcomes: Vec<_> = outputs.iter().map(|output| &output.outcome).collect();
        let found = |needle: &&String| outputs.iter().all(|output| output.stderr.contains(*needle));
        Self {
            expectation: self.expectation.updated(&outcomes),
            needles: self.needles.iter().filter(found).cloned().collect(),
        }
    }

    /// What is wrong with `output`, if anything.
    fn faults(&self, Output { outcome, stderr, schedule }: &Output, limit: Duration) -> String {
        let mut faults = String::new();
        if !self.expectation.allows(outcome) {
            if outcome.exit == Exit::Never && !self.expectation.may_never_end() {
                faults += &note(&format!("still running at the time limit of {limit:?}"));
            }
            faults += &diff::render(&self.expectation, outcome);
        }
        for needle in self.needles.iter().filter(|needle| !stderr.contains(*needle)) {
            faults += &note(&format!("missing from standard error: {needle}"));
        }
        if !faults.is_empty() {
            faults += &diff::render_stderr(stderr);
            faults.extend(
                schedule
                    .iter()
                    .map(|schedule| note(&format!("to see it again: --replay={schedule}"))),
            );
        }
        faults
    }
}
