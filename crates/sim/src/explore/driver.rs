//! The virtual driver, with its uncertainties decided by a schedule.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use jsrun_loop::{
    Driver, Event, Id, Job, LONGEST_TIME_TO_FRAME, Reading, Ready, Remote, Time, Wait, Wake,
};

use super::flights::Flight;
use super::readings::Readings;
use super::recorder::Recorder;
use super::threads::Lag;
use super::traffic::Traffic;
use super::trail::Offer;
use super::{Access, Choice, Deviation, Point, Schedule, ScheduleError, Trail, Unvaried};
use crate::clock::Calendar;
use crate::driver::VirtualDriver;

const SEEDS: u32 = 16;
/// So many calls or turns of a loop may take a millisecond.
pub(super) const WORK_PER_MILLISECOND: u64 = 100_000;

type Listener = Box<dyn Fn(Deviation, Duration)>;

/// Drives the loop as a machine on which code takes no time, but which may add some delay
/// anywhere and may finish file operations in any order. It never reorders a queue.
pub struct ScheduledDriver {
    pub(super) clock: Rc<VirtualDriver>,
    pub(super) readings: Readings,
    /// Whether every wait for a timer now ends late.
    is_drifting: Cell<bool>,
    schedule: Schedule,
    /// How many of the schedule's deviations have been met.
    met: Cell<usize>,
    /// How many choices of each kind have been made.
    made: [Cell<u32>; Choice::ALL.len()],
    pub(super) delay_left: Cell<u32>,
    pub(super) flights: RefCell<Vec<Flight>>,
    pub(super) traffic: Traffic,
    pub(super) lag: Lag,
    /// Counts the script's work.
    meter: Cell<fn() -> u64>,
    /// The count up to which that has had its chance to take time.
    pub(super) metered: Cell<u64>,
    listener: RefCell<Option<Listener>>,
    recorder: RefCell<Option<Recorder>>,
}

impl ScheduledDriver {
    /// A driver that follows `schedule` from `date`, in milliseconds since the Unix epoch.
    pub fn new(schedule: Schedule, date: i64) -> Self {
        let this = Self {
            clock: Rc::new(VirtualDriver::new(date)),
            readings: Readings::default(),
            is_drifting: Cell::new(false),
            met: Cell::new(0),
            made: Default::default(),
            delay_left: Cell::new(schedule.jitter),
            flights: RefCell::default(),
            traffic: Traffic::default(),
            lag: Lag::default(),
            meter: Cell::new(|| 0),
            metered: Cell::new(0),
            listener: RefCell::default(),
            recorder: RefCell::default(),
            schedule,
        };
        // Any thread may be the first to ask, so this choice comes before all others.
        if this.choose(Choice::Issue, 2, |_| None) > 0 {
            this.calendar().issuer.give_others();
        }
        this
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
        self.depends_on(Unvaried::Randomness);
        self.choose(Choice::Seed, SEEDS, |_| None).into()
    }

    /// Tells `listener` of each deviation as it is met, and of the time that it adds at once.
    pub fn listen(&self, listener: impl Fn(Deviation, Duration) + 'static) {
        self.listener.replace(Some(Box::new(listener)));
    }

    /// Starts to record a [`Trail`], for a run that stops at `horizon`. `meter` counts calls and
    /// turns of loops. The caller must then pass on every event of the loop, all output, and what
    /// each timer and immediate touches.
    pub fn record(&self, horizon: Option<Time>, meter: fn() -> u64) {
        self.recorder.replace(Some(Recorder::new(self.schedule.jitter, horizon)));
        if let Some(issue) = self.schedule.deviations[..self.met.get()].first() {
            self.note(|recorder| recorder.choice(issue.point, 2, issue.option, None));
        }
        self.meter.set(meter);
        self.metered.set(meter());
    }

    /// Records that the running callback uses a place.
    pub fn touch(&self, place: u64, access: Access) {
        let now = self.peek().millis();
        self.note(|recorder| {
            if !recorder.is_spent() {
                recorder.turns.touch(place, access, now);
            }
        });
    }

