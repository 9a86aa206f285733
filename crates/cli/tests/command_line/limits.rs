//! `--timeout` and `--max-memory`.

use crate::{Folder, JSRUN, Ran, run};

/// On a busy machine the time may be up before the script has begun, so it gets more until it has.
fn time_out(name: &str, code: &str) -> Ran {
    let folder = Folder::new().with(name, code);
    let mut runs = ["100ms", "500ms", "3s", "30s"]
        .into_iter()
        .map(|limit| folder.run(&["--timeout", limit, name]));
    runs.find(|ran| ran.stdout == "stuck\n").unwrap()
}

#[test]
fn timeout_names_the_line_that_was_running() {
    for (name, before, after) in [
        ("top.js", "", ""),
        ("timer.js", "setTimeout(() => {", "})"),
        ("tick.js", "process.nextTick(() => {", "})"),
        ("sort.js", "[1, 2].sort(() => {", "})"),
        ("finally.js", "try {", "} catch { console.log(1) } finally { console.log(2) }"),
        ("async.js", "(async () => { await 1;", "})()"),
        ("generator.js", "(function* () {", "})().next()"),
        ("async-generator.js", "(async function* () { await 1;", "})().next()"),
        ("exit.js", "process.on('exit', () => {", "})"),
        ("module.mjs", "", ""),
        ("await.mjs", "await 1;", ""),
    ] {
        let ran = time_out(
            name,
            &format!("{before}\n\nfor (console.log('stuck'); true; ) {{}}\n{after}"),
        );
        ran.is(
            124,
            "stuck\n",
            &format!("jsrun: timed out after [..] while running [..]{name}:3:[..]\n"),
        );
    }
}

#[test]
fn timeout_ends_a_loop_that_never_empties() {
    for code in [
        "setInterval(() => {}, 2 ** 30)",
        "(function again() { queueMicrotask(again) })()",
        "(function again() { process.nextTick(again) })()",
        "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)",
    ] {
        time_out("a.js", &format!("console.log('stuck'); {code}"))
            .fails(124, "jsrun: timed out after");
    }
    run(&["--virtual", "--timeout", "100ms", "-e", "setInterval(() => {})"])
        .fails(124, "timed out");
}

#[test]
fn timeout_ends_a_runaway_regular_expression() {
    time_out("a.js", "console.log('stuck'); /(a*)*b/.test('a'.repeat(99))")
        .fails(124, "jsrun: timed out after");
}

#[test]
fn timeout_ends_a_built_in_that_cannot_be_interrupted() {
    time_out("a.js", "console.log('stuck'); 3n ** 400000000n").fails(124, "jsrun: ");
}

#[test]
fn the_memory_limit_covers_backtracking() {
    run(&["--max-memory", "64MB", "-e", "/(){999999999}/.test('')"]).fails(1, "memory limit");
}

#[test]
fn a_script_that_ends_in_time_keeps_its_exit_code() {
    run(&["--timeout", "1h", "-e", "process.exitCode = 3"]).is(3, "", "");
}

#[test]
fn max_memory_ends_a_runaway_script_and_keeps_its_output() {
    for runaway in [
        "for (;;) kept.push({})",
        "for (;;) kept.push('x'.repeat(1e5) + kept.length)",
        "for (;;) kept.push(Buffer.alloc(1e6, 1))",
        "for (;;) try { kept.push([kept.length]) } catch {}",
        "(function fan() { setTimeout(fan); setTimeout(fan) })()",
        "(function fan() { setImmediate(fan); setImmediate(fan) })()",
    ] {
        let code = format!("const kept = []; console.log('began'); {runaway}");
        let report = "jsrun: the process passed its memory limit of 64 MiB[..]; --max-memory sets that limit\n";
        run(&["--max-memory", "64MB", "-e", &code]).is(1, "began\n", report);
    }
}

#[test]
fn garbage_does_not_count_against_max_memory() {
    let code = "for (let i = 0; i < 1000; i++) Buffer.alloc(1e6, 1)";
    run(&["--max-memory", "256MB", "-e", code]).prints("");
}

#[test]
fn timeout_ends_the_wait_for_a_script_on_standard_input() {
    let (folder, (input, _open)) = (Folder::new(), std::io::pipe().unwrap());
    Ran::of(folder.command(JSRUN).args(["--timeout", "100ms"]).stdin(input))
        .fails(124, "waiting for the script on standard input");
}

#[test]
#[cfg(target_os = "linux")]
fn the_limits_of_the_shell_give_errors() {
    let write = "try { fs.writeFileSync(\"a\", \"x\") } catch (error) { error.code }";
    crate::shell(&format!("ulimit -f 0; jsrun -p '{write}'")).prints("EFBIG\n");
    crate::shell("ulimit -v 250000; jsrun -e 1").fails(2, "see `ulimit -v`");
}
