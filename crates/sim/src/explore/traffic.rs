//! The network's uncertainties, as choices of a schedule.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use super::{Choice, Deviation, ScheduledDriver, Unvaried};
use crate::network::{Conditions, Fault, STALL, SimNetwork, SocketFiles, Trip};

/// What a run's network has been through.
#[derive(Default)]
pub(super) struct Traffic {
    /// How many more faults a search may add. A replay has those that its schedule names.
    faults_left: Cell<Option<u32>>,
    mishaps: RefCell<BTreeMap<Deviation, String>>,
}

impl ScheduledDriver {
    /// Has each hop of the network and each file operation take at least this long.
    #[must_use]
    pub fn with_latency(mut self, latency: Duration) -> Self {
        self.clock = self.clock.with_latency(latency);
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

    /// A clause on what each deviation that the run has met did to the network.
    pub fn mishaps(&self) -> BTreeMap<Deviation, String> {
        self.traffic.mishaps.borrow().clone()
    }

    /// Chooses as `choose` does. `clause` tells what an option other than the default does.
    fn befall(&self, choice: Choice, options: u32, clause: impl Fn(u32) -> String) -> u32 {
        self.depends_on(Unvaried::Network);
        let coming = self.coming(choice).filter(|it| it.option < options);
        self.traffic.mishaps.borrow_mut().extend(coming.map(|it| (it, clause(it.option))));
        self.choose(choice, options, |_| None)
    }
}

impl Conditions for ScheduledDriver {
    fn strikes(&self, fault: Fault, trip: Trip<'_>) -> bool {
        let choice = match fault {
            Fault::Refusal => Choice::Refusal,
            Fault::Reset => Choice::Reset,
            Fault::Stall => Choice::Stall,
        };
        let clause = |_| match fault {
            Fault::Refusal => format!("{trip} was refused"),
            Fault::Reset => format!("{trip} was lost in a reset of its connection"),
            Fault::Stall => format!("{trip} stalled for {} s", STALL.as_secs()),
        };
        let left = self.traffic.faults_left.get();
        let struck = self.befall(choice, if left == Some(0) { 1 } else { 2 }, clause);
        self.traffic.faults_left.set(left.map(|left| left - struck));
        struck > 0
    }

    fn lateness(&self, trip: Trip<'_>) -> u32 {
        let clause = |millis| format!("{trip} arrived {millis} ms late");
        self.befall(Choice::Arrival, self.jitter().saturating_add(1), clause)
    }

    fn cut(&self, bytes: &[u8], trip: Trip<'_>) -> Option<usize> {
        let cuts = if self.jitter() > 0 { cuts(bytes) } else { Vec::new() };
        let cut = |option: u32| cuts.get(option.checked_sub(1)? as usize).copied();
        let clause = |option| {
            let first = cut(option).unwrap_or_default();
            format!("{trip} arrived in pieces, cut after byte {first} of {}", bytes.len())
        };
        cut(self.befall(Choice::Cut, cuts.len() as u32 + 1, clause))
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
