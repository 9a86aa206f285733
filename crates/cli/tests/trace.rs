//! `jsrun trace` and `--why`, as a user calls them. `UPDATE_TRACES=1` rewrites `tests/traces/`.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

/// The examples that never end.
const ENDLESS: [&str; 3] =
    ["endless-callback-stops-the-loop", "promises-starve-the-loop", "ticks-starve-the-loop"];

fn folder(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn jsrun(within: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_jsrun"));
    command.args(args).current_dir(within).env_remove("CLICOLOR_FORCE").stdin(Stdio::null());
    command
}

/// Runs with `source` as `app.js`.
fn run(args: &[&str], source: &str) -> Output {
    let project = TempDir::new().unwrap();
    fs::write(project.path().join("app.js"), source).unwrap();
    jsrun(project.path(), args).arg("app.js").output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

fn parse(lines: &[u8]) -> Vec<Value> {
    text(lines).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn events(options: &[&str], source: &str) -> Vec<Value> {
    parse(&run(&[&["trace", "--virtual", "--format=json"], options].concat(), source).stdout)
}

fn only<'a>(events: &'a [Value], event: &'a str) -> impl Iterator<Item = &'a Value> {
    events.iter().filter(move |line| line["event"] == event)
}

fn why(options: &[&str], source: &str) -> String {
    text(&run(&[&["--why", "--virtual"], options].concat(), source).stderr).to_owned()
}

/// The names of the article examples that end.
fn examples() -> Vec<String> {
    let paths =
        fs::read_dir(folder("../../js-tests/articles")).unwrap().map(|it| it.unwrap().path());
    let scripts = paths.filter(|path| path.extension().unwrap() == "js");
    let names = scripts.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned());
    let names: Vec<_> = names.filter(|name| !ENDLESS.contains(&name.as_str())).collect();
    assert!(names.len() > 10);
    names
}

fn run_example(name: &str, args: &[&str]) -> Output {
    jsrun(&folder("../../js-tests/articles"), args).arg(format!("{name}.js")).output().unwrap()
}

#[test]
fn the_articles_examples_have_these_traces() {
    for name in examples() {
        let output = run_example(&name, &["trace", "--virtual"]);
        let golden = folder(&format!("tests/traces/{name}.txt"));
        if std::env::var_os("UPDATE_TRACES").is_some() {
            fs::write(&golden, &output.stdout).unwrap();
        }
        assert_eq!(text(&output.stdout), fs::read_to_string(golden).unwrap(), "{name}");
    }
}

#[test]
fn tracing_changes_no_output_and_holds_all_of_it() {
    let scratch = TempDir::new().unwrap();
    let file = scratch.path().join("trace.json");
    for model in ["--model=node", "--model=node10", "--model=browser"] {
        for name in examples() {
            let plain = run_example(&name, &["--virtual", model]);
            let traced = run_example(
                &name,
                &["trace", "--why", "--virtual", model, "-o", file.to_str().unwrap()],
            );
            assert_eq!((text(&traced.stdout), traced.status), (text(&plain.stdout), plain.status));
            let events = parse(&fs::read(&file).unwrap());
            let written = only(&events, "output").filter(|line| line["stream"] == "stdout");
            let written = written.filter(|line| line["thread"].is_null());
            let written: String = written.map(|line| line["text"].as_str().unwrap()).collect();
            assert_eq!(written, text(&plain.stdout), "{name} {model}");
        }
    }
    let numbers = "queueMicrotask(() => console.log(+setTimeout(() => {})))";
    assert_eq!(run(&["trace", "-o", "t.txt"], numbers).stdout, run(&[], numbers).stdout);
}

#[test]
fn each_callback_has_its_origin() {
    let source = "\
setTimeout(function outer() {
  process.nextTick(function tick() {});
  setImmediate(() => 1);
  Promise.resolve().then(function reaction() {});
  require('fs').stat('.', function onStat() {});
  require('timers/promises').setTimeout(5, 0, { ref: true });
});
(async function main() {
  await null;
  await null;
  await null;
  return Promise.resolve();
})();";
    let events = events(&[], source);
    let queued = only(&events, "queue").map(|it| json!([it["api"], it["parent"], it["line"]]));
    let expected = json!([
        ["setTimeout", "s1", 1],
        ["await", "s1", 9],
        ["await", "m1", 10],
        ["await", "m2", 11],
        ["thenable", "m3", 11],
        ["then", "m4", 11],
        ["nextTick", "#1", 2],
        ["setImmediate", "#1", 3],
        ["then", "#1", 4],
        ["stat", "#1", 5],
        ["setTimeout", "#1", 6],
    ]);
    assert_eq!(queued.take(11).collect::<Value>(), expected);
    let ran: Vec<_> = only(&events, "run").map(|it| it["name"].as_str().unwrap()).collect();
    assert_eq!(ran[6..11], ["outer", "tick", "reaction", "onStat", "() => 1"]);
}

