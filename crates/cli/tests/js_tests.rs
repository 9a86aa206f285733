//! Runs every golden script under `js-tests/`, one test for each script and clock.

use std::path::Path;

use jsrun_cli::golden::{Case, Check, Selection, Subject, Verdict};
use libtest_mimic::{Arguments, Trial};

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../js-tests");
    let cases = Case::find(std::slice::from_ref(&root), Selection::Recorded).unwrap();
    assert!(!cases.is_empty(), "no scripts in {}", root.display());

    let mut trials = Vec::new();
    for case in cases {
        let name = case.script().strip_prefix(&root).unwrap().to_str().unwrap();
        let area = name.split('/').next().unwrap();
        let model: &[&str] = match area {
            "browser" | "node10" => &["--model", area],
            _ => &[],
        };
        trials.push(trial(format!("real::{name}"), &case, model));
        if area == "races" {
            let subject = Subject::exploring(env!("CARGO_BIN_EXE_jsrun"), model);
            trials.push(trial_of(format!("explore::{name}"), &case, subject));
        }
        // The simulated network has no handshakes.
        if area != "tls" {
            trials.push(trial(
                format!("virtual::{name}"),
                &case,
                &[model, &["--virtual"]].concat(),
            ));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn trial(name: String, case: &Case, options: &[&str]) -> Trial {
    trial_of(name, case, Subject::new(env!("CARGO_BIN_EXE_jsrun"), options))
}

fn trial_of(name: String, case: &Case, subject: Subject) -> Trial {
    let check = Check { subject, reference: None, limit: Check::DEFAULT_LIMIT };
    let case = case.clone();
    Trial::test(name, move || match check.compare(&case) {
        Verdict::Failed(details) => Err(anstream::adapter::strip_str(&details).into()),
        _ => Ok(()),
    })
}
