//! What a trace is made of. A [`Record`] serialises as one line of the json format.

use std::fmt;

use jsrun_host::Status;
use serde::{Serialize, Serializer};

use crate::Stream;

/// One event and when it happened. All times are milliseconds on the loop's clock.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Record<'a> {
    /// What happened.
    #[serde(flatten)]
    pub event: Event<'a>,
    /// When.
    pub time: f64,
}

/// Something that happened in a runtime.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event<'a> {
    /// The text of a file, before the first event that names a place in it.
    Source {
        /// Its name, as places give it.
        file: &'a str,
        /// All that it holds.
        text: &'a str,
    },
    /// An iteration of the loop began.
    Iteration {
        /// Which, from 1.
        number: u64,
    },
    /// A phase began.
    Phase {
        /// `timers`, `pending`, `prepare`, `poll`, `check` or `close`.
        phase: &'static str,
    },
    /// The poll phase is about to sleep until there is I/O.
    Wait {
        /// When it wakes if none comes.
        until: Option<f64>,
    },
    /// A pass over the timer lists began.
    Pass {
        /// The millisecond that the whole pass takes for the time.
        now: u64,
    },
    /// Nothing keeps the loop alive.
    Drained,
    /// Ticks and microtasks do not run after this callback, as they usually would.
    CheckpointSkipped,
    /// A replayed schedule departs from the plain run.
    Deviation {
        /// How, as the schedule writes it.
        choice: &'a str,
        /// The milliseconds that pass here because of it.
        delay: f64,
        /// What it does to the network, if anything.
        #[serde(skip_serializing_if = "Option::is_none")]
        effect: Option<&'a str>,
    },
    /// Work was created.
    Queue(&'a Work),
    /// A timer went to the tail of the list of its duration: new, refreshed or repeating.
    Arm {
        /// The timer.
        #[serde(rename = "id", serialize_with = "id_of")]
        work: &'a Work,
        /// The list's duration in milliseconds.
        duration: u32,
        /// When it should fire.
        due: f64,
        /// The line that refreshed it, if one did.
        #[serde(flatten)]
        site: Option<&'a Place>,
    },
    /// A timer, task or frame callback joined a browser's task queue, or changed its priority there.
    Ready {
        /// Which work.
        #[serde(rename = "id", serialize_with = "id_of")]
        work: &'a Work,
        /// Such as `user-visible`, `user-blocking continuation`, `rendering` or `idle`.
        priority: &'static str,
    },
    /// A timer began or ceased to keep the loop alive.
    Ref {
        /// The timer.
        #[serde(rename = "id", serialize_with = "id_of")]
        work: &'a Work,
        /// Whether it now does.
        referenced: bool,
        /// The line of the user's code that did it.
        #[serde(flatten)]
        site: Option<&'a Place>,
    },
    /// A socket or request got its address, or changed its state.
    Status {
        /// Which work.
        #[serde(rename = "id", serialize_with = "id_of")]
        work: &'a Work,
        /// What it now is.
        #[serde(flatten, serialize_with = "fields_of")]
        status: &'a Status,
    },
    /// A callback is about to run.
    Run {
        /// Which work.
        #[serde(flatten)]
        work: &'a Work,
        /// For a timer, how late it is, which may be zero.
        #[serde(flatten)]
        lateness: Option<&'a Lateness>,
    },
    /// That callback ended.
    Done {
        /// Which work.
        #[serde(rename = "id", serialize_with = "id_of")]
        work: &'a Work,
        /// How many milliseconds it ran.
        took: f64,
    },
    /// Work was cleared, or a handle closed.
    Cancel {
        /// Which work.
        #[serde(rename = "id", serialize_with = "id_of")]
        work: &'a Work,
        /// The line of the user's code that did it.
        #[serde(flatten)]
        site: Option<&'a Place>,
    },
    /// A duration got a list. The heap orders lists by `expiry`, and then by `order`.
    ListCreate {
        /// The list's duration in milliseconds.
        duration: u32,
        /// The millisecond at which the list is next looked at.
        expiry: u64,
        /// Its rank among lists of equal expiry.
        order: u64,
    },
    /// A list's first timer was not yet due, so the list moved down the heap.
    ListRekey {
        /// The list's duration in milliseconds.
        duration: u32,
        /// The millisecond at which the list is next looked at.
        expiry: u64,
        /// Its rank among lists of equal expiry.
        order: u64,
    },
    /// An empty list left the heap.
    ListDrop {
        /// The list's duration in milliseconds.
        duration: u32,
    },
    /// The script wrote to standard output or standard error.
    Output {
        /// Which of the two.
        #[serde(serialize_with = "stream_name")]
        stream: Stream,
        /// What it wrote.
        text: &'a str,
        /// The line of the user's code that did it.
        #[serde(flatten)]
        site: Option<&'a Place>,
    },
    /// An exception or a rejection reached the top of the stack.
    Throw {
        /// What was thrown, as text.
        message: &'a str,
        /// The line of the user's code that did it.
        #[serde(flatten)]
        site: Option<&'a Place>,
    },
    /// The script called `process.exit`.
    Exit {
        /// The line of the user's code that did it.
        #[serde(flatten)]
        site: Option<&'a Place>,
    },
    /// Why the event before this one, or the next, is as it is.
    Reason(&'a Reason),
    /// A call was pushed on the stack, whose bottom is the running callback.
    Call(&'a Call),
    /// The top call was popped. [`Event::Done`] pops all that are left.
    Return(&'a Call),
    /// The running function is about to leave the stack at an `await`.
    Suspend {
        /// What the microtask that resumes it will call it.
        id: Id,
        /// The function's name, which may be empty.
        name: &'a str,
        /// The line of the `await`.
        #[serde(flatten)]
        site: &'a Place,
    },
}

/// A function on the stack: one of the user's, or one that those call directly.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Call {
    /// Its name or the start of its source.
    pub name: String,
    /// What it was given, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<String>,
    /// The line that called it, if that is the user's.
    #[serde(flatten)]
    pub site: Option<Place>,
    /// Where it is defined, unless it is built in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Place>,
}

/// An explanation.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reason {
    /// Which sort.
    pub about: About,
    /// A sentence or two for a reader.
    pub text: String,
    /// The work that it concerns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
    /// That work's line.
    #[serde(flatten)]
    pub site: Option<Place>,
}

/// What a [`Reason`] explains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum About {
    /// Node changed a delay, as from 0 to 1 ms.
    Delay,
    /// A browser raised the delay of a nested timer.
    Clamp,
    /// A timer is overdue and still has to wait.
    Overdue,
    /// A timer and an immediate could come in either order.
    Race,
    /// The clock moved before the first timers.
    StartUp,
    /// The virtual clock jumped over a wait.
    Jump,
    /// It moved because the loop never sleeps.
    Creep,
    /// It moved inside a callback.
    Busy,
}

