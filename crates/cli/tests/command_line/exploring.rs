//! `jsrun explore`, `--replay` and `jsrun test --explore`.

use serde_json::{Value, json};

use crate::{Folder, JSRUN, Ran, run};

const RACE: &str = "setTimeout(console.log, 1, 'timeout'); setImmediate(console.log, 'immediate')";

/// The exit code, whether the search was complete, and each outcome's output and exit, sorted.
pub fn explore(folder: &Folder, arguments: &[&str]) -> (i32, bool, Value) {
    let ran = folder.run(&[&["explore", "--json", "--timeout=10m"], arguments].concat());
    let report: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:#?}"));
    let outcomes = report["outcomes"].as_array().unwrap().iter();
    let mut outcomes: Vec<_> =
        outcomes.map(|found| json!([found["stdout"], found["exit"]])).collect();
    outcomes.sort_by_key(Value::to_string);
    (ran.code.unwrap(), report["complete"] == true, outcomes.into())
}

#[test]
fn the_exit_code_tells_one_outcome_from_several_and_from_a_search_cut_short() {
    let (folder, first) = (Folder::new(), json!(["immediate\ntimeout\n", 0]));
    assert_eq!(
        explore(&folder, &["-e", RACE]),
        (1, true, json!([first, ["timeout\nimmediate\n", 0]]))
    );
    assert_eq!(explore(&folder, &["--jitter=0ms", "-e", RACE]), (0, true, json!([first])));
    let late = RACE.replace("1,", "2,");
    assert_eq!(explore(&folder, &["--max-runs=1", "-e", &late]), (3, false, json!([first])));
}

#[test]
fn jitter_bounds_which_timers_race() {
    let code = "setTimeout(console.log, 30, 'a'); setTimeout(console.log, 20, 'b')";
    assert_eq!(explore(&Folder::new(), &["--jitter=9ms", "-e", code]).0, 0);
    assert_eq!(explore(&Folder::new(), &["--jitter=10ms", "-e", code]).0, 1);
}

#[test]
fn writes_race_each_other_and_never_reach_the_disk() {
    let code =
        "fs.writeFile('note', 'new', () => {}); console.log(fs.readFileSync('note', 'utf8'))";
    let folder = Folder::new().with("note", "old");
    assert_eq!(
        explore(&folder, &["-e", code]),
        (1, true, json!([["\n", 0], ["new\n", 0], ["old\n", 0]]))
    );
    folder.run(&["--replay=v1,j5,e0=1", "-e", code]).prints("new\n");
    assert_eq!(std::fs::read_to_string(folder.path().join("note")).unwrap(), "old");
}

#[test]
fn a_throw_and_a_run_that_never_ends_are_outcomes() {
    let code = "let late; setTimeout(() => late = true);
        setImmediate(() => { if (!late) throw 1; console.log('spins'); for (;;) console.error('x'.repeat(1e6)) })";
    assert_eq!(explore(&Folder::new(), &["-e", code]).2, json!([["", 1], ["spins\n", "never"]]));
}

#[test]
fn a_run_that_is_cut_short_leaves_the_search_incomplete() {
    let code = "for (let i = 0; i < 20; i++) console.error('x'.repeat(1e6))";
    assert_eq!(explore(&Folder::new(), &["-e", code]), (3, false, json!([["", "never"]])));
}

#[test]
fn input_that_is_not_modelled_is_refused_even_if_the_script_catches() {
    for (code, action) in [
        ("fs.readFileSync(0)", "reads standard input"),
        ("process.stdin.resume()", "reads standard input"),
    ] {
        run(&["explore", "-e", &format!("try {{ {code} }} catch {{}}")]).fails(2, action);
    }
}