    /// Records that it may have used any.
    pub fn touch_anything(&self) {
        self.note(|recorder| recorder.turns.touch_anything());
    }

    /// Records that the run depends on something that no schedule decides.
    pub fn depends_on(&self, what: Unvaried) {
        self.note(|recorder| recorder.depends_on(what));
    }

    /// The index of the trail's current turn, and of its next step.
    pub fn position(&self) -> (usize, usize) {
        self.recorder.borrow().as_ref().map_or((0, 0), |it| (it.turns.current(), it.steps()))
    }

    /// Records an event of the loop.
    pub fn observe(&self, event: Event) {
        let (now, delay_left) = (self.peek(), self.delay_left.get());
        if let Event::Waiting { .. } = event {
            self.note(|recorder| recorder.traffic(self.clock.network.snapshot()));
        }
        // Its work takes time only at the next chance, which may come in another callback.
        if matches!(event, Event::Finished { .. }) && self.work() >= WORK_PER_MILLISECOND {
            self.touch_anything();
        }
        self.observe_threads(event);
        self.note(|recorder| recorder.event(event, now, delay_left));
    }

    /// Records the program's output.
    pub fn observe_output(&self, bytes: &[u8]) {
        self.note(|recorder| recorder.output(bytes));
    }

    /// Ends the recording.
    pub fn trail(&self) -> Option<Trail> {
        let mut trail = self.recorder.take()?.finish(self.peek());
        // One more run shows whether what the system hands out matters.
        match self.schedule.deviations.first() {
            None if self.calendar().issuer.was_asked() => {
                let point = Point { choice: Choice::Issue, index: 0 };
                trail.offers.push(Offer { point, options: 1..2, site: None });
            }
            Some(first) if first.point.choice == Choice::Issue => {
                (trail.offers, trail.visits) = Default::default();
            }
            _ => {}
        }
        Some(trail)
    }

    /// Checks, after a run, that it met every deviation of its schedule. One that is recorded need
    /// not, since its trail says which it did meet.
    pub fn check_fit(&self) -> Result<(), ScheduleError> {
        let unmet = self.schedule.deviations.get(self.met.get()).filter(|_| !self.is_recording());
        unmet.map_or(Ok(()), |&deviation| Err(ScheduleError::Misfit(deviation)))
    }

