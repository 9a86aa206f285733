//! What the loop needs from the language that it runs.

use crate::{Id, Kind, Notice};

/// Runs the loop's callbacks. The loop holds no borrow during these calls, so they may use it.
pub trait Host {
    /// What the loop queues.
    type Callback;
    /// Why the host ends a run early. The loop keeps its place, and the next run resumes there.
    type Stop;

    /// Asked before each callback and each wait. Stopping here loses nothing.
    fn proceed(&mut self) -> Result<(), Self::Stop> {
        Ok(())
    }

    /// Runs one callback.
    fn call(
        &mut self,
        callback: &mut Self::Callback,
        cause: Cause,
    ) -> Result<Completion, Self::Stop>;

    /// Runs microtasks until none is left.
    fn drain_microtasks(&mut self) -> Result<(), Self::Stop> {
        Ok(())
    }

    /// Reports unhandled and late-handled rejections, and says whether there were any.
    fn report_rejections(&mut self) -> Result<bool, Self::Stop> {
        Ok(false)
    }
}

/// Why a callback runs.
#[derive(Debug)]
pub struct Cause {
    /// The id that it got when it was queued.
    pub id: Id,
    /// The queue that it comes from.
    pub kind: Kind,
    /// The news, for a request or handle.
    pub notice: Option<Notice>,
}

/// How a callback ended, when the program goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completion {
    /// Normally.
    Returned,
    /// With an uncaught exception that the program handled, which changes order (rules 24 to 26).
    Threw,
}
