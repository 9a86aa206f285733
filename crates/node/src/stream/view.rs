//! Shows a stream's state to scripts, under Node's names, because packages read and write them.

use std::cell::Cell;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use jsrun_host::bind::{Members, errors};

use super::life::Phase;
use super::settings::Settings;
use super::{Side, Stream};

/// What `this` is for the members of a prototype.
#[derive(Clone, Copy)]
pub(super) enum This {
    Stream,
    StreamWith(Side),
    State,
}

impl This {
    /// A prototype itself has no stream.
    fn find(self, this: &JsValue, context: &mut Context) -> JsResult<Option<Stream>> {
        match self {
            Self::Stream => Stream::of(&this.to_object(context)?, context),
            Self::StreamWith(side) => side.of(&this.to_object(context)?, context),
            Self::State => Ok(Stream::of_state(this)),
        }
    }

    fn expect(self, this: &JsValue, context: &mut Context) -> JsResult<Stream> {
        let class = if let Self::StreamWith(side) = self { side.name() } else { "Stream" };
        self.find(this, context)?.ok_or_else(|| errors::invalid_this(class, context))
    }
}

type Method<T> = fn(&Stream, &[JsValue], &mut Context) -> JsResult<T>;

/// Fills a prototype with members that each work on a [`Stream`].
pub(super) struct View<'a> {
    members: Members<'a>,
    this: This,
}

impl<'a> View<'a> {
    pub fn new(members: Members<'a>, this: This) -> Self {
        Self { members, this }
    }

    /// What `ReadableState` and `WritableState` have in common.
    pub fn of_state(members: Members<'a>, settings: fn(&Stream) -> &Settings) -> Self {
        Self::new(members, This::State)
            .flag("autoDestroy", |it| &it.life.auto_destroy)
            .flag("constructed", |it| &it.life.is_ready)
            .flag("emitClose", |it| &it.life.emit_close)
            .flag("errorEmitted", |it| &it.life.is_error_told)
            .milestone("destroyed", |it| &it.life.phase, Phase::Alive, Phase::Destroyed)
            .milestone("closed", |it| &it.life.phase, Phase::Destroyed, Phase::Closed)
            .milestone("closeEmitted", |it| &it.life.phase, Phase::Closed, Phase::Gone)
            .field(
                "errored",
                |it| it.life.error().unwrap_or(JsValue::null()),
                |it, error| it.life.set_error(error),
            )
            .field(
                "objectMode",
                move |it| settings(it).object_mode.get(),
                move |it, mode| settings(it).object_mode.set(mode.to_boolean()),
            )
            .field(
                "highWaterMark",
                move |it| settings(it).mark(),
                move |it, mark| settings(it).high_water_mark.set(mark.as_number().unwrap_or(0.0)),
            )
            .field(
                "defaultEncoding",
                move |it| JsValue::from(settings(it).default_encoding.borrow().clone()),
                move |it, name| {
                    let name = name.as_string().unwrap_or(js_string!("utf8"));
                    *settings(it).default_encoding.borrow_mut() = name;
                },
            )
    }

    pub fn with(self, add: impl FnOnce(Members<'a>) -> Members<'a>) -> Self {
        Self { members: add(self.members), ..self }
    }

    pub fn flag(self, name: &str, flag: fn(&Stream) -> &Cell<bool>) -> Self {
        self.milestone(name, flag, false, true)
    }

    /// Whether a state machine has come as far as `step`. Setting it moves the machine there, or
    /// back to the step `before`.
    pub fn milestone<T: Copy + Ord + 'static>(
        self,
        name: &str,
        machine: fn(&Stream) -> &Cell<T>,
        before: T,
        step: T,
    ) -> Self {
        let set = move |it: &Stream, value: &JsValue| {
            machine(it)
                .update(|now| if value.to_boolean() { now.max(step) } else { now.min(before) })
        };
        self.field(name, move |it| machine(it).get() >= step, set)
    }

    /// An accessor that gives `T`'s default where there is no stream.
    pub fn field<T: Default + Into<JsValue>>(
        self,
        name: &str,
        get: impl Fn(&Stream) -> T + Copy + 'static,
        set: impl Fn(&Stream, &JsValue) + Copy + 'static,
    ) -> Self {
        let kind = self.this;
        self.with(|members| {
            members.closure_accessor(
                name,
                move |this, _, context| {
                    Ok(kind.find(this, context)?.as_ref().map(get).unwrap_or_default().into())
                },
                move |this, arguments, context| {
                    kind.find(this, context)?.inspect(|it| set(it, arguments.get_or_undefined(0)));
                    Ok(JsValue::undefined())
                },
            )
        })
    }

    /// The same, with no setter.
    pub fn fact<T: Default + Into<JsValue> + 'static>(
        self,
        name: &str,
        get: fn(&Stream) -> T,
    ) -> Self {
        let kind = self.this;
        self.with(|members| {
            members.getter(name, move |this, context| {
                Ok(kind.find(this, context)?.as_ref().map(get).unwrap_or_default().into())
            })
        })
    }

    /// A getter that makes a new object.
    pub fn snapshot(self, name: &str, get: fn(&Stream, &mut Context) -> JsResult<JsValue>) -> Self {
        let kind = self.this;
        self.with(|members| {
            members.getter(name, move |this, context| {
                kind.find(this, context)?.map_or(Ok(JsValue::undefined()), |it| get(&it, context))
            })
        })
    }

    pub fn method<T: Into<JsValue> + 'static>(
        self,
        name: &str,
        length: usize,
        body: Method<T>,
    ) -> Self {
        let kind = self.this;
        self.with(|members| {
            members.closure(name, length, move |this, arguments, context| {
                body(&kind.expect(this, context)?, arguments, context).map(Into::into)
            })
        })
    }

    /// A method that returns `this`.
    pub fn chained(self, name: &str, length: usize, body: Method<()>) -> Self {
        let kind = self.this;
        self.with(|members| {
            members.closure(name, length, move |this, arguments, context| {
                body(&kind.expect(this, context)?, arguments, context).map(|()| this.clone())
            })
        })
    }

    pub fn finish(self) -> JsObject {
        self.members.finish()
    }
}
