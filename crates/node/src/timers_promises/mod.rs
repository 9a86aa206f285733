//! `node:timers/promises`. `setInterval` and `scheduler` are in `timers_promises/waits.js`.

use boa_engine::{Context, JsArgs, JsResult, JsValue};
use jsrun_host::bind::promise::{Resolver, settled};
use jsrun_host::bind::{self, Members, Options, errors, key};
use jsrun_host::{Callback, export};

use crate::event_target::Signal;
use crate::timers::Wait;

const WAITS: &str = "internal/timers_promises/waits";

pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    Members::new(context)
        .method("setTimeout", 2, |_, arguments, context| {
            let [delay, value, options] = [0, 1, 2].map(|index| arguments.get_or_undefined(index));
            settled(wait(Some(delay), value, options, context), context)
        })
        .method("setImmediate", 1, |_, arguments, context| {
            let [value, options] = [0, 1].map(|index| arguments.get_or_undefined(index));
            settled(wait(None, value, options, context), context)
        })
        .method("setInterval", 2, |_, arguments, context| {
            crate::call_export(WAITS, "setInterval", arguments, context)
        })
        .lazy("scheduler", |context| export(WAITS, "scheduler", context))
        .into_result()
}

/// `internal/timers_promises/options`, for `setInterval`.
pub(crate) fn options_module(context: &mut Context) -> JsResult<JsValue> {
    let check = |_: &JsValue, arguments: &[JsValue], context: &mut Context| {
        Settings::read(arguments.first(), arguments.get_or_undefined(1), context)?;
        Ok(JsValue::undefined())
    };
    Members::new(context).method("checkOptions", 2, check).into_result()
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
        let referenced =
            given.is_undefined() || errors::expect_boolean("options.ref", &given, context)?;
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
    let (resolver, promise) = Resolver::with_promise(context);
    let value = if value.is_undefined() { &[] } else { std::slice::from_ref(value) };
    let wait =
        settings.start(delay, Callback::call(resolver.function(), value, context), context)?;
    match &settings.signal {
        Some(signal) => heed(signal, wait, resolver, promise, context),
        None => Ok(promise),
    }
}

/// Lets a signal cut a wait short, and gives the promise that the script is to get.
fn heed(
    signal: &Signal,
    wait: Wait,
    resolver: Resolver,
    promise: JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let on_abort =
        move |_: &[JsValue], (resolver, signal): &(Resolver, Signal), context: &mut Context| {
            wait.cancel(context);
            resolver.settle(Err(signal.error(context)?.into_opaque(context)?), context)
        };
    let on_abort = bind::callback((resolver, signal.clone()), on_abort, context);
    let listener = signal.listen(on_abort, context).inspect_err(|_| wait.cancel(context))?;
    // With a signal, Node's promise settles five microtasks after the timer.
    let stop = [listener.into_remover(context).into()];
    let steps = [(key!("finally"), &stop[..]), (key!("then"), &[]), (key!("then"), &[])];
    steps.into_iter().try_fold(promise, |promise, (method, arguments)| {
        bind::call_method(&promise.to_object(context)?, method, arguments, context)
    })
}