#[test]
fn built_in_work_has_the_line_that_led_to_it() {
    let source = "\
const server = require('net').createServer().listen(0, '127.0.0.1', () => {
  server.close();
});";
    let events = parse(&run(&["trace", "--format=json"], source).stdout);
    let queued = |kind| only(&events, "queue").find(|it| it["kind"] == kind).unwrap();
    let told = |kind| json!([queued(kind)["api"], queued(kind)["name"], queued(kind)["line"]]);
    assert_eq!(told("tick"), json!(["nextTick", "(built in)", 1]));
    assert_eq!(told("close"), json!(["close", "(built in)", 2]));
}

#[test]
fn naming_a_callback_runs_none_of_its_code() {
    let source = "
const spy = () => console.log('ran');
setTimeout(Object.defineProperty(() => {}, 'name', { get: spy }), 1, { toString: spy });
setImmediate(new Proxy(() => {}, { get: spy, getOwnPropertyDescriptor: spy }));
Function.prototype.toString = spy;
process.nextTick(() => {});";
    let events = events(&[], source);
    assert_eq!((only(&events, "run").count(), only(&events, "output").count()), (4, 0));
}

#[test]
fn a_late_timer_names_what_held_it_longest() {
    let source = "
const spin = (ms) => { for (const end = Date.now() + ms; Date.now() < end; ); };
setTimeout(function victim() {}, 100);
setImmediate(function early() { spin(110); });
setImmediate(function culprit() { spin(50); });
setImmediate(function last() { spin(20); });
setTimeout(function chain(left = 40) { spin(1); if (left) process.nextTick(chain, left - 1); }, 300);
setTimeout(function second() {}, 310);
setTimeout(function punctual() {}, 500);";
    let events = events(&[], source);
    let run = |name| only(&events, "run").find(|it| it["name"] == name).unwrap();
    let late = |name| run(name)["late"].as_f64().unwrap().floor();
    assert_eq!((late("victim"), &run("victim")["blocker"]["name"]), (80.0, &json!("culprit")));
    let blocker = &run("second")["blocker"];
    assert_eq!((&blocker["name"], &blocker["runs"]), (&json!("chain"), &json!(41)));
    assert_eq!((late("punctual"), &run("punctual")["blocker"]), (0.0, &Value::Null));
}

/// Slices nest, time goes forward, and each arrow ends after it starts. Gives the number of arrows.
fn check_perfetto(bytes: &[u8]) -> usize {
    let trace: Value = serde_json::from_slice(bytes).unwrap();
    let (mut depths, mut flows, mut arrows, mut time) = (HashMap::new(), HashSet::new(), 0, 0.0);
    for entry in &trace["traceEvents"].as_array().unwrap()[1..] {
        assert!(entry["ts"].as_f64().unwrap() > time);
        time = entry["ts"].as_f64().unwrap();
        let depth = depths.entry(entry["tid"].as_u64()).or_insert(0usize);
        match entry["ph"].as_str().unwrap() {
            "B" => *depth += 1,
            "E" => *depth = depth.checked_sub(1).unwrap(),
            "s" => assert!(*depth > 0 && flows.insert(entry["id"].as_u64())),
            "f" => {
                assert!(*depth > 0 && flows.remove(&entry["id"].as_u64()));
                arrows += 1;
            }
            _ => {}
        }
    }
    assert!(depths.values().all(|&depth| depth == 0));
    arrows
}

#[test]
fn perfetto_has_an_arrow_to_each_run() {
    let source = "setInterval(() => queueMicrotask(() => {}), 10)";
    let output = run(&["trace", "--virtual", "--until=30ms", "--format=perfetto"], source);
    assert_eq!(check_perfetto(&output.stdout), 6);
}