#[test]
fn a_schedule_replays_also_under_trace_or_says_why_not() {
    run(&["--replay=v1,j5", "-e", RACE]).prints("immediate\ntimeout\n");
    run(&["--replay=v1,j5,t0+1", "-e", RACE]).prints("timeout\nimmediate\n");
    let trace = run(&["trace", "--replay=v1,j5", "-e", RACE]).stdout;
    assert!(trace.find("prints immediate").unwrap() < trace.find("prints timeout").unwrap());
    let trace = run(&["trace", "--replay=v1,j5,t0+3", "-e", RACE]).stdout;
    assert!(trace.find("adds 3 ms here (t0+3)").unwrap() < trace.find("prints timeout").unwrap());

    run(&["--replay=v1,j5,t0+1", "-e", "0"]).fails(2, "does not fit");
    run(&["--replay=v1,j5,t0+6", "-e", RACE]).fails(2, "does not fit");
    run(&["--replay=soon", "-e", RACE]).fails(2, "malformed");
    run(&["--replay=v2,j5", "-e", RACE]).fails(2, "version v2");
}

#[test]
fn a_flaky_golden_test_fails_every_time_until_all_its_outputs_are_recorded() {
    let folder =
        Folder::new().with("race.js", RACE).with("race.out", "immediate\ntimeout\nexit: 0\n");
    let failed = folder.run(&["test", "--explore"]);
    assert!(failed.code == Some(1) && failed.stdout.contains("--replay=v1,j5,t0+1"), "{failed:#?}");
    assert_eq!(folder.run(&["test", "--explore", "--update"]).code, Some(0));
    assert_eq!(
        std::fs::read_to_string(folder.path().join("race.out")).unwrap(),
        "immediate\ntimeout\nexit: 0\n--- or ---\ntimeout\nimmediate\nexit: 0\n"
    );
    assert_eq!(folder.run(&["test", "--explore"]).code, Some(0));
}

#[test]
fn a_golden_test_may_hang_in_one_order() {
    let code = "let late; setTimeout(() => late = true); setImmediate(() => { while (!late); })";
    let folder = Folder::new().with("a.js", code);
    for arguments in [&["test", "--update"][..], &["test"]] {
        let ran =
            folder.run(&[arguments, &["--explore", "--jitter=1ms", "--timeout=10m"]].concat());
        assert_eq!(ran.code, Some(0), "{ran:#?}");
    }
    let recorded = std::fs::read_to_string(folder.path().join("a.out")).unwrap();
    assert_eq!(recorded, "exit: 0\n--- or ---\nexit: never\n");
}

#[test]
fn the_printed_command_replays_when_pasted() {
    let code = "// it's\nconsole.log(\"é\\t\", process.argv[1])";
    for argument in ["-x", "test", "a b"] {
        let folder = Folder::new();
        let report = folder.run(&["explore", "-e", code, "--", argument]).stdout;
        let line = report.lines().find_map(|line| line.strip_prefix("  jsrun ")).unwrap();
        Ran::of(folder.command("bash").args(["-c", &format!("\"$0\" {line}"), JSRUN]))
            .prints(&format!("é\t {argument}\n"));
    }
}

/// The outputs of a search with little jitter, and what it says that it did not vary.
fn outputs(arguments: &[&str], code: &str) -> (Vec<String>, String) {
    let options = ["explore", "--json", "--timeout=10m", "--jitter=1ms"];
    let ran = run(&[&options, arguments, &["-e", code]].concat());
    let report: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:#?}"));
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let mut outputs = Vec::new();
    for found in report["outcomes"].as_array().unwrap() {
        let replay = format!("--replay={}", text(&found["schedule"]));
        let (stdout, stderr) = (text(&found["stdout"]), text(&found["stderr"]));
        run(&[&[replay.as_str()], arguments, &["-e", code]].concat()).is(0, &stdout, &stderr);
        outputs.push((stdout + &stderr).trim().to_owned());
    }
    outputs.sort();
    let unvaried: String = report["unvaried"].as_array().unwrap().iter().map(text).collect();
    assert_eq!(report["complete"], unvaried.is_empty(), "{code}");
    (outputs, unvaried)
}

