//! Several runs at once, with a watch on each.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use jsrun_host::modules::CodeCache;
use jsrun_sim::Schedule;

use super::Explorer;
use super::run::{Purpose, Run, run};
use crate::{Error, Handle, STACK_SIZE};

/// A run that lasts this long in real time is taken never to end.
const LONGEST_RUN: Duration = Duration::from_secs(5);
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

/// When a worker began its current run, and how to stop it.
type Watched = Mutex<Option<(Instant, Handle)>>;

struct Job {
    index: usize,
    schedule: Schedule,
    purpose: Purpose,
    /// When it is too late to start.
    deadline: Option<Instant>,
}

/// A thread for each core. Each keeps the code that it has compiled for its later runs.
pub(super) struct Pool {
    jobs: Sender<Job>,
    results: Receiver<(usize, Option<Result<Run, Error>>)>,
    watched: Vec<Arc<Watched>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    pub fn start<'a>(explorer: &'a Explorer, scope: &'a Scope<'a, '_>) -> Result<Self, Error> {
        let ((jobs, queue), (sender, results)) = (mpsc::channel::<Job>(), mpsc::channel());
        let queue = Arc::new(Mutex::new(queue));
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let watched: Vec<Arc<Watched>> = (0..cores).map(|_| Arc::default()).collect();
        for slot in &watched {
            let (slot, queue, sender) = (Arc::clone(slot), Arc::clone(&queue), sender.clone());
            let work = move || {
                let (code, next) = (CodeCache::default(), || lock(&queue).recv().ok());
                while let Some(Job { index, schedule, purpose, deadline }) = next() {
                    let watch = |handle| *lock(&slot) = Some((Instant::now(), handle));
                    let is_late = deadline.is_some_and(|deadline| Instant::now() > deadline);
                    let run = (!is_late).then(|| run(explorer, &schedule, purpose, &code, watch));
                    lock(&slot).take();
                    sender.send((index, run)).ok();
                }
            };
            let worker = thread::Builder::new().stack_size(STACK_SIZE);
            worker.spawn_scoped(scope, work).map_err(|error| Error::Start(error.to_string()))?;
        }
        Ok(Self { jobs, results, watched })
    }

    /// Runs the schedules and gives the runs in the same order. It starts none after `deadline`.
    pub fn run_all(
        &self,
        schedules: impl IntoIterator<Item = Schedule>,
        purpose: Purpose,
        deadline: Option<Instant>,
    ) -> Result<Vec<Run>, Error> {
        let mut runs = Vec::new();
        for (index, schedule) in schedules.into_iter().enumerate() {
            self.jobs.send(Job { index, schedule, purpose, deadline }).ok();
            runs.push(None);
        }
        let mut left = runs.len();
        while left > 0 {
            match self.results.recv_timeout(WATCH_INTERVAL) {
                Ok((index, run)) => (runs[index], left) = (run, left - 1),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            self.watched.iter().for_each(|slot| stop_if_endless(slot));
        }
        runs.into_iter().flatten().collect()
    }
}

fn stop_if_endless(slot: &Watched) {
    if let Some((since, handle)) = &*lock(slot)
        && since.elapsed() > LONGEST_RUN
    {
        handle.interrupt();
    }
}