/// A callback that waits or runs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Work {
    /// What other events call it.
    pub id: Id,
    /// Its queue.
    pub kind: Kind,
    /// How it came about, such as `setInterval`, `await`, `readFile` or `socket`.
    pub api: &'static str,
    /// The function's name or the start of its source. Without a function, what it does.
    pub name: String,
    /// What a named function will be given, such as `'text', 2`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<String>,
    /// The callback that queued it.
    pub parent: Option<Id>,
    /// The line of the user's code that queued it, or that led built-in code to.
    #[serde(flatten)]
    pub site: Option<Place>,
    /// The user's lines that called that one, innermost first, once unfinished work is tracked.
    #[serde(skip)]
    pub callers: Vec<Place>,
    /// Where in the user's code it starts: at its function, or at the `await` that it resumes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Place>,
    /// The [`Event::Suspend`] that it ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resumes: Option<Id>,
}

/// Names one [`Work`]. Scripts can see the loop's numbers, so other work is counted apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Id {
    /// Work of the loop, shown as `#1`.
    Loop(u64),
    /// A microtask, shown as `m1`.
    Microtask(u64),
    /// Code that runs from no queue, shown as `s1`.
    Script(u64),
    /// A function that waits at an `await`, shown as `a1`.
    Await(u64),
}

