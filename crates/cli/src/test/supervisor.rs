//! Starts the worker of a test file, and makes results of what it says and of how it ends.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, thread};

use wait_timeout::ChildExt;

use super::batch::Batch;
use super::find::TestFile;
use super::record::{Test, Transcript, Verdict};
use super::report::Progress;
use super::search;
use crate::explore::Bounds;
use crate::options::Options;
use crate::text::{quoted, time};

/// The real time that one test may take, unless `--timeout` says.
const DEFAULT_LIMIT: Duration = Duration::from_secs(60);
/// How long a search may take past its limit, to finish the runs that it has begun.
const SEARCH_GRACE: Duration = Duration::from_secs(60);
/// A longer line is read in pieces.
const LONGEST_LINE: u64 = 64 << 20;

pub(super) struct Supervisor<'a> {
    pub program: PathBuf,
    pub options: &'a Options,
    pub search: Option<&'a Bounds>,
    pub pattern: Option<String>,
    pub only: Option<String>,
}

impl Supervisor<'_> {
    /// The results of each file's tests. A file that defines none is itself the test.
    pub fn run(&self, batch: &Batch, progress: &Progress) -> Vec<Vec<Test>> {
        let mut transcript = Transcript::default();
        let trouble = match self.watch(batch, &mut transcript, progress) {
            Ok(Some(status)) if status.success() => None,
            Ok(Some(status)) => Some(match status.code() {
                Some(code) => format!("the process exited with code {code}"),
                None => format!("the process was killed by {status}"),
            }),
            Ok(None) => Some(format!("still running after {}; see --timeout", time(self.limit()))),
            Err(error) => Some(format!("cannot run it: {error}")),
        };
        progress.files_ended(batch.files.len());
        let mut results = vec![Vec::new(); batch.files.len()];
        for mut test in self.results(&batch.files[0], transcript, trouble) {
            let index = batch.files.iter().position(|file| Some(&file.whole) == test.file.as_ref());
            let index = index.unwrap_or_default();
            if test.name.is_empty() {
                test.name = batch.files[index].path.to_string_lossy().into();
            }
            test.needs_all_files |= self.search.is_none() && batch.loaded.len() > 1;
            test.replay = test.verdict.is_bad().then(|| self.replay(&batch.files[index], &test));
            results[index].push(test);
        }
        results
    }

    fn results(&self, file: &TestFile, said: Transcript, trouble: Option<String>) -> Vec<Test> {
        let is_plain = said.is_plain();
        let Transcript { mut running, ended: mut tests, output, is_done, .. } = said;
        let is_explained = tests.iter().any(|test| test.verdict.is_bad());
        let mut last = running.pop().unwrap_or_default();
        let problem = match trouble {
            _ if is_plain && !file.is_test && trouble.is_none() && !speaks_tap(&output) => {
                let golden = file.path.with_extension("out");
                format!(
                    "it defines no tests, and {}: nothing is recorded yet; run with --update",
                    golden.display()
                )
            }
            None if is_plain && self.only.is_none() && self.pattern.is_none() => {
                return vec![Test { verdict: Verdict::Pass, output, ..last }];
            }
            None if is_plain || is_done => return tests,
            Some(_) if is_explained && last.key.is_none() => return tests,
            None => "the process exited before its tests had ended".into(),
            Some(trouble) => trouble,
        };
        if last.key.is_some() {
            last.notes.push("any tests after it did not run".into());
        }
        tests.push(Test { error: Some(problem.into()), output, ..last });
        tests
    }

    /// How long a worker may go without starting or ending a test.
    fn limit(&self) -> Duration {
        match self.search {
            Some(_) => self.options.timeout.unwrap_or(search::FILE_BUDGET) + SEARCH_GRACE,
            None => self.options.timeout.unwrap_or(DEFAULT_LIMIT),
        }
    }

    /// Reads a worker's output until it ends, or kills it at the limit and gives no status.
    fn watch(
        &self,
        batch: &Batch,
        transcript: &mut Transcript,
        progress: &Progress,
    ) -> io::Result<Option<ExitStatus>> {
        // With one pipe for both streams, what a test prints stays in its place.
        let (reader, writer) = io::pipe()?;
        let file = &batch.files[0];
        let mut settings = file.config.settings.clone();
        (settings.pattern, settings.only) = (self.pattern.clone(), self.only.clone());
        settings.files.clone_from(&batch.loaded);
        let settings = serde_json::to_vec(&settings)?;
        let mut child = self.command(file)?.stdout(writer.try_clone()?).stderr(writer).spawn()?;
        // A worker that cannot take them has ended, and its output says why.
        child.stdin.take().map(|mut input| input.write_all(&settings).ok());
        let (sender, lines) = mpsc::sync_channel(64);
        thread::spawn(move || {
            let mut reader = BufReader::new(reader);
            loop {
                let mut line = Vec::new();
                let read = reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line);
                if !matches!(read, Ok(1..)) || sender.send(line).is_err() {
                    break;
                }
            }
        });
        let mut since = Instant::now();
        let left = |since: Instant| self.limit().checked_sub(since.elapsed());
        while let Some(Ok(line)) = left(since).map(|left| lines.recv_timeout(left)) {
            let ended = transcript.ended.len();
            if transcript.read(&String::from_utf8_lossy(&line)) {
                since = Instant::now();
                transcript.ended[ended..].iter().for_each(|test| progress.test_ended(test));
            }
        }
        let status = child.wait_timeout(left(since).unwrap_or_default())?;
        if status.is_none() {
            child.kill()?;
            child.wait()?;
        }
        Ok(status)
    }

    fn command(&self, file: &TestFile) -> io::Result<Command> {
        let mut command = Command::new(&self.program);
        command.args(&file.config.flags).args(self.options.for_child()).args(["test", "--worker"]);
        if let Some(bounds) = self.search {
            let timeout = self.options.timeout.map(|it| format!("--timeout={}ms", it.as_millis()));
            command.arg("--explore").args(bounds.for_child()).args(timeout);
        }
        if let Some(root) = &file.project.root
            && !env::current_dir()?.starts_with(root)
        {
            command.current_dir(root);
        }
        command.envs(file.config.variables.iter().cloned()).env_remove("FORCE_COLOR");
        command.arg(&file.whole).stdin(Stdio::piped());
        Ok(command)
    }

    /// The command that runs a test as it failed, ready to paste into a shell.
    fn replay(&self, file: &TestFile, test: &Test) -> String {
        let schedule = test.search.as_ref().and_then(|search| search.schedule.as_ref());
        let schedule = schedule.map(|schedule| format!(" --replay={schedule}")).unwrap_or_default();
        let mut words = self.options.for_child();
        words.extend(test.needs_all_files.then(|| "--all-files".into()));
        words.extend(test.key.iter().flat_map(|key| ["--only".into(), key.clone()]));
        let path = file.path.to_string_lossy();
        words.push(if path.starts_with('-') { format!("./{path}") } else { path.into() });
        words.iter().fold(format!("jsrun test{schedule}"), |line, word| line + " " + &quoted(word))
    }
}

/// As tape and tap do, which report by themselves.
fn speaks_tap(output: &str) -> bool {
    output.lines().any(|line| line.starts_with("TAP version"))
}
