//! The order of a browser's tasks.

/// How soon a task runs, most urgent first. A continuation is what `scheduler.yield` posts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Priority {
    /// The callbacks of the frame that has begun.
    Rendering,
    /// The continuation of a `user-blocking` task.
    BlockingContinuation,
    /// `user-blocking`.
    Blocking,
    /// The continuation of a `user-visible` task.
    VisibleContinuation,
    /// `user-visible`, which is also that of timers, messages and events.
    Visible,
    /// The continuation of a `background` task.
    BackgroundContinuation,
    /// `background`.
    Background,
    /// `requestIdleCallback`.
    Idle,
}

impl Priority {
    /// All of them, most urgent first.
    pub const ALL: [Self; 8] = [
        Self::Rendering,
        Self::BlockingContinuation,
        Self::Blocking,
        Self::VisibleContinuation,
        Self::Visible,
        Self::BackgroundContinuation,
        Self::Background,
        Self::Idle,
    ];

    /// What scripts and views call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rendering => "rendering",
            Self::BlockingContinuation => "user-blocking continuation",
            Self::Blocking => "user-blocking",
            Self::VisibleContinuation => "user-visible continuation",
            Self::Visible => "user-visible",
            Self::BackgroundContinuation => "background continuation",
            Self::Background => "background",
            Self::Idle => "idle",
        }
    }
}
