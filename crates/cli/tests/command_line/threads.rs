//! What only jsrun does with workers. `js-tests/threads` has what Node does too.

use serde_json::{Value, json};

use crate::exploring::explore;
use crate::{Folder, run};

/// A script in which `spawn(work, data)` runs a function as a worker.
fn with_workers(code: &str) -> Folder {
    let prelude = "const { Worker, parentPort, workerData } = require('worker_threads'); \
        const spawn = (work, workerData) => new Worker(`const { parentPort, workerData } = \
        require('worker_threads'); (${work})()`, { eval: true, workerData });";
    Folder::new().with("main.js", format!("{prelude}\n{code}"))
}

#[test]
fn threads_share_the_virtual_clock() {
    let code = "spawn(() => setTimeout(() => parentPort.postMessage(Date.now()), 3_600_000))
          .on('message', (time) => console.log(new Date(time), Date.now() - time));
        setTimeout(() => console.log('half'), 1_800_000)";
    with_workers(code).run(&["--virtual", "main.js"]).prints("half\n2025-01-01T01:00:00.000Z 0\n");
}

#[test]
fn a_race_on_shared_memory_repeats_exactly() {
    let code = "const cell = new Int32Array(new SharedArrayBuffer(4));
        const add = () => { const read = () => workerData[0], write = (n) => (workerData[0] = n);
          for (let i = 0; i < 100_000; i++) write(read() + 1) };
        [1, 2, 3].map(() => spawn(add, cell).on('exit', () => console.log(cell[0])))";
    let folder = with_workers(code);
    let first = folder.run(&["--virtual", "main.js"]);
    first.prints("[..]\n[..]\n[..]\n");
    (0..3).for_each(|_| assert_eq!(folder.run(&["--virtual", "main.js"]), first));
}

#[test]
fn a_spin_lets_a_timer_of_another_thread_fire() {
    let code = "const flag = new Int32Array(new SharedArrayBuffer(4));
        spawn(() => setTimeout(() => Atomics.store(workerData, 0, 1), 20), flag);
        while (Atomics.load(flag, 0) === 0);
        console.log('free')";
    with_workers(code).run(&["--virtual", "main.js"]).prints("free\n");
}

#[test]
fn a_deadlock_names_the_line_of_each_thread() {
    let code = "const flag = new Int32Array(new SharedArrayBuffer(4));
        spawn(() => Atomics.wait(workerData, 0, 0), flag);
        Atomics.wait(flag, 0, 0)";
    let ran = with_workers(code).run(&["--virtual", "main.js"]);
    ran.fails(1, "main.js:4");
    ran.fails(1, "worker 1 waits in Atomics.wait at [worker eval]:1");
}

#[test]
fn limits_reach_a_worker() {
    for clock in ["--seed=0", "--virtual"] {
        let spinning = with_workers("spawn(() => { for (;;); })");
        spinning
            .run(&[clock, "--timeout=300ms", "main.js"])
            .fails(124, "while running [worker eval]:1");
        let growing = with_workers("spawn(() => { for (const all = []; ; ) all.push({}); })");
        growing.run(&[clock, "--max-memory=128MB", "main.js"]).fails(1, "memory limit");
    }
}

#[test]
fn the_search_varies_the_order_of_two_senders_and_keeps_that_of_one() {
    let code = "for (const name of ['a', 'b'])
          spawn(() => [1, 2].map((n) => parentPort.postMessage(workerData + n)), name)
            .on('message', console.log)";
    let folder = with_workers(code);
    let (_, is_complete, outcomes) = explore(&folder, &["--jitter=0ms", "main.js"]);
    let orders =
        ["a1 a2 b1 b2", "a1 b1 a2 b2", "a1 b1 b2 a2", "b1 a1 a2 b2", "b1 a1 b2 a2", "b1 b2 a1 a2"];
    let expected = orders.map(|order| json!([order.replace(' ', "\n") + "\n", 0]));
    assert_eq!((is_complete, outcomes), (true, json!(expected)));
}

#[test]
fn each_order_of_threads_replays() {
    let folder =
        with_workers("for (const n of [1, 2]) spawn(() => 0).on('exit', () => console.log(n))");
    let report = folder.run(&["explore", "--json", "--max-runs=300", "--timeout=10m", "main.js"]);
    let report: Value = serde_json::from_str(&report.stdout).unwrap();
    let outcomes = report["outcomes"].as_array().unwrap();
    assert_eq!(outcomes.len(), 2);
    for found in outcomes {
        let replay = format!("--replay={}", found["schedule"].as_str().unwrap());
        folder.run(&[&replay, "main.js"]).prints(found["stdout"].as_str().unwrap());
    }
}

#[test]
fn shared_memory_makes_a_search_incomplete() {
    let folder = with_workers("spawn(() => 0, new SharedArrayBuffer(4))");
    let ran = folder.run(&["explore", "--timeout=10m", "main.js"]);
    assert!(ran.code == Some(3) && ran.stdout.contains("memory"), "{ran:#?}");
}

#[test]
fn why_looks_inside_a_worker() {
    let folder = Folder::new().with("work.js", "\nsetInterval(function poll() {}, 300)");
    let code = "new worker_threads.Worker('./work.js')";
    let ran = folder.run(&["--why", "--virtual", "--until=1s", "-e", code]);
    ran.fails(0, "work.js:2  interval poll, every 300 ms");
}

#[test]
fn a_trace_tells_threads_apart() {
    let code = "new worker_threads.Worker('setTimeout(function ring() {}, 5)', { eval: true })";
    let trace = run(&["trace", "--virtual", "--format=json", "-e", code]).stdout;
    let lines = trace.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let rings = lines.filter(|line| line["event"] == "run" && line["name"] == "ring");
    assert_eq!(
        Vec::from_iter(rings.map(|it| json!([it["thread"], it["time"]]))),
        [json!([1, 5.0])]
    );
}
