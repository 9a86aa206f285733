//! Operations on the pool, which may take effect and end in any order.

use std::cell::RefMut;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jsrun_loop::{Driver, Id, Job, Message, Notice, Ready, Time, Unfinished, Wake, finish};
use jsrun_world::files::{FileSystem, Links};
use jsrun_world::{Footprint, Races};

use super::driver::WORK_PER_MILLISECOND;
use super::{Choice, ScheduledDriver, Unvaried};

/// libuv's pool takes jobs in order, so only this many can be running.
const WORKERS: usize = 4;

/// How long the bytes of a file may take.
fn bulk(footprint: &Footprint) -> Duration {
    Duration::from_secs_f64(footprint.bytes as f64 * 0.002 / f64::from(1 << 20))
}

fn conflict(one: &Footprint, other: &Footprint) -> bool {
    let related = |a: &PathBuf| other.paths.iter().any(|b| a.starts_with(b) || b.starts_with(a));
    let overlap = one.paths.is_empty() || other.paths.is_empty() || one.paths.iter().any(related);
    (one.writes || other.writes) && overlap
}

fn may_interleave(one: &Footprint, other: &Footprint) -> bool {
    let lack_one_folder = one.missing.is_some() && one.missing == other.missing;
    (one.has_steps || other.has_steps) && (lack_one_folder || conflict(one, other))
}

/// A job that the loop has not yet heard back from.
pub(super) struct Flight {
    id: Id,
    /// It ends between this and the jitter later.
    earliest_end: Time,
    footprint: Footprint,
    /// Absent once it has begun.
    job: Option<Job>,
    result: Option<Message>,
}

impl Flight {
    pub fn new(id: Id, job: Job, earliest_end: Time) -> Self {
        Self { id, earliest_end, footprint: Footprint::default(), job: Some(job), result: None }
    }
}

impl ScheduledDriver {
    /// Lets an operation take effect, and says whether it has paused with steps still to go.
    fn perform(&self, id: Id) -> bool {
        let position = self.flights.borrow().iter().position(|flight| flight.id == id);
        let Some(position) = position else { return false };
        let Some(mut job) = self.flights.borrow_mut()[position].job.take() else { return false };
        let footprint = self.flights.borrow()[position].footprint.clone();
        self.let_rivals_in(&footprint);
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

    fn flight(&self, id: Id) -> Option<RefMut<'_, Flight>> {
        RefMut::filter_map(self.flights.borrow_mut(), |all| all.iter_mut().rfind(|it| it.id == id))
            .ok()
    }

    /// Lets an operation take up to `most` longer than usual, and tells its flight the rest.
    fn prolong(&self, request: Id, most: Duration, describe: impl FnOnce(&mut Flight)) {
        let most = if self.jitter() > 0 { most.as_millis() } else { 0 };
        let options = u32::try_from(most + 1).unwrap_or(u32::MAX);
        let longer = self.choose(Choice::Bulk, options, |_| Some(request));
        if let Some(mut flight) = self.flight(request) {
            flight.earliest_end = flight.earliest_end.after_millis(longer);
            describe(&mut flight);
        }
    }

    /// The earliest time at which an operation can end.
    pub(super) fn first_landing(&self) -> Option<Time> {
        self.flights.borrow().iter().take(WORKERS).map(|flight| flight.earliest_end).min()
    }

