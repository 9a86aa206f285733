//! `--until`, `--now`, `--seed` and the virtual clock.

use crate::run;

#[test]
fn until_runs_what_is_due_by_then() {
    let code = "setInterval(() => console.log(performance.now() / 60000), 20 * 60000)";
    run(&["--virtual", "--until", "1h", "-e", code]).prints("20\n40\n60\n");
    run(&["--until", "10ms", "-e", code]).prints("");
    run(&["--until", "10ms", "-e", "for (;;);"]).prints("");
}

#[test]
fn now_sets_the_date() {
    let code = "setTimeout(() => console.log(new Date()), 86_400_000)";
    run(&["--virtual", "-e", code]).prints("2025-01-02T00:00:00.000Z\n");
    run(&["--now", "2032-02-28", "-e", code]).prints("2032-02-29T00:00:00.000Z\n");
    run(&["--now", "1969-12-30T12:00+02:00", "-e", code]).prints("1969-12-31T10:00:00.000Z\n");
}

#[test]
fn a_seed_fixes_math_random() {
    let draw =
        |options: &[&str]| run(&[options, &["-p", "[Math.random(), Math.random()]"]].concat());
    assert_eq!(draw(&["--seed", "7"]), draw(&["--seed", "7", "--virtual"]));
    assert_ne!(draw(&["--seed", "7"]), draw(&["--seed", "8"]));
    assert_ne!(draw(&[]), draw(&[]));
}

#[test]
fn every_virtual_run_gives_the_same_bytes() {
    let code = "console.time('all');
        const stamp = (name) => console.log(name, Date.now(), performance.now(), process.hrtime());
        console.log(process.pid, process.ppid, performance.timeOrigin, crypto.randomUUID());
        for (let i = 0; i < 20; i++) {
          setTimeout(stamp, Math.random() * 10, `timer ${i}`);
          fs.stat('.', () => setImmediate(stamp, `file ${i}`));
        }
        process.on('exit', () => console.timeEnd('all'))";
    let first = run(&["--virtual", "-e", code]);
    assert_eq!(first.stdout.lines().count(), 42, "{first:#?}");
    for _ in 0..5 {
        assert_eq!(run(&["--virtual", "-e", code]), first);
    }
}

const CLOCKS: [&str; 4] = [
    "Date.now()",
    "performance.now()",
    "Number(process.hrtime.bigint()) / 1e6",
    "process.uptime() * 1000",
];

/// Spins on `clock`, and gives by how much it overshot and then what each clock says has passed.
fn busy_wait(clock: &str, millis: u32) -> Vec<f64> {
    let code = format!(
        "const all = () => [{}], before = all(), start = {clock};
        let passed;
        while ((passed = {clock} - start) < {millis});
        setImmediate(() => console.log([passed - {millis}, ...all().map((now, at) => now - before[at])].join()))",
        CLOCKS.join(", ")
    );
    run(&["--virtual", "-e", &code])
        .stdout
        .trim()
        .split(',')
        .map(|it| it.parse().unwrap())
        .collect()
}

#[test]
fn a_busy_wait_ends_within_a_millisecond_and_every_clock_agrees() {
    let short = CLOCKS.into_iter().flat_map(|clock| [(clock, 1), (clock, 5000)]);
    for (clock, millis) in short.chain([(CLOCKS[0], 3_600_000)]) {
        let readings = busy_wait(clock, millis);
        assert!((0.0..=1.0).contains(&readings[0]), "{clock} {readings:?}");
        let agree = |passed: &f64| (passed - f64::from(millis)).abs() <= 1.0;
        assert!(readings[1..].iter().all(agree), "{clock} {readings:?}");
    }
}

#[test]
fn a_blocking_sleep_moves_the_virtual_clock() {
    let code = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3_600_000), performance.now()";
    run(&["--virtual", "-p", code]).prints("3600000\n");
}
