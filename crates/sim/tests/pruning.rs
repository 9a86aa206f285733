//! Pruning loses no outcome: on small generated programs, the search finds what brute force does.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::convert::Infallible;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jsrun_loop::{
    Cause, Completion, EventLoop, Host, Limit, Model, Notice, Priority, Time, TimerKey, Unfinished,
};
use jsrun_sim::{Access, Schedule, ScheduledDriver, Search};
use jsrun_world::{Footprint, Races};

/// What a callback does. A number that is not a delay names another callback.
#[derive(Clone, Copy, Debug)]
enum Action {
    Timeout(u32, usize),
    Unreferenced(u32, usize),
    /// Clears itself on its second run.
    Interval(u32, usize),
    Immediate(usize),
    Task(Priority, u32, usize),
    Tick(usize),
    Read(usize),
    Write(usize),
    ReadLarge(usize),
    /// A job that only computes, for up to 2 ms.
    Hash(usize),
    ReadNow,
    /// Prints whether so many milliseconds have passed since the last such look.
    Clock(u64),
    Clear(usize),
    Refresh(usize),
    Block(u32),
    Throw,
    /// Work that may take so many milliseconds.
    Compute(u64),
    /// Notes the second that it is.
    Date,
    Draw,
    ProcessId,
    Print,
    /// These use one of a few variables.
    Get(usize),
    Set(usize),
    Add(usize),
    Append(usize),
}

thread_local!(static WORK: Cell<u64> = const { Cell::new(0) });

const OUTPUT: u64 = 100;
const LAST_LOOK: u64 = 101;
const GATHERING: u64 = 102;
/// The first of the places that hold each callback's timer.
const TIMERS: u64 = 200;

#[derive(Debug)]
struct Program {
    /// The first is the entry script.
    callbacks: Vec<Vec<Action>>,
    /// Callbacks that are awaited together, and what follows the last of them.
    gathered: (Vec<usize>, Action),
    model: Model,
    jitter: u32,
    until: Option<Time>,
}

fn generate(seed: u64) -> Program {
    let mut random = fastrand::Rng::with_seed(seed);
    let count = random.usize(3..8);
    let shared = |random: &mut fastrand::Rng| {
        let use_of = [Action::Get, Action::Get, Action::Set, Action::Add, Action::Append];
        if random.u8(..5) == 0 {
            Action::Print
        } else {
            random.choice(use_of).unwrap()(random.usize(..2))
        }
    };
    // In some programs all order shows, and in the others little does.
    let is_loud = random.u8(..4) == 0;
    let mut callbacks = vec![if is_loud { vec![Action::Print] } else { Vec::new() }; count];
    for _ in 0..random.usize(2..5) {
        let owner = random.usize(1..count);
        callbacks[owner].push(shared(&mut random));
    }
    for callback in 1..count {
        let delay = random.choice([1, 1, 2, 2, 3, 4, 6, 7, 10]).unwrap();
        let action = match random.u8(..if is_loud { 15 } else { 12 }) {
            _ if !is_loud && random.bool() => Action::Timeout(delay, callback),
            0..6 => Action::Timeout(delay, callback),
            6 => Action::Unreferenced(delay, callback),
            7 => Action::Interval(delay, callback),
            8..10 => Action::Immediate(callback),
            10 | 11 => Action::Tick(callback),
            12 => Action::Read(callback),
            13 if delay > 2 => Action::Hash(callback),
            13 => Action::ReadLarge(callback),
            _ => Action::Write(callback),
        };
        let parent = random.usize(..callback).min(random.usize(..callback + 1));
        callbacks[parent].push(action);
    }
    for _ in 0..random.usize(..3) {
        let (owner, target) = (random.usize(..count), random.usize(1..count));
        let at = random.usize(..=callbacks[owner].len());
        callbacks[owner].insert(
            at,
            match random.u8(..9) {
                0 => Action::Clear(target),
                1 => Action::Refresh(target),
                2 => Action::Block(random.u32(1..8)),
                3 => Action::ReadNow,
                4 => Action::Compute(random.u64(1..4)),
                5 => Action::Date,
                6 if is_loud => Action::Draw,
                6 => Action::ProcessId,
                7 => Action::Throw,
                _ => Action::Clear(target),
            },
        );
    }
    if random.u8(..6) == 0 {
        for _ in 0..2 {
            callbacks[random.usize(..count)].insert(0, Action::Clock(random.u64(1..9)));
        }
    }
    let model = if random.u8(..6) == 0 { Model::Node10 } else { Model::Node };
    let until = (random.u8(..8) == 0).then(|| Time::from_millis(random.u64(2..12)));
    let gathered = ((1..count).filter(|_| random.u8(..3) == 0).collect(), shared(&mut random));
    Program { callbacks, gathered, model, jitter: random.u32(1..3), until }
}

