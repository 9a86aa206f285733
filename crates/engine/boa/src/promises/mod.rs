//! Promise reactions and their jobs as plain data.
//!
//! The specification describes promises through function objects that scripts mostly cannot see:
//! two for each `await`, and three for each promise that `then` or an async function returns. Here
//! a function is made only when a script can get hold of it. Jobs are queued in the same order.

mod all;
mod finally;
mod job;
mod queue;
mod reaction;
mod resolve;
mod suspension;

pub(crate) use all::{Gather, Gathering};
pub use job::{JobDescription, Passage, PromiseJob};
pub use queue::PromiseQueue;
pub(crate) use reaction::{Derived, Handler, Outcome, Stage};
pub(crate) use resolve::Resolver;
pub(crate) use suspension::{Suspension, Suspensions};

use crate::{Context, JsObject};

impl Context {
    /// The value that follows the running code through promise reactions and `await`s.
    ///
    /// A reaction runs with the async context that was current when it was registered.
    #[inline]
    #[must_use]
    pub fn async_context(&self) -> Option<&JsObject> {
        self.vm.async_context.as_ref()
    }

    /// Sets the async context until the running promise job ends, and returns the previous one.
    #[inline]
    pub fn replace_async_context(&mut self, value: Option<JsObject>) -> Option<JsObject> {
        std::mem::replace(&mut self.vm.async_context, value)
    }
}
