//! What the constructors of streams and of their sides do.

use std::marker::PhantomData;
use std::rc::Rc;

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};

use super::life::Life;
use super::reader::Reader;
use super::side::{Settings, Side, Sides, View, default_marks, number};
use super::writer::Writer;
use crate::api::events::{self, DUPLEX_EVENTS, READABLE_EVENTS, WRITABLE_EVENTS};
use crate::api::export;
use crate::bind::{self, Hot, Members, Options, errors, key};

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
        .lazy(Reader::CLASS, |context| Ok(class::<Reader>(context)?.constructor.clone().into()))
        .lazy(Writer::CLASS, |context| Ok(class::<Writer>(context)?.constructor.clone().into()))
        .method("initReadable", 2, |_, arguments, context| {
            let draft = Draft::new(arguments, Sides::One, READABLE_EVENTS, context)?;
            draft.add_side::<Reader>(READ_HOOKS, context)?;
            draft.finish(context)
        })
        .method("initWritable", 2, |_, arguments, context| {
            let draft = Draft::new(arguments, Sides::One, WRITABLE_EVENTS, context)?;
            draft.add_side::<Writer>(WRITE_HOOKS, context)?;
            draft.finish(context)
        })
        .method("initDuplex", 2, init_duplex)
        .method("getDefaultHighWaterMark", 1, |_, arguments, context| {
            Ok(number(
                default_marks(context)?.get(arguments.get_or_undefined(0).to_boolean()).get(),
            ))
        })
        .method("setDefaultHighWaterMark", 2, |_, arguments, context| {
            let range = 0..=bind::MAX_SAFE_INTEGER;
            let mark =
                errors::expect_integer("value", arguments.get_or_undefined(1), range, context)?;
            default_marks(context)?
                .get(arguments.get_or_undefined(0).to_boolean())
                .set(mark as f64);
            Ok(JsValue::undefined())
        })
}

fn init_duplex(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let draft = Draft::new(arguments, Sides::Both, DUPLEX_EVENTS, context)?;
    let reader = draft.add_side::<Reader>(READ_HOOKS, context)?;
    let writer = draft.add_side::<Writer>(WRITE_HOOKS, context)?;
    let allow_half_open = draft.options.is_not_false(key!("allowHalfOpen"), context)?;
    draft.life.stream.set(key!("allowHalfOpen"), allow_half_open, true, context)?;
    if !draft.options.is_not_false(key!("readable"), context)? {
        reader.disable();
    }
    if !draft.options.is_not_false(key!("writable"), context)? {
        writer.disable();
    }
    draft.finish(context)
}

/// A stream under construction.
struct Draft {
    life: Life,
    options: Options,
    sides: Sides,
}

impl Draft {
    /// The arguments are the stream and its options.
    fn new(
        arguments: &[JsValue],
        sides: Sides,
        events: &[Hot],
        context: &mut Context,
    ) -> JsResult<Self> {
        let stream = arguments.get_or_undefined(0).to_object(context)?;
        let options = Options::new(arguments.get_or_undefined(1));
        events::init_stream(&stream, events, arguments.get_or_undefined(1), context)?;
        Ok(Self { life: Life::join(&stream, &options, context)?, options, sides })
    }

    fn add_side<S: Side>(
        &self,
        hooks: impl IntoIterator<Item = Hook>,
        context: &mut Context,
    ) -> JsResult<S> {
        let (side, state) = new_side::<S>(self.life.clone(), &self.options, self.sides, context)?;
        S::KEY.set(&self.life.stream, state, context)?;
        self.add_hooks(hooks, context).map(|()| side)
    }

    fn add_hooks(
        &self,
        hooks: impl IntoIterator<Item = Hook>,
        context: &mut Context,
    ) -> JsResult<()> {
        for (option, method) in hooks {
            if let Some(hook) = self.options.get(option, context)?.as_callable() {
                self.life.stream.set(method, hook, true, context)?;
            }
        }
        Ok(())
    }

    fn finish(self, context: &mut Context) -> JsResult<JsValue> {
        self.add_hooks(LIFE_HOOKS, context)?;
        let signal = self.options.get(key!("signal"), context)?;
        if signal.to_boolean() {
            let add = export("internal/stream/abort", "addAbortSignal", context)?;
            let arguments = [signal, self.life.stream.clone().into()];
            add.to_object(context)?.call(&JsValue::undefined(), &arguments, context)?;
        }
        self.life.construct(context).map(|()| JsValue::undefined())
    }
}

/// `ReadableState` or `WritableState`.
struct Class<S> {
    constructor: JsObject,
    prototype: JsObject,
    side: PhantomData<S>,
}

fn class<S: Side>(context: &mut Context) -> JsResult<Rc<Class<S>>> {
    bind::local(context, |context| {
        let (constructor, prototype) = bind::class(S::CLASS, 3, construct_side::<S>, context);
        View::<S>::of_state(Members::of(&prototype, context).hidden());
        bind::show_fields(
            &prototype,
            &["highWaterMark", "objectMode", "length", "ended"],
            context,
        )?;
        Ok(Class { constructor, prototype, side: PhantomData })
    })
}

/// `new ReadableState(options, stream, isDuplex)`.
fn construct_side<S: Side>(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let options = Options::new(arguments.get_or_undefined(0));
    let stream = arguments.get_or_undefined(1).as_object().unwrap_or_else(|| bind::object(context));
    let sides = if arguments.get_or_undefined(2).to_boolean() { Sides::Both } else { Sides::One };
    let life = Life::join(&stream, &options, context)?;
    Ok(new_side::<S>(life, &options, sides, context)?.1.into())
}

/// A side, and the object that shows it to scripts.
fn new_side<S: Side>(
    life: Life,
    options: &Options,
    sides: Sides,
    context: &mut Context,
) -> JsResult<(S, JsObject)> {
    let side = S::new(life, Settings::read::<S>(options, sides, context)?, options, context)?;
    let prototype = class::<S>(context)?.prototype.clone();
    Ok((side.clone(), JsObject::new(context.root_shape(), prototype, side).upcast()))
}
