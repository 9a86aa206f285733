//! Whose rules the loop follows. Each difference between them is one question here.

/// A family of runtimes whose order the loop reproduces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Model {
    /// Node 11 and later, as of Node 26.
    #[default]
    Node,
    /// Node 10.
    Node10,
    /// The HTML standard's event loop, as Chromium runs it.
    Browser,
}

impl Model {
    /// Whether a checkpoint separates the timers of one list, and the immediates of one batch.
    pub(crate) fn separates_callbacks(self) -> bool {
        self != Self::Node10
    }

    /// Whether due timers join a queue of tasks by deadline, and do not fire a list at a time.
    pub(crate) fn has_task_queue(self) -> bool {
        self == Self::Browser
    }

    /// Whether a handled exception puts off the checkpoint that would follow (rules 24 to 26).
    pub(crate) fn throwing_changes_order(self) -> bool {
        self != Self::Browser
    }

    /// Whether a timer can be told not to keep the loop alive. A page stays open for them all.
    pub(crate) fn has_references(self) -> bool {
        self != Self::Browser
    }

    /// The least delay of a timer, and so the least time from one pass to the next.
    pub fn shortest_delay(self) -> u32 {
        if self == Self::Browser { 0 } else { 1 }
    }
}
