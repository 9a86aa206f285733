//! A host whose callbacks are closures, and a driver whose clock the test moves.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use jsrun_loop::*;

pub struct Callback(&'static str, Box<dyn FnMut(&World)>);

/// A callback that logs its name and then runs `body`.
pub fn does(name: &'static str, body: impl FnMut(&World) + 'static) -> Callback {
    Callback(name, Box::new(body))
}

pub fn says(name: &'static str) -> Callback {
    does(name, |_| {})
}

/// A callback that queues a tick.
pub fn ticks(name: &'static str, tick: &'static str) -> Callback {
    does(name, move |w| _ = w.next_tick(says(tick)))
}

/// A callback that queues a tick and then throws, to a handler.
pub fn throws(name: &'static str, tick: &'static str) -> Callback {
    does(name, move |w| {
        w.next_tick(says(tick));
        w.throwing.set(true);
    })
}

#[derive(Default)]
pub struct ManualDriver {
    now: Cell<Time>,
    /// How late each sleep ends, in milliseconds.
    pub oversleep: Cell<u32>,
    pub wakes: RefCell<Vec<Wake>>,
    jobs: RefCell<Vec<(Id, Job)>>,
}

impl Driver for ManualDriver {
    fn now(&self, _: Reading) -> Time {
        self.now.get()
    }

    fn uptime(&self, _: u64) -> Duration {
        self.now.get().since_zero()
    }

    fn date(&self, _: u64) -> i64 {
        self.now.get().millis() as i64
    }

    fn sleep_until(&self, time: Time) {
        self.now.set(self.now.get().max(time));
    }

    fn submit(&self, request: Id, job: Job) {
        self.jobs.borrow_mut().push((request, job));
    }

    /// Jobs end newest first, to tell the order of completion from that of submission.
    fn wait(&self, wait: Wait, ready: &mut VecDeque<Ready>) {
        self.wakes.borrow_mut().push(wait.wake);
        let jobs = self.jobs.take().into_iter().rev();
        ready.extend(jobs.map(|(id, job)| Ready { id, notice: Notice::Message(job()) }));
        match wait.wake {
            _ if !ready.is_empty() => {}
            Wake::Now => {}
            Wake::At(time) => self.sleep_until(time.after_millis(self.oversleep.get())),
            Wake::Never => panic!("the loop would wait for ever"),
        }
    }

    fn remote(&self) -> Arc<dyn Remote> {
        unreachable!("no test has another thread")
    }
}

pub struct World {
    event_loop: EventLoop<Callback>,
    pub driver: Rc<ManualDriver>,
    pub throwing: Cell<bool>,
    /// Callbacks that may still run before the host stops.
    pub budget: Cell<usize>,
    microtasks: RefCell<VecDeque<Callback>>,
    rejections: RefCell<Vec<Callback>>,
    log: Rc<RefCell<Vec<String>>>,
}

impl std::ops::Deref for World {
    type Target = EventLoop<Callback>;

    fn deref(&self) -> &Self::Target {
        &self.event_loop
    }
}

impl World {
    pub fn new() -> Self {
        Self::of(Model::Node)
    }

    pub fn of(model: Model) -> Self {
        let driver = Rc::new(ManualDriver::default());
        Self {
            event_loop: EventLoop::new(driver.clone(), model),
            driver,
            throwing: Cell::new(false),
            budget: Cell::new(1000),
            microtasks: RefCell::default(),
            rejections: RefCell::default(),
            log: Rc::default(),
        }
    }

    /// Lets time pass as blocking code would.
    pub fn block(&self, millis: f64) {
        self.driver.sleep_until(self.driver.now.get() + Duration::from_secs_f64(millis / 1000.0));
    }

    pub fn microtask(&self, callback: Callback) {
        self.microtasks.borrow_mut().push_back(callback);
    }

    /// `listener` runs when rejections are next reported.
    pub fn reject(&self, listener: Callback) {
        self.rejections.borrow_mut().push(listener);
    }

    pub fn job(&self, callback: Callback) {
        self.submit("job", Box::new(|| Box::new(())), callback);
    }

    pub fn close(&self, callback: Callback) {
        self.close_handle(self.open_handle("handle", says("never")), callback);
    }

    pub fn log_time(&self) {
        self.log.borrow_mut().push(format!("@{}", self.driver.now.get().millis()));
    }

    /// Also logs what `show` makes of each event.
    pub fn log_events(&self, show: fn(Event) -> Option<String>) {
        let log = Rc::clone(&self.log);
        self.observe(Some(Box::new(move |event| log.borrow_mut().extend(show(event)))));
    }

    pub fn log_passes(&self) {
        self.log_events(|event| match event {
            Event::Pass { now } => Some(format!("[{now}]")),
            _ => None,
        });
    }

    /// Each list's duration and expiry, earliest first.
    pub fn expiries(&self) -> Vec<(u32, u64)> {
        let mut lists = self.lists();
        lists.sort_by_key(|list| (list.expiry, list.order));
        lists.iter().map(|list| (list.duration, list.expiry)).collect()
    }

    /// Runs as after an entry script, and gives the log since the last run.
    pub fn play(&self) -> String {
        self.owe_checkpoint();
        assert_eq!(self.resume(Limit::None), Ok(End::Drained));
        self.take_log()
    }

    pub fn resume(&self, limit: Limit) -> Result<End, OutOfBudget> {
        self.run(&mut &*self, limit)
    }

    pub fn take_log(&self) -> String {
        self.log.take().join(" ")
    }

    fn execute(&self, Callback(name, body): &mut Callback) -> Completion {
        self.budget.set(self.budget.get().saturating_sub(1));
        self.log.borrow_mut().push((*name).into());
        body(self);
        if self.throwing.take() { Completion::Threw } else { Completion::Returned }
    }
}

#[derive(Debug, PartialEq)]
pub struct OutOfBudget;

impl Host for &World {
    type Callback = Callback;
    type Stop = OutOfBudget;

    fn proceed(&mut self) -> Result<(), OutOfBudget> {
        if self.budget.get() == 0 { Err(OutOfBudget) } else { Ok(()) }
    }

    fn call(&mut self, callback: &mut Callback, _: Cause) -> Result<Completion, OutOfBudget> {
        Ok(self.execute(callback))
    }

    fn drain_microtasks(&mut self) -> Result<(), OutOfBudget> {
        while !self.microtasks.borrow().is_empty() {
            self.proceed()?;
            let mut microtask = self.microtasks.borrow_mut().pop_front().unwrap();
            if self.execute(&mut microtask) == Completion::Threw {
                self.exception_was_handled();
            }
        }
        Ok(())
    }

    fn report_rejections(&mut self) -> Result<bool, OutOfBudget> {
        let mut listeners = self.rejections.take();
        listeners.iter_mut().for_each(|listener| _ = self.execute(listener));
        Ok(!listeners.is_empty())
    }
}

/// Lets a callback name a timer that is made later, or its own.
#[derive(Clone, Default)]
pub struct Later(Rc<Cell<Option<TimerKey>>>);

impl Later {
    pub fn set(&self, key: TimerKey) {
        self.0.set(Some(key));
    }

    pub fn get(&self) -> TimerKey {
        self.0.get().unwrap()
    }
}
