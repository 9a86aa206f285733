//! How a port delivers in the browser model: each message is a task. As in Chromium, the first to
//! come is posted at once, and the others when it has run.

use std::rc::Rc;

use boa_engine::{Context, JsObject};
use jsrun_host::{Callback, State};
use jsrun_loop::Priority;

use super::port::Port;
use crate::event_target::first_listener;
use crate::event_target::target::Target;

/// Posts a task for up to `most` of the messages that wait, unless some task is posted already.
pub(super) fn post(port: &Rc<Port>, target: &JsObject<Target>, most: usize, context: &Context) {
    if Rc::strong_count(&port.ticket) > 1 {
        return;
    }
    for _ in 0..port.backlog().min(most) {
        let mut ticket = Some(Rc::clone(&port.ticket));
        let (port, target, shown) = (Rc::clone(port), target.clone(), first_listener(target));
        let callback = Callback::native(shown, context, move |_, context| {
            context.replace_async_context(None);
            let result = port.deliver(&target, context);
            drop(ticket.take());
            post(&port, &target, usize::MAX, context);
            result
        });
        let state = State::of(context);
        state.probe.queuing("postMessage", &callback, context);
        state.event_loop.post_task(Priority::Visible, 0, callback);
    }
}
