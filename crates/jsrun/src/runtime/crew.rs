//! The workers that a runtime has started, and has not yet seen end.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::fmt;
use std::rc::{Rc, Weak};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use boa_engine::watch;
use jsrun_host::Frame;
use jsrun_sim::{SLICE, VirtualDriver};
use jsrun_world::threads::Scheduler;

use super::{Handle, Runtime};

/// One of a program's threads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Thread {
    /// Its `threadId`, which for the main thread is 0.
    pub id: u32,
    /// The name that it was given, if any.
    pub name: Option<String>,
    /// The line that started it.
    pub origin: Option<Frame>,
    /// If it has been stopped, what it was running, innermost first.
    pub frames: Vec<Frame>,
}

impl fmt::Display for Thread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.id, &self.name) {
            (0, _) => f.write_str("the main thread"),
            (id, None) => write!(f, "worker {id}"),
            (id, Some(name)) => write!(f, "worker {id} {name:?}"),
        }
    }
}

/// Prepares a worker's runtime, on its thread.
pub(crate) type Hook = Arc<dyn Fn(&mut Runtime, &Thread) + Send + Sync>;

#[derive(Default)]
pub(crate) struct Crew {
    pub running: RefCell<BTreeMap<u32, Member>>,
    pub hooks: RefCell<Vec<Hook>>,
    /// What this thread does after each slice of work, if anything.
    pub breather: OnceCell<Box<dyn Fn()>>,
    /// Whether every thread was found to wait for another.
    pub is_deadlocked: Cell<bool>,
    /// Each mailbox holds one. While there is any, the loop can be woken from outside.
    pub mailboxes: Arc<()>,
    /// Those that were still running when this runtime stopped them, and theirs.
    pub stopped: RefCell<Vec<Thread>>,
}

pub(crate) struct Member {
    pub switch: Arc<Switch>,
    /// It gives itself and its own workers, as far as they had to be stopped.
    pub thread: JoinHandle<Vec<Thread>>,
}

/// Stops a worker, whether or not it has a runtime yet.
#[derive(Default)]
pub(crate) struct Switch(Mutex<(bool, Option<Handle>)>);

impl Switch {
    /// Says whether the worker may start.
    pub fn connect(&self, handle: Handle) -> bool {
        let mut switch = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        switch.1 = Some(handle);
        !switch.0
    }

    pub fn is_thrown(&self) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).0
    }

    pub fn throw(&self) {
        let mut switch = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        switch.0 = true;
        switch.1.iter().for_each(Handle::interrupt);
    }
}

thread_local! {
    /// The engine pauses a thread, which may have several runtimes.
    static BREATHING: RefCell<Weak<Crew>> = const { RefCell::new(Weak::new()) };
}

impl Crew {
    /// Has the engine call this runtime's breather from now on, and no other's.
    pub fn take_over(self: &Rc<Self>) {
        let own = self.breather.get().map(|_| Rc::downgrade(self)).unwrap_or_default();
        if !BREATHING.replace(own.clone()).ptr_eq(&own) {
            watch::pause_every(self.breather.get().map(|_| SLICE), || {
                let crew = BREATHING.with_borrow(Weak::upgrade);
                crew.iter().filter_map(|crew| crew.breather.get()).for_each(|breathe| breathe());
            });
        }
    }

    /// Gives what the worker's thread gives.
    pub fn join(&self, thread: u32, scheduler: &dyn Scheduler) -> Vec<Thread> {
        let Some(member) = self.running.borrow_mut().remove(&thread) else { return Vec::new() };
        scheduler.see_off(thread);
        member.thread.join().unwrap_or_default()
    }
}

impl Runtime {
    /// Calls `prepare` on the thread of each worker that starts from now on, before its script runs.
    /// That is the place to [`register`](Self::register) functions for it, or to trace it.
    pub fn on_worker(&self, prepare: impl Fn(&mut Self, &Thread) + Send + Sync + 'static) {
        self.crew.hooks.borrow_mut().push(Arc::new(prepare));
    }

    pub(crate) fn end_on_deadlock(&self, clock: &VirtualDriver) {
        let (crew, interrupt) = (Rc::downgrade(&self.crew), self.state.interrupt.clone());
        clock.on_deadlock(move |is_blocked| {
            let is_stuck = |crew: &Rc<Crew>| is_blocked || Arc::strong_count(&crew.mailboxes) == 1;
            let Some(crew) = crew.upgrade().filter(is_stuck) else { return false };
            crew.is_deadlocked.update(|was| was || !interrupt.is_set());
            interrupt.interrupt();
            true
        });
    }

    /// Ends the program's workers, and gives those that were still running. The end of the program
    /// does this, and so does dropping the runtime. An interrupt does not.
    pub fn stop_workers(&self) -> Vec<Thread> {
        let running = self.crew.running.borrow();
        running.values().for_each(|member| member.switch.throw());
        let threads = Vec::from_iter(running.keys().copied());
        drop(running);
        for &thread in &threads {
            let stopped = self.crew.join(thread, &*self.state.world.scheduler);
            self.crew.stopped.borrow_mut().extend(stopped);
        }
        if self.state.ending.borrow().is_some() && !threads.is_empty() {
            jsrun_node::collect_output(&self.context);
        }
        self.crew.stopped.borrow_mut().sort_by_key(|thread| thread.id);
        self.crew.stopped.borrow().clone()
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        self.stop_workers();
    }
}
