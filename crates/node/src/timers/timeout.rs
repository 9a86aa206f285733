//! `Timeout` objects, for timeouts and intervals alike.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::{Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsSymbol, JsValue, Trace};
use jsrun_host::bind::{self, Members, errors};
use jsrun_host::{Call, Callback, Holder, State};
use jsrun_loop::{Delay, Id, TimerKey};
use rustc_hash::FxHashMap;

use super::{Wait, arguments_of, cast};
use crate::inspect;

/// The loop holds the timer while it is live. This outlasts it, so that `refresh` can revive it.
#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Timeout {
    /// Absent once cleared.
    pub call: Option<Call>,
    #[unsafe_ignore_trace]
    key: Option<TimerKey>,
    #[unsafe_ignore_trace]
    delay: Delay,
    repeats: bool,
    referenced: bool,
    /// Whether a script has asked for its number.
    numbered: bool,
}

struct Class {
    prototype: JsObject,
    /// The live timers that have been converted to numbers, for `clearTimeout(number)`.
    by_number: RefCell<FxHashMap<Id, JsObject<Timeout>>>,
}

#[inline]
pub(super) fn create(
    arguments: &[JsValue],
    repeats: bool,
    context: &mut Context,
) -> JsResult<JsValue> {
    let function = errors::expect_function("callback", arguments.get_or_undefined(0), context)?;
    let state = State::of(context);
    let delay = super::delay::coerce(arguments.get_or_undefined(1), &state, context)?;
    let arguments = arguments.get(2..).unwrap_or_default();
    if super::handle_is_unseen(&function, context) {
        let callback = Callback::call(function, arguments, context);
        schedule(delay, repeats, callback, &state, context);
        return Ok(JsValue::undefined());
    }
    let call = Some(Call::new(function, arguments, context));
    let data = Timeout { call, key: None, delay, repeats, referenced: true, numbered: false };
    let prototype = class(context)?.prototype.clone();
    let timeout = JsObject::new(context.root_shape(), prototype, data);
    Timeout::start(&timeout, &state, context);
    Ok(timeout.upcast().into())
}

#[inline]
pub(super) fn schedule(
    delay: Delay,
    repeats: bool,
    callback: Callback,
    state: &State,
    context: &Context,
) -> TimerKey {
    state.probe.queuing(super::timer_api(repeats), &callback, context);
    match repeats {
        true => state.event_loop.set_interval(delay.whole(), callback),
        false => state.event_loop.set_timeout(delay.whole(), callback),
    }
}

pub(super) fn clear(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let target = arguments.get_or_undefined(0);
    let timeout = if target.is_number() || target.is_string() {
        let number = target.to_number(context)?;
        let by_number = &class(context)?.by_number;
        by_number.borrow().get(&Id(number as u64)).filter(|_| number.fract() == 0.0).cloned()
    } else {
        cast(target)
    };
    if let Some(timeout) = timeout {
        Timeout::cancel(&timeout, context);
    }
    Ok(JsValue::undefined())
}

pub(crate) const TIMEOUT: Holder = Holder {
    fire: |object, context| {
        object.clone().downcast().map_or(Ok(()), |it| Timeout::fire(&it, context))
    },
    call: |object| object.downcast_ref::<Timeout>()?.call.clone(),
};

/// `clearTimeout`, for an object that the loop has given back.
pub fn cancel_timeout(object: JsObject, context: &Context) {
    if let Ok(timeout) = object.downcast() {
        Timeout::cancel(&timeout, context);
    }
}

impl Timeout {
    #[inline]
    fn start(timeout: &JsObject<Self>, state: &State, context: &Context) {
        let callback = Callback::Timer(timeout.clone().upcast());
        let &Self { delay, repeats, .. } = timeout.borrow().data();
        let key = schedule(delay, repeats, callback, state, context);
        let mut object = timeout.borrow_mut();
        let data = object.data_mut();
        if !data.referenced {
            state.event_loop.set_timer_ref(key, false);
        }
        data.key = Some(key);
    }

    #[inline]
    pub fn fire(timeout: &JsObject<Self>, context: &mut Context) -> JsResult<()> {
        let Some(call) = timeout.borrow().data().call.clone() else { return Ok(()) };
        let result = call.run(&timeout.clone().upcast().into(), context);
        let &Self { key, numbered, repeats, .. } = timeout.borrow().data();
        if numbered && !repeats {
            let timer = key.and_then(|key| State::of(context).event_loop.timer(key));
            if !timer.is_some_and(|timer| timer.waiting) {
                Self::forget_number(timeout, context);
            }
        }
        result
    }

    pub fn cancel(timeout: &JsObject<Self>, context: &Context) {
        let &Self { key, numbered, .. } = timeout.borrow().data();
        timeout.borrow_mut().data_mut().call = None;
        if let Some(key) = key {
            Wait::Timeout(key).cancel(context);
        }
        if numbered {
            Self::forget_number(timeout, context);
        }
    }

    fn forget_number(timeout: &JsObject<Self>, context: &Context) {
        let key = timeout.borrow().data().key;
        timeout.borrow_mut().data_mut().numbered = false;
        if let Some((class, key)) = bind::existing::<Class>(context).zip(key) {
            class.by_number.borrow_mut().remove(&key.id());
        }
    }

    fn info(&self, context: &Context) -> Option<jsrun_loop::TimerInfo> {
        State::of(context).event_loop.timer(self.key?)
    }
}

fn receiver(this: &JsValue, context: &mut Context) -> JsResult<JsObject<Timeout>> {
    cast(this).ok_or_else(|| errors::invalid_this("Timeout", context))
}

