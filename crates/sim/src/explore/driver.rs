//! The virtual driver, with its uncertainties decided by a schedule.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use jsrun_loop::{
    Driver, Event, Id, Job, Message, Notice, Reading, Ready, Remote, Time, Unfinished, Wait, Wake,
};
use jsrun_world::files::FileSystem;
use jsrun_world::{Footprint, Races};

use super::readings::Readings;
use super::trail::{Offer, Recorder, Trail};
use super::{Choice, Point, Schedule, ScheduleError, Unvaried};
use crate::clock::Calendar;
use crate::driver::VirtualDriver;

/// libuv's pool takes jobs in order, so only this many can be running.
const WORKERS: usize = 4;
const SEEDS: u32 = 16;

fn conflict(one: &Footprint, other: &Footprint) -> bool {
    let related = |a: &PathBuf| other.paths.iter().any(|b| a.starts_with(b) || b.starts_with(a));
    let overlap = one.paths.is_empty() || other.paths.is_empty() || one.paths.iter().any(related);
    (one.writes || other.writes) && overlap
}

/// A job that the loop has not yet heard back from.
struct Flight {
    id: Id,
    submitted: Time,
    footprint: Footprint,
    /// Absent once it has begun.
    job: Option<Job>,
    result: Option<Message>,
}

/// Drives the loop as a machine on which code takes no time, but which may add some delay
/// anywhere and may finish file operations in any order. It never reorders a queue.
pub struct ScheduledDriver {
    pub(super) clock: VirtualDriver,
    pub(super) readings: Readings,
    /// Whether every wait for a timer now ends late.
    is_drifting: Cell<bool>,
    schedule: Schedule,
    /// How many of the schedule's deviations have been met.
    met: Cell<usize>,
    /// How many choices of each kind have been made.
    made: [Cell<u32>; Choice::ALL.len()],
    delay_left: Cell<u32>,
    flights: RefCell<Vec<Flight>>,
    recorder: RefCell<Option<Recorder>>,
}

impl ScheduledDriver {
    /// A driver that follows `schedule` from `date`, in milliseconds since the Unix epoch.
    pub fn new(schedule: Schedule, date: i64) -> Self {
        Self {
            clock: VirtualDriver::new(date),
            readings: Readings::default(),
            is_drifting: Cell::new(false),
            met: Cell::new(0),
            made: Default::default(),
            delay_left: Cell::new(schedule.jitter),
            flights: RefCell::default(),
            recorder: RefCell::default(),
            schedule,
        }
    }

    /// The clock's date, for files to be stamped with.
    pub fn calendar(&self) -> Arc<Calendar> {
        self.clock.calendar()
    }

    /// Keeps the date as it was given, where by default the year may turn during the run.
    pub fn fix_date(&self) {
        self.readings.is_date_fixed.set(true);
    }

    /// Picks the seed of a run that draws random numbers.
    pub fn choose_seed(&self) -> u64 {
        self.note(|recorder| recorder.depends_on(Unvaried::Randomness));
        self.choose(Choice::Seed, SEEDS, |_| None).into()
    }

    /// Starts to record a [`Trail`], for a run that stops at `horizon`. The caller must then pass
    /// on every event of the loop, and all output.
    pub fn record(&self, horizon: Option<Time>) {
        self.recorder.replace(Some(Recorder::new(self.schedule.jitter, horizon)));
    }

    /// Records an event of the loop.
    pub fn observe(&self, event: Event) {
        let (now, delay_left) = (self.peek(), self.delay_left.get());
        self.note(|recorder| recorder.event(event, now, delay_left));
    }

    /// Records the program's output.
    pub fn observe_output(&self, bytes: &[u8]) {
        self.note(|recorder| recorder.output(bytes));
    }

    /// Ends the recording.
    pub fn trail(&self) -> Option<Trail> {
        Some(self.recorder.take()?.finish(self.peek()))
    }

    /// Checks, after a run, that it met every deviation of its schedule.
    pub fn check_fit(&self) -> Result<(), ScheduleError> {
        let unmet = self.schedule.deviations.get(self.met.get());
        unmet.map_or(Ok(()), |&deviation| Err(ScheduleError::Misfit(deviation)))
    }

    /// Lets an operation take effect, and says whether it has paused with steps still to go.
    fn perform(&self, id: Id) -> bool {
        let position = self.flights.borrow().iter().position(|flight| flight.id == id);
        let Some(position) = position else { return false };
        let Some(mut job) = self.flights.borrow_mut()[position].job.take() else { return false };
        let footprint = self.flights.borrow()[position].footprint.clone();
        self.race_to(&footprint);
        loop {
            match job().downcast::<Unfinished>() {
                Ok(rest) if self.choose(Choice::Pause, 2, |_| Some(id)) == 0 => job = rest.0,
                Ok(rest) => {
                    self.flights.borrow_mut()[position].job = Some(rest.0);
                    return true;
                }
                Err(result) => {
                    self.flights.borrow_mut()[position].result = Some(result);
                    return false;
                }
            }
        }
    }

    pub(super) fn jitter(&self) -> u32 {
        self.schedule.jitter
    }

    pub(super) fn peek(&self) -> Time {
        self.clock.now(Reading::Peek)
    }

    pub(super) fn note(&self, note: impl FnOnce(&mut Recorder)) {
        self.recorder.borrow_mut().as_mut().map(note);
    }

