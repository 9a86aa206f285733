//! Whose turn it is, and when time may pass.

use std::cell::{Cell, OnceCell, RefCell};
use std::hash::{BuildHasher, Hash};
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::Duration;

use jsrun_loop::{Wait, Wake};
use jsrun_world::threads::Contact;
use rustc_hash::FxBuildHasher;

use super::seat::{Line, Request};
use super::{Pause, SLICE};
use crate::clock::Calendar;
use crate::inbox::Inbox;
use crate::network::SharedStack;
use crate::unvaried::Unvaried;

/// So many slices in a row take no time.
const FREE_SLICES: u32 = 10_000_000 / SLICE;
/// After that each takes this long, at 10 ns a call.
const SLICE_TIME: Duration = Duration::from_nanos(10 * SLICE as u64);
/// And as long again for every so many that came before, so that a spin outlasts any timer.
const SLICES_PER_STEP: u32 = 100_000_000 / SLICE;

const AT_ONCE: Pause = Pause::Polls(Wait { wake: Wake::Now, request_in_flight: false });

/// Makes the choices that a roster would otherwise make in rotation.
pub(crate) trait Referee {
    /// Which of `threads` runs next, by its index. `state` is a fingerprint of them all.
    fn pick(&self, threads: &[u32], state: u64) -> usize;

    /// How long this thread takes to start.
    fn launch(&self, thread: u32) -> Duration;

    fn note(&self, what: Unvaried);
}

pub(crate) struct Roster {
    calendar: Arc<Calendar>,
    network: SharedStack,
    inbox: Arc<Inbox>,
    /// In order of age, so the first is the roster's own thread.
    members: RefCell<Vec<Member>>,
    /// How many others there are.
    others: Cell<usize>,
    pub(super) alarm: Cell<Wake>,
    /// A fingerprint of the threads that have ended, and of the order of broadcasts.
    past: Cell<u64>,
    shares_memory: Cell<bool>,
    pub referee: OnceCell<Weak<dyn Referee>>,
    /// Hears that no thread can go on, and says whether it has stopped the first.
    pub on_deadlock: OnceCell<Box<dyn Fn(bool) -> bool>>,
}

struct Member {
    thread: u32,
    inbox: Arc<Inbox>,
    line: Option<Line>,
    pause: Pause,
    /// The slices that it has computed since it last waited.
    slices: u32,
    /// What it was last told of the others' next alarm.
    alarm: Wake,
    /// How it first sent or printed.
    outlet: Option<Contact>,
    /// A fingerprint of its contacts, from which its state follows.
    history: u64,
    /// The same for the news that its last poll brought, and the polls since its last contact.
    poll: (u64, u32),
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl Member {
    fn new(thread: u32, inbox: Arc<Inbox>, line: Option<Line>, pause: Pause) -> Self {
        let (alarm, history, poll) = (Wake::Never, thread.into(), (0, 0));
        Self { thread, inbox, line, pause, slices: 0, alarm, outlet: None, history, poll }
    }

    fn holds_clock(&self) -> bool {
        matches!(self.pause, Pause::Polls(wait) if wait.request_in_flight)
    }
}

impl Roster {
    pub fn new(calendar: Arc<Calendar>, network: SharedStack, inbox: Arc<Inbox>) -> Self {
        Self {
            members: RefCell::new(vec![Member::new(0, Arc::clone(&inbox), None, AT_ONCE)]),
            calendar,
            network,
            inbox,
            others: Cell::new(0),
            alarm: Cell::new(Wake::Never),
            past: Cell::new(0),
            shares_memory: Cell::new(false),
            referee: OnceCell::new(),
            on_deadlock: OnceCell::new(),
        }
    }

    pub fn has_company(&self) -> bool {
        self.others.get() > 0
    }

    fn referee(&self) -> Option<Rc<dyn Referee>> {
        self.referee.get()?.upgrade()
    }

    pub fn admit(&self, line: Line) {
        self.enrol(line, &mut self.members.borrow_mut());
    }

