//! File operations that overlap.

use std::path::PathBuf;

use jsrun_loop::Id;

use crate::files::FileSystem;

/// The files that an operation touches, to tell whether its order against another matters.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// Absolute paths. With none, as for a descriptor, it may touch any file.
    pub paths: Vec<PathBuf>,
    /// Whether it changes anything.
    pub writes: bool,
    /// How much it may have to read or write.
    pub bytes: u64,
}

/// Hears of each file operation, so that it can choose which of two takes effect first. By default
/// that is left to the driver.
pub trait Races {
    /// What an operation on `paths` touches, under each name that another could know it by.
    fn footprint(&self, _paths: &[PathBuf], _writes: bool, _files: &dyn FileSystem) -> Footprint {
        Footprint::default()
    }

    /// Comes before a blocking call, which operations in flight may overtake.
    fn race_to(&self, _footprint: &Footprint) {}

    /// Says what the job of `request` touches.
    fn describe_job(&self, _request: Id, _footprint: Footprint) {}
}

/// Leaves every race to the driver.
#[derive(Clone, Copy, Debug)]
pub struct Unwatched;

impl Races for Unwatched {}