/// The same program for a browser, with tasks of any priority and timers with no delay.
fn for_browser(seed: u64) -> Program {
    let (mut program, mut random) = (generate(seed), fastrand::Rng::with_seed(seed));
    for action in program.callbacks.iter_mut().flatten() {
        let priorities = [Priority::Blocking, Priority::Visible, Priority::Background];
        let priority = random.choice(priorities).unwrap();
        *action = match (*action, random.u8(..4)) {
            (Action::Immediate(next) | Action::Interval(_, next), _) => {
                Action::Task(priority, 0, next)
            }
            (Action::Timeout(_, next), 0) => Action::Timeout(0, next),
            (Action::Timeout(delay, next), 1) => Action::Task(priority, delay, next),
            (Action::Refresh(target), _) => Action::Clear(target),
            (other, _) => other,
        };
    }
    Program { model: Model::Browser, ..program }
}

struct Run<'a> {
    program: &'a Program,
    event_loop: &'a EventLoop<usize>,
    driver: &'a ScheduledDriver,
    timers: Vec<Option<TimerKey>>,
    runs: Vec<u32>,
    file: Arc<Mutex<usize>>,
    log: String,
    variables: [Vec<usize>; 2],
    /// What each callback saw.
    seen: Vec<String>,
    arrived: usize,
    last_look: Option<Duration>,
}

impl Run<'_> {
    fn print(&mut self, text: String) {
        self.driver.observe_output(text.as_bytes());
        self.driver.touch(OUTPUT, Access::Write);
        self.log += &text;
    }

    fn access(&self, callback: usize, writes: bool, bytes: u64) {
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
        self.driver.describe_job(request, Footprint { writes, bytes, ..Footprint::default() });
    }

    fn timer(&mut self, callback: usize, access: Access) -> &mut Option<TimerKey> {
        self.driver.touch(TIMERS + callback as u64, access);
        &mut self.timers[callback]
    }

    fn variable(&mut self, index: usize, access: Access) -> &mut Vec<usize> {
        self.driver.touch(index as u64, access);
        &mut self.variables[index]
    }

    fn execute(&mut self, callback: usize) -> Completion {
        let timer = *self.timer(callback, Access::Write);
        self.runs[callback] += 1;
        if self.runs[callback] > 1 {
            self.act(callback, Action::Get(0));
            timer.map(|key| self.event_loop.clear_timer(key));
            return Completion::Returned;
        }
        for &action in &self.program.callbacks[callback] {
            if let Action::Throw = action {
                return Completion::Threw;
            }
            self.act(callback, action);
        }
        let (gathered, then) = &self.program.gathered;
        if gathered.contains(&callback) {
            self.arrived += 1;
            if self.arrived < gathered.len() {
                self.driver.touch(GATHERING, Access::Arrive);
            } else {
                self.driver.touch(GATHERING, Access::Join);
                self.act(0, *then);
            }
        }
        Completion::Returned
    }

    fn act(&mut self, callback: usize, action: Action) {
        let event_loop = self.event_loop;
        match action {
            Action::Timeout(delay, next) | Action::Unreferenced(delay, next) => {
                let key = event_loop.set_timeout(delay, next);
                event_loop.set_timer_ref(key, matches!(action, Action::Timeout(..)));
                *self.timer(next, Access::Write) = Some(key);
            }
            Action::Interval(delay, next) => {
                *self.timer(next, Access::Write) = Some(event_loop.set_interval(delay, next));
            }
            Action::Task(priority, delay, next) => {
                *self.timer(next, Access::Write) =
                    Some(event_loop.post_task(priority, delay, next));
            }
            Action::Immediate(next) => drop(event_loop.set_immediate(next)),
            Action::Tick(next) => drop(event_loop.next_tick(next)),
            Action::Read(next) => self.access(next, false, 0),
            Action::ReadLarge(next) => self.access(next, false, 1 << 20),
            Action::Write(next) => self.access(next, true, 0),
            Action::Hash(next) => {
                let request = event_loop.submit("hash", Box::new(|| Box::new(0_usize)), next);
                self.driver.describe_computation(request, || Duration::from_millis(2));
            }
            Action::ProcessId => self.seen[callback] += &format!("#{}", self.driver.show_id(1)),
            Action::ReadNow => {
                self.driver.touch_anything();
                self.driver.race_to(&Footprint::default());
                self.seen[callback] += &format!("<{}", self.file.lock().unwrap());
            }
            Action::Clock(millis) => {
                self.driver.touch(LAST_LOOK, Access::Write);
                let now = event_loop.uptime();
                let passed = now - self.last_look.replace(now).unwrap_or_default();
                self.seen[callback] += &format!("@{}", passed >= Duration::from_millis(millis));
            }
            Action::Date => self.seen[callback] += &format!("/{}", event_loop.date() < 4),
            Action::Draw => self.print(format!("?{}", self.driver.choose_seed() % 2)),
            Action::Clear(target) => {
                self.timer(target, Access::Write).map(|key| event_loop.clear_timer(key));
            }
            Action::Refresh(target) => {
                self.driver.touch_anything();
                self.timers[target].map(|key| event_loop.refresh_timer(key));
            }
            Action::Block(millis) => {
                let driver = event_loop.driver();
                driver.sleep_until(driver.now(jsrun_loop::Reading::Peek).after_millis(millis));
            }
            Action::Compute(1) => self.driver.may_take(Duration::from_millis(1)),
            Action::Compute(millis) => WORK.set(WORK.get() + millis * 100_000),
            Action::Print => self.print(format!(" {callback}")),
            Action::Get(index) => {
                let value = format!("{:?}", self.variable(index, Access::Read));
                self.seen[callback] += &value;
            }
            Action::Set(index) => *self.variable(index, Access::Write) = vec![callback],
            Action::Add(index) => self.variable(index, Access::Add).insert(0, 0),
            Action::Append(index) => self.variable(index, Access::Append).push(callback),
            Action::Throw => {}
        }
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
    driver.record(program.until, || WORK.get());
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
        variables: Default::default(),
        seen: vec![String::new(); count],
        arrived: 0,
        last_look: None,
    };
    run.execute(0);
    event_loop.owe_checkpoint();
    let Ok(_) = event_loop.run(&mut run, program.until.map_or(Limit::None, Limit::Time));
    let trail = driver.trail().unwrap();
    assert!(trail.deviations().eq(schedule.deviations.iter().copied()));
    (format!("{} {:?}", run.log, run.seen), trail)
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
    // These few have what is rare: work that only a first pass leaves time for, and a late first reading.
    compare(generate, &[4690, 16990, 17509]);
}

