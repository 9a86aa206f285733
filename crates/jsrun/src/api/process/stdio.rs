//! `process.stdout` and `process.stderr`.

use boa_engine::{Context, JsArgs, JsResult, JsValue};

use crate::Stream;
use crate::bind::{Members, errors};
use crate::runtime::State;

pub(super) fn add(members: Members<'_>) -> Members<'_> {
    members
        .lazy("stdout", |context| {
            let stream = Members::new(context)
                .method("write", 3, |_, arguments, context| write(Stream::Out, arguments, context));
            Ok(stream.finish().into())
        })
        .lazy("stderr", |context| {
            let stream = Members::new(context)
                .method("write", 3, |_, arguments, context| write(Stream::Err, arguments, context));
            Ok(stream.finish().into())
        })
}

fn write(stream: Stream, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = errors::expect_string("chunk", arguments.get_or_undefined(0), context)?;
    State::of(context).write(stream, text.to_std_string_lossy().as_bytes())?;
    Ok(true.into())
}
