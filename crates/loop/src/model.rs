//! Whose rules the loop follows. Each difference between them is one question here.

/// A family of runtimes whose order the loop reproduces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Model {
    /// Node 11 and later, as of Node 26.
    #[default]
    Node,
    /// Node 10.
    Node10,
    /// The timers of the HTML standard.
    Browser,
}

impl Model {
    /// Whether a checkpoint separates the timers of one list, and the immediates of one batch.
    pub(crate) fn separates_callbacks(self) -> bool {
        self != Self::Node10
    }

    /// Whether timers fire strictly by deadline and then id, not a whole list at a time.
    pub(crate) fn orders_by_deadline(self) -> bool {
        self == Self::Browser
    }

    /// The least delay of a timer, and so the least time from one pass to the next.
    pub fn shortest_delay(self) -> u32 {
        if self == Self::Browser { 0 } else { 1 }
    }
}
