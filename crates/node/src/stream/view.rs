//! Shows a stream's state to scripts, under Node's names, because packages read and write them.

use std::cell::Cell;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use jsrun_host::bind::{Members, errors};

use super::Stream;
use super::life::Phase;
use super::settings::Settings;

/// Finds the stream from `this`. A prototype itself has none.
type Find = fn(&JsObject, &mut Context) -> JsResult<Option<Stream>>;
type Method<T> = fn(&Stream, &[JsValue], &mut Context) -> JsResult<T>;
/// Makes a method's result from its outcome and `this`.
type Give<T> = fn(T, &JsValue) -> JsValue;

/// Fills a prototype with members that each work on a [`Stream`].
pub(super) struct View<'a> {
    members: Members<'a>,
    find: Find,
}

impl<'a> View<'a> {
    pub fn new(members: Members<'a>, find: Find) -> Self {
        Self { members, find }
    }

    /// What `ReadableState` and `WritableState` have in common.
    pub fn of_state(members: Members<'a>, settings: fn(&Stream) -> &Settings) -> Self {
        Self::new(members, |this, _| Ok(Stream::of_state(this)))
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
        let find = self.find;
        let members = self.members.closure_accessor(
            name,
            move |this, _, context| {
                let stream = find(&this.to_object(context)?, context)?;
                Ok(stream.as_ref().map(get).unwrap_or_default().into())
            },
            move |this, arguments, context| {
                let stream = find(&this.to_object(context)?, context)?;
                stream.inspect(|it| set(it, arguments.get_or_undefined(0)));
                Ok(JsValue::undefined())
            },
        );
        Self { members, find }
    }

    /// The same, with no setter.
    pub fn fact<T>(self, name: &str, get: fn(&Stream) -> T) -> Self
    where
        T: Default + Into<JsValue> + 'static,
    {
        self.snapshot(name, move |it, _| Ok(get(it)))
    }

    /// A getter that may make a new object.
    pub fn snapshot<T: Default + Into<JsValue>>(
        self,
        name: &str,
        get: impl Fn(&Stream, &mut Context) -> JsResult<T> + Copy + 'static,
    ) -> Self {
        let find = self.find;
        let members = self.members.getter(name, move |this, context| {
            let stream = find(&this.to_object(context)?, context)?;
            stream.map_or(Ok(T::default()), |it| get(&it, context)).map(Into::into)
        });
        Self { members, find }
    }

    pub fn method<T: Into<JsValue> + 'static>(
        self,
        name: &str,
        length: usize,
        body: Method<T>,
    ) -> Self {
        self.add(name, length, body, |outcome, _| outcome.into())
    }

    /// A method that returns `this`.
    pub fn chained(self, name: &str, length: usize, body: Method<()>) -> Self {
        self.add(name, length, body, |(), this| this.clone())
    }

    fn add<T: 'static>(self, name: &str, length: usize, body: Method<T>, give: Give<T>) -> Self {
        let find = self.find;
        let members = self.members.closure(name, length, move |this, arguments, context| {
            let stream = find(&this.to_object(context)?, context)?;
            let stream = stream.ok_or_else(|| errors::invalid_this("Stream", context))?;
            Ok(give(body(&stream, arguments, context)?, this))
        });
        Self { members, find }
    }

    pub fn finish(self) -> JsObject {
        self.members.finish()
    }
}
