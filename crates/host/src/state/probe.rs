//! Where the runtime tells an observer what the loop cannot know. While nothing listens, each hook is
//! one flag test.

use std::any::Any;
use std::cell::{Cell, RefCell, RefMut};

use boa_engine::job::PromiseJob;
use boa_engine::{Context, FunctionSyntax, JsError, JsObject, JsValue, Level, StackFrame};
use jsrun_loop::{Event, Id, Kind};
use jsrun_world::Stream;

use super::{Callback, State, Status, is_builtin};

#[derive(Default)]
pub struct Probe {
    is_on: Cell<bool>,
    note: Cell<Note>,
    observer: RefCell<Option<Box<dyn Observer>>>,
}

/// Hears all that happens in a runtime.
pub trait Observer: Any {
    fn observe(&mut self, event: Event, note: Note);
    fn queue_microtask(&mut self, job: &PromiseJob, note: Note);
    fn start_microtask(&mut self);
    fn drop_microtasks(&mut self);
    /// Code that runs from no queue may be about to.
    fn expect_script(&mut self, name: &'static str);
    /// Listeners may be about to take over from what is running. `None` comes after them.
    fn expect_listeners(&mut self, name: Option<&'static str>);
    /// The code that was expected really runs.
    fn reveal_script(&mut self);
    /// The microtask or script that started last has ended.
    fn finish(&mut self);
    /// The status of a socket or request, which may be as it was.
    fn status(&mut self, id: Id, status: Status);
    fn output(&mut self, stream: Stream, bytes: &[u8], site: Option<Site>);
    fn throw(&mut self, message: &str, site: Option<Site>);
    fn exit(&mut self, site: Option<Site>);
    fn delay(&mut self, asked: Asked);
    /// The running code has begun something that the loop does not wait for.
    fn expect_end(&mut self, progress: Box<dyn Fn() -> Progress>, context: &Context);
    /// The stack is as it will be for the next event.
    fn look(&mut self, context: &Context);
}

/// The delay that a script asked for.
#[derive(Clone, Copy)]
pub enum Asked {
    Nothing,
    Millis(f64),
    /// In a browser, from so deep in a chain of timers.
    Nested {
        millis: u32,
        depth: u32,
    },
}

/// How far something has got that may never end, such as a stream. Finding out runs no script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Nothing waits on it at present.
    Idle,
    /// What it is and what it waits for.
    Waiting(&'static str),
    Over,
}

/// So many of the user's frames are kept beyond the innermost.
const MOST_CALLERS: usize = 3;

/// Where a script did something.
#[derive(Clone)]
pub struct Site {
    /// The innermost frame that is not built in.
    pub frame: StackFrame,
    /// Whether that is an async function that returns, and so stands on its first line.
    pub is_return: bool,
    /// The outermost of the packages' frames that it begins with.
    pub package_entry: Option<StackFrame>,
    /// The innermost that is not in a package either.
    pub outside_packages: Option<StackFrame>,
    /// The next few of those.
    pub callers: Vec<StackFrame>,
}

impl Site {
    pub fn among(frames: impl IntoIterator<Item = StackFrame>) -> Option<Self> {
        let is_loaded = |frame: &StackFrame| frame.path().is_some_and(|path| !is_builtin(path));
        let mut frames = frames.into_iter().filter(is_loaded).peekable();
        let frame = frames.peek()?.clone();
        let is_own = |frame: &StackFrame| {
            frame.path().is_some_and(|path| path.iter().all(|part| part != "node_modules"))
        };
        let package_entry = std::iter::from_fn(|| frames.next_if(|it| !is_own(it))).last();
        let mut own = frames.filter(is_own);
        Some(Self {
            frame,
            is_return: false,
            package_entry,
            outside_packages: own.next(),
            callers: own.take(MOST_CALLERS).collect(),
        })
    }
}

/// The engine puts the `return` of an async function on the function's first line.
fn is_returning(context: &Context) -> bool {
    context.levels_above(0).next().is_some_and(|Level { frame, function, .. }| {
        let function = function.filter(|it| it.function_syntax() == Some(FunctionSyntax::Async));
        function.and_then(|it| it.definition_site()).is_some_and(|it| it.line() == frame.line())
    })
}

/// What the engine knows about the work that is queued next, or the output that is written next.
#[derive(Clone, Default)]
pub struct Note {
    pub api: &'static str,
    pub call: Option<(JsObject, Vec<JsValue>)>,
    pub site: Option<Site>,
}

impl State {
    /// Turns the probe on or off.
    pub fn watch(&self, observer: Option<Box<dyn Observer>>) {
        let is_on = observer.is_some();
        // The engine must then skip no job.
        self.jobs.queue.is_watched.set(is_on);
        self.probe.is_on.set(is_on);
        self.probe.note.take();
        self.probe.observer.replace(observer);
    }
}

impl Probe {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.is_on.get()
    }

    /// The observer, if there is one of this type.
    pub fn observer<T: Observer>(&self) -> Option<RefMut<'_, T>> {
        let observer = self.observer.borrow_mut();
        RefMut::filter_map(observer, |it| (it.as_deref_mut()? as &mut dyn Any).downcast_mut()).ok()
    }

