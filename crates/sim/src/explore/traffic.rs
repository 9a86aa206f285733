//! The network's uncertainties, as choices of a schedule.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use super::names::Names;
use super::{Choice, Deviation, ScheduledDriver, Unvaried};
use crate::network::{Conditions, Loss, SimNetwork, SocketFiles, Trip};

/// Each outlasts more deadlines. An HTTP server still takes a request after the first on a connection
/// that was idle, and after the second on a new one. Linux gives up on connecting after 127 s.
const STALL_SECONDS: [u64; 3] = [3, 31, 120];

/// What a run's network has been through.
#[derive(Default)]
pub(super) struct Traffic {
    /// How many more faults a search may add. A replay has those that its schedule names.
    faults_left: Cell<Option<u32>>,
    mishaps: RefCell<BTreeMap<Deviation, String>>,
    names: RefCell<Names>,
    /// The name of the segment whose fate is being chosen.
    segment: RefCell<String>,
}

impl ScheduledDriver {
    /// Has each hop of the network and each file operation take at least this long.
    #[must_use]
    pub fn with_latency(self, latency: Duration) -> Self {
        self.clock.network.set_latency(latency);
        self
    }

    /// The network whose sockets report to this driver, and whose segments fare as scheduled.
    pub fn network(self: &Rc<Self>, files: SocketFiles) -> SimNetwork {
        self.clock.network.set_conditions(Rc::<Self>::downgrade(self));
        self.clock.network(files)
    }

    /// Offers a search no more than this many faults in the run.
    pub fn limit_faults(&self, most: u32) {
        self.traffic.faults_left.set(Some(most));
    }

    /// A clause on what each deviation that the run has met did to the network or to a thread.
    pub fn mishaps(&self) -> BTreeMap<Deviation, String> {
        self.traffic.mishaps.borrow().clone()
    }

    /// Keeps a clause for the next choice of this kind, if the schedule deviates there.
    pub(super) fn describe_coming(
        &self,
        choice: Choice,
        options: u32,
        clause: impl Fn(u32) -> String,
    ) {
        let coming = self.coming(choice).filter(|it| it.option < options);
        self.traffic.mishaps.borrow_mut().extend(coming.map(|it| (it, clause(it.option))));
    }

    /// Chooses as `choose` does. `fate` tells what an option other than the default does to the segment.
    fn befall(&self, choice: Choice, options: u32, fate: impl Fn(u32) -> String) -> u32 {
        self.depends_on(Unvaried::Network);
        let clause = |option| format!("{} {}", self.traffic.segment.borrow(), fate(option));
        self.describe_coming(choice, options, clause);
        self.choose(choice, options, |_| None)
    }

    /// The same, among so many `faults`, if the run may have another.
    fn strike(&self, choice: Choice, faults: usize, fate: impl Fn(u32) -> String) -> u32 {
        let left = self.traffic.faults_left.get();
        let option = self.befall(choice, if left == Some(0) { 1 } else { faults as u32 + 1 }, fate);
        self.traffic.faults_left.set(left.map(|left| left - option.min(1)));
        option
    }
}

impl Conditions for ScheduledDriver {
    fn depart(&self, trip: Trip<'_>) {
        self.traffic.segment.replace(self.traffic.names.borrow_mut().give(trip));
    }

    fn loses(&self, loss: Loss) -> bool {
        let (choice, fate) = match loss {
            Loss::Refusal => (Choice::Refusal, "was refused"),
            Loss::Reset => (Choice::Reset, "was lost in a reset of its connection"),
        };
        self.strike(choice, 1, |_| fate.into()) > 0
    }

    fn stall(&self) -> Option<Duration> {
        let seconds = |option: u32| STALL_SECONDS.get(option.checked_sub(1)? as usize).copied();
        let fate = |option| format!("stalled for {} s", seconds(option).unwrap_or_default());
        seconds(self.strike(Choice::Stall, STALL_SECONDS.len(), fate)).map(Duration::from_secs)
    }

    fn lateness(&self) -> u32 {
        let fate = |millis| format!("arrived {millis} ms late");
        self.befall(Choice::Arrival, self.jitter().saturating_add(1), fate)
    }

    fn cut(&self, bytes: &[u8]) -> Option<usize> {
        let cuts = if self.jitter() > 0 { cuts(bytes) } else { Vec::new() };
        let cut = |option: u32| cuts.get(option.checked_sub(1)? as usize).copied();
        let fate = |option| {
            let first = cut(option).unwrap_or_default();
            format!("arrived in pieces, cut after byte {first} of {}", bytes.len())
        };
        cut(self.befall(Choice::Cut, cuts.len() as u32 + 1, fate))
            .inspect(|_| self.traffic.segment.borrow_mut().insert_str(0, "the rest of "))
    }
}

/// The places where a cut is most likely to trip a reader: near each end, in the middle, inside a
/// character, and inside the last line of some length, which in HTTP is part of the body.
fn cuts(bytes: &[u8]) -> Vec<usize> {
    let is_text = |byte: &u8| !b"\r\n".contains(byte);
    let line_end = bytes.windows(2).rposition(|pair| pair.iter().all(is_text)).map(|at| at + 2);
    let line = line_end
        .map(|end| end - bytes[..end].iter().rev().take_while(|it| is_text(it)).count() / 2);
    let character = bytes.iter().position(|byte| byte & 0xc0 == 0x80);
    let mut cuts = vec![1, bytes.len() / 2, bytes.len() - 1];
    cuts.extend(line.into_iter().chain(character));
    cuts.retain(|cut| (1..bytes.len()).contains(cut));
    cuts.sort_unstable();
    cuts.dedup();
    cuts
}
