//! What a system hands out as it sees fit: process ids, free ports and names of temporary folders.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// By how much the numbers of the other set are higher. It is odd, and changes every digit.
pub(crate) const STEP: u16 = 12_345;

/// Picks one of two sets of them, so that a search can tell whether they matter.
#[derive(Debug, Default)]
pub(crate) struct Issuer {
    gives_others: AtomicBool,
    was_asked: AtomicBool,
}

impl Issuer {
    pub fn give_others(&self) {
        self.gives_others.store(true, Relaxed);
    }

    /// What to add to the usual number.
    pub fn offset(&self) -> u16 {
        self.was_asked.store(true, Relaxed);
        if self.gives_others.load(Relaxed) { STEP } else { 0 }
    }

    pub fn was_asked(&self) -> bool {
        self.was_asked.load(Relaxed)
    }
}
