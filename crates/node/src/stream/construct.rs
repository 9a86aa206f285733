//! What the constructors of streams and of their states do.

use std::rc::Rc;

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};
use jsrun_host::bind::{self, Hot, Members, Options, key};

use super::life::Life;
use super::{Side, Stream, readable, writable};
use crate::events::{self, DUPLEX_EVENTS, READABLE_EVENTS, WRITABLE_EVENTS};

/// An option, and the method that it stands for.
type Hook = (PropertyKey, PropertyKey);

const READ_HOOKS: [Hook; 1] = [(key!("read"), key!("_read"))];
const WRITE_HOOKS: [Hook; 3] = [
    (key!("write"), key!("_write")),
    (key!("writev"), key!("_writev")),
    (key!("final"), key!("_final")),
];
const LIFE_HOOKS: [Hook; 2] =
    [(key!("destroy"), key!("_destroy")), (key!("construct"), key!("_construct"))];

pub(super) fn add(exports: Members<'_>) -> Members<'_> {
    exports
        .lazy("ReadableState", |context| Ok(class::<true>(context)?.constructor.clone().into()))
        .lazy("WritableState", |context| Ok(class::<false>(context)?.constructor.clone().into()))
        .method("initReadable", 2, |_, it, context| {
            init(it, &[Side::Readable], READABLE_EVENTS, context)
        })
        .method("initWritable", 2, |_, it, context| {
            init(it, &[Side::Writable], WRITABLE_EVENTS, context)
        })
        .method("initDuplex", 2, |_, it, context| {
            init(it, &[Side::Readable, Side::Writable], DUPLEX_EVENTS, context)
        })
        .method("construct", 1, |_, arguments, context| {
            Stream::expect(arguments.get_or_undefined(0), context)?.construct(context)?;
            Ok(JsValue::undefined())
        })
}

/// The arguments are the object and its options.
fn init(
    arguments: &[JsValue],
    sides: &[Side],
    events: &[Hot],
    context: &mut Context,
) -> JsResult<JsValue> {
    let object = arguments.get_or_undefined(0).to_object(context)?;
    let options = Options::new(arguments.get_or_undefined(1));
    let add_hooks = |hooks: &[Hook], context: &mut Context| -> JsResult<()> {
        for (option, method) in hooks {
            if let Some(hook) = options.get(option.clone(), context)?.as_callable() {
                object.set(method.clone(), hook, true, context)?;
            }
        }
        Ok(())
    };
    events::init_stream(&object, events, arguments.get_or_undefined(1), context)?;
    let (stream, is_duplex) = (stream_for(&object, sides, &options, context)?, sides.len() == 2);
    for &side in sides {
        side.key().set(&object, open(&stream, side, &options, is_duplex, context)?, context)?;
        match side {
            Side::Readable => add_hooks(&READ_HOOKS, context)?,
            Side::Writable => add_hooks(&WRITE_HOOKS, context)?,
        }
    }
    if is_duplex {
        let allow_half_open = options.is_not_false(key!("allowHalfOpen"), context)?;
        object.set(key!("allowHalfOpen"), allow_half_open, true, context)?;
        stream.reading.open(options.is_not_false(key!("readable"), context)?);
        stream.writing.open(options.is_not_false(key!("writable"), context)?);
    }
    add_hooks(&LIFE_HOOKS, context).map(|()| JsValue::undefined())
}

/// A new stream, unless `object` has got its other side from another constructor.
fn stream_for(
    object: &JsObject,
    sides: &[Side],
    options: &Options,
    context: &mut Context,
) -> JsResult<Stream> {
    let known = match sides {
        [Side::Readable] => Side::Writable.own(object, context)?,
        [Side::Writable] => Side::Readable.own(object, context)?,
        _ => None,
    };
    known.map_or_else(|| Stream::new(object.clone(), Life::new(options, context)?, context), Ok)
}

/// Switches a side on, and gives the object that shows it to scripts.
fn open(
    stream: &Stream,
    side: Side,
    options: &Options,
    is_duplex: bool,
    context: &mut Context,
) -> JsResult<JsObject> {
    let (reading, writing, half) = (&stream.reading, &stream.writing, is_duplex.then_some(side));
    let prototype = if side == Side::Readable {
        reading.settings.apply(options, half, context)?;
        reading.open(true);
        let encoding = options.get(key!("encoding"), context)?;
        if encoding.to_boolean() {
            reading.decode_as(&encoding, context)?;
        }
        class::<true>(context)?.prototype.clone()
    } else {
        writing.settings.apply(options, half, context)?;
        writing.open(true);
        writing.decodes_strings.set(options.is_not_false(key!("decodeStrings"), context)?);
        class::<false>(context)?.prototype.clone()
    };
    Ok(JsObject::new(context.root_shape(), prototype, stream.clone()).upcast())
}

/// `ReadableState` or `WritableState`.
struct Class<const READS: bool> {
    constructor: JsObject,
    prototype: JsObject,
}

fn class<const READS: bool>(context: &mut Context) -> JsResult<Rc<Class<READS>>> {
    bind::local(context, |context| {
        let name = if READS { "ReadableState" } else { "WritableState" };
        let (constructor, prototype) = bind::class(name, 3, construct_state::<READS>, context);
        let expose = if READS { readable::expose } else { writable::expose };
        expose(Members::of(&prototype, context).hidden());
        Ok(Class { constructor, prototype })
    })
}

/// `new ReadableState(options, stream, isDuplex)`.
fn construct_state<const READS: bool>(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let side = if READS { Side::Readable } else { Side::Writable };
    let options = Options::new(arguments.get_or_undefined(0));
    let object = arguments.get_or_undefined(1).as_object().unwrap_or_else(|| bind::object(context));
    let stream = stream_for(&object, &[side], &options, context)?;
    open(&stream, side, &options, arguments.get_or_undefined(2).to_boolean(), context)
        .map(Into::into)
}
