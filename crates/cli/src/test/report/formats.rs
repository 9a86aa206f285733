//! The reports for programs.

use anstream::adapter::strip_str;
use serde_json::{Value, json};

use super::details;
use crate::test::record::{Test, Verdict};
use crate::text::printable;

pub(super) fn json(file: &str, tests: &[Test]) -> String {
    tests.iter().map(|test| format!("{}\n", object(file, test))).collect()
}

fn object(file: &str, test: &Test) -> Value {
    let search = test.search.as_ref();
    json!({
        "file": file,
        "name": test.name,
        "verdict": test.verdict,
        "complete": search.is_some_and(|search| search.complete),
        "replay": test.replay,
        "line": test.place.as_ref().map(|place| place.line),
        "error": test.error.as_ref().map(details::message),
        "at": test.error.as_ref().and_then(|error| details::own_places(error).next()).map(details::place),
        "reason": search.and_then(|search| search.reason.as_ref()),
        "runs": search.map_or(1, |search| search.runs),
        "notes": Vec::from_iter(test.notes.iter().chain(search.iter().flat_map(|it| &it.gaps))),
    })
}

pub(super) fn tap(files: &[(String, Vec<Test>)]) -> String {
    let tests = files.iter().flat_map(|(file, tests)| tests.iter().map(move |test| (file, test)));
    let mut text = format!("TAP version 13\n1..{}\n", tests.clone().count());
    for (number, (file, test)) in (1..).zip(tests) {
        let name =
            if test.name == *file { file.clone() } else { format!("{file} > {}", test.name) };
        let name = printable(&name.replace('\\', "\\\\").replace('#', "\\#"));
        text += &match test.verdict {
            Verdict::Pass => format!("ok {number} - {name}\n"),
            Verdict::Skip => format!("ok {number} - {name} # SKIP\n"),
            Verdict::Fail | Verdict::Flaky => {
                // A JSON value is also one of YAML.
                let object = object(file, test);
                let keys = ["verdict", "error", "at", "reason", "replay"].into_iter();
                let keys = keys.filter(|&key| !object[key].is_null());
                let facts: String = keys.map(|key| format!("  {key}: {}\n", object[key])).collect();
                format!("not ok {number} - {name}\n  ---\n{facts}  ...\n")
            }
        };
    }
    text
}

pub(super) fn junit(files: &[(String, Vec<Test>)]) -> String {
    let mut text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n".to_owned();
    for (file, tests) in files {
        let (file, all) = (xml(file), tests.len());
        let failures = tests.iter().filter(|test| test.verdict.is_bad()).count();
        let skipped = tests.iter().filter(|test| test.verdict == Verdict::Skip).count();
        text += &format!(
            "  <testsuite name=\"{file}\" tests=\"{all}\" failures=\"{failures}\" skipped=\"{skipped}\">\n"
        );
        for test in tests {
            let (name, seconds) = (xml(&test.name), test.millis / 1000.0);
            let inside = match test.verdict {
                Verdict::Pass => String::new(),
                Verdict::Skip => "<skipped/>".into(),
                Verdict::Fail => failure("fail", test),
                Verdict::Flaky => failure("flaky", test),
            };
            text += &format!(
                "    <testcase name=\"{name}\" classname=\"{file}\" time=\"{seconds:.3}\">{inside}</testcase>\n"
            );
        }
        text += "  </testsuite>\n";
    }
    text + "</testsuites>\n"
}

fn failure(kind: &str, test: &Test) -> String {
    let message = test.error.as_ref().map(details::message).unwrap_or_default();
    let message = xml(message.lines().next().unwrap_or_default());
    let details = strip_str(&details::of_failure(test)).to_string();
    let details: String = details.lines().map(|line| xml(line) + "\n").collect();
    format!("<failure type=\"{kind}\" message=\"{message}\">\n{details}</failure>")
}

/// One line, for an attribute or an element.
fn xml(line: &str) -> String {
    let line = printable(line).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