    /// Takes one of `options` options. `subject` says what an option is about.
    pub(super) fn choose(
        &self,
        choice: Choice,
        options: u32,
        subject: impl Fn(u32) -> Option<Id>,
    ) -> u32 {
        let made = &self.made[choice as usize];
        let point = Point { choice, index: made.replace(made.get().saturating_add(1)) };
        let next = self.schedule.deviations.get(self.met.get());
        let option = next
            .filter(|next| next.point == point && next.option < options)
            .map_or(0, |next| next.option);
        self.met.set(self.met.get() + usize::from(option > 0));
        self.note(|recorder| recorder.choice(Offer { point, options }, option, subject(option)));
        option
    }

    fn pick(&self, choice: Choice, options: &[Option<Id>]) -> Option<Id> {
        let subject = |option: u32| options[option as usize];
        subject(if options.len() > 1 {
            self.choose(choice, options.len() as u32, subject)
        } else {
            0
        })
    }

    fn pass_time(&self, choice: Choice, most: u32, subject: Option<Id>) -> u32 {
        let millis = self.choose(choice, most.saturating_add(1), |_| subject);
        if millis > 0 {
            self.clock.sleep_until(self.peek().after_millis(millis));
        }
        millis
    }

    pub(super) fn delay(&self, choice: Choice, subject: Option<Id>) {
        let left = self.delay_left.get();
        self.delay_left.set(left - self.pass_time(choice, left, subject));
    }

    /// A machine wakes a little late, and that adds up over sleeps that follow one another.
    fn drift(&self) {
        let option =
            if self.is_drifting.get() { 2 } else { self.choose(Choice::Drift, 3, |_| None) };
        self.is_drifting.set(option == 2);
        if option > 0 {
            self.clock.sleep_until(self.peek().after_millis(1));
        }
    }

    /// The next operation that a poll sees end, if it sees another before `wake`.
    fn next_completion(&self, wake: Wake) -> Option<Ready> {
        let now = self.peek().millis();
        let flights = self.flights.borrow();
        let latest_end = flights.first()?.submitted.after_millis(self.schedule.jitter).millis();
        let wake = match wake {
            Wake::Now => now,
            Wake::At(time) => time.millis().max(now),
            Wake::Never => u64::MAX,
        };
        let running = flights.iter().take(WORKERS).map(|flight| Some(flight.id));
        let options: Vec<_> = running.chain((wake <= latest_end).then_some(None)).collect();
        drop(flights);

        let id = self.pick(Choice::Completion, &options)?;
        if let longest @ 1.. = wake.min(latest_end).saturating_sub(now) {
            self.pass_time(Choice::Latency, longest as u32, Some(id));
        }
        while self.perform(id) {}
        let flight = self.flights.borrow_mut().extract_if(.., |flight| flight.id == id).next()?;
        Some(Ready { id, notice: Notice::Message(flight.result?) })
    }
}

impl Races for ScheduledDriver {
    fn footprint(&self, paths: &[PathBuf], writes: bool, files: &dyn FileSystem) -> Footprint {
        let here = files.real_path(".".as_ref()).unwrap_or_default();
        let names = paths.iter().flat_map(|path| [Ok(here.join(path)), files.real_path(path)]);
        Footprint { paths: names.flatten().collect(), writes }
    }

    fn describe_job(&self, request: Id, footprint: Footprint) {
        if let Some(flight) =
            self.flights.borrow_mut().iter_mut().rfind(|flight| flight.id == request)
        {
            flight.footprint = footprint;
        }
    }

    fn race_to(&self, footprint: &Footprint) {
        loop {
            let flights = self.flights.borrow();
            let rivals = flights.iter().take(WORKERS);
            let rivals = rivals
                .filter(|flight| flight.job.is_some() && conflict(&flight.footprint, footprint));
            let options: Vec<_> =
                [None].into_iter().chain(rivals.map(|flight| Some(flight.id))).collect();
            drop(flights);
            match self.pick(Choice::Effect, &options) {
                Some(rival) => _ = self.perform(rival),
                None => return,
            }
        }
    }
}

impl Driver for ScheduledDriver {
    fn now(&self, reading: Reading) -> Time {
        match reading {
            Reading::TimerStart(id) => self.delay(Choice::TimerStart, Some(id)),
            Reading::TimersPhase => self.delay(Choice::TimersPhase, None),
            Reading::Peek => {}
        }
        self.peek()
    }

    fn uptime(&self, turn: u64) -> Duration {
        self.read_uptime(turn)
    }

    fn stamp(&self, turn: u64) -> Duration {
        self.clock.uptime(turn)
    }

    fn date(&self, turn: u64) -> i64 {
        self.read_date(turn)
    }

    fn sleep_until(&self, time: Time) {
        self.clock.sleep_until(time);
    }

    fn skip_to(&self, time: Time) {
        self.clock.skip_to(time);
    }

    /// That race is the schedule's to settle.
    fn await_first_timers(&self, _: Time) {}

    fn submit(&self, id: Id, job: Job) {
        self.delay(Choice::Submit, Some(id));
        let (submitted, footprint) = (self.peek(), Footprint::default());
        self.note(|recorder| recorder.submitted(id, submitted));
        self.flights.borrow_mut().push(Flight {
            id,
            submitted,
            footprint,
            job: Some(job),
            result: None,
        });
    }

    fn wait(&self, mut wait: Wait, ready: &mut VecDeque<Ready>) {
        while let Some(completion) = self.next_completion(wait.wake) {
            ready.push_back(completion);
            wait.wake = Wake::Now;
        }
        wait.request_in_flight &= self.flights.borrow().is_empty();
        let before = self.peek();
        self.clock.wait(wait, ready);
        if matches!(wait.wake, Wake::At(_)) {
            self.note(|recorder| recorder.slept(before, self.peek()));
            if self.peek().millis() > before.millis() && self.jitter() > 0 {
                self.drift();
            }
        }
    }

    fn remote(&self) -> Arc<dyn Remote> {
        self.clock.remote()
    }
}
