//! Which delays can change which comparisons.
//!
//! Each moment of a run takes its time from earlier ones: the moment before, or the start of the
//! timer that the loop slept for. A delay moves a moment and all that follow from it. It can
//! change a comparison between some moments only if it moves some of them and not the others.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

/// Names a place where time may pass, the same in all runs that got there by the same callbacks.
pub(super) type Site = u64;

/// An index into [`Causes`]. A moment comes after those that it follows from.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment(usize);

struct Origin {
    follows: Vec<Moment>,
    site: Option<Site>,
    /// By how many milliseconds long work and the late ends of waits could have moved it.
    drift: u64,
}

pub(super) struct Causes {
    moments: Vec<Origin>,
    /// The sites at which a delay could change the order.
    pub contended: FxHashSet<Site>,
}

impl Causes {
    pub fn new() -> Self {
        Self {
            moments: vec![Origin { follows: Vec::new(), site: None, drift: 0 }],
            contended: FxHashSet::default(),
        }
    }

    pub fn now(&self) -> Moment {
        Moment(self.moments.len() - 1)
    }

    /// Moves on to a moment that may be delayed at `site`, by `slack` beside the jitter.
    pub fn pass(&mut self, site: Site, slack: u64) -> Moment {
        let drift = self.drift() + slack;
        self.moments.push(Origin { follows: vec![self.now()], site: Some(site), drift });
        self.now()
    }

    /// Moves on to a moment that had to wait for each of `follows`, and comes `gap` milliseconds
    /// after now. It follows from now too, if a delay of `reach` could close that gap.
    pub fn join(&mut self, mut follows: Vec<Moment>, gap: u64, reach: u64) {
        let drifts = follows.iter().map(|moment| self.moments[moment.0].drift);
        let drift = drifts.fold(self.drift().saturating_sub(gap), u64::max);
        if follows.is_empty() || gap <= reach {
            follows.push(self.now());
        }
        self.moments.push(Origin { follows, site: None, drift });
    }

    pub fn drift(&self) -> u64 {
        self.moments[self.now().0].drift
    }

    /// Notes that the order depends on how `rivals` compare, and says how many moments it looked
    /// at. It walks back to the moment that all of them follow from.
    pub fn contend(&mut self, rivals: impl Iterator<Item = Moment>) -> usize {
        let mut frontier: BTreeSet<_> = rivals.collect();
        let mut walked = 0;
        while let Some(Moment(latest)) = frontier.pop_last().filter(|_| !frontier.is_empty()) {
            self.contended.extend(self.moments[latest].site);
            frontier.extend(&self.moments[latest].follows);
            walked += 1;
        }
        walked
    }
}
