//! What the reading and the writing side of a stream have in common.

use std::cell::Cell;

use boa_engine::property::PropertyKey;
use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsString, JsValue, Trace, js_string,
};
use boa_gc::GcRefCell;

use super::life::Life;
use super::throw;
use crate::api::buffer::Encoding;
use crate::bind::{self, Hot, Members, Name, Options, errors, key};

/// One side of a stream, which scripts see as its `_readableState` or `_writableState`.
pub(super) trait Side: JsData + Trace + Clone + 'static {
    const CLASS: &str;
    const KEY: Hot;
    /// The options that are for this side of a duplex stream alone.
    const OWN_OBJECT_MODE: PropertyKey;
    const OWN_HIGH_WATER_MARK: PropertyKey;

    fn new(
        life: Life,
        settings: Settings,
        options: &Options,
        context: &mut Context,
    ) -> JsResult<Self>;

    fn life(&self) -> &Life;

    fn settings(&self) -> &Settings;

    /// Shows the rest of its state, under Node's names, because packages read and write them.
    fn expose(view: View<'_, Self>) -> View<'_, Self>;

    #[inline]
    fn of(stream: &JsObject, context: &mut Context) -> JsResult<Option<Self>> {
        Ok(Self::of_state(&Self::KEY.get(stream, context)?))
    }

    #[inline]
    fn of_state(state: &JsValue) -> Option<Self> {
        state.as_object()?.downcast_ref::<Self>().map(|side| side.clone())
    }

    /// The side of the stream that a method was called on.
    #[inline]
    fn expect(stream: &JsValue, context: &mut Context) -> JsResult<Self> {
        Self::of(&stream.to_object(context)?, context)?
            .ok_or_else(|| errors::invalid_this(Self::CLASS.trim_end_matches("State"), context))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sides {
    One,
    Both,
}

#[derive(Trace, Finalize)]
pub(super) struct Settings {
    pub object_mode: Cell<bool>,
    pub high_water_mark: Cell<f64>,
    pub default_encoding: GcRefCell<JsString>,
}

impl Settings {
    pub fn read<S: Side>(options: &Options, sides: Sides, context: &mut Context) -> JsResult<Self> {
        let is_duplex = sides == Sides::Both;
        let object_mode = options.is_true(key!("objectMode"), context)?
            || is_duplex && options.is_true(S::OWN_OBJECT_MODE, context)?;
        let mut name = key!("highWaterMark");
        let mut mark = options.get(name.clone(), context)?;
        if is_duplex && mark.is_null_or_undefined() {
            name = S::OWN_HIGH_WATER_MARK;
            mark = options.get(name.clone(), context)?;
        }
        let high_water_mark = match mark.as_number() {
            Some(mark) if mark >= 0.0 && mark.fract() == 0.0 => mark,
            _ if mark.is_null_or_undefined() => default_marks(context)?.get(object_mode).get(),
            _ => {
                let name = format!("options.{name}");
                return Err(errors::invalid_arg_value(&name, &mark, "is invalid", context));
            }
        };
        let default_encoding = match options.get(key!("defaultEncoding"), context)? {
            absent if absent.is_null_or_undefined() => js_string!("utf8"),
            name => known_encoding(&name, context)?,
        };
        Ok(Self {
            object_mode: object_mode.into(),
            high_water_mark: high_water_mark.into(),
            default_encoding: GcRefCell::new(default_encoding),
        })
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

pub(super) struct DefaultMarks {
    bytes: Cell<f64>,
    objects: Cell<f64>,
}

impl DefaultMarks {
    pub fn get(&self, object_mode: bool) -> &Cell<f64> {
        if object_mode { &self.objects } else { &self.bytes }
    }
}

pub(super) fn default_marks(context: &mut Context) -> JsResult<std::rc::Rc<DefaultMarks>> {
    bind::local(context, |_| Ok(DefaultMarks { bytes: 65536.0.into(), objects: 16.0.into() }))
}

pub(super) fn known_encoding(name: &JsValue, context: &mut Context) -> JsResult<JsString> {
    match name.as_string() {
        Some(name) if Encoding::from_name(&name).is_some() => Ok(name),
        _ => throw("unknownEncoding", std::slice::from_ref(name), context),
    }
}

/// The engine does arithmetic faster on a number that it holds as an integer.
#[inline]
pub(super) fn number(value: f64) -> JsValue {
    if f64::from(value as i32) == value { (value as i32).into() } else { value.into() }
}

/// Fills a prototype with members that each work on one side of a stream.
pub(super) struct View<'a, S> {
    members: Members<'a>,
    /// Finds the side from `this`. A prototype has none.
    find: fn(&JsValue, &mut Context) -> JsResult<Option<S>>,
}

impl<'a, S: Side> View<'a, S> {
    /// For the prototype of streams.
    pub fn of_stream(members: Members<'a>) -> Self {
        let find =
            |this: &JsValue, context: &mut Context| S::of(&this.to_object(context)?, context);
        Self { members, find }
    }

    /// For the prototype of the side itself.
    pub fn of_state(members: Members<'a>) -> Self {
        let view = Self { members, find: |this, _| Ok(S::of_state(this)) };
        let view = view
            .flag("autoDestroy", |side| &side.life().auto_destroy)
            .flag("closeEmitted", |side| &side.life().close_emitted)
            .flag("closed", |side| &side.life().closed)
            .flag("constructed", |side| &side.life().constructed)
            .flag("destroyed", |side| &side.life().destroyed)
            .flag("emitClose", |side| &side.life().emit_close)
            .flag("errorEmitted", |side| &side.life().error_emitted)
            .flag("objectMode", |side| &side.settings().object_mode)
            .field(
                "errored",
                |side| side.life().error().unwrap_or(JsValue::null()),
                |side, error| side.life().set_error(error),
            )
            .field(
                "highWaterMark",
                |side| number(side.settings().high_water_mark.get()),
                |side, mark| side.settings().high_water_mark.set(mark.as_number().unwrap_or(0.0)),
            )
            .field(
                "defaultEncoding",
                |side| side.settings().default_encoding.borrow().clone().into(),
                |side, name| {
                    let name = name.as_string().unwrap_or(js_string!("utf8"));
                    *side.settings().default_encoding.borrow_mut() = name;
                },
            );
        S::expose(view)
    }

    fn with(self, add: impl FnOnce(Members<'a>) -> Members<'a>) -> Self {
        Self { members: add(self.members), ..self }
    }

    pub fn flag(self, name: &str, flag: fn(&S) -> &Cell<bool>) -> Self {
        self.field(
            name,
            move |side| flag(side).get().into(),
            move |side, value| flag(side).set(value.to_boolean()),
        )
    }

    pub fn field(
        self,
        name: &str,
        get: impl Fn(&S) -> JsValue + Copy + 'static,
        set: impl Fn(&S, &JsValue) + Copy + 'static,
    ) -> Self {
        let find = self.find;
        self.with(|members| {
            members.closure_accessor(
                name,
                move |this, _, context| {
                    Ok(find(this, context)?.as_ref().map(get).unwrap_or_default())
                },
                move |this, arguments, context| {
                    find(this, context)?.inspect(|side| set(side, arguments.get_or_undefined(0)));
                    Ok(JsValue::undefined())
                },
            )
        })
    }

    /// A getter that gives `T`'s default where there is no side.
    pub fn fact<T: Default + Into<JsValue> + 'static>(self, name: &str, get: fn(&S) -> T) -> Self {
        let find = self.find;
        self.with(|members| {
            members.getter(name, move |this, context| {
                Ok(find(this, context)?.as_ref().map(get).unwrap_or_default().into())
            })
        })
    }

    /// A getter that makes a new object.
    pub fn snapshot(self, name: &str, get: fn(&S, &mut Context) -> JsResult<JsValue>) -> Self {
        let find = self.find;
        self.with(|members| {
            members.getter(name, move |this, context| match find(this, context)? {
                Some(side) => get(&side, context),
                None => Ok(JsValue::undefined()),
            })
        })
    }

    pub fn method(self, name: &str, length: usize, body: bind::Native) -> Self {
        self.with(|members| members.method(name, length, body))
    }

    pub fn finish(self) -> Members<'a> {
        self.members
    }
}
