//! The limits of a search.

/// What a run depended on, and no search can vary in full.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unvaried {
    /// Random numbers, of which a few seeds are tried.
    Randomness,
    /// More readings of a clock in one callback than get a choice.
    ManyReadings,
    /// More readings of the date than the year is made to turn after.
    ManyDates,
    /// Times that no reading of a clock gave, such as those of files.
    Stamps,
    /// What comes between the steps of a file operation that is made in one go.
    Steps,
    /// Whether a file operation began before its descriptor or working directory was taken away.
    Footing,
    /// When garbage is collected.
    Collection,
    /// How much memory or processor time is in use.
    Usage,
    /// When a browser draws its frames.
    Frames,
    /// When a browser takes itself to be idle.
    Idleness,
    /// When bytes arrive and where they are cut, of which samples are tried.
    Network,
    /// What would have come after the limit at which the run was stopped.
    Rest,
    /// The order in which threads read and write memory that they share.
    SharedMemory,
    /// How quick a worker is against clocks, timers and files, of which samples are tried.
    WorkerSpeed,
    /// How far a worker's messages and its two streams lag behind one another.
    WorkerOutput,
}
