//! `requestAnimationFrame`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::{Context, JsResult, JsValue};
use jsrun_host::{Callback, State, bind};
use jsrun_loop::TimerKey;
use rustc_hash::FxHashMap;

use super::{misuse, required};
use crate::{process, timers};

#[derive(Default)]
struct Frames {
    waiting: RefCell<FxHashMap<i32, TimerKey>>,
    last_id: Cell<i32>,
    /// The number of the latest frame, and the time that all its callbacks are given.
    latest: Cell<(u64, f64)>,
}

fn frames(context: &mut Context) -> JsResult<Rc<Frames>> {
    bind::local(context, |_| Ok(Frames::default()))
}

pub(super) fn request(_: &JsValue, given: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    const API: &str = "requestAnimationFrame";
    let function = required(API, given)?.as_callable();
    let function = function.ok_or_else(|| misuse(API, "parameter 1 is not of type 'Function'."))?;
    let all = frames(context)?;
    let id = all.last_id.get() % i32::MAX + 1;
    all.last_id.set(id);
    let callback = Callback::native(Some(function.clone()), context, move |_, context| {
        let (all, number) = (frames(context)?, State::of(context).event_loop.frames_begun());
        all.waiting.borrow_mut().remove(&id);
        if all.latest.get().0 != number {
            all.latest.set((number, process::stamp(context)));
        }
        context.replace_async_context(None);
        function.call_for_effect(&JsValue::undefined(), &[all.latest.get().1.into()], context)
    });
    let state = State::of(context);
    state.probe.queuing(API, &callback, context);
    all.waiting.borrow_mut().insert(id, state.event_loop.request_frame(callback));
    Ok(id.into())
}

pub(super) fn cancel(_: &JsValue, given: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let id = required("cancelAnimationFrame", given)?.to_i32(context)?;
    if let Some(key) = frames(context)?.waiting.borrow_mut().remove(&id) {
        timers::Wait::Timeout(key).cancel(context);
    }
    Ok(JsValue::undefined())
}
