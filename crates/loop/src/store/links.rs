//! The doubly linked lists themselves: which timer follows which.
//!
//! Links have an array of their own, apart from the timers. Relinking a timer changes its
//! neighbours' links too, and in a small array those are likelier to be in the processor's cache.

use super::Slot;

/// The ends of one list.
#[derive(Clone, Copy, Default)]
pub(super) struct Ends {
    pub head: Option<Slot>,
    pub tail: Option<Slot>,
}

/// Where a timer is.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// In this list, which knows the duration.
    Listed(Slot),
    /// Out of its list, as while its callback runs.
    Detached { duration: u32 },
}

/// A [`Place`] and two neighbours, in twelve bytes. A detached timer is its own `next`.
#[derive(Clone, Copy)]
struct Link {
    list_or_duration: u32,
    previous: Option<Slot>,
    next: Option<Slot>,
}

/// The link of the timer in each slot.
#[derive(Default)]
pub(super) struct Links(Vec<Link>);

impl Links {
    #[inline]
    pub fn place(&self, timer: Slot) -> Place {
        let link = self.0[timer.index()];
        match link.next == Some(timer) {
            true => Place::Detached { duration: link.list_or_duration },
            false => Place::Listed(Slot::new(link.list_or_duration as usize)),
        }
    }

    /// What follows a listed timer.
    #[inline]
    pub fn next(&self, timer: Slot) -> Option<Slot> {
        self.0[timer.index()].next
    }

    /// Makes a new or detached timer the tail of a list.
    #[inline]
    pub fn append(&mut self, timer: Slot, list: Slot, ends: &mut Ends) {
        let previous = ends.tail.replace(timer);
        match previous {
            Some(previous) => self.0[previous.index()].next = Some(timer),
            None => ends.head = Some(timer),
        }
        let link = Link { list_or_duration: list.index() as u32, previous, next: None };
        match self.0.get_mut(timer.index()) {
            Some(reused) => *reused = link,
            None => self.0.push(link),
        }
    }

    /// Takes a timer out of the list with these ends and this duration.
    #[inline]
    pub fn unlink(&mut self, timer: Slot, ends: &mut Ends, duration: u32) {
        let detached = Link { list_or_duration: duration, previous: None, next: Some(timer) };
        let Link { previous, next, .. } = std::mem::replace(&mut self.0[timer.index()], detached);
        match previous {
            Some(previous) => self.0[previous.index()].next = next,
            None => ends.head = next,
        }
        match next {
            Some(next) => self.0[next.index()].previous = previous,
            None => ends.tail = previous,
        }
    }
}