#[test]
fn every_way_of_stopping_leaves_a_whole_trace() {
    let cases = [
        ("--until=1s", "setInterval(() => {}, 100)", "until", 0),
        ("--timeout=200ms", "setTimeout(() => { for (;;); })", "timeout", 124),
        ("--seed=1", "setTimeout(() => { throw new Error('no') })", "error", 1),
        ("--seed=1", "this is no script", "error", 1),
        ("--seed=1", "queueMicrotask(() => process.exit(3))", "exit", 3),
        ("--seed=1", "process.kill(process.pid); for (;;);", "signal", 143),
    ];
    for (option, source, reason, code) in cases {
        let trace = |format| {
            let output = run(&["trace", "--virtual", option, "--format", format], source);
            assert_eq!(output.status.code(), Some(code), "{source}");
            output.stdout
        };
        let events = parse(&trace("json"));
        let (first, last) = (&events[0], events.last().unwrap());
        assert_eq!((&first["version"], &last["reason"]), (&json!(1), &json!(reason)));
        assert_eq!(only(&events, "run").count(), only(&events, "done").count());
        check_perfetto(&trace("perfetto"));
        assert!(trace("html").ends_with(b"</html>\n"));
    }
}

/// Sends Ctrl-C once the script has printed a line, and gives the trace's last event too.
fn interrupt(source: &str) -> (Output, Value) {
    let project = TempDir::new().unwrap();
    let mut command = jsrun(project.path(), &["trace", "--why", "-o", "t.json", "-e", source]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    let kill = format!("process.kill({}, 'SIGINT')", child.id());
    assert!(jsrun(project.path(), &["-e", &kill]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    (output, parse(&fs::read(project.path().join("t.json")).unwrap()).pop().unwrap())
}

#[test]
fn ctrl_c_says_why_unless_the_script_listens() {
    let server = "require('net').createServer().listen(0, '127.0.0.1', () => console.log('up'))";
    let (output, end) = interrupt(server);
    assert_eq!((output.status.code(), &end["reason"]), (Some(130), &json!("signal")));
    assert!(text(&output.stderr).contains("loop alive:\n  [eval]:1  server 127.0.0.1:"));

    let listening = format!(
        "process.once('SIGINT', () => {{ console.log('mine'); it.close(); }}); const it = {server}"
    );
    let (output, end) = interrupt(&listening);
    assert_eq!((text(&output.stdout), &end["reason"]), ("mine\n", &json!("exit")));
}

#[test]
fn why_groups_what_keeps_the_loop_alive_by_line() {
    let source = "\
setInterval(function poll() {}, 300);
for (const delay of [7000, 5000, 6000]) setTimeout(function retry() {}, delay);
setTimeout(function quiet() {}, 9000).unref();";
    let expected = "\
jsrun: stopped by --until at 1000 ms.
Keeping the loop alive:
  app.js:1  interval poll, every 300 ms, next at 1200 ms
  app.js:2  3 × timer retry, the first due at 5000 ms
";
    assert_eq!(why(&["--until=1s"], source), expected);
}

#[test]
fn why_names_the_function_that_starves_the_loop() {
    // The signal comes by count, so no speed is too low.
    let count = "let n = 0; const count = () => ++n === 5000 && process.kill(process.pid);\n";
    for (source, culprits, row) in [
        ("(function again() { count(); process.nextTick(again); })()", "Ticks", "tick again"),
        ("(async function spin() { for (;;) await count(); })()", "Microtasks", "microtask spin"),
    ] {
        let report = why(&[], &format!("{count}{source}"));
        assert!(report.contains(&format!("\n{culprits} are starving the loop")), "{report}");
        assert!(report.contains(&format!("in a row:\n  app.js:2  {row}")), "{report}");
    }
    let finite =
        "(async () => { for (let n = 0; n < 5000; n++) await n; })(); setInterval(() => {}, 9)";
    assert!(!why(&["--until=1s"], finite).contains("starving"));
}

#[test]
fn why_lists_the_awaits_that_can_never_resume() {
    let source = "\
async function load() {
  await null;
  await new Promise(() => {});
}
load();
load();";
    let expected = "\
jsrun: exited with code 0 at 0 ms.
Still waiting on a promise that can no longer settle:
  app.js:3  2 × await in load
";
    assert_eq!(why(&[], source), expected);
    assert_eq!(why(&[], ""), "jsrun: exited with code 0 at 0 ms, with nothing pending.\n");
}

#[test]
fn the_text_view_lets_no_output_steer_the_terminal() {
    let output = run(&["trace", "--virtual"], r"console.log('\x1b[2Ja\rb\u202ec')");
    assert!(text(&output.stdout).contains(r"prints a\rb\u{202e}c"));
    assert!(!output.stdout.contains(&0x1b));
}

#[test]
fn a_trace_is_whole_even_if_a_built_in_never_returns() {
    let output = run(&["trace", "--format=perfetto", "--timeout=500ms"], "3n ** 400000000n");
    assert_eq!(output.status.code(), Some(124));
    check_perfetto(&output.stdout);
}

#[test]
fn a_trace_never_replaces_its_script() {
    let output = run(&["trace", "-o", "./app.js"], "1");
    assert_eq!(output.status.code(), Some(2));
    assert!(text(&output.stderr).contains("that is the script"));
}

#[test]
fn the_repl_traces_work_from_before_and_until_told_to_stop() {
    let mut command = jsrun(Path::new("."), &["-i", "--virtual"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let input = "void setInterval(function beat() {}, 50)\n.trace on\n.block 70ms\n.trace off\n.advance 1s\n";
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(text(&output.stdout).matches("▶ interval #1 beat").count(), 1);
    assert!(text(&output.stdout).contains("due at 50 ms, ran at 70 ms"));
}

#[test]
fn the_repl_lists_suspended_awaits() {
    let mut command = jsrun(Path::new("."), &["-i", "--virtual"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let input = "async function nap(ms) { await new Promise((wake) => setTimeout(wake, ms)) }
void [5, 50].map(nap)\n.queues\n.advance 1s\n.queues\n";
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let (before, after) = text(&output.stdout).split_once("await: 2\n  2 × nap  ").unwrap();
    assert!(before.contains("call stack: empty\n") && after.ends_with("await: none\n"));
}

#[test]
fn a_reason_is_given_only_where_it_holds() {
    let spin = "const spin = (ms) => { for (const end = Date.now() + ms; Date.now() < end; ); };";
    let both = "setTimeout(() => {}, 1); setImmediate(() => {});";
    let chain = "let left = 7; (function again() { if (left--) setTimeout(again, 0); })()";
    for (model, source, expected) in [
        ("node", "setTimeout(() => {}, 5)", "jump"),
        ("node", "setTimeout(() => {}, 2.5)", "delay jump"),
        ("node", "setTimeout(() => {}, 0)", "delay start-up"),
        ("node", both, "start-up race"),
        ("node", &format!("setImmediate(() => {{ {both} }})"), "race jump"),
        ("node", &format!("setTimeout(() => {{ {both} }}, 5)"), "jump jump"),
        ("node", &format!("require('fs').stat('.', () => {{ {both} }})"), "jump"),
        ("node", &format!("{both} spin(3)"), "busy"),
        ("node", "setTimeout(() => { setTimeout(() => {}, 2); spin(5) }, 5)", "jump busy overdue"),
        (
            "node",
            "setTimeout(() => {}, 2); setImmediate(spin, 5); setImmediate(spin)",
            "busy overdue",
        ),
        (
            "node",
            "setTimeout(process.exit, 2); (function on() { setImmediate(on) })()",
            "creep creep",
        ),
        ("browser", chain, "clamp jump"),
        ("browser", &chain.replace('7', "6"), ""),
    ] {
        let events = events(&["--model", model], &format!("{spin}{source}"));
        let told: Vec<_> =
            only(&events, "reason").map(|it| it["about"].as_str().unwrap()).collect();
        assert_eq!(told.join(" "), expected, "{source}");
    }
}

#[test]
fn each_way_of_passing_a_result_on_has_its_name() {
    let source =
        "Promise.resolve().catch(() => {}); Promise.reject().then(() => {}).catch(() => {});
Promise.all([1]); Promise.resolve().finally(() => {}); new Promise((r) => r(Promise.resolve()));";
    let events = events(&[], source);
    let names: HashSet<_> = only(&events, "run").map(|it| it["name"].as_str().unwrap()).collect();
    for word in ["a value skips", "a rejection skips", "Promise.all", "finally", "adopted"] {
        assert!(names.iter().any(|name| name.contains(word)), "{word} in {names:?}");
    }
}

#[test]
fn computing_fills_no_trace_and_a_late_call_still_has_its_stack() {
    let source = "const fib = (n) => n < 2 ? n : fib(n - 1) + fib(n - 2);
fib(20);
[1].forEach(function outer() { try { (function fails() { console.log(); throw 1; })(); } catch {} });
console.log();";
    let events = events(&["--calls"], source);
    let (mut stack, mut at_output) = (Vec::new(), Vec::new());
    for line in &events {
        match line["event"].as_str().unwrap() {
            "call" => stack.push(line["name"].as_str().unwrap()),
            "return" => assert_eq!(stack.pop(), line["name"].as_str()),
            "output" => at_output.push(stack.join(" ")),
            _ => {}
        }
    }
    assert_eq!(at_output, ["Array.forEach outer fails console.log", "console.log"]);
    assert!(events.len() < 250);
    check_perfetto(&run(&["trace", "--calls", "--format=perfetto"], source).stdout);
}

#[test]
fn a_package_is_folded_into_the_line_that_called_it() {
    let project = TempDir::new().unwrap();
    let package = project.path().join("node_modules/later");
    let code = "module.exports = async (job) => {
await new Promise((wake) => setTimeout(wake, 5));
await null; await null; job(); };";
    fs::create_dir_all(&package).unwrap();
    fs::write(package.join("index.js"), code).unwrap();
    fs::write(project.path().join("app.js"), "\n\n\nrequire('later')(() =>\nconsole.log(1))")
        .unwrap();
    let trace = |option| {
        let output = jsrun(project.path(), &["trace", "--virtual", option, "app.js"]).output();
        text(&output.unwrap().stdout).split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let folded = trace("--seed=1");
    assert!(folded.contains("sets timer #1 in later, due at 5 ms app.js:4"), "{folded}");
    assert!(folded.contains("▶ 3 microtasks in later app.js:4 │ prints 1 app.js:5"), "{folded}");
    assert!(trace("--unfold").contains("▶ microtask m3 (resumes after an await) later/index.js:3"));
    let from = r#""line":2,"package":"later","from":{"file":"app.js","line":4}"#;
    assert!(trace("--format=json").contains(from));
}

#[test]
fn a_promise_that_an_async_function_returns_is_adopted_on_that_functions_line() {
    let events = events(&[], "\nasync function add() {\nreturn Promise.resolve();\n}\nadd();");
    let lines: Vec<_> = only(&events, "queue").map(|work| &work["line"]).collect();
    assert_eq!(lines, [2, 2]);
}

#[test]
fn filters_pick_whole_callbacks() {
    let source = "
setTimeout(function hog() { for (const end = Date.now() + 25; Date.now() < end; ); }, 10);
setTimeout(function first() { queueMicrotask(function job() { setImmediate(function last() {}); }); }, 20);
setTimeout(function second() {}, 30);
let left = 2;
const beat = setInterval(function beat_() { --left || clearInterval(beat) || process.nextTick(function end() {}); }, 50);";
    for (options, expected) in [
        (&["--from=35ms", "--to=50ms"][..], "first job second last beat_"),
        (&["--kind=microtask,immediate"], "job last"),
        (&["--late"], "first second"),
        (&["--late=10ms"], "first"),
        (&["--kind=timer", "--from=51ms"], "beat_"),
        (&["--ancestry=5"], "the entry script first job last"),
        (&["--ancestry=#6"], "the entry script beat_ end"),
        (&["--ancestry=4"], "the entry script beat_ beat_"),
    ] {
        let events = events(options, source);
        let ran: Vec<_> = only(&events, "run").map(|it| it["name"].as_str().unwrap()).collect();
        assert_eq!((ran.join(" "), only(&events, "done").count()), (expected.into(), ran.len()));
    }
    for (options, problem) in [
        (["--ancestry=m9", "--virtual"], "this run has no callback m9"),
        (["--late", "--format=html"], "filters are for text and json"),
        (["--from=2s", "--to=1s"], "--from is later than --to"),
    ] {
        let output = run(&[&["trace"], &options[..]].concat(), source);
        assert!(output.status.code() == Some(2) && text(&output.stderr).contains(problem));
    }
}

#[test]
fn listeners_are_credited_with_what_they_do() {
    let source =
        "for (const name of ['uncaughtException', 'exit']) process.on(name, () => console.log());
Promise.reject(1); Promise.reject(2); setTimeout(function quit() { process.exit(); });";
    let (events, mut running, mut seen) = (events(&[], source), "", Vec::new());
    for line in &events {
        match line["event"].as_str().unwrap() {
            "run" => running = line["name"].as_str().unwrap(),
            event @ ("output" | "throw" | "exit") => seen.push(format!("{event} in {running}")),
            _ => {}
        }
    }
    let handled = [
        "throw in the report of unhandled rejections",
        "output in the uncaughtException listeners",
    ];
    assert_eq!(seen, [handled, handled, ["exit in quit", "output in the exit listeners"]].concat());
}