    fn enrol(&self, line: Line, members: &mut Vec<Member>) {
        let delay = self.referee().map(|it| it.launch(line.thread)).unwrap_or_default();
        let start = Pause::Blocks(Wake::At(self.calendar.time() + delay));
        members.push(Member::new(line.thread, Arc::clone(&line.inbox), Some(line), start));
        self.others.set(members.len() - 1);
    }

    /// When another thread next has something to do, and whether one holds the clock.
    pub fn outlook(&self) -> Wait {
        let members = self.members.borrow();
        let wake = members[1..].iter().map(|it| self.due(it, &members)).min();
        let request_in_flight = members[1..].iter().any(Member::holds_clock);
        Wait { wake: wake.unwrap_or(Wake::Never), request_in_flight }
    }

    /// A fingerprint of all threads, as far as their contacts tell.
    pub fn state(&self) -> u64 {
        self.fingerprint(&self.members.borrow())
    }

    fn fingerprint(&self, members: &[Member]) -> u64 {
        let each = members.iter().map(|it| {
            let poll = if matches!(it.pause, Pause::Polls(_)) { (0, it.poll.1) } else { it.poll };
            hash((it.history, poll, it.slices, std::mem::discriminant(&it.pause)))
        });
        each.fold(self.past.get(), |all, one| hash((all, one)))
    }

    pub(super) fn pause(&self, pause: Pause) {
        // Work that a choice itself does is no slice.
        let Ok(mut members) = self.members.try_borrow_mut() else { return };
        let members = &mut *members;
        let has_company = members.len() > 1;
        let (mut first, mut others_ran) = (self.take_pause(0, pause, members), false);
        loop {
            self.inbox.calm();
            match self.next(first, members) {
                Some(0) => break,
                Some(index) => {
                    let pause = self.give_turn(index, members);
                    (first, others_ran) = (self.take_pause(index, pause, members), true);
                }
                None if self.idle(others_ran, members) => first = 0,
                None => break,
            }
        }
        if has_company && self.shares_memory.get() {
            self.note(Unvaried::SharedMemory);
        }
        self.begin_turn(&mut members[0]);
        self.alarm.set(members[0].alarm);
    }

    /// When a thread can next run.
    fn due(&self, member: &Member, members: &[Member]) -> Wake {
        let wake = match member.pause {
            Pause::Polls(_) if member.inbox.is_woken() => Wake::Now,
            Pause::Polls(wait) => wait.wake.min(self.network.next_news_for(member.thread)),
            Pause::Blocks(_) if member.inbox.is_nudged() => Wake::Now,
            Pause::Blocks(wake) => wake,
            Pause::Joins(thread) if members.iter().any(|it| it.thread == thread) => Wake::Never,
            _ => Wake::Now,
        };
        if wake <= Wake::At(self.calendar.time()) { Wake::Now } else { wake }
    }

    /// The earliest time for which a thread waits.
    fn next_alarm(&self, members: &[Member]) -> Wake {
        let wakes = members.iter().map(|it| self.due(it, members));
        wakes.filter(|&wake| wake != Wake::Now).min().unwrap_or(Wake::Never)
    }

    /// The thread that runs next: by default the first that can, going round from `first`.
    fn next(&self, first: usize, members: &[Member]) -> Option<usize> {
        let round = (first..members.len()).chain(0..first);
        let mut able = round.filter(|&index| self.due(&members[index], members) == Wake::Now);
        let is_ending = matches!(members[0].pause, Pause::Joins(_));
        let Some(referee) = self.referee().filter(|_| !is_ending) else { return able.next() };
        let able: Vec<_> = able.collect();
        let threads: Vec<_> = able.iter().map(|&index| members[index].thread).collect();
        let has_choice = able.len() > 1;
        able.get(if has_choice { referee.pick(&threads, self.fingerprint(members)) } else { 0 })
            .copied()
    }

