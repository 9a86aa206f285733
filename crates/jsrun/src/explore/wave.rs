//! Several runs at once, with a watch on each.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use jsrun_sim::Schedule;

use super::Explorer;
use super::run::{Run, run};
use crate::{Error, Handle, STACK_SIZE};

/// A run that lasts this long in real time is taken never to end.
const LONGEST_RUN: Duration = Duration::from_secs(5);
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

/// When a worker began its current run, and how to stop it.
type Watched = Mutex<Option<(Instant, Handle)>>;

/// Runs the schedules and gives the runs in the same order. Once `is_late`, it starts no more
/// but the first.
pub(super) fn run_all(
    explorer: &Explorer,
    schedules: &[Schedule],
    is_late: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<Run>, Error> {
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let watched: Vec<Watched> = (0..cores.min(schedules.len())).map(|_| Mutex::default()).collect();
    let next = &AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for (slot, sender) in watched.iter().zip(std::iter::repeat_n(sender, watched.len())) {
            let work = move || {
                let watch = |handle| {
                    *slot.lock().unwrap_or_else(PoisonError::into_inner) =
                        Some((Instant::now(), handle));
                };
                let mut runs = Vec::new();
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(schedule) = schedules.get(index).filter(|_| index == 0 || !is_late())
                    else {
                        break;
                    };
                    runs.push((index, run(explorer, schedule, watch)));
                }
                sender.send(runs).ok();
            };
            let worker = thread::Builder::new().stack_size(STACK_SIZE);
            worker.spawn_scoped(scope, work).map_err(|error| Error::Start(error.to_string()))?;
        }
        let mut runs = Vec::new();
        loop {
            match results.recv_timeout(WATCH_INTERVAL) {
                Ok(done) => runs.extend(done),
                Err(RecvTimeoutError::Timeout) => watched.iter().for_each(stop_if_endless),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        runs.sort_unstable_by_key(|&(index, _)| index);
        runs.into_iter().map(|(_, run)| run).collect()
    })
}

fn stop_if_endless(slot: &Watched) {
    if let Some((since, handle)) = &*slot.lock().unwrap_or_else(PoisonError::into_inner)
        && since.elapsed() > LONGEST_RUN
    {
        handle.interrupt();
    }
}
