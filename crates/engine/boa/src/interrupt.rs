//! Stopping running JavaScript from another thread or a signal handler.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Context, EngineError, JsError, JsResult, StackFrame};

/// Stops the JavaScript of one [`Context`], from anywhere.
///
/// While the flag is set, every turn of a loop and every call or resumption of a JavaScript
/// function fails with [`JsError::interrupt`], which scripts cannot catch and which skips `finally`.
/// An async function or generator that it stops never goes on. The context works again after
/// [`clear`](Self::clear).
#[derive(Debug, Clone, Default)]
pub struct InterruptHandle(Arc<AtomicBool>);

impl InterruptHandle {
    /// Sets the flag. This is one atomic store, so a signal handler may call it.
    pub fn interrupt(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    /// Lets JavaScript run again.
    pub fn clear(&self) {
        self.0.store(false, Ordering::SeqCst);
    }

    /// Whether the flag is set.
    #[inline]
    #[must_use]
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(crate) fn flag(&self) -> &AtomicBool {
        &self.0
    }
}

impl JsError {
    /// The error that unwinds interrupted JavaScript. A native function may return it to stop its
    /// callers.
    #[must_use]
    pub fn interrupt() -> Self {
        EngineError::Interrupted.into()
    }

    /// Whether this is [`JsError::interrupt`].
    #[must_use]
    pub fn is_interrupt(&self) -> bool {
        matches!(self.as_engine(), Some(EngineError::Interrupted))
    }
}

impl Context {
    /// A handle that stops this context's JavaScript.
    #[must_use]
    pub fn interrupt_handle(&self) -> InterruptHandle {
        self.vm.interrupt.clone()
    }

    /// Lets a native function that may run for long notice an interrupt.
    ///
    /// # Errors
    ///
    /// [`JsError::interrupt`] while the flag is set.
    #[inline]
    pub fn check_interrupt(&self) -> JsResult<()> {
        crate::watch::count_work(1);
        if self.vm.interrupt.is_set() { Err(JsError::interrupt()) } else { Ok(()) }
    }

    /// The frames, innermost first, that were running when an interrupt first struck. It is empty
    /// if none has stopped any JavaScript since [`forget_interrupt`](Self::forget_interrupt).
    #[must_use]
    pub fn interrupted_at(&self) -> &[StackFrame] {
        &self.vm.interrupted_at
    }

    /// Clears the flag and [`interrupted_at`](Self::interrupted_at).
    pub fn forget_interrupt(&mut self) {
        self.vm.interrupt.clear();
        self.vm.interrupted_at.clear();
    }

    /// Notes where `error` struck, if it is the first interrupt.
    pub(crate) fn note_interrupt(&mut self, error: &JsError) {
        if error.is_interrupt() && self.vm.interrupted_at.is_empty() {
            self.vm.interrupted_at = error.frames();
        }
    }
}
