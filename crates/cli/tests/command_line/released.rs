//! What the first release stored still opens. It wrote the samples in `tests/released/`, which are
//! never recorded again.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{Folder, JSRUN, Ran};

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released")
}

fn sample(name: &str) -> String {
    fs::read_to_string(samples().join(name)).unwrap()
}

fn run(arguments: &[&str]) -> Ran {
    Ran::of(Folder::new().command(JSRUN).current_dir(samples()).args(arguments))
}

#[test]
fn golden_files_pass() {
    let ran = run(&["test", "--virtual"]);
    assert!(ran.stdout.ends_with("3 passed, 0 failed\n"), "{ran:#?}");
}

#[test]
fn schedules_replay_to_the_same_output() {
    for name in ["timers", "files", "conflict", "slow-files"] {
        let report: Value = serde_json::from_str(&sample(&format!("{name}.json"))).unwrap();
        for outcome in report["outcomes"].as_array().unwrap() {
            let [schedule, stdout] =
                ["schedule", "stdout"].map(|key| outcome[key].as_str().unwrap());
            run(&["--replay", schedule, &format!("{name}.js")]).prints(stdout);
        }
    }
}

/// Events and fields may be added, since a reader ignores those that it does not know.
#[test]
fn a_json_trace_keeps_its_events_and_fields() {
    let parse = |line| serde_json::from_str::<Value>(line).unwrap();
    let (old, new) =
        (sample("trace.jsonl"), run(&["trace", "--virtual", "-f", "json", "traced.js"]));
    let old: Vec<_> = old.lines().map(parse).collect();
    let is_known = |event: &Value| old.iter().any(|old| old["event"] == event["event"]);
    let new: Vec<_> = new.stdout.lines().map(parse).filter(is_known).collect();
    assert_eq!(old.len(), new.len());
    for (old, new) in old.iter().zip(&new) {
        assert!(old.as_object().unwrap().iter().all(|(key, it)| new[key] == *it), "{old}\n{new}");
    }
}

#[test]
fn a_trace_of_any_format_can_be_replaced() {
    for name in ["trace.jsonl", "page-start.txt", "perfetto-start.txt", "text-start.txt"] {
        Folder::new().with("old", sample(name)).run(&["trace", "-o", "old", "-e", ""]).prints("");
    }
}
