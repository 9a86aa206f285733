//! Threads for blocking work, since files cannot be polled. They start only as jobs need them.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use jsrun_loop::{Id, Job, Remote, finish};

/// As many as libuv has.
const MAX_WORKERS: usize = 4;

pub(crate) struct Pool(Arc<Shared>);

struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
    results: Arc<dyn Remote>,
}

#[derive(Default)]
struct Queue {
    jobs: VecDeque<(Id, Job)>,
    workers: usize,
    running: usize,
    closed: bool,
}

impl Pool {
    pub fn new(results: Arc<dyn Remote>) -> Self {
        Self(Arc::new(Shared { queue: Mutex::default(), changed: Condvar::new(), results }))
    }

    pub fn submit(&self, request: Id, job: Job) {
        let mut queue = self.0.lock();
        if queue.running + queue.jobs.len() >= queue.workers && queue.workers < MAX_WORKERS {
            let shared = Arc::clone(&self.0);
            let worker = thread::Builder::new().name("jsrun-pool".into());
            queue.workers += usize::from(worker.spawn(move || shared.work()).is_ok());
        }
        if queue.workers == 0 {
            // The system has no thread to give, and the job must still end.
            return self.0.results.post(request, finish(job));
        }
        queue.jobs.push_back((request, job));
        drop(queue);
        self.0.changed.notify_one();
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.0.lock().closed = true;
        self.0.changed.notify_all();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let mut queue = self.lock();
        loop {
            if let Some((request, job)) = queue.jobs.pop_front() {
                queue.running += 1;
                drop(queue);
                let result = finish(job);
                // Counted as free first, or the next job of a chain would start another thread.
                self.lock().running -= 1;
                self.results.post(request, result);
                queue = self.lock();
            } else if queue.closed {
                return;
            } else {
                queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
            }
        }
    }
}
