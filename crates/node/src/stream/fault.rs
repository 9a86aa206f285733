//! The errors that a stream raises by itself.

use boa_engine::{Context, JsError, JsNativeError, JsResult, JsValue};
use jsrun_host::bind::{errors, key};

use crate::inspect;

/// A `&str` is the name of the method that was called.
#[derive(Clone, Copy)]
pub(crate) enum Fault<'a> {
    AlreadyFinished,
    Destroyed(&'a str),
    InvalidChunk(&'a JsValue),
    MultipleCallback,
    NotImplemented(&'a str),
    NullValue,
    PushAfterEnd,
    UnknownEncoding(&'a JsValue),
    UnshiftAfterEnd,
    WriteAfterEnd,
}

impl Fault<'_> {
    pub fn value(self, context: &mut Context) -> JsResult<JsValue> {
        self.error(context).into_opaque(context)
    }

    #[cold]
    pub fn error(self, context: &mut Context) -> JsError {
        let (code, message) = match self {
            Self::AlreadyFinished => {
                ("ERR_STREAM_ALREADY_FINISHED", "Cannot call end after a stream was finished")
            }
            Self::Destroyed(method) => (
                "ERR_STREAM_DESTROYED",
                &*format!("Cannot call {method} after a stream was destroyed"),
            ),
            Self::MultipleCallback => ("ERR_MULTIPLE_CALLBACK", "Callback called multiple times"),
            Self::NotImplemented(method) => (
                "ERR_METHOD_NOT_IMPLEMENTED",
                &*format!("The {method}() method is not implemented"),
            ),
            Self::PushAfterEnd => ("ERR_STREAM_PUSH_AFTER_EOF", "stream.push() after EOF"),
            Self::UnshiftAfterEnd => {
                ("ERR_STREAM_UNSHIFT_AFTER_END_EVENT", "stream.unshift() after end event")
            }
            Self::WriteAfterEnd => ("ERR_STREAM_WRITE_AFTER_END", "write after end"),
            Self::InvalidChunk(chunk) => {
                let expected = "of type string or an instance of Buffer, TypedArray, or DataView";
                return errors::invalid_arg_type("chunk", expected, chunk, context);
            }
            Self::NullValue => {
                let message = "May not write null values to stream".into();
                return errors::type_error("ERR_STREAM_NULL_VALUES", message, context);
            }
            Self::UnknownEncoding(name) => {
                let text = name.as_string().map(|name| name.to_std_string_lossy());
                return match text.map_or_else(|| inspect::to_string(name, context), Ok) {
                    Ok(name) => {
                        let message = format!("Unknown encoding: {name}");
                        errors::type_error("ERR_UNKNOWN_ENCODING", message, context)
                    }
                    Err(error) => error,
                };
            }
        };
        errors::error(code, message.into(), context)
    }
}

/// One error that stands for both, either of which may be absent.
pub(super) fn combine(main: &JsValue, other: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    if !main.to_boolean() || !other.to_boolean() || main.strict_equals(other) {
        return Ok(if other.to_boolean() { other } else { main }.clone());
    }
    let both = [main, other].map(|error| JsError::from_opaque(error.clone()));
    let combined = JsNativeError::aggregate(both.into()).into_opaque(context);
    for name in [key!("message"), key!("code")] {
        combined.set(name.clone(), main.to_object(context)?.get(name, context)?, true, context)?;
    }
    Ok(combined.into())
}
