//! `jsrun test`, as a user calls it.

use std::fs;

use crate::{Folder, JSRUN, Ran};

pub fn project(files: &[(&str, &str)]) -> Folder {
    files.iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text))
}

impl Folder {
    /// Runs `jsrun test`, checks its exit code and gives all that it printed.
    #[track_caller]
    pub fn test(&self, arguments: &[&str], code: i32) -> String {
        let ran = self.run(&[&["test"], arguments].concat());
        assert_eq!(ran.code, Some(code), "{ran:#?}");
        ran.stdout + &ran.stderr
    }

    fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.path().join(name)).ok()
    }
}

#[test]
fn reports_each_script_in_order_with_a_diff() {
    let project = project(&[
        ("a.js", "console.log('took 5 ms'); console.log('\\x1b[2Jnew')"),
        ("a.out", "took [..] ms\nold\nexit: 0\n"),
        ("my folder/-b.js", "console.log(process.env.TZ); process.exitCode = 3"),
        ("my folder/-b.out", "UTC\nexit: 3\n"),
        ("fixture.js", "throw 1"),
        ("node_modules/c.js", "throw 1"),
        ("node_modules/c.out", "exit: 0\n"),
    ]);
    let expected = "\
FAIL    a.js
    took [..] ms
  - old
  + \\u{1b}[2Jnew
    exit: 0
ok      my folder/-b.js

1 passed, 1 failed
";
    assert_eq!(project.test(&[], 1), expected);
}

#[test]
fn standard_error_must_hold_each_line_of_the_err_file() {
    let project = project(&[
        ("a.js", "throw new Error('boom')"),
        ("a.out", "exit: 1\n"),
        ("a.err", "\u{feff}boom\r\nquiet\r\n"),
    ]);
    let report = project.test(&[], 1);
    assert!(report.contains("missing from standard error: quiet\n"), "{report}");
    project.test(&["--update"], 0);
    assert_eq!(project.read("a.err").unwrap(), "boom\n");
}

#[test]
fn endless_scripts_are_stopped() {
    let project = project(&[
        ("floods.js", "for (const line = 'x'.repeat(9999); ; ) console.log(line)"),
        ("floods.out", "xx[..]\nexit: never\n"),
        ("hangs.js", "while (true);"),
        ("hangs.out", "exit: 0\n"),
    ]);
    let report = project.test(&["--timeout", "200ms"], 1);
    assert!(report.starts_with("ok      floods.js\nFAIL    hangs.js\n"), "{report}");
    assert!(report.contains("still running at the time limit of 200ms"), "{report}");
    assert!(project.test(&["hangs.js", "--update", "--timeout", "2s"], 1).contains("used to end"));
    assert_eq!(project.read("hangs.out").unwrap(), "exit: 0\n");
}

#[test]
fn run_options_reach_the_script() {
    let project = project(&[
        ("a.js", "setInterval(() => console.log(new Date().toISOString()), 3600000)"),
        ("a.out", "2030-01-01T01:00:00.000Z\nexit: 0\n"),
    ]);
    project.test(&["--virtual", "--now", "2030-01-01T00:00:00Z", "--until", "1h 30m"], 0);
}

#[test]
fn update_records_named_scripts_and_leaves_fixtures() {
    let project = project(&[("a.js", "console.log(1)"), ("fixture.js", "")]);
    assert!(project.test(&["a.js"], 1).contains("a.out: nothing is recorded yet"));
    project.test(&["--update", "a.js"], 0);
    assert_eq!(project.read("a.out").unwrap(), "1\nexit: 0\n");
    assert!(project.test(&["--update"], 0).ends_with("0 updated, 1 unchanged, 0 failed\n"));
    assert_eq!(project.read("fixture.out"), None);
}

#[test]
fn against_compares_with_another_program_or_records_from_it() {
    let project = project(&[("a.js", "console.log('ours')")]);
    project.test(&["--against", "sh -c 'echo ours'"], 0);
    assert!(project.test(&["--against", "sh -c 'echo theirs'"], 1).contains("- theirs\n  + ours"));
    assert_eq!(project.read("a.out"), None);
    project.test(&["--update", "--against", "sh -c 'echo theirs; exit 4'"], 0);
    assert_eq!(project.read("a.out").unwrap(), "theirs\nexit: 4\n");
}

#[test]
fn mistakes_are_named_and_change_nothing() {
    let project = project(&[("a.js", ""), ("a.out", "hello\n"), ("new/b.js", "")]);
    assert!(project.test(&["--update"], 1).contains("a.out: line 1: expected a last line"));
    assert_eq!(project.read("a.out").unwrap(), "hello\n");
    assert!(project.test(&["absent"], 2).contains("absent: No such file"));
    assert!(project.test(&["new"], 2).contains("no script with a .out file"));
    let report = project.test(&["new", "--update", "--against", "./no-such-program"], 1);
    assert!(report.contains("no-such-program: No such file"), "{report}");
    assert_eq!(project.read("new/b.out"), None);
}

#[test]
fn the_language_of_the_user_does_not_reach_the_script() {
    let project = project(&[
        ("a.js", "console.log(1234.5.toLocaleString())"),
        ("a.out", "1,234.5\nexit: 0\n"),
    ]);
    for variable in ["LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"] {
        let ran = Ran::of(project.command(JSRUN).arg("test").env(variable, "de_DE.UTF-8"));
        assert_eq!(ran.code, Some(0), "{variable}: {ran:#?}");
    }
}

#[test]
fn scripts_that_share_a_golden_file_must_agree_to_update_it() {
    let project = project(&[("a.js", "console.log(1)"), ("a.mjs", "console.log(2)")]);
    assert!(project.test(&["--update", "a.js"], 1).contains("a.mjs shares this file"));
    assert_eq!(project.read("a.out"), None);
    let project = project.with("a.mjs", "console.log(1)");
    project.test(&["--update"], 0);
    assert_eq!(project.read("a.out").unwrap(), "1\nexit: 0\n");
}

#[test]
fn options_that_would_do_nothing_are_refused() {
    let project = project(&[("a.js", ""), ("a.out", "exit: 0\n")]);
    assert!(project.test(&["--jitter=9ms"], 2).contains("add --explore"));
    assert!(project.test(&["--explore", "--why"], 2).contains("--why needs one run"));
}

#[test]
fn an_update_that_cannot_be_written_whole_changes_nothing() {
    let project = project(&[("a.js", "console.log('x'.repeat(9999))"), ("a.out", "exit: 0\n")]);
    let ran = project.shell("ulimit -f 1; jsrun test --update");
    assert!(ran.code == Some(1) && ran.stdout.contains("a.out: File too large"), "{ran:#?}");
    assert_eq!(project.read("a.out").unwrap(), "exit: 0\n");
    assert_eq!(fs::read_dir(project.path()).unwrap().count(), 2);
}
