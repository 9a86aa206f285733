//! `node:timers/promises`. `setInterval` and `scheduler` are in `js/internal/timers/waits.js`.

use std::cell::Cell;

use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, Finalize, JsArgs, JsResult, JsValue, Trace};
use boa_gc::Gc;

use super::Wait;
use crate::api::event_target::{AbortListener, Signal};
use crate::api::export;
use crate::bind::promise::{Outcome, Resolver, settled};
use crate::bind::{self, Members, Options, errors, key};
use crate::runtime::{Callback, Jobs};

const WAITS: &str = "internal/timers/waits";
/// With a signal, Node's promise settles so many microtasks after the timer or the abort.
const MICROTASKS_WITH_SIGNAL: usize = 5;

pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    let exports = Members::new(context)
        .method("setTimeout", 2, |_, arguments, context| {
            let [delay, value, options] = [0, 1, 2].map(|index| arguments.get_or_undefined(index));
            settled(wait(Some(delay), value, options, context), context)
        })
        .method("setImmediate", 1, |_, arguments, context| {
            let [value, options] = [0, 1].map(|index| arguments.get_or_undefined(index));
            settled(wait(None, value, options, context), context)
        })
        .method("setInterval", 2, |_, arguments, context| {
            let generator = export(WAITS, "setInterval", context)?.to_object(context)?;
            generator.call(&JsValue::undefined(), arguments, context)
        })
        .lazy("scheduler", |context| export(WAITS, "scheduler", context));
    Ok(exports.finish().into())
}

/// `internal/timers/options`, for `setInterval`.
pub(crate) fn options_module(context: &mut Context) -> JsResult<JsValue> {
    let check = |_: &JsValue, arguments: &[JsValue], context: &mut Context| {
        Settings::read(arguments.first(), arguments.get_or_undefined(1), context)?;
        Ok(JsValue::undefined())
    };
    Ok(Members::new(context).method("checkOptions", 2, check).finish().into())
}

struct Settings {
    signal: Option<Signal>,
    referenced: bool,
}

impl Settings {
    /// Throws at a bad argument, or if the signal has aborted.
    #[inline]
    fn read(delay: Option<&JsValue>, options: &JsValue, context: &mut Context) -> JsResult<Self> {
        if let Some(delay) = delay.filter(|delay| !delay.is_undefined()) {
            errors::expect_number("delay", delay, context)?;
        }
        if options.is_undefined() {
            return Ok(Self { signal: None, referenced: true });
        }
        let options = Options::expect(options, context)?;
        let signal = Signal::of_options(&options, context)?;
        let given = options.get(key!("ref"), context)?;
        let Some(referenced) = given.as_boolean().or(given.is_undefined().then_some(true)) else {
            return Err(errors::invalid_arg_type(
                "options.ref",
                "of type boolean",
                &given,
                context,
            ));
        };
        signal.iter().try_for_each(|signal| signal.check(context))?;
        Ok(Self { signal, referenced })
    }

    /// With no delay, it waits for an immediate.
    #[inline]
    fn start(
        &self,
        delay: Option<&JsValue>,
        end: Callback,
        context: &mut Context,
    ) -> JsResult<Wait> {
        let wait = match delay {
            Some(delay) => Wait::timeout(delay, end, context)?,
            None => Wait::immediate(end, context),
        };
        if !self.referenced {
            wait.unref(context);
        }
        Ok(wait)
    }
}

#[inline]
fn wait(
    delay: Option<&JsValue>,
    value: &JsValue,
    options: &JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let settings = Settings::read(delay, options, context)?;
    if let Some(signal) = &settings.signal {
        return wait_with_signal(delay, value.clone(), signal, &settings, context);
    }
    let (promise, functions) = JsPromise::new_pending(context);
    let value = if value.is_undefined() { &[] } else { std::slice::from_ref(value) };
    settings.start(delay, Callback::call(functions.resolve.into(), value, context), context)?;
    Ok(promise.into())
}

/// A race between a timer and a signal.
#[derive(Trace, Finalize)]
struct Race {
    resolver: Resolver,
    listener: Cell<Option<AbortListener>>,
}

impl Race {
    fn end(race: &Gc<Self>, outcome: Outcome, context: &mut Context) -> JsResult<()> {
        let Some(listener) = race.listener.take() else { return Ok(()) };
        let race = race.clone();
        let settle = move |context: &mut Context| race.resolver.settle(outcome, context);
        Jobs::after(MICROTASKS_WITH_SIGNAL, settle, context);
        listener.remove(context)
    }
}

fn wait_with_signal(
    delay: Option<&JsValue>,
    value: JsValue,
    signal: &Signal,
    settings: &Settings,
    context: &mut Context,
) -> JsResult<JsValue> {
    let (resolver, promise) = Resolver::with_promise(context);
    let race = Gc::new(Race { resolver, listener: Cell::default() });
    let won = race.clone();
    let on_time = Callback::native(Some(race.resolver.function()), context, move |_, context| {
        Race::end(&won, Ok(value.clone()), context)
    });
    let wait = settings.start(delay, on_time, context)?;
    let on_abort = move |_: &[JsValue], (race, signal): &(_, Signal), context: &mut Context| {
        wait.cancel(context);
        Race::end(race, Err(signal.error(context)?.into_opaque(context)?), context)
    };
    let on_abort = bind::callback((race.clone(), signal.clone()), on_abort, context);
    let listener = signal.listen(on_abort, context).inspect_err(|_| wait.cancel(context))?;
    race.listener.set(Some(listener));
    Ok(promise)
}
