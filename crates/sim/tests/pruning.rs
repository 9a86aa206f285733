//! Pruning loses no outcome: on small generated programs, the search finds what brute force does.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jsrun_loop::{
    Cause, Completion, EventLoop, Host, Limit, Model, Notice, Time, TimerKey, Unfinished,
};
use jsrun_sim::{Schedule, ScheduledDriver, Search};
use jsrun_world::{Footprint, Races};

/// What a callback does. A number that is not a delay names another callback.
#[derive(Clone, Copy, Debug)]
enum Action {
    Timeout(u32, usize),
    Unreferenced(u32, usize),
    /// Clears itself on its second run.
    Interval(u32, usize),
    Immediate(usize),
    Tick(usize),
    Read(usize),
    Write(usize),
    ReadNow,
    /// Prints whether so many milliseconds have passed since the last such look.
    Clock(u64),
    Clear(usize),
    Refresh(usize),
    Block(u32),
    Throw,
}

#[derive(Debug)]
struct Program {
    /// The first is the entry script.
    callbacks: Vec<Vec<Action>>,
    model: Model,
    jitter: u32,
    until: Option<Time>,
}

fn generate(seed: u64) -> Program {
    let mut random = fastrand::Rng::with_seed(seed);
    let count = random.usize(3..7);
    let mut callbacks = vec![Vec::new(); count];
    for callback in 1..count {
        let delay = random.choice([1, 1, 2, 2, 3, 4, 6, 7, 10]).unwrap();
        let action = match random.u8(..14) {
            0..6 => Action::Timeout(delay, callback),
            6 => Action::Unreferenced(delay, callback),
            7 => Action::Interval(delay, callback),
            8..10 => Action::Immediate(callback),
            10 | 11 => Action::Tick(callback),
            12 => Action::Read(callback),
            _ => Action::Write(callback),
        };
        let parent = random.usize(..callback).min(random.usize(..callback + 1));
        callbacks[parent].push(action);
    }
    for _ in 0..random.usize(..3) {
        let (owner, target) = (random.usize(..count), random.usize(1..count));
        callbacks[owner].push(match random.u8(..5) {
            0 => Action::Clear(target),
            1 => Action::Refresh(target),
            2 => Action::Block(random.u32(1..8)),
            3 => Action::ReadNow,
            _ => Action::Throw,
        });
    }
    if random.u8(..3) == 0 {
        for _ in 0..2 {
            callbacks[random.usize(..count)].insert(0, Action::Clock(random.u64(1..9)));
        }
    }
    let model = if random.u8(..6) == 0 { Model::Node10 } else { Model::Node };
    let until = (random.u8(..8) == 0).then(|| Time::from_millis(random.u64(2..12)));
    Program { callbacks, model, jitter: random.u32(1..3), until }
}

struct Run<'a> {
    program: &'a Program,
    event_loop: &'a EventLoop<usize>,
    driver: &'a ScheduledDriver,
    timers: Vec<Option<TimerKey>>,
    runs: Vec<u32>,
    file: Arc<Mutex<usize>>,
    log: String,
    last_look: Option<Duration>,
}

impl Run<'_> {
    fn print(&mut self, text: String) {
        self.driver.observe_output(text.as_bytes());
        self.log += &text;
    }

    fn access(&self, callback: usize, writes: bool) {
        let file = Arc::clone(&self.file);
        // A write empties the file, and then fills it.
        let job = move || {
            let seen = *file.lock().unwrap();
            if !writes {
                return Box::new(seen) as _;
            }
            *file.lock().unwrap() = 0;
            let fill =
                move || Box::new(std::mem::replace(&mut *file.lock().unwrap(), callback)) as _;
            Box::new(Unfinished(Box::new(fill))) as _
        };
        let request = self.event_loop.submit("file", Box::new(job), callback);
        self.driver.describe_job(request, Footprint { paths: Vec::new(), writes });
    }

    fn execute(&mut self, callback: usize) -> Completion {
        let event_loop = self.event_loop;
        self.print(format!(" {callback}"));
        self.runs[callback] += 1;
        if self.runs[callback] > 1 {
            self.timers[callback].map(|key| event_loop.clear_timer(key));
            return Completion::Returned;
        }
        for &action in &self.program.callbacks[callback] {
            match action {
                Action::Timeout(delay, next) | Action::Unreferenced(delay, next) => {
                    let key = *self.timers[next].insert(event_loop.set_timeout(delay, next));
                    event_loop.set_timer_ref(key, matches!(action, Action::Timeout(..)));
                }
                Action::Interval(delay, next) => {
                    self.timers[next] = Some(event_loop.set_interval(delay, next))
                }
                Action::Immediate(next) => drop(event_loop.set_immediate(next)),
                Action::Tick(next) => drop(event_loop.next_tick(next)),
                Action::Read(next) => self.access(next, false),
                Action::Write(next) => self.access(next, true),
                Action::ReadNow => {
                    self.driver.race_to(&Footprint::default());
                    let seen = *self.file.lock().unwrap();
                    self.print(format!("<{seen}"));
                }
                Action::Clock(millis) => {
                    let now = event_loop.uptime();
                    let passed = now - self.last_look.replace(now).unwrap_or(now);
                    self.print(format!("@{}", passed >= Duration::from_millis(millis)));
                }
                Action::Clear(target) => {
                    _ = self.timers[target].map(|key| event_loop.clear_timer(key))
                }
                Action::Refresh(target) => {
                    _ = self.timers[target].map(|key| event_loop.refresh_timer(key))
                }
                Action::Block(millis) => {
                    let driver = event_loop.driver();
                    driver.sleep_until(driver.now(jsrun_loop::Reading::Peek).after_millis(millis));
                }
                Action::Throw => return Completion::Threw,
            }
        }
        Completion::Returned
    }
}

