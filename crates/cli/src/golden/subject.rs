//! Which outputs does a script give?

use std::ffi::OsString;
use std::io;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::{Exit, Outcome, child};
use crate::explore::JsonReport;
use crate::text::{printable, say};

/// How long a search may take past its limit, to finish the runs that it has begun.
const SEARCH_GRACE: Duration = Duration::from_secs(30);

/// One way in which a script ran.
#[derive(Clone, Debug)]
pub struct Run {
    /// What its `.out` file describes.
    pub outcome: Outcome,
    /// What its `.err` file describes.
    pub stderr: String,
    /// The schedule that gives it, if a search found it.
    pub schedule: Option<String>,
}

/// A program that runs scripts: jsrun, or a reference such as Node.
#[derive(Clone, Debug)]
pub struct Subject {
    program: PathBuf,
    options: Vec<OsString>,
    pub(super) explores: bool,
}

impl Subject {
    /// `program` will get `options`, then the name of a script.
    pub fn new(
        program: impl Into<PathBuf>,
        options: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        Self {
            program: program.into(),
            options: options.into_iter().map(Into::into).collect(),
            explores: false,
        }
    }

    /// The same for a jsrun that is to find every output of each script.
    pub fn exploring(
        program: impl Into<PathBuf>,
        options: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        Self { explores: true, ..Self::new(program, options) }
    }

    /// Reads a program's path, or a command line such as `deno run -A`.
    pub(crate) fn parse(line: &str) -> Result<Self, String> {
        let words = if Path::new(line).is_file() { None } else { shlex::split(line) };
        let words = words.unwrap_or_else(|| vec![line.to_owned()]);
        let (program, options) = words.split_first().ok_or("name a program, such as `node`")?;
        if !program.contains(path::is_separator) {
            return Ok(Self::new(program, options));
        }
        // Scripts run in other folders.
        Ok(Self::new(path::absolute(program).map_err(|error| error.to_string())?, options))
    }

    /// One run of `script`, or one for each output that a search finds, within `limit`.
    pub(super) fn runs(&self, script: &Path, limit: Duration) -> io::Result<Vec<Run>> {
        if self.explores {
            self.explore(script, limit)
        } else {
            Ok(vec![self.run(&[], script, limit)?])
        }
    }

    fn explore(&self, script: &Path, limit: Duration) -> io::Result<Vec<Run>> {
        let timeout = format!("--timeout={}ms", limit.as_millis());
        let search = self.run(&["explore", "--json", &timeout], script, limit + SEARCH_GRACE)?;
        let report: JsonReport = serde_json::from_str(&search.outcome.stdout).map_err(|_| {
            io::Error::other(format!("the search failed: {}", search.stderr.trim()))
        })?;
        if !report.exhausted {
            let (outcomes, runs) = (report.outcomes.len(), report.runs);
            return Err(io::Error::other(format!(
                "the search was incomplete (outcomes: {outcomes}, runs: {runs}); \
                 raise --timeout or --max-runs, or lower --jitter"
            )));
        }
        for clause in &report.unvaried {
            let script = script.display();
            say(&printable(&format!("{script}: the search is incomplete: {clause}")));
        }
        let runs = report.outcomes.into_iter().map(|found| {
            let exit = found.exit.as_i64().map_or(Exit::Never, |code| Exit::Code(code as i32));
            let outcome = Outcome { stdout: found.stdout, exit };
            Run { outcome, stderr: found.stderr, schedule: Some(found.schedule) }
        });
        Ok(runs.collect())
    }

    fn run(&self, subcommand: &[&str], script: &Path, limit: Duration) -> io::Result<Run> {
        child::run(&mut self.command(subcommand, script), limit).map_err(|error| {
            io::Error::new(error.kind(), format!("running {}: {error}", self.program.display()))
        })
    }

    fn command(&self, subcommand: &[&str], script: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.args(subcommand);
        // With "./", a script named like an option is still a script.
        command
            .args(&self.options)
            .arg(Path::new(".").join(script.file_name().unwrap_or_default()));
        if let Some(folder) = script.parent().filter(|folder| !folder.as_os_str().is_empty()) {
            command.current_dir(folder);
        }
        command.envs([("TZ", "UTC"), ("LANG", "en_US.UTF-8"), ("NO_COLOR", "1")]);
        for overruling in ["FORCE_COLOR", "LC_ALL", "LC_MESSAGES", "LANGUAGE"] {
            command.env_remove(overruling);
        }
        command
    }
}
