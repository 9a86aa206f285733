//! Following the call stack as it grows and shrinks.
//!
//! A call's *height* is its place on the stack. JavaScript frames have the even heights from 2 up,
//! and the native calls that one makes share the odd height above it.

use std::num::NonZeroU64;

use super::StackFrame;
use super::capture::Activation;
use crate::vm::CallFrame;
use crate::{Context, JsObject, JsValue};

/// What a host wants to hear. Neither function may run script.
#[derive(Debug, Default, Clone, Copy)]
pub struct Tracker {
    /// All calls above this height have ended. If it is even, the frame at it is running, and may
    /// be new. This comes at least after each call, return and caught exception.
    pub moved: Option<fn(usize, &Context)>,
    /// The running frame is about to leave the stack at an `await`. The job that resumes it will
    /// have this [ticket](crate::job::PromiseJob::ticket), which is free again after that.
    pub suspends: Option<fn(NonZeroU64, &Context)>,
}

/// One call on the stack.
#[derive(Debug)]
pub struct Level<'a> {
    /// Its place on the stack.
    pub height: usize,
    /// Its name and where it stands.
    pub frame: StackFrame,
    /// `None` for the top level of a script or module.
    pub function: Option<JsObject>,
    /// A JavaScript function's, which are sure to be there only while its frame is new.
    pub arguments: &'a [JsValue],
}

impl Context {
    /// Sets who follows the stack, from the next call that native code makes.
    pub fn track_stack(&self, tracker: Tracker) {
        self.vm.tracker.set(tracker);
    }

    /// The calls above a height, innermost first, without the engine's own steps.
    pub fn levels_above(&self, floor: usize) -> impl Iterator<Item = Level<'_>> {
        let heights = self.activations().scan(self.vm.frames.len(), |depth, activation| {
            *depth -= usize::from(matches!(activation, Activation::Script(_)));
            Some(match activation {
                Activation::Script(_) => (2 * *depth, activation),
                Activation::Native(_) => (2 * *depth - 1, activation),
            })
        });
        let above = heights.take_while(move |&(height, _)| height > floor);
        above.filter_map(|(height, activation)| match activation {
            Activation::Script(frame) => self.script_level(height, frame),
            Activation::Native(call) => {
                let function = Some(call.function.clone());
                Some(Level { height, frame: self.native_frame(call)?, function, arguments: &[] })
            }
        })
    }

    /// `None` for a frame that is leaving, whose values are already gone.
    fn script_level(&self, height: usize, frame: &CallFrame) -> Option<Level<'_>> {
        let (values, code) = (&self.vm.stack.stack, &frame.code_block.source_info);
        let function = values.get(frame.function_index())?.as_object();
        Some(Level {
            height,
            frame: self.script_frame(frame),
            function: function.filter(|_| !code.text().is_wrapper_at(code.text_spanned().start())),
            arguments: values.get(frame.arguments_range()).unwrap_or_default(),
        })
    }
}
