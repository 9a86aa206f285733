//! Workers: each is a runtime like its parent's, on a thread of its own.

use std::cell::Cell;
use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::thread;

use boa_engine::{InterruptHandle, gc, heap};
use jsrun_loop::Message;
use jsrun_node::{Assignment, Farewell};
use jsrun_sim::VirtualDriver;
use jsrun_world::threads::{Scheduler, Threads};

use crate::builder::Heritage;
use crate::runtime::{Crew, Hook, Member, Switch};
use crate::world::{Footing, Ground};
use crate::{Error, Outcome, Runtime, STACK_SIZE, Thread};

/// What Node calls a worker that was given no name.
const UNNAMED: &str = "WorkerThread";

/// Starts one runtime's workers.
pub(crate) struct Spawner {
    pub crew: Rc<Crew>,
    pub heritage: Heritage,
    pub ground: Ground,
    pub scheduler: Rc<dyn Scheduler>,
}

impl Threads for Spawner {
    fn spawn(&self, id: u32, work: Message) -> io::Result<()> {
        let assignment = *work.downcast::<Assignment>().map_err(|_| io::ErrorKind::InvalidInput)?;
        let name = Some(assignment.name.clone()).filter(|name| name != UNNAMED);
        let switch = Arc::<Switch>::default();
        let job = Job {
            thread: Thread { id, name, origin: assignment.origin.clone(), frames: Vec::new() },
            heritage: self.heritage.clone(),
            hooks: self.crew.hooks.borrow().clone(),
            switch: Arc::clone(&switch),
        };
        if let Some(clock) = self.ground.clock() {
            self.crew.breather.get_or_init(|| Box::new(move || clock.give_way()));
            self.crew.take_over();
        }
        let plot = self.ground.plot_for(id);
        let builder = thread::Builder::new().name(format!("jsrun-worker-{id}"));
        let thread = builder.stack_size(STACK_SIZE).spawn(|| job.run(plot.settle(), assignment))?;
        self.crew.running.borrow_mut().insert(id, Member { switch, thread });
        Ok(())
    }

    fn stop(&self, thread: u32) {
        self.crew.running.borrow().get(&thread).inspect(|member| member.switch.throw());
    }

    fn join(&self, thread: u32) {
        self.crew.join(thread, &*self.scheduler);
    }
}

struct Job {
    thread: Thread,
    heritage: Heritage,
    hooks: Vec<Hook>,
    switch: Arc<Switch>,
}

impl Job {
    /// Gives the threads that had to be stopped.
    fn run(self, footing: Footing, assignment: Assignment) -> Vec<Thread> {
        // On the virtual clock, the thread's last turn ends when this is dropped.
        let clock = footing.clock();
        let farewell = assignment.farewell();
        let (code, stopped) = match self.heritage.runtime(footing, self.thread.id, &assignment) {
            Ok(runtime) => self.work(runtime, assignment, clock.clone(), &farewell),
            Err(error) => {
                farewell.not_started(error.to_string());
                (1, Vec::new())
            }
        };
        // Garbage may still hold a socket or a file, which must be closed before the exit is heard.
        // What one collection frees may let go of more.
        (0..3).for_each(|_| gc::force_collect());
        farewell.exit(code);
        stopped
    }

    fn work(
        self,
        mut runtime: Runtime,
        assignment: Assignment,
        clock: Option<Rc<VirtualDriver>>,
        farewell: &Farewell,
    ) -> (i32, Vec<Thread>) {
        let limit = assignment.heap_limit.map(|bytes| Rc::new(HeapLimit::new(bytes, &runtime)));
        if clock.is_some() || limit.is_some() {
            let limit = limit.clone();
            runtime.crew.breather.get_or_init(|| {
                Box::new(move || {
                    limit.iter().for_each(|limit| limit.enforce());
                    clock.iter().for_each(|clock| clock.give_way());
                })
            });
        }
        let script = assignment.install(&mut runtime.context);
        self.hooks.iter().for_each(|prepare| prepare(&mut runtime, &self.thread));
        runtime.crew.hooks.replace(self.hooks);
        let outcome = match self.switch.connect(runtime.handle()) {
            true => runtime.run_program(None, |context| {
                Ok(jsrun_node::apply_flags(context).and_then(|()| script(context)))
            }),
            false => Ok(Outcome::Exited(0)),
        };
        let mut stopped = runtime.stop_workers();
        jsrun_node::collect_output(&runtime.context);
        let (mut code, frames) = match outcome {
            Ok(Outcome::Exited(code)) => (code, None),
            Ok(Outcome::Interrupted(frames)) | Err(Error::MemoryLimit { frames, .. }) => {
                (1, Some(frames))
            }
            // Node has no code of its own for a worker whose handler of exceptions throws.
            Err(Error::Uncaught { exit_code, .. }) if exit_code != 7 => (exit_code, None),
            _ => (1, None),
        };
        if let Some(frames) = frames {
            let thread = Thread { frames, ..self.thread };
            runtime.leave_unfinished(&thread);
            stopped.push(thread);
        }
        runtime.stop_tracing();
        let was_stopped = self.switch.is_thrown();
        farewell.close(&mut runtime.context);
        // Others have had a turn, which may as well have come just before its end.
        if self.switch.is_thrown() && !was_stopped {
            code = 1;
        }
        if limit.is_some_and(|limit| limit.is_passed.get()) {
            farewell.out_of_memory();
        }
        (code, stopped)
    }
}

/// A limit on one thread's heap.
struct HeapLimit {
    bytes: usize,
    /// The size, garbage included, at which it is next worth a collection to find out.
    next_look: Cell<usize>,
    is_passed: Cell<bool>,
    interrupt: InterruptHandle,
}

impl HeapLimit {
    fn new(bytes: usize, runtime: &Runtime) -> Self {
        let interrupt = runtime.state.interrupt.clone();
        Self { bytes, next_look: Cell::new(bytes), is_passed: Cell::new(false), interrupt }
    }

    fn enforce(&self) {
        if heap::in_use() > self.next_look.get() {
            heap::collect();
            self.next_look.set(self.bytes.max(heap::in_use() / 2 * 3));
            if heap::in_use() > self.bytes {
                self.is_passed.set(true);
                self.interrupt.interrupt();
            }
        }
    }
}
