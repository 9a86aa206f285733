//! Runs the loop as far as the user asks, and no further.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use jsrun_host::{BoaHost, Callback, State, Stop};
use jsrun_loop::{Cause, Completion, DOOR, Host, Id, Kind, Limit, Phase, Reading, Time};

use super::evaluation::Evaluation;
use super::views::{self, Sighting};
use super::{Evaluated, Halt, Session, Work};

/// What ends a run, besides the loop's own limit.
enum Goal<'a> {
    Limit,
    Woken(&'a AtomicBool),
    Settled(&'a Evaluation),
    Step(Step<'a>),
}

struct Step<'a> {
    announce: &'a mut dyn FnMut(Phase, Duration, Work),
    /// What was waiting before the loop took the next callback out.
    seen: Vec<Sighting>,
    taken: bool,
}

/// Why the pacer stopped the loop.
enum Pause {
    Reached,
    /// Nothing that is pending could reach the goal.
    Starved,
    Stopped(Stop),
}

/// The engine as the loop's host, with a say before each callback and wait.
struct Pacer<'a, 'h, 'g> {
    host: &'a mut BoaHost<'h>,
    goal: Goal<'g>,
    /// Whether the loop is past the checkpoint that an input left it.
    turning: bool,
    waited: bool,
    /// The queue of the latest callback, a microtask counting as a tick, and its id.
    latest: Option<(Kind, Id)>,
}

impl Session {
    /// Runs the loop until a [`Waker`](super::Waker) is used. It stops in the poll phase, where
    /// Node reads input too.
    pub fn run_until_woken(&mut self) -> Result<(), Halt> {
        let woken = self.woken.clone();
        self.run(Goal::Woken(&woken), Limit::None).map(drop)
    }

    /// Runs all that is ready or falls due within `duration`, which may be zero.
    pub fn advance(&mut self, duration: Duration) -> Result<(), Halt> {
        self.run(Goal::Limit, Limit::Time(self.after(duration))).map(drop)
    }

    /// Runs the loop until the latest input is done, or until nothing is left that could end its
    /// `await`. An interrupt gives up on its result.
    pub fn finish_input(&mut self) -> Result<Evaluated, Halt> {
        let Some(evaluation) = self.awaiting.clone() else { return Ok(Evaluated::Done) };
        self.run(Goal::Settled(&evaluation), Limit::None).inspect_err(|_| self.abandon_input())?;
        Ok(if evaluation.is_over() { Evaluated::Done } else { Evaluated::Awaiting })
    }

    /// Runs the next callback, tick or microtask, waiting for it if need be, and says whether there
    /// was one. `announce` gets its phase, the loop's time and what it is, just before it runs.
    pub fn step(&mut self, mut announce: impl FnMut(Phase, Duration, Work)) -> Result<bool, Halt> {
        let step = Step { announce: &mut announce, seen: Vec::new(), taken: false };
        self.run(Goal::Step(step), Limit::None)
    }

    /// Lets `duration` pass with nothing running, as blocking code would.
    pub fn block(&mut self, duration: Duration) -> Result<(), Halt> {
        let end = self.after(duration);
        self.enter(|host| {
            let driver = host.state.event_loop.driver();
            while driver.now(Reading::Peek) < end {
                host.proceed()?;
                driver.sleep_until(end);
            }
            Ok(())
        })
    }

    fn after(&self, duration: Duration) -> Time {
        Time::from(self.runtime.now()) + duration
    }

    /// Says whether the goal was reached.
    fn run(&mut self, goal: Goal<'_>, limit: Limit) -> Result<bool, Halt> {
        // The door stands for the prompt. As standard input does in Node's REPL, it keeps the loop
        // turning.
        self.runtime.state.event_loop.set_io_ref(DOOR, true);
        let (mut latest, mut starved) = (None, false);
        let entered = self.enter(|host| {
            let mut pacer = Pacer { host, goal, turning: false, waited: false, latest };
            let paused = pacer.run(limit);
            latest = pacer.latest;
            match paused {
                Err(Pause::Stopped(stop)) => return Err(stop),
                Err(Pause::Starved) => starved = true,
                Err(Pause::Reached) | Ok(()) => {}
            }
            Ok(())
        });
        match (entered, latest) {
            (Err(Halt::Interrupted(mut interruption)), Some((Kind::Tick, _))) => {
                interruption.dropped = self.drop_checkpoint();
                Err(Halt::Interrupted(interruption))
            }
            (Err(Halt::Interrupted(mut interruption)), Some((Kind::Timer, id))) => {
                let struck = !interruption.frames.is_empty();
                let cleared =
                    self.clear_timers_if(|timer, repeats| struck && repeats && timer == id);
                interruption.interval = (cleared > 0).then_some(id.0);
                Err(Halt::Interrupted(interruption))
            }
            (Err(Halt::Interrupted(mut interruption)), None | Some((Kind::Immediate, _))) => {
                interruption.immediates = self.clear_immediates();
                Err(Halt::Interrupted(interruption))
            }
            (entered, _) => entered.map(|()| !starved),
        }
    }

