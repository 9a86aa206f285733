//! The browser model's advice, and what a search says under it.

use serde_json::Value;

use crate::Folder;

#[test]
fn a_missing_name_is_explained_by_the_model() {
    for (model, source, advice) in [
        ("node", "document.title", "jsrun has no DOM"),
        ("browser", "setTimeout(() => window.alert(1))", "Use console.log."),
        ("node", "window.x = 1", "run with --model browser"),
        ("node10", "requestAnimationFrame(() => {})", "run with --model browser"),
        ("browser", "process.nextTick(() => {})", "leave out --model browser"),
        ("browser", "Promise.resolve().then(() => document)", "jsrun has no DOM"),
    ] {
        let ran = Folder::new().with("app.js", source).run(&["--model", model, "app.js"]);
        assert!(ran.code == Some(1) && ran.stderr.contains(advice), "{source}: {ran:?}");
    }
    let ran = Folder::new().with("app.js", "documents").run(&["app.js"]);
    assert!(!ran.stderr.contains("--model"), "{ran:?}");
}

/// The outputs in order, and whether the search was complete.
fn explore(source: &str) -> (Vec<String>, bool) {
    let source = format!("const say = (text) => () => console.log(text);\n{source}");
    let arguments = ["explore", "--model=browser", "--json", "--timeout=10m", "app.js"];
    let report: Value =
        serde_json::from_str(&Folder::new().with("app.js", source).run(&arguments).stdout).unwrap();
    let outcomes = report["outcomes"].as_array().unwrap().iter();
    let mut outputs: Vec<_> =
        outcomes.map(|it| it["stdout"].as_str().unwrap().replace('\n', "")).collect();
    outputs.sort();
    (outputs, report["complete"] == true)
}

#[test]
fn a_search_keeps_the_order_of_the_task_queue() {
    let source = "setTimeout(say('b')); postMessage(0); onmessage = say('c');
        scheduler.postTask(say('a'), { priority: 'user-blocking' })";
    assert_eq!(explore(source), (vec!["abc".into()], true));
}

#[test]
fn a_search_finds_the_race_between_a_delay_and_a_task() {
    let source = "setTimeout(say('a'), 1); scheduler.postTask(() => setTimeout(say('b')))";
    assert_eq!(explore(source), (vec!["ab".into(), "ba".into()], true));
}

#[test]
fn a_search_moves_a_frame_and_does_not_claim_to_be_complete() {
    let source = "setTimeout(say('a')); requestAnimationFrame(say('b'))";
    assert_eq!(explore(source), (vec!["ab".into(), "ba".into()], false));
    assert_eq!(explore("requestIdleCallback(say('a'))"), (vec!["a".into()], false));
}