/// The queue that work belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// None: the entry script, input to a REPL, or listeners such as those of `exit`.
    Script,
    /// `process.nextTick`.
    Tick,
    /// A promise job or `queueMicrotask`.
    Microtask,
    /// A timeout or interval.
    Timer,
    /// `setImmediate`.
    Immediate,
    /// One I/O operation, called back once.
    Request,
    /// A socket or signal, called back until it is closed.
    Handle,
    /// An I/O callback put off to the pending phase.
    Deferred,
    /// The last callback of a closed handle.
    Close,
    /// A browser's task other than a timeout or interval.
    Task,
    /// `requestAnimationFrame`.
    Frame,
}

/// A line of the user's code, or of a package.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// Its path, from the working directory if it is inside that.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// The package in `node_modules` that the file belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub package: Option<String>,
    /// For a line of a package, the user's own line that led there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Box<Place>>,
    /// The package that that line called, if this is one of its dependencies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
}

/// How punctual a timer was.
#[derive(Clone, Debug, Serialize)]
pub struct Lateness {
    /// When it was due.
    pub due: f64,
    /// How long after that it ran.
    pub late: f64,
    /// What ran for longest meanwhile, if it was a millisecond late and a callback is to blame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocker: Option<Blocker>,
}

/// One function that ran, once or several times in a row, while a timer was due.
#[derive(Clone, Debug, Serialize)]
pub struct Blocker {
    /// The first of those runs.
    #[serde(flatten)]
    pub work: Work,
    /// How many there were.
    pub runs: u64,
    /// How much of the lateness they took.
    pub held: f64,
}

impl Work {
    /// The line that best stands for its code.
    pub fn place(&self) -> Option<&Place> {
        self.start.as_ref().or(self.site.as_ref())
    }
}

impl Place {
    /// This line, or the one outside any package that led to it.
    pub fn own(&self) -> Option<&Self> {
        if self.package.is_some() { self.from.as_deref() } else { Some(self) }
    }

    /// The package by which the user knows this line.
    pub fn called_package(&self) -> Option<&str> {
        self.via.as_deref().or(self.package.as_deref())
    }

    /// Gives a line of a package the user's line that stands behind `cause`, unless it has one.
    pub(super) fn caused_by(mut self, cause: Option<&Self>) -> Self {
        if self.own().is_none() {
            self.from = cause.and_then(Self::own).cloned().map(Box::new);
            let called = cause.filter(|_| self.from.is_some()).and_then(Self::called_package);
            self.via = called.filter(|&it| Some(it) != self.package.as_deref()).map(Into::into);
        }
        self
    }
}

impl Kind {
    /// Whether an [`Event::Arm`] follows its [`Event::Queue`], and says when it is due.
    pub fn is_timed(self) -> bool {
        matches!(self, Self::Timer | Self::Task | Self::Frame)
    }

    /// Whether it runs between the loop's callbacks: a tick or a microtask.
    pub fn is_of_checkpoint(self) -> bool {
        matches!(self, Self::Tick | Self::Microtask)
    }
}

impl From<jsrun_loop::Kind> for Kind {
    fn from(kind: jsrun_loop::Kind) -> Self {
        use jsrun_loop::Kind as Loop;
        match kind {
            Loop::Tick => Self::Tick,
            Loop::Timer => Self::Timer,
            Loop::Immediate => Self::Immediate,
            Loop::Request => Self::Request,
            Loop::Handle => Self::Handle,
            Loop::Deferred => Self::Deferred,
            Loop::Close => Self::Close,
            Loop::Task => Self::Task,
            Loop::Frame => Self::Frame,
        }
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Loop(number) => write!(f, "#{number}"),
            Self::Microtask(number) => write!(f, "m{number}"),
            Self::Script(number) => write!(f, "s{number}"),
            Self::Await(number) => write!(f, "a{number}"),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

fn id_of<S: Serializer>(work: &&Work, serializer: S) -> Result<S::Ok, S::Error> {
    work.id.serialize(serializer)
}

fn fields_of<S: Serializer>(status: &&Status, serializer: S) -> Result<S::Ok, S::Error> {
    let request = status.request.as_ref().map(|request| ("request", request));
    serializer.collect_map(
        [("address", &status.address), ("state", &status.state)].into_iter().chain(request),
    )
}

fn stream_name<S: Serializer>(stream: &Stream, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(if *stream == Stream::Out { "stdout" } else { "stderr" })
}

pub(super) fn millis(duration: std::time::Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
