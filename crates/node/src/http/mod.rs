//! The native half of `http`, typed in `http/native.d.ts`: all that is done per byte or per header.

mod decoder;
mod fields;
mod framing;

use std::cell::RefCell;
use std::io::Write;

use boa_engine::object::builtins::JsDate;
use boa_engine::string::JsStr;
use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue};
use jsrun_host::State;
use jsrun_host::bind::{self, Members};

use crate::buffer::{self, ByteView, Encoding};

pub(super) fn module(context: &mut Context) -> JsResult<JsValue> {
    let methods = bind::array(framing::METHODS.map(JsString::from), context);
    let members = Members::new(context)
        .value("METHODS", methods)
        .method("decoder", 4, decoder::create)
        .method("frame", 5, frame)
        .method("date", 0, date)
        .method("now", 0, |_, _, context| {
            Ok((State::of(context).event_loop.stamp().as_millis() as f64).into())
        });
    fields::add(members).into_result()
}

/// On the wire each byte of a head is one character.
fn latin1(bytes: &[u8]) -> JsString {
    JsStr::latin1(bytes).into()
}

/// Joins all that one write sends into one Buffer.
fn frame(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let [before, chunk, encoding, is_chunked, after] =
        [0, 1, 2, 3, 4].map(|at| arguments.get_or_undefined(at));
    let bytes_of = |text: &JsValue| Encoding::Latin1.encode(&text.as_string().unwrap_or_default());
    let mut out = bytes_of(before);
    let mut add = |body: &[u8]| {
        // An empty chunk would end the body.
        let wraps = is_chunked.to_boolean() && !body.is_empty();
        out.reserve(body.len() + 32);
        if wraps {
            write!(out, "{:x}\r\n", body.len()).expect("a vector takes any write");
        }
        out.extend_from_slice(body);
        if wraps {
            out.extend_from_slice(b"\r\n");
        }
    };
    match chunk.as_string() {
        Some(text) => add(&Encoding::named(encoding).unwrap_or(Encoding::Utf8).encode(&text)),
        None => ByteView::expect_uint8("chunk", chunk, context)?.read(add),
    }
    out.extend(bytes_of(after));
    buffer::from_bytes(&out, context)
}

/// The second that a `Date` header was last written for, and its text.
#[derive(Default)]
struct LastDate(RefCell<Option<(i64, JsString)>>);

fn date(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let second = State::of(context).event_loop.date_stamp().div_euclid(1000);
    let last = bind::local(context, |_| Ok(LastDate::default()))?;
    if let Some((_, text)) = last.0.borrow().as_ref().filter(|last| last.0 == second) {
        return Ok(text.clone().into());
    }
    let date = JsDate::new(context);
    date.set_time(second as f64 * 1000.0, context)?;
    let text = date.to_utc_string(context)?.to_string(context)?;
    last.0.replace(Some((second, text.clone())));
    Ok(text.into())
}
