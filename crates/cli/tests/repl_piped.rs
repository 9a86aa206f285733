//! The REPL with its input in a pipe, on the virtual clock.

use std::fs;
use std::io::{Seek, Write};
use std::process::Command;

use fastrand::Rng;
use tempfile::TempDir;

/// Gives the exit code, standard output and standard error.
fn session(args: &[&str], input: impl AsRef<[u8]>) -> (Option<i32>, String, String) {
    let folder = TempDir::new().unwrap();
    let helper = "\u{feff}#!/usr/bin/env node\r\nconst base = 2\r\n\
                  function twice() { return base * once() }\r\nfunction once() { return 1 }\r\n";
    fs::write(folder.path().join("my helper.js"), helper).unwrap();
    fs::write(folder.path().join("module.mjs"), "export default 1; export const two = 2").unwrap();
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_ref()).unwrap();
    stdin.rewind().unwrap();

    let mut command = Command::new(env!("CARGO_BIN_EXE_jsrun"));
    command
        .arg("-i")
        .args(args)
        .current_dir(&folder)
        .env("NO_COLOR", "1")
        .env_remove("FORCE_COLOR");
    let output = command.stdin(stdin).output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    (output.status.code(), text(&output.stdout), text(&output.stderr))
}

/// Replays a transcript: lines that start with `> ` are typed, and the others must be printed.
#[track_caller]
fn replay(transcript: &str) {
    let (mut input, mut expected) = (String::new(), String::new());
    for line in transcript.trim().lines() {
        match line.strip_prefix("> ").or(line.strip_prefix("paused> ")) {
            Some(typed) => input.extend([typed, "\n"]),
            None => expected.extend([line, "\n"]),
        }
    }
    assert_eq!(session(&["--virtual"], input), (Some(0), expected, String::new()));
}

#[test]
fn time_moves_only_when_asked_or_awaited() {
    replay(
        "
> void setTimeout(() => console.log('fired'), 60000)
undefined
> .timers
1 timer in 1 list at 0 ms
60000 ms list, expires at 1m
  #1  timeout  1m left  ref  () => console.log('fired')
> .advance 59s
the loop's time is 59s
> await require('timers/promises').setTimeout(2000, 'awake')
fired
'awake'
> new Date()
2025-01-01T00:01:01.000Z
> await new Promise((resolve) => globalThis.later = resolve)
still awaiting, but nothing is pending that could end it
> later(5)
undefined
5",
    );
}

#[test]
fn results_come_before_what_the_input_queued() {
    replay(
        "
> setImmediate(console.log, 3); queueMicrotask(() => console.log(2)); process.nextTick(console.log, 1)
undefined
1
2
3",
    );
}

#[test]
fn declarations_last_and_can_be_made_again() {
    replay(
        "
> const a = 1, { b } = await Promise.resolve({ b: 2 }); var c = 3; class D {}
undefined
> [a, b, c, D.name]
[ 1, 2, 3, 'D' ]
> const a = _.length; var b = 5
undefined
> try { a = 0 } catch (error) { [error.name, a, b] }
[ 'TypeError', 4, 5 ]
> void Promise.reject(5)
undefined
Uncaught 5
> const a = (() => { throw 'failed' })()
Uncaught 'failed'
> [a, _error]
[ 4, 'failed' ]
> const setTimeout = 'mine', _ = 'also mine'
undefined
> [setTimeout, typeof globalThis.setTimeout]
[ 'mine', 'function' ]
> function self() { return this }; let c = 'was a var'
undefined
> [self() === globalThis, c]
[ true, 'was a var' ]
> _
'also mine'",
    );
}