#[test]
fn what_a_script_reads_from_a_clock_is_varied() {
    let after =
        |test: &str| format!("const t = Date.now(); setTimeout(() => console.log({test}), 10)");
    assert_eq!(
        outputs(&[], &after("Date.now() - t > 10")),
        (vec!["false".into(), "true".into()], "".into())
    );
    assert_eq!(outputs(&[], &after("Date.now() - t < 20")), (vec!["true".into()], "".into()));
    let (short, unvaried) = outputs(&[], &after("Date.now() - t < 10"));
    assert!(short == ["false", "true"] && unvaried.contains("fraction"), "{short:?} {unvaried}");

    let same_second = after("Math.floor(Date.now() / 1000) == Math.floor(t / 1000)");
    let (turned, unvaried) = outputs(&[], &same_second);
    assert!(turned == ["false", "true"] && unvaried.contains("the date"), "{turned:?} {unvaried}");
    assert_eq!(outputs(&["--now=2030-01-01"], &same_second), (vec!["true".into()], "".into()));
}

#[test]
fn sleeps_that_run_over_add_up() {
    let race = |deadline| {
        format!(
        "let left = 4; const poll = () => left-- ? setTimeout(poll, 20) : console.log('done') ?? process.exit();
        poll(); setTimeout(() => console.log('late') ?? process.exit(), {deadline})"
    )
    };
    assert_eq!(outputs(&[], &race(83)).0, ["done", "late"]);
    assert_eq!(outputs(&[], &race(90)).0, ["done"]);
}

#[test]
fn two_writes_can_tear_a_file() {
    let code = "Promise.all(['long', 's'].map((text) => fs.promises.writeFile('a', text)))
        .then(() => console.log(fs.readFileSync('a', 'utf8')))";
    assert_eq!(outputs(&[], code).0, ["long", "s", "song"]);
}

#[test]
fn random_numbers_leave_a_search_incomplete_unless_the_seed_is_given() {
    let code = "console.error(Math.random() < 0.5)";
    let (sides, unvaried) = outputs(&[], code);
    assert!(sides == ["false", "true"] && unvaried.contains("random"), "{sides:?} {unvaried}");
    assert!(
        matches!(outputs(&["--seed=3"], code), (sides, rest) if sides.len() == 1 && rest.is_empty())
    );
}

#[test]
fn what_the_system_hands_out_is_named_only_if_it_matters() {
    for issued in [
        "process.pid",
        "fs.mkdtempSync('t')",
        "net.createServer().listen(0).unref().address().port",
    ] {
        let (shown, unvaried) = outputs(&[], &format!("console.log({issued})"));
        assert!(shown.len() == 2 && unvaried.contains("which process id, port"), "{shown:?}");
        assert_eq!(
            outputs(&[], &format!("console.log(!{issued})")),
            (vec!["false".into()], "".into())
        );
    }
    let kind = "console.log(fs.statSync('.').isDirectory())";
    assert_eq!(outputs(&[], kind), (vec!["true".into()], "".into()));
}

/// Node takes milliseconds over each of these at the larger size, and none at the smaller.
#[test]
fn heavy_work_in_built_ins_may_take_time() {
    let folder = Folder::new().with("1.js", "").with("100000.js", "// A line.\n".repeat(20_000));
    for work in [
        "'ab,'.repeat(n).split(',')",
        "JSON.parse(`\"${'abc'.repeat(n)}\"`)",
        "encodeURIComponent('ab,'.repeat(n))",
        "new Set(new Uint8Array(n).fill(1).toString())",
        "/(a+)+b/.test('a'.repeat(Math.log2(n) + 4))",
        "Buffer.alloc(30 * n).toString('hex')",
        "structuredClone(Array(n).fill(1))",
        "util.inspect(Array(n / 10 | 0).fill(1), { maxArrayLength: null })",
        "for (let i = 0; i < n / 500; i++) fs.existsSync('1.js')",
        "for (let i = 0; i < n / 20; i++) new Error()",
        "for (let i = 0; i < n / 100; i++) console.error(i)",
        "require(`./${n}.js`)",
        "require(n > 1 ? 'https' : 'path')",
        "n > 1 && new Intl.NumberFormat()",
    ] {
        for (n, orders) in [(1, 1), (100_000, 2)] {
            let code = format!(
                "const n = {n}; setTimeout(console.log, 6, 'a'); {work}; setTimeout(console.log, 1, 'b')"
            );
            let found = explore(&folder, &["--jitter=1ms", "--max-runs=20", "-e", &code]).2;
            assert_eq!(found.as_array().unwrap().len(), orders, "{code}");
        }
    }
}