    /// The next operation that a poll sees end, if it sees another before `wake`.
    pub(super) fn next_completion(&self, wake: Wake) -> Option<Ready> {
        let wake = match wake {
            Wake::Now => self.peek().millis(),
            Wake::At(time) => time.max(self.peek()).millis(),
            Wake::Never => u64::MAX,
        };
        let flights = self.flights.borrow();
        let running = flights.iter().take(WORKERS).map(|it| (it.earliest_end.millis(), it.id));
        let mut running: Vec<_> = running.filter(|&(end, _)| end <= wake).collect();
        drop(flights);
        running.sort_unstable();
        let latest_end = running.first()?.0 + u64::from(self.jitter());
        running.retain(|&(end, _)| end <= latest_end.max(self.peek().millis()));
        let ids = running.iter().map(|&(_, id)| Some(id));
        let options: Vec<_> = ids.chain((wake <= latest_end).then_some(None)).collect();

        let id = self.pick(Choice::Completion, &options)?;
        let &(earliest_end, _) = running.iter().find(|it| it.1 == id)?;
        if earliest_end > self.peek().millis() {
            self.clock.sleep_until(Time::from_millis(earliest_end));
        }
        if let longest @ 1.. = wake.min(latest_end).saturating_sub(self.peek().millis()) {
            self.pass_time(Choice::Latency, longest as u32, Some(id));
        }
        while self.perform(id) {}
        let flight = self.flights.borrow_mut().extract_if(.., |flight| flight.id == id).next()?;
        Some(Ready { id, notice: Notice::Message(flight.result?) })
    }

    /// Comes as an operation is asked for, which is `request` unless it blocks.
    fn note_steps(&self, footprint: &Footprint, request: Option<Id>) {
        let is_rival = |flight: &Flight| {
            flight.job.is_some()
                && Some(flight.id) != request
                && may_interleave(&flight.footprint, footprint)
        };
        if self.flights.borrow().iter().any(is_rival) {
            self.depends_on(Unvaried::Steps);
        }
    }

    fn let_rivals_in(&self, footprint: &Footprint) {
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

impl Races for ScheduledDriver {
    fn footprint(&self, paths: &[PathBuf], writes: bool, files: &dyn FileSystem) -> Footprint {
        let here = files.real_path(".".as_ref()).unwrap_or_default();
        let names = paths.iter().flat_map(|path| [Ok(here.join(path)), files.real_path(path)]);
        let whole = here.join(paths.first().unwrap_or(&here));
        let is_missing = |folder: &&Path| files.access(folder, 0).is_err();
        let missing = whole.ancestors().skip(1).take_while(is_missing).last().map(Into::into);
        let bytes = paths
            .first()
            .and_then(|path| files.stat(path, Links::Follow).ok())
            .map_or(0, |it| it.size);
        Footprint { paths: names.flatten().collect(), missing, writes, bytes, has_steps: false }
    }

    fn describe_job(&self, request: Id, footprint: Footprint) {
        self.note_steps(&footprint, Some(request));
        self.prolong(request, bulk(&footprint), |flight| {
            flight.footprint = footprint;
            flight.earliest_end = flight.earliest_end + self.clock.network.latency();
        });
    }

    fn describe_computation(&self, request: Id, cost: fn() -> Duration) {
        let job = self.flight(request).and_then(|mut flight| flight.job.take());
        let result = job.map(finish);
        self.prolong(request, cost(), |flight| flight.result = result);
    }

    fn race_to(&self, footprint: &Footprint) {
        self.note_steps(footprint, None);
        self.may_take(bulk(footprint));
        self.let_rivals_in(footprint);
    }

    fn take_away(&self, is_descriptor: bool) {
        let needs_it = |Flight { job, footprint, .. }: &Flight| {
            job.is_some() && footprint.paths.is_empty() == is_descriptor
        };
        if self.flights.borrow().iter().any(needs_it) {
            self.depends_on(Unvaried::Footing);
        }
    }

    fn sees_exit_first(&self) -> bool {
        self.choose(Choice::Drain, 2, |_| None) > 0
    }

    fn may_take(&self, time: Duration) {
        let work = time.as_nanos() * u128::from(WORK_PER_MILLISECOND) / 1_000_000;
        self.metered.update(|count| count.wrapping_sub(work as u64));
    }

    fn show_stamp(&self) {
        self.depends_on(Unvaried::Stamps);
    }

    fn show_id(&self, id: i32) -> i32 {
        self.clock.show_id(id)
    }
}