#[test]
fn the_last_expression_is_the_value() {
    replay(
        "
> { a: 1,
>   b: await 2 }
{ a: 1, b: 2 }
> { let a = 1; a + 1 }
2
> await 1; Promise.resolve('外'); // not awaited
Promise { '外' }
> '😀'; await 1, [1].map((n) => n + 1)?.[0];;
2
> await 1; () => {}
[Function (anonymous)]
> for await (const n of [1]) console.log(n)
1
undefined
> 'use strict'; (function () { return this })()
undefined
> `a
> ` + 'b\\
> c'
'a\\nbc'
> .5
0.5",
    );
}

#[test]
fn code_comes_from_files() {
    replay(
        "
> .load my helper.js
undefined
> function once() { return 10 }
undefined
> twice()
20
> import one, {
>   two as deux } from './module.mjs'; import * as all from './module.mjs'
undefined
> [one, deux, all === await import('./module.mjs'), path === require('node:path')]
[ 1, 2, true, true ]",
    );
    assert_eq!(session(&["my helper.js"], "twice()").1, "undefined\n2\n");
}

#[test]
fn errors_are_shown_and_the_repl_goes_on() {
    let input = "null.a\nlet 5\n}\nawait Promise.reject(new RangeError('awaited'))\n\
                 void Promise.reject(new Error('unhandled'))\n\
                 void setImmediate(function late() { throw new Error('thrown') })\n\
                 .step x\n.advance 5\n.load absent.js\n.nope\n'alive'\n(";
    let (code, stdout, stderr) = session(&[], input);
    let starts = stdout.lines().filter(|line| line.starts_with(['U', '\'']));
    let kinds = starts
        .map(|line| line.strip_prefix("Uncaught ").unwrap_or(line).split(':').next().unwrap());
    let expected = "TypeError SyntaxError SyntaxError RangeError Error Error 'alive' SyntaxError";
    assert_eq!(Vec::from_iter(kinds).join(" "), expected, "{stdout}");
    assert!(
        stdout.contains("let 5\n    ^\n") && stdout.contains("at Immediate.late (REPL6:1)"),
        "{stdout}"
    );
    for part in ["such as 3", "such as 500ms", "cannot read absent.js", "no command .nope"] {
        assert!(stderr.contains(part), "{stderr}");
    }
    assert_eq!(code, Some(0));
}

#[test]
fn views_are_bounded_and_cleared_timers_stay_cleared() {
    let input = "for (let n = 0; n < 5000; n++) last = setTimeout(console.log, n % 100 + 1, '\\x1b[2J'); 0\n\
                 .timers\n.clear-timers\nvoid last.refresh()\n.timers";
    let (_, stdout, _) = session(&["--virtual"], input);
    assert!(stdout.contains("5000 timers in 100 lists") && stdout.contains("… and 69 lists lower"));
    assert!(stdout.lines().count() < 700 && !stdout.contains('\x1b'));
    assert!(stdout.ends_with("cleared 5000 timers\nundefined\nno timers at 0 ms\n"));
}

#[test]
fn leaving_does_not_wait_for_timers() {
    let start =
        "setInterval(() => {}, 1e6); process.on('exit', (code) => console.log('bye', code)); 0\n";
    for (end, code) in [("", 0), (".exit\n'unread'", 0), ("process.exit(3)\n'unread'", 3)] {
        let (found, stdout, _) = session(&[], format!("{start}{end}"));
        assert_eq!((found, stdout), (Some(code), format!("0\nbye {code}\n")));
    }
}

#[test]
fn scripts_cannot_take_its_input() {
    let (_, stdout, _) = session(&[], "void process.stdin.resume()\n'alive'");
    assert!(
        stdout.contains("standard input in the REPL") && stdout.ends_with("'alive'\n"),
        "{stdout}"
    );
}

#[test]
fn the_timeout_ends_it() {
    assert_eq!(session(&["--timeout", "200ms"], "while (true);\n1").0, Some(124));
}