#[test]
fn pruning_loses_no_outcome_in_a_browser() {
    compare(for_browser, &[]);
}

fn compare(generate: fn(u64) -> Program, rare: &[u64]) {
    let programs = std::env::var("PROGRAMS").map_or(400, |count| count.parse().unwrap());
    let (mut compared, mut racy, mut pruned_runs, mut all_runs) = (0, 0, 0, 0);
    for seed in (0..programs).chain(rare.iter().copied()) {
        let program = generate(seed);
        let Some((all, runs)) = outcomes(&program, Search::brute_force(program.jitter), 3000)
        else {
            continue;
        };
        let (found, fewer) = outcomes(&program, Search::new(program.jitter), 2 * runs + 1).unwrap();
        assert_eq!(found, all, "seed {seed}: {program:?}");
        compared += 1;
        racy += u64::from(all.len() > 1);
        (pruned_runs, all_runs) = (pruned_runs + fewer, all_runs + runs);
    }
    assert!(compared > programs * 3 / 4 && racy > programs / 4, "{compared} compared, {racy} racy");
    assert!(pruned_runs * 3 < all_runs, "{pruned_runs} of {all_runs} runs");
}

fn runs_for_timers(count: u32, delay: fn(u32) -> u32, action: Action) -> usize {
    let mut callbacks = vec![vec![action]; count as usize + 1];
    callbacks[0] = (1..=count).map(|n| Action::Timeout(delay(n), n as usize)).collect();
    let gathered = ((1..=count as usize).collect(), Action::Get(0));
    let program = Program { callbacks, gathered, model: Model::Node, jitter: 5, until: None };
    outcomes(&program, Search::new(5), 1000).unwrap().1
}

#[test]
fn timers_that_are_far_apart_or_in_one_list_take_one_run() {
    assert_eq!(runs_for_timers(50, |n| n * 100, Action::Print), 1);
    assert_eq!(runs_for_timers(5000, |_| 7, Action::Print), 1);
}

#[test]
fn close_timers_that_share_nothing_take_one_run() {
    assert_eq!(runs_for_timers(20, |n| n, Action::Add(0)), 1);
    assert_eq!(runs_for_timers(10_000, |n| n * 7 % 3000 + 1, Action::Get(1)), 1);
}
