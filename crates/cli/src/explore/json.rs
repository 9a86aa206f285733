//! The report of `jsrun explore --json`, which `jsrun test --explore` also reads.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct JsonReport {
    pub complete: bool,
    pub exhausted: bool,
    pub unvaried: Vec<String>,
    pub runs: usize,
    pub outcomes: Vec<JsonOutcome>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct JsonOutcome {
    pub stdout: String,
    /// A number, or `"never"`.
    pub exit: serde_json::Value,
    pub schedule: String,
    pub reason: String,
    pub stderr: String,
}

impl From<&jsrun::Report> for JsonReport {
    fn from(report: &jsrun::Report) -> Self {
        let outcomes = report.outcomes.iter().map(|found| JsonOutcome {
            stdout: found.stdout.clone(),
            exit: found.exit.map_or("never".into(), Into::into),
            schedule: found.schedule.to_string(),
            reason: found.reason.clone(),
            stderr: found.stderr.clone(),
        });
        Self {
            complete: report.complete,
            exhausted: report.exhausted,
            unvaried: report.unvaried.clone(),
            runs: report.runs,
            outcomes: outcomes.collect(),
        }
    }
}
