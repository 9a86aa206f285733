//! A line on the terminal that says how far a run has come.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::test::record::Test;
use crate::text::count;

pub(in crate::test) struct Progress {
    files: usize,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    files: usize,
    tests: usize,
    bad: usize,
}

impl Progress {
    pub fn new(files: usize) -> Self {
        Self { files, counts: Mutex::default() }
    }

    pub fn test_ended(&self, test: &Test) {
        let mut counts = self.counts();
        counts.tests += 1;
        counts.bad += usize::from(test.verdict.is_bad());
        self.draw(&counts);
    }

    pub fn files_ended(&self, count: usize) {
        let mut counts = self.counts();
        counts.files += count;
        self.draw(&counts);
    }

    /// Takes the line away while `print` writes.
    pub fn pause<T>(&self, print: impl FnOnce() -> T) -> T {
        let counts = self.counts();
        self.show("");
        let printed = print();
        self.draw(&counts);
        printed
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn draw(&self, Counts { files, tests, bad }: &Counts) {
        let (all, tests) = (count(self.files, "file"), count(*tests, "test"));
        self.show(&format!("{files} of {all}, {tests}, {bad} not passing"));
    }

    fn show(&self, line: &str) {
        if self.files > 0 && io::stderr().is_terminal() {
            write!(io::stderr(), "\r{line}\x1b[K").ok();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.show("");
    }
}