#[test]
fn a_race_with_an_operation_of_several_steps_is_named() {
    let both = "for (const it of 'bc') fs.mkdir(`a/${it}`, { recursive: true }, Object)";
    for code in
        [both, "fs.writeFileSync('a', ''); fs.copyFile('a', 'b', Object); fs.existsSync('b')"]
    {
        assert!(outputs(&[], code).1.starts_with("[eval]:1 has a copy or"), "{code}");
    }
    assert_eq!(outputs(&[], "fs.mkdir('a/b', { recursive: true }, Object)").1, "");
}

/// Node gives each of these.
#[test]
fn a_worker_may_end_at_any_point() {
    let stopped =
        "it.on('online', it.terminate).on('message', say).on('error', say).on('exit', say)";
    let awaited = "events.once(it, 'message').then(([data]) => say(data)); it.on('exit', say)";
    for (work, parent, expected) in [
        ("parentPort.postMessage(7)", stopped, &["1", "7,0", "7,1"][..]),
        ("process.exitCode = 4", stopped, &["1", "4"]),
        ("throw 7", stopped, &["1", "7,1"]),
        ("parentPort.postMessage(7)", awaited, &["0,7", "7,0"]),
    ] {
        let code = format!(
            "const said = [], say = (it) => said.push(it); process.on('exit', () => console.log(`${{said}}`));
            const it = new worker_threads.Worker('const {{ parentPort }} = worker_threads; {work}', {{ eval: true }});
            {parent}"
        );
        assert_eq!(outputs(&[], &code).0, expected, "{code}");
    }
}

#[test]
fn heavy_work_on_the_pool_may_take_time() {
    for (rounds, orders) in [(1, 1), (30_000, 2)] {
        let code = format!(
            "crypto.pbkdf2('a', 'b', {rounds}, 8, 'sha256', () => console.log('key'));
            setTimeout(console.log, 8, 'timer')"
        );
        let found = explore(&Folder::new(), &["--jitter=1ms", "-e", &code]).2;
        assert_eq!(found.as_array().unwrap().len(), orders, "{code}");
    }
}

#[test]
fn a_script_that_always_crashes_is_no_success() {
    assert_eq!(explore(&Folder::new(), &["-e", "throw 1"]), (1, true, json!([["", 1]])));
}

#[test]
fn what_no_schedule_decides_is_named_with_its_line() {
    for (code, what) in [
        ("new WeakRef({}).deref()", "[eval]:2 depends on when garbage is collected"),
        ("new FinalizationRegistry(Object)", "[eval]:2 depends on when garbage is collected"),
        ("process.memoryUsage()", "[eval]:2 reads how much of the machine is in use"),
        ("fs.stat('.', Object); process.chdir('..')", "[eval]:2 closes a file or changes folder"),
        ("it = fs.openSync('.'); fs.fstat(it, Object); fs.closeSync(it)", "[eval]:2 closes a file"),
        ("os.uptime()", "[eval]:2 reads a time that was not varied"),
        ("fs.statSync('.').mtime", "[eval]:2 reads a time that was not varied"),
        ("fs.statSync('.', { bigint: true }).ctimeNs", "[eval]:2 reads a time that was not varied"),
        ("setTimeout(Object)._idleStart", "[eval]:2 reads a time that was not varied"),
        (
            "console.log(performance.now() < 30)",
            "[eval]:2 reads a clock, and the outcome depends on how long",
        ),
    ] {
        let unvaried = outputs(&[], &format!("\n{code}")).1;
        assert!(unvaried.starts_with(what), "{unvaried}");
    }
}

