//! The native half of `node:zlib`, typed in `zlib/native.d.ts`.

mod brotli;
mod codec;
mod flate;

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

use boa_engine::js_string;
use boa_engine::{Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsValue, Trace};
use jsrun_host::bind::{self, Members, errors, utf8};

use crate::buffer::{self, ByteView};
use crate::pool;
use codec::{Codec, Fault, Progress};
use flate::{Deflater, Inflater, Settings, Wrapping};

/// The most output of one step, which bounds its time and memory.
const MOST_ROOM: i64 = 1 << 24;
/// Most outputs are short, so a step starts with this much room and doubles it as needed.
const FIRST_ROOM: usize = 16 * 1024;
/// In megabytes a second.
const CRC_SPEED: u64 = 2000;

/// A codec, and the input that it has yet to take.
struct Engine {
    codec: Box<dyn Codec>,
    input: Vec<u8>,
    taken: usize,
}

/// The pool shares the engine during a step. Closing lets go of it without waiting for the collector.
#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
struct Handle(#[unsafe_ignore_trace] Option<Arc<Mutex<Engine>>>);

impl Engine {
    fn step(&mut self, flush: i32, room: usize) -> Result<(Vec<u8>, Progress), Fault> {
        let (mut output, mut total) = (Vec::new(), Progress::default());
        while total.written == output.len() && output.len() < room {
            output.resize((output.len() * 2).max(FIRST_ROOM).min(room), 0);
            let (input, free) = (&self.input[self.taken..], &mut output[total.written..]);
            let Progress { read, written, ended } = self.codec.convert(input, free, flush)?;
            self.taken += read;
            total = Progress { read: total.read + read, written: total.written + written, ended };
        }
        pool::count_bytes(total.read + total.written, self.codec.speed());
        if self.taken == self.input.len() {
            (self.input, self.taken) = (Vec::new(), 0);
        }
        Ok((output, total))
    }
}

pub(crate) fn native_module(context: &mut Context) -> JsResult<JsValue> {
    Members::new(context)
        .method("openFlate", 3, open_flate)
        .method("openBrotli", 2, open_brotli)
        .method("step", 5, step)
        .method("setLevel", 2, |_, arguments, context| {
            let level =
                errors::expect_integer("level", arguments.get_or_undefined(1), -1..=9, context)?;
            let engine = engine(arguments, context)?;
            engine.lock().unwrap_or_else(PoisonError::into_inner).codec.set_level(level as i32);
            Ok(JsValue::undefined())
        })
        .method("close", 1, |_, arguments, _| {
            let object = arguments.get_or_undefined(0).as_object();
            drop(object.and_then(|object| object.downcast_mut::<Handle>()?.0.take()));
            Ok(JsValue::undefined())
        })
        .method("crc32", 2, crc32)
        .into_result()
}

fn handle(codec: Box<dyn Codec>, context: &Context) -> JsValue {
    let engine = Arc::new(Mutex::new(Engine { codec, input: Vec::new(), taken: 0 }));
    JsObject::new(context.root_shape(), None, Handle(Some(engine))).upcast().into()
}

fn engine(arguments: &[JsValue], context: &mut Context) -> JsResult<Arc<Mutex<Engine>>> {
    let object = arguments.get_or_undefined(0).as_object();
    let engine = object.and_then(|object| object.downcast_ref::<Handle>()?.0.clone());
    engine.ok_or_else(|| errors::error("ERR_INVALID_STATE", "zlib binding closed".into(), context))
}

fn open_flate(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let wrapping = match utf8(&arguments.get_or_undefined(1).to_string(context)?).as_str() {
        "raw" => Wrapping::Raw,
        "zlib" => Wrapping::Zlib,
        "gzip" => Wrapping::Gzip,
        _ => Wrapping::Either,
    };
    let given = arguments.get_or_undefined(2).to_object(context)?;
    let dictionary = ByteView::of_any(&given.get(js_string!("dictionary"), context)?, context);
    let one_member = given.get(js_string!("oneMember"), context)?.to_boolean();
    let mut number = |name: &str, range: RangeInclusive<i64>| {
        errors::expect_integer(name, &given.get(js_string!(name), context)?, range, context)
    };
    let settings = Settings {
        wrapping,
        window_bits: number("windowBits", 8..=15)? as u8,
        level: number("level", -1..=9)? as i32,
        mem_level: number("memLevel", 1..=9)? as i32,
        strategy: number("strategy", 0..=4)? as i32,
        dictionary: dictionary.as_ref().map(ByteView::to_vec).unwrap_or_default(),
        one_member,
    };
    Ok(match arguments.get_or_undefined(0).to_boolean() {
        true => handle(Box::new(Deflater::new(&settings)), context),
        false => handle(Box::new(Inflater::new(settings)), context),
    })
}

fn open_brotli(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut parameters = Vec::new();
    bind::for_each(arguments.get_or_undefined(1), context, |value, context| {
        parameters.push((!value.is_undefined()).then_some(value.to_u32(context)?));
        Ok(())
    })?;
    let opened = match arguments.get_or_undefined(0).to_boolean() {
        true => brotli::Encoder::new(&parameters).map(|it| handle(Box::new(it), context)),
        false => brotli::Decoder::new(&parameters).map(|it| handle(Box::new(it), context)),
    };
    opened.ok_or_else(|| {
        errors::error("ERR_ZLIB_INITIALIZATION_FAILED", "Initialization failed".into(), context)
    })
}

fn step(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let engine = engine(arguments, context)?;
    let input = ByteView::of_any(arguments.get_or_undefined(1), context).map(|it| it.to_vec());
    let flush = arguments.get_or_undefined(2).to_i32(context)?;
    let room =
        errors::expect_integer("room", arguments.get_or_undefined(3), 1..=MOST_ROOM, context)?;
    let work = move || {
        let mut engine = engine.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(input) = input {
            (engine.input, engine.taken) = (input, 0);
        }
        engine.step(flush, room as usize)
    };
    pool::run("zlib", work, describe, arguments.get_or_undefined(4), context)
}

fn describe(step: Result<(Vec<u8>, Progress), Fault>, context: &mut Context) -> JsResult<JsValue> {
    match step {
        Ok((output, Progress { read, written, ended })) => {
            let output = buffer::from_bytes(&output[..written], context)?;
            Members::new(context).value("output", output).value("read", read).value("ended", ended)
        }
        Err(Fault { message, errno, code }) => Members::new(context)
            .value("message", js_string!(message))
            .value("errno", errno)
            .value("code", code.map(|code| JsValue::from(js_string!(code))).unwrap_or_default()),
    }
    .into_result()
}

fn crc32(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (data, start) = (arguments.get_or_undefined(0), arguments.get_or_undefined(1));
    let start = match start.is_undefined() {
        true => 0,
        false => errors::expect_integer("value", start, 0..=u32::MAX.into(), context)? as u32,
    };
    let sum = |bytes: &[u8]| {
        pool::count_bytes(bytes.len(), CRC_SPEED);
        zlib_rs::crc32::crc32(start, bytes)
    };
    ByteView::read_data("data", data, sum, context).map(JsValue::from)
}
