//! Several runs at once, with a watch on each.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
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
    explorer: Arc<Explorer>,
    index: usize,
    schedule: Schedule,
    purpose: Purpose,
    /// When it is too late to start.
    deadline: Option<Instant>,
}

/// A thread for each core, for [`Explorer::run_on`]. Each keeps the code that it has compiled.
#[derive(Debug)]
pub struct Workers {
    /// `None` ends a thread.
    jobs: Sender<Option<Job>>,
    results: Receiver<(usize, Option<Result<Run, Error>>)>,
    threads: Vec<(JoinHandle<()>, Arc<Watched>)>,
}

/// The workers, while they serve one search.
pub(super) struct Pool<'a> {
    pub explorer: Arc<Explorer>,
    pub workers: &'a Workers,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Workers {
    /// Starts the threads, which end when this is dropped.
    pub fn start() -> Result<Self, Error> {
        let ((jobs, queue), (sender, results)) = (mpsc::channel(), mpsc::channel());
        let queue = Arc::new(Mutex::new(queue));
        let spawn = |_| {
            let watched = Arc::<Watched>::default();
            let (queue, sender, slot) = (Arc::clone(&queue), sender.clone(), Arc::clone(&watched));
            let work = move || {
                let (code, next) = (CodeCache::default(), || lock(&queue).recv().ok().flatten());
                while let Some(Job { explorer, index, schedule, purpose, deadline }) = next() {
                    let watch = |handle| *lock(&slot) = Some((Instant::now(), handle));
                    let is_late = deadline.is_some_and(|deadline| Instant::now() > deadline);
                    let run = (!is_late).then(|| run(&explorer, &schedule, purpose, &code, watch));
                    lock(&slot).take();
                    sender.send((index, run)).ok();
                }
            };
            let thread = thread::Builder::new().stack_size(STACK_SIZE).spawn(work);
            Ok((thread.map_err(|error| Error::Start(error.to_string()))?, watched))
        };
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Ok(Self { jobs, results, threads: (0..cores).map(spawn).collect::<Result<_, Error>>()? })
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.threads.iter().for_each(|_| _ = self.jobs.send(None));
        self.threads.drain(..).for_each(|(thread, _)| _ = thread.join());
    }
}

impl Pool<'_> {
    /// Runs the schedules and gives the runs in the same order. It starts none after `deadline`.
    pub fn run_all(
        &self,
        schedules: impl IntoIterator<Item = Schedule>,
        purpose: Purpose,
        deadline: Option<Instant>,
    ) -> Result<Vec<Run>, Error> {
        let (Workers { jobs, results, threads }, mut runs) = (self.workers, Vec::new());
        for (index, schedule) in schedules.into_iter().enumerate() {
            let explorer = Arc::clone(&self.explorer);
            jobs.send(Some(Job { explorer, index, schedule, purpose, deadline })).ok();
            runs.push(None);
        }
        let mut left = runs.len();
        while left > 0 {
            match results.recv_timeout(WATCH_INTERVAL) {
                Ok((index, run)) => (runs[index], left) = (run, left - 1),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            threads.iter().for_each(|(_, slot)| stop_if_endless(slot));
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
