//! The timers of the HTML standard, for the browser model.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, Source};
use jsrun_host::bind::{self, Members};
use jsrun_host::{Asked, Callback, State};
use jsrun_loop::TimerKey;
use rustc_hash::FxHashMap;

/// A timer set from deeper than this in a chain of timers waits at least `CLAMPED_DELAY`.
const FREE_NESTING: u32 = 5;
const CLAMPED_DELAY: u32 = 4;

#[derive(Default)]
struct Timers {
    active: RefCell<FxHashMap<i32, TimerKey>>,
    last_id: Cell<i32>,
    /// The loop's turn in which a timer last ran, and that timer's nesting level. As in Chromium, its
    /// microtasks share it.
    nesting: Cell<(u64, u32)>,
}

struct Timer {
    id: i32,
    handler: Handler,
    delay: u32,
    repeats: bool,
}

enum Handler {
    Function(JsObject, Vec<JsValue>),
    Code(JsString),
}

pub(crate) fn install(globals: Members<'_>) -> Members<'_> {
    globals
        .method("setTimeout", 1, |_, arguments, context| set(arguments, false, context))
        .method("setInterval", 1, |_, arguments, context| set(arguments, true, context))
        .method("clearTimeout", 0, clear)
        .method("clearInterval", 0, clear)
        .method("queueMicrotask", 1, super::queue_microtask)
}

fn timers(context: &mut Context) -> JsResult<Rc<Timers>> {
    bind::local(context, |_| Ok(Timers::default()))
}

fn set(arguments: &[JsValue], repeats: bool, context: &mut Context) -> JsResult<JsValue> {
    let Some(given) = arguments.first() else {
        return Err(boa_engine::js_error!(TypeError: "1 argument required, but only 0 present."));
    };
    let handler = match given.as_callable() {
        Some(function) => {
            Handler::Function(function, arguments.get(2..).unwrap_or_default().into())
        }
        None => Handler::Code(given.to_string(context)?),
    };
    // The delay wraps to 32 bits, and a negative one is zero.
    let delay = arguments.get_or_undefined(1).to_i32(context)?.try_into().unwrap_or(0);
    let timers = timers(context)?;
    let id = timers.last_id.get() % i32::MAX + 1;
    timers.last_id.set(id);
    timers.start(Rc::new(Timer { id, handler, delay, repeats }), context);
    Ok(id.into())
}

fn clear(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let id = arguments.get_or_undefined(0).to_i32(context)?;
    if let Some(key) = timers(context)?.active.borrow_mut().remove(&id) {
        super::Wait::Timeout(key).cancel(context);
    }
    Ok(JsValue::undefined())
}

impl Timers {
    /// Each run of an interval is a new timer in the loop, one level deeper than the last.
    fn start(&self, timer: Rc<Timer>, context: &Context) {
        let (id, (turn, level)) = (timer.id, self.nesting.get());
        let level = if turn == State::of(context).event_loop.turn() { level } else { 0 };
        let delay = if level > FREE_NESTING { timer.delay.max(CLAMPED_DELAY) } else { timer.delay };
        let function = match &timer.handler {
            Handler::Function(function, _) => Some(function.clone()),
            Handler::Code(_) => None,
        };
        let api = super::timer_api(timer.repeats);
        let asked = Asked::Nested { millis: timer.delay, depth: level };
        let callback = Callback::native(function, context, move |_, context| {
            let timers = timers(context)?;
            timers.nesting.set((State::of(context).event_loop.turn(), level.saturating_add(1)));
            context.replace_async_context(None);
            let result = timer.handler.run(context);
            let was_active = timers.active.borrow_mut().remove(&id).is_some();
            if was_active && timer.repeats {
                timers.start(Rc::clone(&timer), context);
            }
            result.map(drop)
        });
        let state = State::of(context);
        state.probe.delay(asked);
        state.probe.queuing(api, &callback, context);
        let key = state.event_loop.set_timeout(delay, callback);
        self.active.borrow_mut().insert(id, key);
    }
}

impl Handler {
    fn run(&self, context: &mut Context) -> JsResult<JsValue> {
        match self {
            Self::Function(function, arguments) => {
                function.call(&context.global_object().into(), arguments, context)
            }
            Self::Code(code) => context.eval(Source::from_utf16(&code.to_vec())),
        }
    }
}
