//! On small generated programs that talk over the simulated network, the search finds what brute
//! force does, and no schedule reorders the bytes of a connection.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::rc::Rc;
use std::time::Duration;

use jsrun_loop::{Cause, Completion, EventLoop, Host, Id, Limit, Model};
use jsrun_sim::{Access, Schedule, ScheduledDriver, Search, SocketFiles, Trail};
use jsrun_world::network::{Address, Connection, ListenOptions, Network, Received, Wants};

/// Once two connections are up, each step runs after its delay, counted from the start or from the
/// step before it.
#[derive(Debug)]
struct Program {
    steps: Vec<Step>,
    latency: Duration,
    jitter: u32,
    faults: u32,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    delay: u32,
    is_chained: bool,
    /// The connection that it writes to, and how many bytes. With none, it prints.
    write: Option<(usize, u8)>,
}

fn generate(seed: u64) -> Program {
    let mut random = fastrand::Rng::with_seed(seed);
    let step = |index| Step {
        delay: random.choice([1, 1, 2, 3, 5, 8]).unwrap(),
        is_chained: index > 0 && random.bool(),
        write: (index == 0 || random.bool())
            .then(|| (random.usize(..2), random.u8(1..5).div_ceil(3))),
    };
    let steps = (0..2 + seed % 2).map(step).collect();
    let latency = Duration::from_millis(random.choice([0, 1, 2, 4, 7]).unwrap());
    Program { steps, latency, jitter: 1, faults: u32::from(seed.is_multiple_of(5)) }
}

#[derive(Clone, Copy)]
enum Callback {
    Step(usize),
    Read(usize),
}

struct Pair {
    client: Box<dyn Connection>,
    server: Box<dyn Connection>,
    handle: Id,
    sent: u8,
    received: u8,
}

struct Run<'a> {
    program: &'a Program,
    event_loop: &'a EventLoop<Callback>,
    driver: &'a ScheduledDriver,
    pairs: Vec<Pair>,
    log: String,
}

impl Run<'_> {
    fn print(&mut self, text: &str) {
        self.driver.observe_output(text.as_bytes());
        self.driver.touch(0, Access::Write);
        self.log += text;
    }

    fn start(&self, index: usize) {
        self.event_loop.set_timeout(self.program.steps[index].delay, Callback::Step(index));
    }

    fn step(&mut self, index: usize) {
        match self.program.steps[index].write {
            Some((pair, length)) => {
                self.driver.touch_anything();
                let Pair { client, sent, handle, received, .. } = &mut self.pairs[pair];
                let bytes: Vec<_> = (*sent..*sent + length).collect();
                *sent += client.send(&bytes).unwrap_or(0) as u8;
                self.event_loop.set_handle_active(*handle, sent > received);
            }
            None => self.print(&format!(" {index}")),
        }
        if self.program.steps.get(index + 1).is_some_and(|next| next.is_chained) {
            self.start(index + 1);
        }
    }

    fn read(&mut self, pair: usize) {
        let Pair { server, handle, sent, received, .. } = &mut self.pairs[pair];
        let Ok(Received::Bytes(bytes)) = server.read() else {
            self.event_loop.cancel_io(*handle);
            return self.print(&format!(" {pair}:reset"));
        };
        assert!(bytes.iter().copied().eq(*received..*received + bytes.len() as u8), "{bytes:?}");
        *received += bytes.len() as u8;
        server.rearm().unwrap();
        self.event_loop.set_handle_active(*handle, sent > received);
        self.print(&format!(" {pair}:{bytes:?}"));
    }
}

impl Host for Run<'_> {
    type Callback = Callback;
    type Stop = Infallible;

    fn call(&mut self, callback: &mut Callback, _: Cause) -> Result<Completion, Infallible> {
        match *callback {
            Callback::Step(index) => self.step(index),
            Callback::Read(pair) => self.read(pair),
        }
        Ok(Completion::Returned)
    }
}

fn run(program: &Program, schedule: &Schedule) -> (String, Trail) {
    let driver = Rc::new(ScheduledDriver::new(schedule.clone(), 0).with_latency(program.latency));
    let network = driver.network(SocketFiles { files: None, at_exit: |_| Box::new(()) });
    let event_loop = EventLoop::new(driver.clone(), Model::Node);
    let address = Address::Ip(([127, 0, 0, 1], 80).into());
    let options = ListenOptions { backlog: 8, ipv6_only: false, reuse_port: false };
    let mut listener = network.listen(&address, options).unwrap();
    let pair = |index| {
        let client = network.connect(&address, None).unwrap();
        let server = std::iter::repeat_with(|| {
            event_loop
                .driver()
                .skip_to(event_loop.driver().now(jsrun_loop::Reading::Peek).after_millis(10));
            listener.accept().unwrap()
        });
        let server = server.flatten().next().unwrap();
        let handle = event_loop.open_handle("socket", Callback::Read(index));
        event_loop.set_handle_active(handle, false);
        server.watch(handle, Wants { read: true, write: false });
        Pair { client, server, handle, sent: 0, received: 0 }
    };
    let pairs = (0..2).map(pair).collect();

    driver.record(None, || 0);
    driver.limit_faults(program.faults);
    let observer = Rc::clone(&driver);
    event_loop.observe(Some(Box::new(move |event| observer.observe(event))));
    let mut run =
        Run { program, event_loop: &event_loop, driver: &driver, pairs, log: String::new() };
    (0..program.steps.len())
        .filter(|&it| !program.steps[it].is_chained)
        .for_each(|it| run.start(it));
    let Ok(_) = event_loop.run(&mut run, Limit::None);
    (run.log, driver.trail().unwrap())
}

/// The outcomes, unless they take more than `most` runs.
fn outcomes(program: &Program, mut search: Search, most: usize) -> Option<BTreeSet<String>> {
    let mut found = BTreeSet::new();
    for _ in 0..most {
        let Some(schedule) = search.next_schedule() else { return Some(found) };
        assert_eq!(schedule.to_string().parse().as_ref(), Ok(&schedule));
        let (log, trail) = run(program, &schedule);
        found.insert(log);
        search.record(schedule, &trail);
    }
    None
}

#[test]
fn pruning_loses_no_outcome_of_the_network() {
    let programs = std::env::var("PROGRAMS").map_or(100, |count| count.parse().unwrap());
    let (mut compared, mut racy) = (0, 0);
    for seed in 0..programs {
        let program = generate(seed);
        let Some(all) = outcomes(&program, Search::brute_force(program.jitter), 4000) else {
            continue;
        };
        let found = outcomes(&program, Search::new(program.jitter), 8000).unwrap();
        assert_eq!(found, all, "seed {seed}: {program:?}");
        let resets = all.iter().map(|log| log.matches("reset").count()).max();
        assert_eq!(resets, Some(program.faults as usize), "seed {seed}");
        compared += 1;
        racy += u64::from(all.len() > 1);
    }
    assert!(compared > programs / 2 && racy > programs / 4, "{compared} compared, {racy} racy");
}
