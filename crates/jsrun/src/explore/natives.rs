//! What the commonest native functions touch. Any other may touch anything.

use boa_engine::builtins::map::ordered_map::OrderedMap;
use boa_engine::builtins::promise::Promise;
use boa_engine::builtins::set::ordered_set::OrderedSet;
use boa_engine::watch::{self, Call, Use};
use boa_engine::{Context, JsArgs, JsObject, JsValue};
use jsrun_sim::Unvaried;

/// Reports what a call touches, and says whether that is known.
pub(super) fn describe(name: &str, call: &Call<'_>, context: &Context) -> bool {
    let Call { this, arguments, .. } = *call;
    let [first, second] = [0, 1].map(|index| arguments.get_or_undefined(index));
    let are_primitive = !arguments.iter().any(JsValue::is_object);
    let read_arguments = || arguments.iter().for_each(|value| watch::whole(value, Use::Read));
    let receiver = this.as_object();
    let is = |test: fn(&JsObject) -> bool| receiver.as_ref().is_some_and(test);
    let is_intrinsic = |object: JsObject| receiver.as_ref() == Some(&object);
    let collection =
        receiver.as_ref().filter(|it| it.is::<OrderedMap<JsValue>>() || it.is::<OrderedSet>());
    match name {
        "at" | "join" | "includes" | "indexOf" | "slice" | "forEach" | "map" | "filter"
        | "find" | "findIndex" | "some" | "every" | "reduce"
            if is(JsObject::is_array) =>
        {
            watch::whole(this, Use::Read);
        }
        "push" | "pop" | "shift" | "unshift" | "splice" | "fill" if is(JsObject::is_array) => {
            watch::whole(this, Use::Write);
        }
        "get" | "has" if let Some(it) = collection => watch::entry(it, first, Use::Read),
        "set" | "add" if let Some(it) = collection => watch::entry(it, first, Use::Append),
        "delete" if let Some(it) = collection => watch::entry(it, first, Use::Write),
        "get size" if let Some(it) = collection => watch::part(it, "size", Use::Read),
        "call" | "apply" | "bind" if is(JsObject::is_callable) => {}
        "then" | "catch" | "finally" if is(JsObject::is::<Promise>) => {}
        "Promise" | "resolve" | "reject" | "withResolvers" | "all" | "allSettled" | "race"
            if is_intrinsic(context.intrinsics().constructors().promise().constructor()) =>
        {
            read_arguments();
        }
        // Listeners are added and removed only by functions that may touch anything.
        "emit" if first.as_string().is_some_and(|event| event != "error") => {
            watch::whole(this, Use::Read);
        }
        "Error" | "TypeError" | "RangeError" => read_arguments(),
        "isArray" | "nextTick" | "queueMicrotask" => {}
        // The forms that give a promise take a signal to listen to.
        "setTimeout" | "setInterval" | "setImmediate" => {
            return are_primitive || first.is_callable() && !second.is_object();
        }
        "clearTimeout" | "clearInterval" | "clearImmediate" => {
            watch::whole(first, Use::Write);
            return first.is_object() || first.is_null_or_undefined();
        }
        "log" | "info" | "debug" | "warn" | "error" | "now" | "String" | "Number" | "Boolean"
        | "Map" | "Set" | "parseInt" | "parseFloat" | "isNaN" | "isFinite" | "isInteger" => {
            return are_primitive;
        }
        "random" => return false,
        _ => {
            let is_math = is_intrinsic(context.intrinsics().objects().math());
            return are_primitive && (this.is_string() || this.is_number() || is_math);
        }
    }
    true
}

/// What the result of the function of this name depends on, if no schedule decides that.
pub(super) fn unvaried(name: &str) -> Option<Unvaried> {
    match name {
        "deref" | "FinalizationRegistry" => Some(Unvaried::Collection),
        "memoryUsage"
        | "rss"
        | "cpuUsage"
        | "resourceUsage"
        | "freemem"
        | "loadavg"
        | "availableMemory"
        | "eventLoopUtilization" => Some(Unvaried::Usage),
        _ => None,
    }
}