#[test]
fn long_computing_and_large_files_take_time() {
    let between = |work: &str| {
        format!("setTimeout(console.log, 4, 'a'); {work}; setTimeout(console.log, 1, 'b')")
    };
    assert_eq!(outputs(&[], &between("for (let i = 0; i < 1e3; i++);")).0, ["b\na"]);
    assert_eq!(outputs(&[], &between("for (let i = 0; i < 4e5; i++);")).0, ["a\nb", "b\na"]);
    for (work, little, much) in [
        ("crypto.createHash('sha256').update(Buffer.alloc(N))", 1000, 2_000_000),
        ("crypto.pbkdf2Sync('a', 'b', N, 32, 'sha256')", 10, 15_000),
        ("zlib.gzipSync(Buffer.alloc(N))", 1000, 200_000),
    ] {
        let sized = |size: u32| between(&work.replace('N', &size.to_string()));
        assert_eq!(outputs(&[], &sized(little)).0, ["b\na"], "{work}");
        assert_eq!(outputs(&[], &sized(much)).0, ["a\nb", "b\na"], "{work}");
    }
    let pooled = between("crypto.pbkdf2('a', 'b', 15_000, 32, 'sha256', () => {})");
    assert_eq!(outputs(&[], &pooled).0, ["b\na"]);
    let write = |size| format!("fs.writeFileSync('a', Buffer.alloc({size}))");
    assert_eq!(outputs(&[], &between(&write(2 << 20))).0, ["a\nb", "b\na"]);
    let read = |size| {
        format!(
            "{}; fs.copyFile('a', 'b', () => console.log('b')); setTimeout(console.log, 5, 'a')",
            write(size)
        )
    };
    assert_eq!(outputs(&[], &read(1000)).0, ["b\na"]);
    assert_eq!(outputs(&[], &read(2 << 20)).0, ["a\nb", "b\na"]);
}

fn report(folder: &Folder, arguments: &[&str]) -> Value {
    let ran = folder.run(&[&["explore", "--json", "--timeout=10m"], arguments].concat());
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:#?}"))
}

#[test]
fn close_timers_are_reordered_only_if_they_share_something() {
    let search = |body: &str| {
        let code = format!(
            "const list = [], map = new Map(), object = {{}}; let last;
            const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
            const tasks = Array.from({{ length: 20 }}, async (_, i) => {{ await sleep(30 - i); {body} }});
            Promise.all(tasks).then((all) => console.log(`${{all.join()}} ${{list.join()}} ${{map.size}} ${{last}}`));"
        );
        let report = report(&Folder::new(), &["--max-runs=300", "-e", &code]);
        (
            report["runs"] == 1 && report["complete"] == true,
            report["outcomes"].as_array().unwrap().len() > 1,
        )
    };
    for body in ["list[i] = i", "map.set(i, i)", "object['k' + i] = i", "return Math.max(i, 3)"] {
        assert_eq!(search(body), (true, false), "{body}");
    }
    for body in [
        "list.push(i)",
        "last = i",
        "return map.set(i, i).size",
        "object[`k${i}`] = 1; last = Object.keys(object)",
    ] {
        assert_eq!(search(body), (false, true), "{body}");
    }
}

#[test]
fn the_first_outcome_is_the_virtual_clock_s_and_a_reason_is_about_the_race_that_showed() {
    let folder = Folder::new()
        .with(
            "node_modules/nap/index.js",
            "module.exports = (ms) => new Promise((r) => setTimeout(r, ms))",
        )
        .with(
            "app.js",
            "const nap = require('nap'); let idle = 0, state = 'cold';
            nap(10).then(() => idle++);
            nap(9).then(() => idle++);
            nap(40).then(() => state = 'warm');
            nap(38).then(() => console.log(state));",
        );
    let found = report(&folder, &["--jitter=2ms", "app.js"]);
    assert_eq!(found["outcomes"][0]["stdout"], "cold\n");
    assert_eq!(
        found["outcomes"][1]["reason"],
        "2 ms passed before the timer of app.js:5 (via node_modules/nap/index.js:1) was started, so the \
         timer of app.js:4 (via node_modules/nap/index.js:1) was due and ran before the timer of app.js:5 \
         (via node_modules/nap/index.js:1)."
    );
    let plain = run(&["--virtual", "-e", RACE]).stdout;
    assert_eq!(report(&folder, &["-e", RACE])["outcomes"][0]["stdout"], plain);
}
