//! Where a side stands with its `_read` or `_write`, which may answer before it returns or after.

use std::cell::Cell;

use boa_engine::{Finalize, Trace};

use super::When;

#[derive(Trace, Finalize)]
pub(super) struct Exchange {
    /// The method was called, and has not answered.
    pub is_owed: Cell<bool>,
    /// It is on the stack. Also true before the first call, when the stream's constructor may be.
    pub is_inside: Cell<bool>,
}

impl Default for Exchange {
    fn default() -> Self {
        Self { is_owed: false.into(), is_inside: true.into() }
    }
}

impl Exchange {
    /// When scripts may hear of an answer that comes now.
    #[inline]
    pub fn when(&self) -> When {
        if self.is_inside.get() { When::Soon } else { When::Now }
    }

    /// Makes the call.
    #[inline]
    pub fn run<T>(&self, call: impl FnOnce() -> T) -> T {
        self.is_owed.set(true);
        self.is_inside.set(true);
        let outcome = call();
        self.is_inside.set(false);
        outcome
    }
}
