//! The timer store beside tokio-util's `DelayQueue`. `scripts/bench store` runs it and makes tables.
//!
//! Each round inserts all timers, refreshes all, cancels every other one and expires the rest, so
//! work that a store puts off is paid for by the end. Both stores are told the time, start empty
//! with no room reserved, and visit timers in order of creation. The array that takes their keys is
//! made once. Prints a line of JSON for each case, with median nanoseconds per timer.

use std::hint::black_box;
use std::time::{Duration, Instant};

use jsrun_loop::{Id, Pass, Time, TimerKey, TimerStore, Turn};
use tokio_util::time::{DelayQueue, delay_queue};

const SIZES: [u32; 5] = [1_000, 10_000, 100_000, 1_000_000, 10_000_000];
const OPERATIONS: [&str; 4] = ["insert", "refresh", "cancel", "expire"];
/// Past every deadline.
const END_MS: u64 = 20_000_000;

type Costs = [f64; OPERATIONS.len()];

/// Nanoseconds per timer.
fn timed(timers: usize, work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_nanos() as f64 / timers as f64
}

fn store(durations: &[u32], keys: &mut Vec<TimerKey>) -> Costs {
    let (mut store, count) = (TimerStore::default(), durations.len());
    keys.clear();
    let insert = timed(count, || {
        let timers = (0..).zip(durations);
        keys.extend(
            timers.map(|(id, &duration)| store.insert(Id(id), Time::default(), duration, id)),
        );
    });
    let refresh = timed(count, || {
        keys.iter()
            .zip(durations)
            .for_each(|(&key, &duration)| store.restart(key, Time::from_millis(1), duration));
    });
    let cancel = timed(count / 2, || {
        keys.iter().step_by(2).for_each(|&key| _ = black_box(store.cancel(key)))
    });
    let (mut pass, mut fired) = (Pass::at(END_MS), 0);
    let expire = timed(count / 2, || {
        loop {
            match store.advance(&mut pass) {
                Turn::Due(key) => fired += usize::from(black_box(store.remove(key)).is_some()),
                Turn::PassEnds => break,
                Turn::ListBegins | Turn::ListEnds => {}
            }
        }
    });
    assert_eq!(fired, count / 2);
    [insert, refresh, cancel, expire]
}

async fn delay_queue(durations: &[u32], keys: &mut Vec<delay_queue::Key>) -> Costs {
    let (mut queue, count) = (DelayQueue::new(), durations.len());
    let now = tokio::time::Instant::now();
    let after = |millis: u32| now + Duration::from_millis(millis.into());
    keys.clear();
    let insert = timed(count, || {
        keys.extend(
            (0u64..).zip(durations).map(|(id, &duration)| queue.insert_at(id, after(duration))),
        );
    });
    let refresh = timed(count, || {
        keys.iter()
            .zip(durations)
            .for_each(|(key, &duration)| queue.reset_at(key, after(duration + 1)));
    });
    let cancel = timed(count / 2, || {
        keys.iter().step_by(2).for_each(|key| _ = black_box(queue.remove(key)))
    });
    tokio::time::advance(Duration::from_millis(END_MS)).await;
    let (start, mut fired) = (Instant::now(), 0);
    while black_box(std::future::poll_fn(|task| queue.poll_expired(task)).await).is_some() {
        fired += 1;
    }
    assert_eq!(fired, count / 2);
    [insert, refresh, cancel, start.elapsed().as_nanos() as f64 / fired as f64]
}

fn medians(rounds: &[Costs]) -> Costs {
    std::array::from_fn(|operation| {
        let mut costs: Vec<_> = rounds.iter().map(|round| round[operation]).collect();
        costs.sort_by(f64::total_cmp);
        costs[costs.len() / 2]
    })
}

fn main() {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .start_paused(true)
        .build()
        .unwrap();
    for (name, distinct) in [("1", Some(1)), ("100", Some(100)), ("all different", None)] {
        for size in SIZES {
            let mut durations: Vec<_> =
                (0..size).map(|n| 1000 + n % distinct.unwrap_or(size)).collect();
            fastrand::Rng::with_seed(0).shuffle(&mut durations);
            let (mut our_keys, mut their_keys) = (Vec::new(), Vec::new());
            let (ours, theirs): (Vec<_>, Vec<_>) = (0..(1_000_000 / size).clamp(5, 101))
                .map(|_| {
                    let ours = store(&durations, &mut our_keys);
                    let theirs = delay_queue(&durations, &mut their_keys);
                    (ours, runtime.block_on(tokio::task::unconstrained(theirs)))
                })
                .unzip();
            let costs = medians(&ours).into_iter().zip(medians(&theirs));
            for (operation, (ours, theirs)) in OPERATIONS.into_iter().zip(costs) {
                let case = format!(r#""durations": "{name}", "timers": {size}"#);
                let costs = format!(r#""ours": {ours}, "theirs": {theirs}"#);
                println!(r#"{{{case}, "operation": "{operation}", {costs}}}"#);
            }
        }
    }
}
