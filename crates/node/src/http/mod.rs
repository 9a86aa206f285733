//! The native half of `http`, typed in `http/native.d.ts`: what every message goes through.
//!
//! Constructors, the client's agent, and whatever is rare, such as a fault or an upgrade, are JavaScript.

mod date;
mod fields;
mod framing;
mod outgoing;
mod session;
mod tokens;
mod wire;

use std::cell::Cell;

use boa_engine::string::JsStr;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, Trace};
use boa_gc::Gc;
use jsrun_host::State;
use jsrun_host::bind::{self, Members, Name};

pub(super) fn module(context: &mut Context) -> JsResult<JsValue> {
    let methods = bind::array(framing::METHODS.map(JsString::from), context);
    let members =
        Members::new(context)
            .value("METHODS", methods)
            .method("now", 0, |_, _, context| Ok(now(context).into()));
    wire::add(outgoing::add(fields::add(tokens::add(members)))).into_result()
}

/// On the wire each byte of a head is one character.
fn latin1(bytes: &[u8]) -> JsString {
    JsStr::latin1(bytes).into()
}

fn now(context: &Context) -> f64 {
    State::of(context).event_loop.stamp().as_millis() as f64
}

/// Whether a property is truthy.
#[inline]
fn is(object: &JsObject, name: impl Name, context: &mut Context) -> JsResult<bool> {
    Ok(name.get(object, context)?.to_boolean())
}

/// An accessor for one `cell` of the state that `of` finds in its receiver.
fn flag<'a, T: Trace + 'static>(
    members: Members<'a>,
    name: &str,
    of: fn(&JsValue) -> Option<Gc<T>>,
    cell: fn(&T) -> &Cell<bool>,
) -> Members<'a> {
    members.closure_accessor(
        name,
        move |this, _, _| Ok(of(this).is_some_and(|it| cell(&it).get()).into()),
        move |this, arguments, _| {
            if let Some(it) = of(this) {
                cell(&it).set(arguments.get_or_undefined(0).to_boolean());
            }
            Ok(JsValue::undefined())
        },
    )
}