    fn begin_turn(&self, member: &mut Member) {
        match member.pause {
            Pause::Polls(_) if self.referee.get().is_some() => {
                member.poll = (member.inbox.fingerprint(), member.poll.1 + 1);
            }
            Pause::Meets(contact, turn) => {
                (member.history, member.poll.1) = (hash((member.history, contact, turn)), 0);
                if contact == Contact::Broadcast {
                    self.past.update(|past| hash((past, member.thread)));
                }
            }
            _ => {}
        }
    }

    fn give_turn(&self, index: usize, members: &mut Vec<Member>) -> Pause {
        self.begin_turn(&mut members[index]);
        let Member { line, alarm, .. } = &members[index];
        line.iter().for_each(|line| _ = line.turns.send(*alarm));
        loop {
            match members[index].line.as_ref().and_then(|line| line.requests.recv().ok()) {
                Some(Request::Admit(line)) => self.enrol(line, members),
                Some(Request::Note(what)) => self.note(what),
                Some(Request::Pause(pause)) => return pause,
                None => return Pause::Ended,
            }
        }
    }

    fn note(&self, what: Unvaried) {
        self.referee().inspect(|referee| referee.note(what));
    }

    /// Records why a turn has ended, and gives the place from which to look for the next thread.
    fn take_pause(&self, index: usize, pause: Pause, members: &mut Vec<Member>) -> usize {
        let member = &mut members[index];
        member.pause = pause;
        match pause {
            Pause::Meets(contact, _) => {
                // Node gives a worker's messages and each of its streams a way of their own.
                if matches!(contact, Contact::Send | Contact::Print(_))
                    && *member.outlet.get_or_insert(contact) != contact
                {
                    self.note(Unvaried::WorkerOutput);
                }
                self.shares_memory.update(|shares| shares || contact == Contact::Share);
                return index;
            }
            Pause::Ended => {
                let history = members.remove(index).history;
                self.past.update(|past| past.wrapping_add(hash(history)));
                self.others.set(members.len() - 1);
                return index;
            }
            Pause::Computes => {
                member.slices = member.slices.saturating_add(1);
                self.charge(index, members);
            }
            Pause::Joins(_) => return index,
            Pause::Watches => {}
            Pause::Polls(_) | Pause::Blocks(_) => member.slices = 0,
        }
        index + 1
    }

    /// Has a slice take time, if all that run have computed for long and another waits for a time.
    fn charge(&self, index: usize, members: &[Member]) {
        let computing = || members.iter().filter(|it| it.pause == Pause::Computes);
        if computing().all(|it| it.slices > FREE_SLICES)
            && !members.iter().any(Member::holds_clock)
            && let Wake::At(alarm) = self.next_alarm(members)
        {
            let step = SLICE_TIME * (1 + members[index].slices / SLICES_PER_STEP);
            let end = self.calendar.time() + step / computing().count() as u32;
            self.calendar.jump_to(end.min(alarm));
        }
    }

    /// Deals with a moment in which no thread can run, and says whether the first goes on waiting.
    fn idle(&self, others_ran: bool, members: &mut [Member]) -> bool {
        let alarm = self.next_alarm(members);
        // A thread that waits for a real program lets the clock follow real time up to that alarm.
        if let Some(holder) = members.iter_mut().find(|it| it.holds_clock() && it.alarm != alarm) {
            (holder.alarm, holder.pause) = (alarm, AT_ONCE);
            return true;
        }
        let is_blocked = |member: &Member| matches!(member.pause, Pause::Blocks(_));
        match alarm {
            _ if members.iter().any(Member::holds_clock) => self.inbox.await_stir(),
            Wake::At(time) => self.calendar.jump_to(time),
            _ if members.iter().any(is_blocked)
                && self.on_deadlock.get().is_some_and(|stop| stop(is_blocked(&members[0]))) =>
            {
                return false;
            }
            // The first thread's loop gets to see that all is quiet.
            _ if others_ran && matches!(members[0].pause, Pause::Polls(_)) => return false,
            _ => self.inbox.await_stir(),
        }
        true
    }
}
