//! Where the runtime tells a trace what the loop cannot know. While nothing listens, each hook is
//! one flag test.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::job::{PromiseJob, PromiseQueue};
use boa_engine::{Context, JsError, JsObject, JsValue, StackFrame};
use jsrun_loop::{Event, Kind};

use super::places::users;
use super::recorder::Recorder;
use crate::Frame;
use crate::runtime::Callback;
use jsrun_world::Stream;

#[derive(Default)]
pub(crate) struct Probe {
    /// The queue knows whether the probe is on, so that the engine need not ask.
    pub microtasks: Rc<PromiseQueue>,
    note: Cell<Note>,
    pub(super) recorder: RefCell<Option<Recorder>>,
}

/// What the engine knows about the work that is queued next, or the output that is written next.
#[derive(Clone, Default)]
pub(super) struct Note {
    pub api: &'static str,
    pub call: Option<(JsObject, Vec<JsValue>)>,
    pub site: Option<StackFrame>,
}

impl Probe {
    pub(super) fn attach(&self, recorder: Option<Recorder>) {
        self.microtasks.is_watched.set(recorder.is_some());
        self.note.take();
        self.recorder.replace(recorder);
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.microtasks.is_watched.get()
    }

    /// Takes notes with no trace, for [`Probe::take_origin`].
    pub fn note_origins(&self) {
        self.microtasks.is_watched.set(true);
    }

    /// The line that created the work which the loop has just announced.
    pub fn take_origin(&self) -> Option<Frame> {
        Frame::all(self.note.take().site.as_slice()).pop()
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
        let call = callback.and_then(Callback::function_and_arguments);
        self.note.set(Note { api, call, site: users(context.call_sites()) });
    }

    #[inline]
    pub fn microtask_queued(&self, job: &PromiseJob, context: &Context) {
        self.record(|recorder| {
            let note = Note { site: users(context.call_sites()), ..self.note.take() };
            recorder.queue_microtask(&job.describe(), note);
        });
    }

    #[inline]
    pub fn microtask_starts(&self) {
        self.record(Recorder::start_microtask);
    }

    pub fn microtasks_dropped(&self) {
        self.record(Recorder::drop_microtasks);
    }

    /// Code that runs from no queue is about to.
    pub fn script_starts(&self, name: &'static str) {
        self.record(|recorder| {
            recorder.expect_script(name);
            recorder.reveal_script();
        });
    }

    /// The same, for code that may not exist. The trace shows it only if it does something.
    pub fn listeners_start(&self, name: &'static str) {
        self.record(|recorder| recorder.expect_script(name));
    }

    /// The microtask, script or listeners that started last have ended.
    #[inline]
    pub fn ended(&self) {
        self.record(Recorder::finish);
    }

    #[inline]
    pub fn wrote(&self, stream: Stream, bytes: &[u8]) {
        self.record(|recorder| recorder.output(stream.into(), bytes, self.note.take().site));
    }

    pub fn threw(&self, error: &JsError, value: &JsValue) {
        self.record(|recorder| recorder.throw(&value.describe(), users(error.frames())));
    }

    pub(super) fn observe(&self, event: Event) {
        let note = self.note.take();
        // Closing a handle cancels it first, and then queues the callback that the note is for.
        if matches!(event, Event::Cancelled { kind: Kind::Handle, .. }) {
            self.note.set(note.clone());
        }
        self.record(|recorder| recorder.observe(event, note));
    }

    #[inline]
    fn record(&self, record: impl FnOnce(&mut Recorder)) {
        #[cold]
        fn deliver(probe: &Probe, record: impl FnOnce(&mut Recorder)) {
            if let Some(recorder) = &mut *probe.recorder.borrow_mut() {
                record(recorder);
            }
        }
        if self.is_on() {
            deliver(self, record);
        }
    }
}