    /// Comes right before `callback` is given to the loop.
    #[inline]
    pub fn queuing(&self, api: &'static str, callback: &Callback, context: &Context) {
        if self.is_on() {
            self.take_note(api, Some(callback), context);
        }
    }

    /// Comes right before output is written, work is cancelled, or a job with no function is queued.
    #[inline]
    pub fn calling(&self, api: &'static str, context: &Context) {
        if self.is_on() {
            self.take_note(api, None, context);
        }
    }

    #[cold]
    fn take_note(&self, api: &'static str, callback: Option<&Callback>, context: &Context) {
        let call = callback.and_then(|it| it.function_and_arguments(State::of(context).library));
        self.note.set(Note { api, call, site: Site::among(context.call_sites()) });
        self.record(|observer| observer.look(context));
    }

    /// Comes before a timer is queued.
    #[inline]
    pub fn delay(&self, asked: Asked) {
        self.record(|observer| observer.delay(asked));
    }

    /// Lets `--why` ask how far something has got. Callers first see that the probe [is on](Self::is_on).
    pub fn expect_end(&self, progress: impl Fn() -> Progress + 'static, context: &Context) {
        self.record(|observer| observer.expect_end(Box::new(progress), context));
    }

    /// The script calls `process.exit`.
    pub fn exits(&self, context: &Context) {
        self.calling("", context);
        self.record(|observer| observer.exit(self.note.take().site));
    }

    #[inline]
    pub fn microtask_queued(&self, job: &PromiseJob, context: &Context) {
        self.record(|observer| {
            let site = Site::among(context.call_sites());
            let site = site.map(|site| Site { is_return: is_returning(context), ..site });
            let note = Note { site, ..self.note.take() };
            observer.look(context);
            observer.queue_microtask(job, note);
        });
    }

    #[inline]
    pub fn microtask_starts(&self) {
        self.record(|observer| observer.start_microtask());
    }

    pub fn microtasks_dropped(&self) {
        self.record(|observer| observer.drop_microtasks());
    }

    /// Code that runs from no queue is about to.
    pub fn script_starts(&self, name: &'static str) {
        self.record(|observer| {
            observer.expect_script(name);
            observer.reveal_script();
        });
    }

    /// The same, for code that may not exist. The trace shows it only if it does something.
    pub fn listeners_start(&self, name: &'static str) {
        self.record(|observer| observer.expect_script(name));
    }

    /// Runs listeners for which the running callback is not to be credited.
    pub fn apart<T>(&self, name: &'static str, listeners: impl FnOnce() -> T) -> T {
        self.record(|observer| observer.expect_listeners(Some(name)));
        let result = listeners();
        self.record(|observer| observer.expect_listeners(None));
        result
    }

    /// The microtask, script or listeners that started last have ended.
    #[inline]
    pub fn ended(&self) {
        self.record(|observer| observer.finish());
    }

    /// Comes after each change to what `status` gives.
    #[inline]
    pub fn status(&self, id: Id, status: impl FnOnce() -> Option<Status>) {
        self.record(|observer| status().into_iter().for_each(|it| observer.status(id, it)));
    }

    #[inline]
    pub fn wrote(&self, stream: Stream, bytes: &[u8]) {
        self.record(|observer| observer.output(stream, bytes, self.note.take().site));
    }

    pub fn threw(&self, error: &JsError, value: &JsValue) {
        let frames = || error.syntax_site().into_iter().chain(error.frames());
        self.record(|observer| observer.throw(&value.describe(), Site::among(frames())));
    }

    pub fn observe(&self, event: Event) {
        let note = self.note.take();
        // Closing a handle cancels it first, and then queues the callback that the note is for.
        // Likewise a refreshed timer may get a new list before it is armed.
        if matches!(event, Event::Cancelled { kind: Kind::Handle, .. } | Event::ListCreated { .. })
        {
            self.note.set(note.clone());
        }
        self.record(|observer| observer.observe(event, note));
    }

    #[inline]
    fn record(&self, record: impl FnOnce(&mut dyn Observer)) {
        #[cold]
        fn deliver(probe: &Probe, record: impl FnOnce(&mut dyn Observer)) {
            if let Some(observer) = &mut *probe.observer.borrow_mut() {
                record(&mut **observer);
            }
        }
        if self.is_on() {
            deliver(self, record);
        }
    }
}
