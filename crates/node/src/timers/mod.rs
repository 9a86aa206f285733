//! The timer globals, `queueMicrotask` and `node:timers`.

pub(super) mod backlog;
pub(super) mod browser;
mod delay;
mod immediate;
mod timeout;
mod wait;

use boa_engine::job::PromiseJob;
use boa_engine::object::NativeObject;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use jsrun_host::bind::{self, Members, Native, errors};
use jsrun_host::modules::builtin;
use jsrun_host::{Call, export};

pub(crate) use immediate::IMMEDIATE;
pub(crate) use timeout::TIMEOUT;
pub use timeout::cancel_timeout;
pub(crate) use wait::Wait;

/// Each function's name, length and body, in the order that `node:timers` lists them.
const FUNCTIONS: [(&str, usize, Native); 6] = [
    ("setTimeout", 2, |_, arguments, context| timeout::create(arguments, false, context)),
    ("clearTimeout", 1, timeout::clear),
    ("setImmediate", 1, immediate::set),
    ("clearImmediate", 1, immediate::clear),
    ("setInterval", 2, |_, arguments, context| timeout::create(arguments, true, context)),
    ("clearInterval", 1, timeout::clear),
];

/// The functions themselves, which stay the same whatever a script does to the globals.
struct Functions(JsObject);

fn function(name: &str, context: &mut Context) -> JsResult<JsValue> {
    let functions = bind::local(context, |context| {
        let promisify = bind::registered_symbol("nodejs.util.promisify.custom", context)?;
        let mut all = Members::new(context);
        for (name, length, body) in FUNCTIONS {
            let function = bind::function(name, length, body, context);
            if matches!(name, "setTimeout" | "setImmediate") {
                let promised =
                    move |context: &mut Context| export("timers/promises", name, context);
                Members::of(&function, context).lazy_keyed(promisify.clone(), promised);
            }
            all = all.value(name, function);
        }
        Ok(Functions(all.finish()))
    })?;
    functions.0.get(js_string!(name), context)
}

fn with_functions(members: Members<'_>) -> Members<'_> {
    FUNCTIONS.into_iter().fold(members, |members, (name, ..)| {
        members.lazy(name, move |context| function(name, context))
    })
}

pub(super) fn install(globals: Members<'_>) -> Members<'_> {
    with_functions(globals).method("queueMicrotask", 1, queue_microtask)
}

pub(super) fn module(context: &mut Context) -> JsResult<JsValue> {
    let exports = with_functions(Members::new(context));
    exports.lazy("promises", |context| builtin::require("timers/promises", context)).into_result()
}

/// What a trace says that a timer came from.
fn timer_api(repeats: bool) -> &'static str {
    if repeats { "setInterval" } else { "setTimeout" }
}

/// Whether the `Timeout` or `Immediate` for this call need not be made: a script could only get it
/// as the call's result or as the callback's `this`.
#[inline]
fn handle_is_unseen(callback: &JsObject, context: &Context) -> bool {
    context.result_is_discarded() && !callback.may_observe_this()
}

fn queue_microtask(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let function = errors::expect_function("callback", arguments.get_or_undefined(0), context)?;
    let job = PromiseJob::callback(function, context);
    context.enqueue_promise_job(job);
    Ok(JsValue::undefined())
}

fn cast<T: NativeObject>(value: &JsValue) -> Option<JsObject<T>> {
    value.as_object()?.downcast().ok()
}

/// An array of a call's arguments, if it has any.
fn arguments_of(call: Option<Call>, context: &mut Context) -> JsValue {
    let call = call.filter(|call| !call.arguments.is_empty());
    call.map(|call| bind::array(call.arguments.iter().cloned(), context)).unwrap_or_default()
}

/// `Symbol.dispose`.
fn dispose_symbol(context: &mut Context) -> JsResult<boa_engine::property::PropertyKey> {
    let symbol = context.intrinsics().constructors().symbol().constructor();
    symbol.get(js_string!("dispose"), context)?.to_property_key(context)
}

/// Shows an object whose state is native as Node shows its fields: a plain copy of `fields`, which
/// `util.inspect` takes for an instance of the same class.
fn inspected(
    this: &JsValue,
    fields: &[&str],
    options: &JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let original = this.to_object(context)?;
    let class = original.get(js_string!("constructor"), context)?.to_object(context)?;
    let name = class.get(js_string!("name"), context)?.to_string(context)?.to_std_string_lossy();
    let (_, prototype) = bind::class(&name, 0, errors::illegal_constructor, context);
    let copy = bind::object(context);
    copy.set_prototype(Some(prototype));
    for &field in fields {
        let value = original.get(js_string!(field), context)?;
        copy.create_data_property(js_string!(field), value, context)?;
    }
    let referenced = bind::invoke(&original, js_string!("hasRef"), &[], context)?;
    Members::of(&copy, context).keyed(bind::symbol("refed")?, referenced);
    if options.is_undefined() {
        return Ok(copy.into());
    }
    let inspect =
        errors::expect_function("inspect", &export("util", "inspect", context)?, context)?;
    inspect.call(&JsValue::undefined(), &[copy.into(), options.clone()], context)
}