#[test]
fn deep_nesting_is_an_error() {
    let (code, stdout, _) = session(&[], format!("{}\n'alive'", "[".repeat(200_000)));
    assert!(stdout.starts_with("Uncaught RangeError") && stdout.ends_with("'alive'\n"), "{stdout}");
    assert_eq!(code, Some(0));
}

#[test]
fn random_input_never_crashes_it() {
    let pieces: Vec<&[u8]> = "\
        a|b|_|1|外|😀|'|\"|`|${|\\|/|/*|*/|//|(|)|[|]|{|}|,|;|=|=>|.|?.|...| |\r|\u{2028}|\0|\u{feff}|let |const |var |\
        await |async |function a(){}|class b{}|import |import a from 'path';|return |throw |'use strict';|\
        setTimeout(a);|setTimeout(()=>{throw a},5);|setImmediate(()=>b);|process.nextTick(()=>a);|Promise.reject(_);|\
        await new Promise(r=>setTimeout(r,9));|\n.timers\n|\n.queues\n|\n.pause\n|\n.resume\n|\n.step 3\n|\
        \n.advance 7ms\n|\n.block 1s\n|\n.clear-timers\n|\n.load |\n.step |\n|\n|\n|\n"
        .split('|')
        .map(str::as_bytes)
        .chain([&b"\xff"[..]])
        .collect();
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let mut input: Vec<u8> =
            (0..600).flat_map(|_| pieces[rng.usize(..pieces.len())]).copied().collect();
        // A command ends whatever is unfinished.
        input.extend(b"\n.resume\n'the end'\n");
        let (code, stdout, stderr) = session(&["--virtual", "--timeout", "60s"], &input);
        assert!(code == Some(0) && stdout.contains("'the end'"), "seed {seed}: {code:?}\n{stderr}");
    }
}

#[test]
fn long_input_ends_where_its_brackets_close_or_at_a_command() {
    let body = "  n += /[/(]/.test('}') + `\n)`.length // {\n".repeat(5000);
    let input = format!("function f(n) {{\n{body}return n }}\nf(0)\n{{\n{body}.queues\n7");
    let (_, stdout, _) = session(&[], input);
    assert!(
        stdout.starts_with("undefined\n10000\n") && stdout.ends_with("await: none\n7\n"),
        "{stdout}"
    );
}

#[test]
fn every_input_sees_the_latest_value_of_a_name_that_hides_a_built_in() {
    replay(
        "
> let URL = 1; function Event() { return 'old' }
undefined
> const see = () => [URL, Event()]
undefined
> function Event() { return 'new' }
undefined
> see()
[ 1, 'new' ]
> URL++; [URL] = [URL * 10]; see()
[ 20, 'new' ]
> let crypto = 0, bump = () => ++crypto
undefined
> const read = () => crypto
undefined
> bump(); [read(), typeof globalThis.crypto]
[ 1, 'object' ]
> const { setTimeout } = require('timers/promises')
undefined
> await setTimeout(5, 'slept')
'slept'
> setTimeout = 1
Uncaught TypeError: Assignment to constant variable.",
    );
}

#[test]
fn a_waiting_timer_is_one_line_and_clear_timers_ends_a_chain_of_immediates() {
    replay(
        "
> setTimeout(() => {}, 500)
Timeout #1, after 500 ms
> setInterval(() => {}, 20).unref()
Timeout #2, every 20 ms, unref
> .pause
paused> setImmediate(function again() { setImmediate(again) })
Immediate #3
paused> .step 2
0 ms · check phase · immediate queue · #3 again
0 ms · check phase · immediate queue · #4 again
paused> .clear-timers
cleared 2 timers and 1 immediate
paused> .step
nothing is left to run",
    );
}

#[test]
fn a_step_is_told_once_under_a_trace() {
    let input = ".pause\nvoid setTimeout(function late() {}, 5)\n.trace on\n.step\n";
    let (_, printed, _) = session(&["--virtual"], input);
    assert_eq!(printed.matches("#1 late").count(), 1, "{printed}");
}
