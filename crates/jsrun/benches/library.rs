//! The costs that an embedder meets: `cargo bench -p jsrun`. Prints medians as a Markdown table.

use std::time::Instant;

use jsrun::{Outcome, Runtime};

const ROUNDS: usize = 5;
const TIMERS: &str =
    "var fired = 0; for (let i = 0; i < 1e5; i++) setTimeout(() => fired++, 1 + i % 3)";

fn report(name: &str, script: &str, work: impl Fn(&mut Runtime)) {
    let mut times: [_; ROUNDS] = std::array::from_fn(|_| {
        let start = Instant::now();
        let mut runtime = Runtime::builder().build().unwrap();
        runtime.register("add", |(a, b): (u32, u32)| a.checked_add(b).ok_or("too large")).unwrap();
        runtime.exec("bench.js", script).unwrap();
        work(&mut runtime);
        start.elapsed()
    });
    times.sort();
    println!("| {name} | {:.2} |", times[ROUNDS / 2].as_secs_f64() * 1000.0);
}

fn main() {
    let tokio = tokio::runtime::Builder::new_current_thread().build().unwrap();
    println!("| With a new runtime | ms |\n|---|--:|");
    report("Nothing more", "", |_| {});
    report("100,000 timers, by `run`", TIMERS, |runtime| {
        assert_eq!(runtime.run().unwrap(), Outcome::Idle)
    });
    report(
        "The same by `tick`",
        TIMERS,
        |runtime| while runtime.tick().unwrap() != Outcome::Idle {},
    );
    report("The same by `run_async`", TIMERS, |runtime| {
        assert_eq!(tokio.block_on(runtime.run_async()).unwrap(), Outcome::Idle);
    });
    report("100,000 calls into Rust", "for (let i = 0; i < 1e5; i++) add(i, 1)", |_| {});
    report("100,000 calls from Rust", "function next(n) { return n + 1 }", |runtime| {
        let global = runtime.global();
        (0..100_000)
            .for_each(|n| assert_eq!(runtime.call::<u32>(&global, "next", (n,)).unwrap(), n + 1));
    });
}
