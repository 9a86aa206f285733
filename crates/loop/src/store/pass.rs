//! One pass over the due lists (rules 12 and 13).

use std::hint::black_box;

use super::{TimerKey, TimerStore};

/// A pass in progress. Its `now` never changes, however long the callbacks take.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    now: u64,
    /// The order of the list being fired, which no other list has had or will have.
    current: Option<u64>,
}

impl Pass {
    /// A pass at this whole millisecond.
    pub fn at(now: u64) -> Self {
        Self { now, current: None }
    }

    /// The same pass, starting again from the top of the heap.
    pub fn restarted(self) -> Self {
        Self::at(self.now)
    }
}

/// What a pass comes to next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// A list is due, and its timers follow.
    ListBegins,
    /// This timer is due. Detach, remove or restart it before the next turn.
    Due(TimerKey),
    /// The list was re-keyed, or dropped as empty.
    ListEnds,
    /// No list is due.
    PassEnds,
}

impl<T> TimerStore<T> {
    /// Moves a pass on by one turn.
    pub fn advance(&mut self, pass: &mut Pass) -> Turn {
        let top = self.lists.earliest();
        let Some(current) = pass.current else {
            self.warm_the_cache();
            pass.current = top.filter(|top| top.expiry <= pass.now).map(|top| top.order);
            return if pass.current.is_some() { Turn::ListBegins } else { Turn::PassEnds };
        };
        // Lists made meanwhile expire later, so this one is on top unless a callback dropped it.
        if let Some(top) = top.filter(|top| top.order == current) {
            match self.lists.get(top.list).ends.head.map(|head| self.describe(head)) {
                Some(head) if head.deadline().millis() <= pass.now => return Turn::Due(head.key),
                Some(head) => self.lists.rekey_earliest(head.deadline().millis()),
                None => self.lists.drop_empty(top.list),
            }
        }
        pass.current = None;
        Turn::ListEnds
    }

    /// The same, but timers fall due strictly by deadline and then id, as in a browser: a list is
    /// keyed by its head. Ids must grow with each start, so timers are replaced, not restarted.
    pub fn advance_by_deadline(&mut self, pass: &Pass) -> Turn {
        let top = self.lists.earliest();
        let Some(top) = top.filter(|top| top.expiry <= pass.now) else { return Turn::PassEnds };
        match self.lists.get(top.list).ends.head.map(|head| self.describe(head)) {
            Some(head) => {
                let (expiry, order) = (head.deadline().millis(), head.key.id().0);
                if (expiry, order) <= (top.expiry, top.order) {
                    return Turn::Due(head.key);
                }
                self.lists.postpone_earliest(expiry, order);
            }
            None => self.lists.drop_empty(top.list),
        }
        Turn::ListEnds
    }

    /// Reads timers that are about to fire, all together, so that their cache misses overlap.
    fn warm_the_cache(&self) {
        self.lists.upcoming_heads().for_each(|head| _ = black_box(self.describe(head)));
    }
}
