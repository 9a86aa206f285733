//! Turns a native stack that is running out into a `RangeError`, on a thread of any size.

use std::cell::Cell;
use std::mem::MaybeUninit;

use crate::{Context, JsError, JsNativeError, JsResult};

const MESSAGE: &str = "Maximum call stack size exceeded";

/// Bytes that must be left to run JavaScript or to recurse.
const SCRIPT_RESERVE: usize = 160 * 1024;

/// Bytes that must be left to call a native function. It is the smaller reserve, so that JavaScript
/// at its limit can still do what the specification says cannot fail, such as rejecting a promise.
const NATIVE_RESERVE: usize = 96 * 1024;

/// Asking `stacker` takes a call, so an answer of "plenty" stands for this stretch of the stack.
/// Should another stack come to lie there, it costs no more of a reserve than its own length.
const STRETCH: usize = 32 * 1024;

thread_local! {
    /// The lowest address of the stretch that was last found to have plenty below it.
    static ROOMY: Cell<usize> = const { Cell::new(0) };
}

#[inline(always)]
fn reserve(bytes: usize) -> JsResult<()> {
    let marker = MaybeUninit::<u8>::uninit();
    let here = marker.as_ptr().addr();
    if here.wrapping_sub(ROOMY.get()) < STRETCH { Ok(()) } else { measure(here, bytes) }
}

#[cold]
fn measure(here: usize, bytes: usize) -> JsResult<()> {
    let left = stacker::remaining_stack().unwrap_or(usize::MAX);
    if left >= SCRIPT_RESERVE + STRETCH {
        ROOMY.set(here - STRETCH / 2);
    }
    if left < bytes { Err(JsError::stack_overflow()) } else { Ok(()) }
}

/// Checks that there is room to recurse.
#[inline]
pub(crate) fn check() -> JsResult<()> {
    reserve(SCRIPT_RESERVE)
}

/// Checks that there is room for one native function.
#[inline]
pub(crate) fn check_native_call() -> JsResult<()> {
    reserve(NATIVE_RESERVE)
}

impl Context {
    /// Guards a native function that recurses as deep as a script's data goes. Call it at each
    /// level.
    ///
    /// # Errors
    ///
    /// [`JsError::stack_overflow`] when the thread's stack is nearly used up.
    #[inline]
    pub fn check_stack(&self) -> JsResult<()> {
        check()
    }
}

impl JsError {
    /// `RangeError: Maximum call stack size exceeded`.
    #[cold]
    #[must_use]
    pub fn stack_overflow() -> Self {
        JsNativeError::range().with_message(MESSAGE).into()
    }

    /// Whether this is [`JsError::stack_overflow`], and no script has caught it yet.
    #[must_use]
    pub fn is_stack_overflow(&self) -> bool {
        self.as_native().is_some_and(|error| error.is_range() && error.message() == MESSAGE)
    }
}
