//! The native functions that are running, which have no `CallFrame`.

use std::ptr::NonNull;

use crate::calls::Caller;
use crate::{Context, JsObject, JsValue};

/// A link in a list that lies on the native stack.
pub(crate) struct NativeCall<'a> {
    pub(crate) function: &'a JsObject,
    /// `None` when it is called with `new`.
    pub(crate) this: Option<&'a JsValue>,
    /// The number of call frames below it.
    pub(crate) depth: usize,
    pub(crate) caller: Caller,
    outer: Innermost,
}

/// The head of that list.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Innermost(Option<NonNull<NativeCall<'static>>>);

/// Takes a link off the list, even in a panic.
struct Unlink<'a>(&'a mut Context, Innermost);

impl Drop for Unlink<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.vm.native_call = self.1;
    }
}

impl NativeCall<'_> {
    /// Lists a call for as long as `run` takes.
    #[inline(always)]
    pub(crate) fn during<T>(
        function: &JsObject,
        this: Option<&JsValue>,
        caller: Caller,
        context: &mut Context,
        run: impl FnOnce(&mut Context) -> T,
    ) -> T {
        let (depth, outer) = (context.vm.frames.len(), context.vm.native_call);
        let call = NativeCall { function, this, depth, caller, outer };
        context.vm.native_call = Innermost(Some(NonNull::from(&call).cast()));
        let linked = Unlink(context, outer);
        run(linked.0)
    }
}

impl Context {
    /// The running native functions, innermost first.
    pub(crate) fn native_calls(&self) -> impl Iterator<Item = &NativeCall<'_>> + Clone {
        // SAFETY: a link is on the list only while `during` runs, and that has lent out the context.
        let follow = |link: Innermost| link.0.map(|call| unsafe { call.as_ref() });
        std::iter::successors(follow(self.vm.native_call), move |call| follow(call.outer))
    }

    /// The native function that is running, unless it has called into bytecode.
    pub(crate) fn running_native(&self) -> Option<&NativeCall<'_>> {
        self.native_calls().next().filter(|call| call.depth == self.vm.frames.len())
    }
}