/// A field of `this`, which is `undefined` on the prototype itself.
fn field(this: &JsValue, read: impl FnOnce(&Timeout) -> JsValue) -> JsResult<JsValue> {
    Ok(cast::<Timeout>(this).map(|timeout| read(timeout.borrow().data())).unwrap_or_default())
}

/// Changes `this`, and has the loop's timer follow. As in Node, any other `this` is let pass.
fn change(
    this: &JsValue,
    context: &mut Context,
    change: impl FnOnce(&mut Timeout),
) -> JsResult<JsValue> {
    let Some(timeout) = cast::<Timeout>(this) else { return Ok(this.clone()) };
    let state = State::of(context);
    state.probe.calling("", context);
    let mut object = timeout.borrow_mut();
    let data = object.data_mut();
    change(data);
    if let Some(key) = data.key {
        let event_loop = &state.event_loop;
        event_loop.set_timer_ref(key, data.referenced);
        event_loop.set_timer_repeats(key, data.repeats);
        event_loop.set_timer_duration(key, data.delay.whole());
    }
    Ok(this.clone())
}

fn refresh(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (timeout, state) = (receiver(this, context)?, State::of(context));
    let (key, cleared) = (timeout.borrow().data().key, timeout.borrow().data().call.is_none());
    state.probe.calling("", context);
    if !cleared && !key.is_some_and(|key| state.event_loop.refresh_timer(key)) {
        Timeout::start(&timeout, &state, context);
    }
    Ok(this.clone())
}

fn close(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Timeout::cancel(&receiver(this, context)?, context);
    Ok(this.clone())
}

fn dispose(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    close(this, &[], context).map(|_| JsValue::undefined())
}

fn to_number(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let timeout = receiver(this, context)?;
    let id = timeout.borrow().data().key.map_or(Id(0), TimerKey::id);
    if timeout.borrow().data().info(context).is_some() {
        timeout.borrow_mut().data_mut().numbered = true;
        class(context)?.by_number.borrow_mut().insert(id, timeout);
    }
    Ok(id.0.into())
}

fn class(context: &mut Context) -> JsResult<Rc<Class>> {
    bind::local(context, |context| {
        let (_, prototype) = bind::class("Timeout", 5, errors::illegal_constructor, context);
        let dispose_key = super::dispose_symbol(context)?;
        let inspect_key = inspect::custom_key(context)?;
        let to_primitive = bind::function("[Symbol.toPrimitive]", 0, to_number, context);
        let methods = Members::of(&prototype, context)
            .hidden()
            .method("refresh", 0, refresh)
            .method("unref", 0, |this, _, context| {
                change(this, context, |data| data.referenced = false)
            })
            .method("ref", 0, |this, _, context| {
                change(this, context, |data| data.referenced = true)
            })
            .method("hasRef", 0, |this, _, _| field(this, |data| data.referenced.into()))
            .method("close", 0, close)
            .keyed(inspect_key, bind::function("inspect", 2, inspect_timeout, context))
            .keyed(dispose_key, bind::function("[Symbol.dispose]", 0, dispose, context))
            .keyed(JsSymbol::to_primitive(), to_primitive);
        with_fields(methods);
        Ok(Class { prototype, by_number: RefCell::default() })
    })
}

/// Node's underscored fields, which packages read and sometimes write.
fn with_fields(members: Members<'_>) -> Members<'_> {
    members
        .accessor(
            "_idleTimeout",
            |this, _, _| {
                field(this, |data| data.call.as_ref().map_or(-1.0, |_| data.delay.exact()).into())
            },
            Some(|this, arguments, context| {
                let millis = arguments.get_or_undefined(0).to_number(context)?;
                change(this, context, |data| match millis {
                    -1.0 => data.repeats = false,
                    _ => data.delay = Delay::clamped(millis),
                })
            }),
        )
        .getter("_idleStart", |this, context| {
            State::of(context).world.races.show_stamp();
            field(this, |data| {
                data.info(context).map_or(JsValue::null(), |timer| timer.start.millis().into())
            })
        })
        .accessor(
            "_onTimeout",
            |this, _, _| {
                field(this, |data| {
                    data.call.as_ref().map(|call| call.function.clone().into()).unwrap_or_default()
                })
            },
            Some(|this, arguments, context| match arguments.get_or_undefined(0).as_callable() {
                Some(function) => change(this, context, |data| {
                    if let Some(call) = &mut data.call {
                        call.function = function;
                    }
                }),
                None => close(this, &[], context),
            }),
        )
        .getter("_timerArgs", |this, context| {
            let call = cast::<Timeout>(this).and_then(|it| it.borrow().data().call.clone());
            Ok(arguments_of(call, context))
        })
        .accessor(
            "_repeat",
            |this, _, _| {
                field(this, |it| if it.repeats { it.delay.exact().into() } else { JsValue::null() })
            },
            Some(|this, arguments, context| {
                let period = arguments.get_or_undefined(0);
                let period = period.to_boolean().then(|| period.to_number(context)).transpose()?;
                change(this, context, |data| {
                    data.repeats = period.is_some();
                    data.delay = period.map_or(data.delay, Delay::clamped);
                })
            }),
        )
        .getter("_destroyed", |this, context| field(this, |it| it.info(context).is_none().into()))
}

fn inspect_timeout(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    const FIELDS: &[&str] =
        &["_idleTimeout", "_idleStart", "_onTimeout", "_timerArgs", "_repeat", "_destroyed"];
    let (options, given) = (bind::object(context), arguments.get_or_undefined(1));
    options.copy_data_properties::<boa_engine::JsString>(given, Vec::new(), context)?;
    let options = Members::of(&options, context).value("depth", 0).finish();
    super::inspected(this, FIELDS, &options.into(), context)
}