impl Host for Run<'_> {
    type Callback = usize;
    type Stop = Infallible;

    fn call(&mut self, callback: &mut usize, cause: Cause) -> Result<Completion, Infallible> {
        if let Some(Notice::Message(seen)) = cause.notice {
            self.print(format!(" {}>", seen.downcast::<usize>().unwrap()));
        }
        Ok(self.execute(*callback))
    }
}

fn run(program: &Program, schedule: &Schedule) -> (String, jsrun_sim::Trail) {
    let driver = Rc::new(ScheduledDriver::new(schedule.clone(), 0));
    driver.record(program.until);
    let event_loop = EventLoop::new(driver.clone(), program.model);
    let observer = Rc::clone(&driver);
    event_loop.observe(Some(Box::new(move |event| observer.observe(event))));
    let count = program.callbacks.len();
    let mut run = Run {
        program,
        event_loop: &event_loop,
        driver: &driver,
        timers: vec![None; count],
        runs: vec![0; count],
        file: Arc::default(),
        log: String::new(),
        last_look: None,
    };
    run.execute(0);
    event_loop.owe_checkpoint();
    let Ok(_) = event_loop.run(&mut run, program.until.map_or(Limit::None, Limit::Time));
    assert_eq!(driver.check_fit(), Ok(()));
    (run.log, driver.trail().unwrap())
}

/// The outcomes and the number of runs, unless that is more than `most`.
fn outcomes(
    program: &Program,
    mut search: Search,
    most: usize,
) -> Option<(BTreeSet<String>, usize)> {
    let mut found = BTreeSet::new();
    for runs in 0..most {
        let Some(schedule) = search.next_schedule() else {
            assert!(search.is_complete(), "{program:?}");
            return Some((found, runs));
        };
        assert_eq!(schedule.to_string().parse().as_ref(), Ok(&schedule));
        let (log, trail) = run(program, &schedule);
        found.insert(log);
        search.record(schedule, &trail);
    }
    None
}

#[test]
fn pruning_loses_no_outcome() {
    let programs = std::env::var("PROGRAMS").map_or(400, |count| count.parse().unwrap());
    let (mut compared, mut racy, mut pruned_runs, mut all_runs) = (0, 0, 0, 0);
    for seed in 0..programs {
        let program = generate(seed);
        let Some((all, runs)) = outcomes(&program, Search::brute_force(program.jitter), 3000)
        else {
            continue;
        };
        let (found, fewer) = outcomes(&program, Search::new(program.jitter), runs + 1).unwrap();
        assert_eq!(found, all, "seed {seed}: {program:?}");
        compared += 1;
        racy += u64::from(all.len() > 1);
        (pruned_runs, all_runs) = (pruned_runs + fewer, all_runs + runs);
    }
    assert!(compared > programs * 3 / 4 && racy > programs / 3, "{compared} compared, {racy} racy");
    assert!(pruned_runs * 2 < all_runs, "{pruned_runs} of {all_runs} runs");
}

#[test]
fn timers_that_are_far_apart_or_in_one_list_take_one_run() {
    for delay in [|n: u32| n * 100, |_| 7] {
        let mut callbacks = vec![Vec::new(); 51];
        callbacks[0] = (1..=50).map(|n| Action::Timeout(delay(n), n as usize)).collect();
        let program = Program { callbacks, model: Model::Node, jitter: 5, until: None };
        assert_eq!(outcomes(&program, Search::new(5), 1000).unwrap().1, 1);
    }
}
