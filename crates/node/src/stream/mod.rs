//! The native part of `stream`, typed in `native.d.ts`: whatever runs for each chunk.
//!
//! The constructors, which must work as `Readable.call(this)`, and what only joins streams
//! together, such as `pipeline`, are JavaScript. That uses this part, which knows nothing of it.
//!
//! A [`Stream`] is three state machines: its `life`, its `reading` side and its `writing` side.
//! The flags that Node shows in `_readableState` and `_writableState` are a `view` of those.
//!
//! Scripts override any method, so one step reaches the next through the stream's own `read`,
//! `write` or `emit`. Any of those may come back in, which is why all state is in cells.

mod chunks;
mod construct;
mod consume;
mod ending;
mod exchange;
mod fault;
mod iterate;
mod life;
mod object;
mod pipe;
mod produce;
mod readable;
mod reading;
mod settings;
mod stall;
mod transform;
mod view;
mod writable;
mod writing;

use boa_engine::{Context, JsArgs, JsResult, JsValue};
use jsrun_host::bind::Members;

pub(crate) use fault::Fault;
use life::When;
use object::{Side, Stream};
pub(crate) use settings::default_byte_mark;

pub(super) fn module(context: &mut Context) -> JsResult<JsValue> {
    let exports = settings::add(construct::add(Members::new(context)))
        .lazy("lifecycleMembers", |context| Ok(life::members(context).into()))
        .lazy("readableMembers", |context| readable::members(context).map(Into::into))
        .lazy("writableMembers", |context| writable::members(context).map(Into::into))
        .lazy("transformMembers", |context| transform::members(context).map(Into::into))
        .method("iterator", 2, iterate::iterator)
        .method("watchEnd", 1, stall::watch_end)
        .method("passOn", 3, transform::PASS_ON)
        .method("isStandardOutput", 1, |_, arguments, context| {
            Ok(pipe::is_standard_output(arguments.get_or_undefined(0), context)?.into())
        })
        .method("fail", 2, |_, arguments, context| {
            let stream = Stream::expect(arguments.get_or_undefined(0), context)?;
            stream.fail(arguments.get_or_undefined(1), When::Now, context)?;
            Ok(JsValue::undefined())
        })
        .frameless()
        .method("nullValueError", 0, |_, _, context| Fault::NullValue.value(context))
        .method("pipeDestroyedError", 0, |_, _, context| Fault::Destroyed("pipe").value(context));
    Ok(exports.finish().into())
}
