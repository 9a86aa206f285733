//! What differs between runs of one program, so that a search can vary it.

use std::path::PathBuf;
use std::time::Duration;

use jsrun_loop::Id;

use crate::files::FileSystem;

/// The files that an operation touches, to tell whether its order against another matters.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// Absolute paths. With none, as for a descriptor, it may touch any file.
    pub paths: Vec<PathBuf>,
    /// The outermost folder that is missing on the way to the first path, and that it may make.
    pub missing: Option<PathBuf>,
    /// Whether it changes anything.
    pub writes: bool,
    /// Whether others could come between the changes that it makes in one go.
    pub has_steps: bool,
    /// How much it may have to read or write.
    pub bytes: u64,
}

/// Hears of each file operation, so that it can choose which of two takes effect first, and of what
/// else could go otherwise on Node. By default that is left to the driver.
pub trait Races {
    /// What an operation on `paths` touches, under each name that another could know it by.
    fn footprint(&self, _paths: &[PathBuf], _writes: bool, _files: &dyn FileSystem) -> Footprint {
        Footprint::default()
    }

    /// Comes before a blocking call, which operations in flight may overtake.
    fn race_to(&self, _footprint: &Footprint) {}

    /// Says what the job of `request` touches.
    fn describe_job(&self, _request: Id, _footprint: Footprint) {}

    /// Says that the job of `request` only computes. It may then be run at once, on this thread,
    /// after which `cost` tells how long Node may take over it.
    fn describe_computation(&self, _request: Id, _cost: fn() -> Duration) {}

    /// Comes before the script closes a descriptor at once, or else changes its working directory.
    fn take_away(&self, _is_descriptor: bool) {}

    /// Whether a worker's exit is seen before the messages that still wait.
    fn sees_exit_first(&self) -> bool {
        false
    }

    /// Says that Node may block for so long over what the running code is doing.
    fn may_take(&self, _time: Duration) {}

    /// Comes as a script is shown a time that it did not read from a clock.
    fn show_stamp(&self) {}

    /// What a script is shown for the id of a process.
    fn show_id(&self, id: i32) -> i32 {
        id
    }
}

/// Leaves every race to the driver.
#[derive(Clone, Copy, Debug)]
pub struct Unwatched;

impl Races for Unwatched {}
