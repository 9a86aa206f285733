//! The state machines of `stream`, typed in `js/internal/stream/native.d.ts`.
//!
//! Whatever runs for each chunk is here. The constructors, which must work as `Readable.call(this)`,
//! and what only joins streams together, such as `pipeline`, are in `js/internal/stream`.
//!
//! Scripts override any method, so one step reaches the next through the stream's own `read`,
//! `write` or `emit`. Any of those may come back in, which is why all state is in cells.

mod chunks;
mod construct;
mod iterate;
mod life;
mod originals;
mod pipe;
mod readable;
mod reader;
mod side;
mod transform;
mod writable;
mod writer;

use boa_engine::{Context, JsArgs, JsResult, JsValue};

use crate::api::process::queue_tick;
use crate::bind::{self, Members};
use crate::modules::builtin;
use crate::runtime::Callback;
use life::Life;

pub(super) fn module(context: &mut Context) -> JsResult<JsValue> {
    let exports = construct::add(Members::new(context))
        .lazy("lifecycleMembers", |context| Ok(life::members(context).into()))
        .lazy("readableMembers", |context| readable::members(context).map(Into::into))
        .lazy("writableMembers", |context| writable::members(context).map(Into::into))
        .lazy("transformMembers", |context| transform::members(context).map(Into::into))
        .method("iterator", 2, iterate::iterator)
        .method("passOn", 3, transform::pass_on)
        .method("isStandardOutput", 1, |_, arguments, context| {
            Ok(pipe::is_standard_output(arguments.get_or_undefined(0), context)?.into())
        })
        .method("fail", 2, |_, arguments, context| {
            let life = Life::expect(arguments.get_or_undefined(0), context)?;
            life.fail(arguments.get_or_undefined(1), context).map(|()| JsValue::undefined())
        });
    Ok(exports.finish().into())
}

/// Runs `step` in a tick.
fn soon<T: Clone + 'static>(
    subject: &T,
    context: &Context,
    step: impl Fn(&T, &mut Context) -> JsResult<()> + 'static,
) {
    let subject = subject.clone();
    queue_tick(Callback::native(None, context, move |_, context| step(&subject, context)), context);
}

/// Makes one of the errors of `js/internal/stream/errors.js`.
#[cold]
fn fault(name: &str, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let errors = builtin::require("internal/stream/errors", context)?.to_object(context)?;
    bind::invoke(&errors, name.into(), arguments, context)
}

/// The same, to throw.
#[cold]
fn throw<T>(name: &str, arguments: &[JsValue], context: &mut Context) -> JsResult<T> {
    Err(boa_engine::JsError::from_opaque(fault(name, arguments, context)?))
}
