//! Ways to run JavaScript in a test.

use std::fs;
use std::path::Path;

use boa_engine::{Context, JsResult, JsValue, Source};

/// Evaluates `source` as the script `test.js`, then runs its promise jobs.
pub fn run(context: &mut Context, source: &str) -> JsResult<JsValue> {
    let value = context.eval(Source::from_bytes(source).with_path(Path::new("test.js")))?;
    context.run_jobs()?;
    Ok(value)
}

/// The value of `source` in `context`, as a string.
#[track_caller]
pub fn eval_in(context: &mut Context, source: &str) -> String {
    let value = run(context, source).unwrap_or_else(|error| panic!("{error}"));
    value.to_string(context).unwrap().to_std_string_escaped()
}

/// A context as jsrun sets it up, with only what V8 has.
pub fn without_proposals() -> Context {
    struct Hooks;
    impl boa_engine::context::HostHooks for Hooks {
        fn enable_proposals(&self) -> bool {
            false
        }
    }
    Context::builder().host_hooks(std::rc::Rc::new(Hooks)).build().unwrap()
}

/// Checks that `scripts/NAME.js` logs `scripts/NAME.out`, which is recorded from Node.
#[track_caller]
pub fn assert_matches_node(name: &str) {
    assert_matches_node_in(&mut without_proposals(), name);
}

/// The same, in a context of the caller's making.
#[track_caller]
pub fn assert_matches_node_in(context: &mut Context, name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/patches/scripts").join(name);
    let read = |extension| fs::read_to_string(path.with_extension(extension)).unwrap();
    eval_in(
        context,
        "var logged = '';
         var console = { log(...values) { logged += values.map(String).join(' ') + '\\n'; } };",
    );
    run(context, include_str!("scripts/seeded.js")).unwrap();
    run(context, &read("js")).unwrap_or_else(|error| panic!("{error}"));
    let (actual, expected) = (eval_in(context, "logged"), read("out"));
    for (number, (actual, expected)) in actual.lines().zip(expected.lines()).enumerate() {
        assert_eq!(actual, expected, "{name}.out:{}", number + 1);
    }
    assert_eq!(actual.lines().count(), expected.lines().count(), "lines of {name}.out");
}
