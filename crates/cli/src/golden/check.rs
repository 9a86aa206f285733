//! Judges or records one case.

use std::io;
use std::time::Duration;

use super::diff::{self, note};
use super::files::about;
use super::{Case, Exit, Expectation, Run, Subject};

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
        let limit = self.limit_for(&self.subject, &golden);
        let runs = self.subject.runs(case.script(), limit)?;
        let faults: String = runs.iter().map(|run| golden.faults(run, limit)).collect();
        Ok(if faults.is_empty() { Verdict::Passed } else { Verdict::Failed(faults) })
    }

    fn try_update(&self, case: &Case) -> io::Result<Verdict> {
        let old = Golden::read(case)?;
        let source = self.reference.as_ref().unwrap_or(&self.subject);
        let runs = self.record(source, case, &old)?;
        let new = old.updated(&runs);
        if new == old {
            return Ok(Verdict::Passed);
        }
        let used_to_end =
            !old.expectation.alternatives.is_empty() && !old.expectation.may_never_end();
        if used_to_end && new.expectation.may_never_end() {
            let advice = "it used to end but reached the time limit; raise --timeout, or empty this file if it is meant to be endless";
            return Err(about(&case.out_file(), advice));
        }
        for other in case.namesakes() {
            if new.updated(&self.record(source, &other, &new)?) != new {
                let other = other.script().display();
                let advice = format!(
                    "{other} shares this file but prints something else; rename one of the two"
                );
                return Err(about(&case.out_file(), advice));
            }
        }
        // It may be somebody's log, unless it goes with a recording and some of it still holds.
        let is_stale = new.needles != old.needles;
        let still_holds = new.needles.iter().any(|needle| !needle.is_empty());
        let foreign = || {
            let advice = "it has lines that are not in standard error, and may be no golden file; edit, move or delete it";
            Err(about(&case.err_file(), advice))
        };
        if is_stale && still_holds && old.expectation.alternatives.is_empty() {
            return foreign();
        }
        if new.expectation != old.expectation {
            case.save_expectation(&new.expectation)?;
        }
        if is_stale {
            if !still_holds {
                return foreign();
            }
            case.save_needles(&new.needles)?;
        }
        let limit = self.limit_for(source, &old);
        let mut changes: String = runs.iter().map(|run| old.faults(run, limit)).collect();
        let count = |golden: &Golden| golden.expectation.alternatives.len();
        if let dropped @ 1.. = count(&old).saturating_sub(count(&new)) {
            changes += &note(&format!("alternatives dropped, as none matched: {dropped}"));
        }
        Ok(Verdict::Updated(changes))
    }

    /// Runs that later ones can be held to.
    fn record(&self, source: &Subject, case: &Case, old: &Golden) -> io::Result<Vec<Run>> {
        let limit = self.limit_for(source, old);
        let runs = source.runs(case.script(), limit)?;
        let newly_endless = |Run { outcome, .. }: &Run| {
            outcome.exit == Exit::Never && !old.expectation.allows(outcome)
        };
        if source.explores || !runs.iter().any(newly_endless) {
            Ok(runs)
        } else if limit < NEVER {
            Err(io::Error::other(format!("still running at the time limit of {limit:?}")))
        } else {
            // What comes in half the time will be there at the end of a later, slower run.
            source.runs(case.script(), NEVER / 2)
        }
    }

    /// A search finds out for itself which runs never end, and its limit is that of them all.
    fn limit_for(&self, source: &Subject, golden: &Golden) -> Duration {
        if golden.expectation.may_never_end() && !source.explores { NEVER } else { self.limit }
    }
}

impl Golden {
    fn read(case: &Case) -> io::Result<Self> {
        Ok(Self { expectation: case.expectation()?.unwrap_or_default(), needles: case.needles()? })
    }

    fn updated(&self, runs: &[Run]) -> Self {
        let outcomes: Vec<_> = runs.iter().map(|run| &run.outcome).collect();
        let found = |needle: &&String| runs.iter().all(|run| run.stderr.contains(*needle));
        Self {
            expectation: self.expectation.updated(&outcomes),
            needles: self.needles.iter().filter(found).cloned().collect(),
        }
    }

    /// What is wrong with `run`, if anything.
    fn faults(&self, Run { outcome, stderr, schedule }: &Run, limit: Duration) -> String {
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
