//! The report for people. Files that fail are shown as they end, and the others after them.

use anstyle::Style;

use super::details::{self, row};
use crate::golden;
use crate::test::record::{Test, Verdict};
use crate::text::{BOLD, DIM, GREEN, MAGENTA, RED, YELLOW, count, paint, printable};

/// If this many lines follow the last failure, the failures are named again at the end.
const SCREEN: usize = 20;

#[derive(Default)]
pub(in crate::test) struct Text {
    pub explores: bool,
    pub updates: bool,
    /// Whether tests that pass are listed even if there is nothing to say of them.
    pub is_verbose: bool,
    /// Whether the command is about one file or name. The same then goes for a short list.
    pub is_narrow: bool,
    updated: usize,
    passing_files: String,
}

fn label(verdict: Verdict) -> (Style, &'static str) {
    match verdict {
        Verdict::Flaky => (MAGENTA.bold(), "flaky"),
        Verdict::Fail => (RED.bold(), "fail"),
        Verdict::Pass => (GREEN, "pass"),
        Verdict::Skip => (YELLOW, "skip"),
    }
}

fn is_incomplete(test: &Test) -> bool {
    test.verdict == Verdict::Pass && test.search.as_ref().is_some_and(|search| !search.complete)
}

impl Text {
    pub(super) fn script(&mut self, name: &str, verdict: &golden::Verdict) -> String {
        let (label, details) = match verdict {
            golden::Verdict::Passed => (paint(GREEN, "ok     "), ""),
            golden::Verdict::Updated(details) => (paint(YELLOW, "updated"), details.as_str()),
            golden::Verdict::Failed(details) => (paint(RED, "FAIL   "), details.as_str()),
        };
        self.updated += usize::from(matches!(verdict, golden::Verdict::Updated(_)));
        format!("{label} {}\n{details}", printable(name))
    }

    /// What to show of a file now.
    pub(super) fn file(&mut self, name: &str, tests: &[Test]) -> String {
        let has = |verdict| tests.iter().any(|test| test.verdict == verdict);
        let (style, word) = match (has(Verdict::Fail), has(Verdict::Flaky)) {
            (true, _) => (RED, "FAIL   "),
            (_, true) => (MAGENTA, "FLAKY  "),
            _ => (GREEN, "ok     "),
        };
        let is_plain = matches!(tests, [only] if only.name == name);
        let size =
            if is_plain { String::new() } else { format!("  {}", count(tests.len(), "test")) };
        let mut text = format!("{} {}{}\n", paint(style, word), printable(name), paint(DIM, size));

        let (mut bad, good): (Vec<_>, Vec<_>) =
            tests.iter().partition(|test| test.verdict.is_bad());
        bad.sort_by_key(|test| test.verdict);
        for test in &bad {
            text += &format!("\n{}{}", heading(test), details::of_failure(test));
        }
        let lists_all = self.is_verbose || self.is_narrow && tests.len() <= SCREEN;
        let is_notable = |test: &&&Test| match test.verdict {
            _ if lists_all || is_incomplete(test) => true,
            // A search skips what it cannot model, and says why.
            Verdict::Skip => self.explores && !test.notes.is_empty(),
            _ => !test.notes.is_empty(),
        };
        let listed = good.iter().filter(is_notable);
        let listed: String =
            listed.map(|test| heading(test) + &details::of_success(test, lists_all)).collect();
        if bad.is_empty() {
            self.passing_files += &(text + &listed);
            return String::new();
        }
        text + "\n" + &listed + if listed.is_empty() { "" } else { "\n" }
    }

    pub(super) fn ending(&self, files: &[(String, Vec<Test>)]) -> String {
        let tests: Vec<_> = files.iter().flat_map(|file| &file.1).collect();
        let mut text = self.passing_files.clone();
        // The block of a failing file ends with an empty line, and that of a golden script does not.
        if !text.is_empty() || tests.iter().all(|test| test.replay.is_none()) {
            text += "\n";
        }
        let bad: String =
            tests.iter().filter(|test| test.verdict.is_bad()).map(|it| heading(it)).collect();
        if !bad.is_empty() && text.lines().count() > SCREEN {
            text += &(bad + "\n");
        }
        text + &self.summary(&tests) + "\n"
    }

    fn summary(&self, tests: &[&Test]) -> String {
        let [flaky, failed, passed, skipped] =
            [Verdict::Flaky, Verdict::Fail, Verdict::Pass, Verdict::Skip]
                .map(|verdict| tests.iter().filter(|test| test.verdict == verdict).count());
        let mut parts = Vec::new();
        if tests.iter().any(|test| test.search.is_some()) {
            parts.push(format!("{flaky} of {} flaky", tests.len() - skipped));
        }
        parts.push(match self.updates {
            true => format!("{} updated, {} unchanged", self.updated, passed - self.updated),
            false => format!("{passed} passed"),
        });
        parts.push(format!("{failed} failed"));
        parts.extend((skipped > 0).then(|| format!("{skipped} skipped")));
        let style = if failed > 0 {
            RED
        } else if flaky > 0 {
            MAGENTA
        } else {
            GREEN
        };
        let mut line = paint(style | BOLD.get_effects(), parts.join(", "));
        if let open @ 1.. = tests.iter().filter(|test| is_incomplete(test)).count() {
            let doubt = format!("The search of {} that passed is incomplete.", count(open, "test"));
            line += &format!("\n{}", paint(YELLOW, doubt));
        }
        line
    }
}

fn heading(test: &Test) -> String {
    let (style, word) = label(test.verdict);
    let name = printable(&test.name);
    let (name, aside) = match (&test.search, test.verdict) {
        (_, Verdict::Flaky | Verdict::Fail) => {
            (paint(BOLD, name), test.place.as_ref().map(|it| paint(DIM, details::place(it))))
        }
        (Some(search), Verdict::Pass) => {
            let (style, word) =
                if search.complete { (DIM, "complete") } else { (YELLOW, "incomplete") };
            (name, Some(paint(style, format!("{word}, {}", count(search.runs, "run")))))
        }
        _ => (name, None),
    };
    row(style, word, &aside.into_iter().fold(name, |name, aside| format!("{name}  {aside}")))
}