    fn is_recording(&self) -> bool {
        self.recorder.borrow().is_some()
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

    /// The deviation that the schedule has for the next choice of this kind, if any.
    pub(super) fn coming(&self, choice: Choice) -> Option<Deviation> {
        let point = Point { choice, index: self.made[choice as usize].get() };
        self.schedule.deviations.get(self.met.get()).copied().filter(|next| next.point == point)
    }

    /// Takes one of `options` options, of which the first is the default. `subject` says what an
    /// option is about. A search tries every option, unless the choice only delays the loop.
    pub fn choose(&self, choice: Choice, options: u32, subject: impl Fn(u32) -> Option<Id>) -> u32 {
        let made = &self.made[choice as usize];
        let point = Point { choice, index: made.replace(made.get().saturating_add(1)) };
        let next = self.schedule.deviations.get(self.met.get());
        let is_offered = |option| option < options || choice.is_open() && !self.is_recording();
        let met = next.filter(|next| next.point == point && is_offered(next.option));
        let option = met.map_or(0, |met| met.option);
        self.met.set(self.met.get() + usize::from(option > 0));
        self.note(|recorder| recorder.choice(point, options, option, subject(option)));
        if option > 0 && choice != Choice::Drift {
            self.announce(Deviation { point, option }, if choice.delays() { option } else { 0 });
        }
        option
    }

    fn announce(&self, deviation: Deviation, millis: u32) {
        if let Some(listener) = &*self.listener.borrow() {
            listener(deviation, Duration::from_millis(millis.into()));
        }
    }

    pub(super) fn pick(&self, choice: Choice, options: &[Option<Id>]) -> Option<Id> {
        let subject = |option: u32| options[option as usize];
        subject(if options.len() > 1 {
            self.choose(choice, options.len() as u32, subject)
        } else {
            0
        })
    }

    pub(super) fn pass_time(&self, choice: Choice, most: u32, subject: Option<Id>) -> u32 {
        let millis = self.choose(choice, most.saturating_add(1), |_| subject);
        if millis > 0 {
            self.clock.sleep_until(self.peek().after_millis(millis));
        }
        millis
    }

    pub(super) fn delay(&self, choice: Choice, subject: Option<Id>) {
        self.compute();
        let left = self.delay_left.get();
        self.delay_left.set(left - self.pass_time(choice, left, subject));
    }

    /// The work that has yet to have its chance to take time.
    fn work(&self) -> u64 {
        self.meter.get()().wrapping_sub(self.metered.get())
    }

    /// Lets the work that was done since the last such chance take time.
    fn compute(&self) {
        let is_timed = self.recorder.borrow().as_ref().is_some_and(Recorder::is_timed);
        let work = if is_timed && self.jitter() > 0 { self.work() } else { 0 };
        self.metered.set(self.meter.get()().wrapping_sub(work % WORK_PER_MILLISECOND));
        let most = (work / WORK_PER_MILLISECOND).try_into().unwrap_or(u32::MAX);
        self.pass_time(Choice::Work, most, None);
    }

    /// A machine wakes a little late, and that adds up over sleeps that follow one another.
    fn drift(&self) {
        let option =
            if self.is_drifting.get() { 2 } else { self.choose(Choice::Drift, 3, |_| None) };
        self.is_drifting.set(option == 2);
        if option > 0 {
            let index = self.made[Choice::Drift as usize].get() - 1;
            self.announce(Deviation { point: Point { choice: Choice::Drift, index }, option }, 1);
            self.clock.sleep_until(self.peek().after_millis(1));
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
        self.clock.uptime(turn) + self.start_up()
    }

    fn date_stamp(&self, turn: u64) -> i64 {
        self.clock.date(turn)
    }

    fn date(&self, turn: u64) -> i64 {
        self.read_date(turn)
    }

    fn sleep_until(&self, time: Time) {
        self.touch_anything();
        self.clock.sleep_until(time);
    }

    fn skip_to(&self, time: Time) {
        self.clock.skip_to(time);
    }

    /// That race is the schedule's to settle.
    fn await_first_timers(&self, deadline: Time) {
        if deadline > self.peek() {
            self.note(Recorder::skip_first_timers);
        }
    }

    fn time_to_frame(&self) -> u32 {
        LONGEST_TIME_TO_FRAME - self.choose(Choice::Frame, LONGEST_TIME_TO_FRAME + 1, |_| None)
    }

    fn submit(&self, id: Id, job: Job) {
        self.delay(Choice::Submit, Some(id));
        self.note(|recorder| recorder.submitted(id, self.peek()));
        self.flights.borrow_mut().push(Flight::new(id, job, self.peek()));
    }

    fn next_news(&self) -> Wake {
        self.clock.next_news()
    }

    fn next_turn_of_others(&self) -> Wake {
        self.clock.next_turn_of_others()
    }

    fn simulated_requests(&self) -> usize {
        self.clock.simulated_requests()
    }

    fn wait(&self, mut wait: Wait, ready: &mut VecDeque<Ready>) {
        self.compute();
        while let Some(completion) = self.next_completion(wait.wake.min(self.next_turn_of_others()))
        {
            ready.push_back(completion);
            wait.wake = Wake::Now;
        }
        if let Some(end) = self.first_landing().filter(|_| self.clock.place.has_company()) {
            wait.wake = wait.wake.min(Wake::At(end));
        }
        wait.request_in_flight &= self.flights.borrow().is_empty();
        let before = self.peek();
        self.clock.wait(wait, ready);
        if matches!(wait.wake, Wake::At(_)) {
            self.note(|recorder| recorder.slept(before, self.peek()));
            if self.peek().millis() > before.millis() && self.jitter() > 0 {
                self.metered.set(self.meter.get()());
                self.drift();
            }
        }
    }

    fn remote(&self) -> Arc<dyn Remote> {
        self.clock.remote()
    }
}