    fn drop_checkpoint(&self) -> usize {
        let state = &self.runtime.state;
        let mut dropped = state.jobs.microtasks().take().len();
        state.probe.microtasks_dropped();
        state.event_loop.visit_pending(|work| dropped += usize::from(work.kind == Kind::Tick));
        state.event_loop.clear_ticks();
        dropped
    }
}

impl Pacer<'_, '_, '_> {
    fn run(&mut self, limit: Limit) -> Result<(), Pause> {
        let event_loop = &self.host.state.event_loop;
        event_loop.checkpoint(self)?;
        self.turning = true;
        event_loop.run(self, limit).map(drop)
    }

    fn before_wait(&mut self) -> Result<(), Pause> {
        let (state, first) = (self.host.state, !std::mem::replace(&mut self.waited, true));
        match self.goal {
            Goal::Woken(woken) if woken.swap(false, Ordering::SeqCst) => Err(Pause::Reached),
            // One turn that does not wait lets unreferenced immediates run.
            Goal::Settled(_) | Goal::Step(_) if first => {
                state.event_loop.driver().remote().wake();
                Ok(())
            }
            Goal::Settled(_) | Goal::Step(_) if is_idle(state) => Err(Pause::Starved),
            _ => Ok(()),
        }
    }
}

/// Whether waiting could bring nothing. Unreferenced timers count, as the prompt lets them fire.
fn is_idle(state: &State) -> bool {
    let event_loop = &state.event_loop;
    event_loop.set_io_ref(DOOR, false);
    let alive = event_loop.is_alive();
    event_loop.set_io_ref(DOOR, true);
    !alive && event_loop.lists().iter().all(|list| list.head.is_none())
}

impl Goal<'_> {
    fn check(&self) -> Result<(), Pause> {
        match self {
            Self::Settled(evaluation) if evaluation.is_over() => Err(Pause::Reached),
            Self::Step(step) if step.taken => Err(Pause::Reached),
            _ => Ok(()),
        }
    }
}

impl Step<'_> {
    fn take(&mut self, work: Work, state: &State) {
        self.taken = true;
        let phase = match state.event_loop.phase() {
            // Here the loop stands while input is read, which Node does in its poll phase.
            None | Some(Phase::Prepare) => Phase::Poll,
            Some(phase) => phase,
        };
        (self.announce)(phase, state.event_loop.driver().now(Reading::Peek).since_zero(), work);
    }
}

impl Host for Pacer<'_, '_, '_> {
    type Callback = Callback;
    type Stop = Pause;

    fn proceed(&mut self) -> Result<(), Pause> {
        self.host.proceed()?;
        self.goal.check()?;
        let state = self.host.state;
        if self.turning && state.event_loop.phase() == Some(Phase::Prepare) {
            self.latest = None;
            return self.before_wait();
        }
        if let Goal::Step(step) = &mut self.goal {
            step.seen = views::sightings(state);
        }
        Ok(())
    }

    fn call(&mut self, callback: &mut Callback, cause: Cause) -> Result<Completion, Pause> {
        self.latest = Some((cause.kind, cause.id));
        if let Goal::Step(step) = &mut self.goal
            && let Some(sighting) = step.seen.iter().find(|sighting| sighting.id == cause.id)
        {
            let work = sighting.work();
            step.take(work, self.host.state);
        }
        Ok(self.host.call(callback, cause)?)
    }

    fn drain_microtasks(&mut self) -> Result<(), Pause> {
        let Self { host, goal, latest, .. } = self;
        host.drain_microtasks_asking(|host| {
            goal.check()?;
            *latest = Some((Kind::Tick, DOOR));
            let Goal::Step(step) = goal else { return Ok(()) };
            let next = host.state.jobs.microtasks().borrow().front().map(|job| job.describe());
            if let Some(job) = next {
                step.take(views::microtask(&job), host.state);
            }
            Ok(())
        })
    }

    fn report_rejections(&mut self) -> Result<bool, Pause> {
        Ok(self.host.report_rejections()?)
    }
}

impl From<Stop> for Pause {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}
