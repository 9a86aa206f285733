//! `--until`, `--now`, `--seed` and the virtual clock.

use std::time::{Duration, SystemTime};

use crate::{Folder, run};

#[test]
fn until_runs_what_is_due_by_then() {
    let code = "setInterval(() => console.log((performance.now() - start) / 60000), 20 * 60000);
        const start = performance.now()";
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
    run(&["--virtual", "-p", code]).prints("3600001\n");
}

#[test]
fn no_clock_starts_at_zero_and_differences_are_exact() {
    let code = format!(
        "const all = () => [{}], before = all();
        setTimeout(() => console.log(before.every(Boolean), all().map((now, at) => now - before[at])), 7000)",
        CLOCKS.join(", ")
    );
    run(&["--virtual", "-e", &code]).prints("true [ 7000, 7000, 7000, 7000 ]\n");
}

#[test]
fn file_times_follow_the_virtual_clock() {
    let code = "const ages = (name) => { const it = fs.statSync(name);
          console.log(name, ...[it.mtimeMs, it.ctimeMs].map((time) => Math.round(Date.now() - time))) };
        const later = (act) => timers.promises.setTimeout(1000).then(act);
        fs.writeFileSync('lock', ''); fs.mkdirSync('folder'); ages('lock');
        later(() => (ages('lock'), fs.appendFileSync('lock', 'x'), ages('lock'), ages('.')))
          .then(() => later(() => (fs.renameSync('lock', 'folder/lock'), ages('folder/lock'), ages('folder'))))
          .then(() => later(() => (fs.utimesSync('old', 0, Date.now() / 1000 - 5), ages('old'))))";
    let ages = "lock 0 0\nlock 1000 1000\nlock 0 0\n. 1000 1000\nfolder/lock 1000 0\nfolder 0 0\nold 5000 0\n";
    let folder = Folder::new().with("old", "");
    for clock in ["--replay=v1,j5", "--virtual"] {
        let ran = folder.run(&[clock, "-e", code]);
        assert_eq!(ran.stdout.replace("-0", "0"), ages, "{clock} {ran:?}");
    }
    // Other programs, such as `make`, still see when it really happened.
    let stored = folder.path().join("folder/lock").metadata().unwrap().modified().unwrap();
    assert!(stored > SystemTime::now() - Duration::from_secs(86_400));
}
