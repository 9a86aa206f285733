//! The options that each side of a stream has for itself.

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::{Context, Finalize, JsArgs, JsResult, JsString, JsValue, Trace, js_string};
use boa_gc::GcRefCell;
use jsrun_host::bind::{self, Members, Options, errors, key};

use super::{Fault, Side};
use crate::buffer::Encoding;

#[derive(Default, Trace, Finalize)]
pub(super) struct Settings {
    pub object_mode: Cell<bool>,
    pub high_water_mark: Cell<f64>,
    pub default_encoding: GcRefCell<JsString>,
}

impl Settings {
    /// `half` is given for a duplex stream, which has options for one side alone.
    pub fn apply(
        &self,
        options: &Options,
        half: Option<Side>,
        context: &mut Context,
    ) -> JsResult<()> {
        let (mut mode, mut mark) = (key!("objectMode"), key!("highWaterMark"));
        if let Some(side) = half {
            let (own_mode, own_mark) = match side {
                Side::Readable => (key!("readableObjectMode"), key!("readableHighWaterMark")),
                Side::Writable => (key!("writableObjectMode"), key!("writableHighWaterMark")),
            };
            if !options.is_true(mode.clone(), context)? {
                mode = own_mode;
            }
            if options.get(mark.clone(), context)?.is_null_or_undefined() {
                mark = own_mark;
            }
        }
        self.object_mode.set(options.is_true(mode, context)?);
        let given = options.get(mark.clone(), context)?;
        self.high_water_mark.set(match given.as_number() {
            Some(given) if given >= 0.0 && given.fract() == 0.0 => given,
            _ if given.is_null_or_undefined() => {
                default_marks(context)?[usize::from(self.object_mode.get())].get()
            }
            _ => {
                let name = format!("options.{mark}");
                return Err(errors::invalid_arg_value(&name, &given, "is invalid", context));
            }
        });
        *self.default_encoding.borrow_mut() = match options.get(key!("defaultEncoding"), context)? {
            absent if absent.is_null_or_undefined() => js_string!("utf8"),
            name => known_encoding(&name, context)?,
        };
        Ok(())
    }

    /// The high-water mark, for scripts.
    #[inline]
    pub fn mark(&self) -> JsValue {
        // The engine does arithmetic faster on a number that it holds as an integer.
        let mark = self.high_water_mark.get();
        if f64::from(mark as i32) == mark { (mark as i32).into() } else { mark.into() }
    }

    /// Whether so much in the buffer leaves room for more.
    #[inline]
    pub fn has_room(&self, length: usize) -> bool {
        length == 0 || self.is_below_mark(length)
    }

    #[inline]
    pub fn is_below_mark(&self, length: usize) -> bool {
        (length as f64) < self.high_water_mark.get()
    }

    /// The encoding that came with a chunk, or else the default.
    pub fn encoding_or_default(&self, given: &JsValue) -> JsValue {
        if given.to_boolean() {
            given.clone()
        } else {
            self.default_encoding.borrow().clone().into()
        }
    }
}

pub(super) fn known_encoding(name: &JsValue, context: &mut Context) -> JsResult<JsString> {
    let known = name.as_string().filter(|name| Encoding::from_name(name).is_some());
    known.ok_or_else(|| Fault::UnknownEncoding(name).error(context))
}

/// For bytes, and then for objects.
type DefaultMarks = [Cell<f64>; 2];

fn default_marks(context: &mut Context) -> JsResult<Rc<DefaultMarks>> {
    bind::local(context, |_| Ok([65536.0.into(), 16.0.into()]))
}

pub(crate) fn default_byte_mark(context: &mut Context) -> JsResult<f64> {
    Ok(default_marks(context)?[0].get())
}

pub(super) fn add(exports: Members<'_>) -> Members<'_> {
    exports
        .method("getDefaultHighWaterMark", 1, |_, arguments, context| {
            let mode = usize::from(arguments.get_or_undefined(0).to_boolean());
            Ok((default_marks(context)?[mode].get() as i64).into())
        })
        .method("setDefaultHighWaterMark", 2, |_, arguments, context| {
            let mode = usize::from(arguments.get_or_undefined(0).to_boolean());
            let (mark, range) = (arguments.get_or_undefined(1), 0..=bind::MAX_SAFE_INTEGER);
            let mark = errors::expect_integer("value", mark, range, context)?;
            default_marks(context)?[mode].set(mark as f64);
            Ok(JsValue::undefined())
        })
}
