//! `AbortController` and `AbortSignal`, and how other built-ins listen to a signal.

use std::rc::Rc;

use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsError, JsObject, JsResult, JsString, JsSymbol, JsValue,
    Trace, js_string,
};
use boa_gc::Gc;
use indexmap::IndexSet;
use jsrun_host::Callback;
use jsrun_host::bind::{self, Members, Options, errors, key};
use rustc_hash::FxBuildHasher;

use super::dom_exception;
use super::event::Event;
use super::followers::{self, Followers, Following};
use super::interface::{Interface, cast};
use super::table::{Flags, Serial};
use super::target::{self, Target};
use crate::timers;

pub(super) const ABORT: JsString = js_string!("abort");

#[derive(Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct SignalState {
    /// Present once it has aborted.
    reason: Option<JsValue>,
    /// `onabort`, once it has been set.
    handler: Option<JsValue>,
    pub followers: Option<Box<Followers>>,
    pub following: Option<Gc<Following>>,
}

/// `change` must not run JavaScript. Gives `None` for a target that is no signal.
#[inline]
pub(super) fn with_state<T>(
    signal: &JsObject<Target>,
    change: impl FnOnce(&mut SignalState) -> T,
) -> Option<T> {
    signal.borrow_mut().data_mut().signal.as_mut().map(change)
}

fn reason_of(signal: &JsObject<Target>) -> Option<JsValue> {
    with_state(signal, |state| state.reason.clone())?
}

fn as_signal(value: &JsValue) -> Option<JsObject<Target>> {
    cast::<Target>(value).filter(|target| target.borrow().data().signal.is_some())
}

fn receiver(this: &JsValue, context: &mut Context) -> JsResult<JsObject<Target>> {
    as_signal(this).ok_or_else(|| errors::invalid_this("AbortSignal", context))
}

#[derive(Trace, Finalize, JsData)]
struct Controller(JsObject<Target>);

fn signal_of(controller: &JsValue, context: &mut Context) -> JsResult<JsObject<Target>> {
    let signal = cast::<Controller>(controller).map(|it| it.borrow().data().0.clone());
    signal.ok_or_else(|| errors::invalid_this("AbortController", context))
}

pub(super) struct Classes {
    pub signal: Interface,
    pub controller: Interface,
}

pub(super) fn classes(context: &mut Context) -> JsResult<Rc<Classes>> {
    bind::local(context, |context| {
        let signal = Interface::new("AbortSignal", 0, errors::illegal_constructor, context)
            .extending(&*target::class(context)?)
            .showing(&["aborted"], context)?;
        add_signal_members(Members::of(&signal.prototype, context));
        Members::of(&signal.class, context)
            .hidden()
            .method("abort", 0, |_, arguments, context| {
                let reason = reason_or_default(arguments, context)?;
                Ok(new_signal(Some(reason), context)?.upcast().into())
            })
            .method("timeout", 1, timeout)
            .method("any", 1, any);

        let construct = |new_target: &_, _: &_, context: &mut _| {
            let controller = Controller(new_signal(None, context)?);
            classes(context)?.controller.construct(new_target, controller, context)
        };
        let controller = Interface::new("AbortController", 0, construct, context)
            .showing(&["signal"], context)?;
        Members::of(&controller.prototype, context)
            .getter("signal", |this, context| Ok(signal_of(this, context)?.upcast().into()))
            .method("abort", 0, |this, arguments, context| {
                let signal = signal_of(this, context)?;
                if reason_of(&signal).is_none() {
                    abort(&signal, &reason_or_default(arguments, context)?, context)?;
                }
                Ok(JsValue::undefined())
            });
        Ok(Classes { signal, controller })
    })
}

fn add_signal_members(members: Members<'_>) {
    members
        .getter("aborted", |this, context| {
            Ok(reason_of(&receiver(this, context)?).is_some().into())
        })
        .getter("reason", |this, context| {
            Ok(reason_of(&receiver(this, context)?).unwrap_or_default())
        })
        .method("throwIfAborted", 0, |this, _, context| {
            reason_of(&receiver(this, context)?)
                .map_or(Ok(JsValue::undefined()), |reason| Err(JsError::from_opaque(reason)))
        })
        .accessor("onabort", |this, _, context| handler(this, context), Some(set_handler));
}

fn handler(this: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let handler = with_state(&receiver(this, context)?, |state| state.handler.clone()).flatten();
    Ok(handler.filter(|handler| !handler.is_undefined()).unwrap_or(JsValue::null()))
}

/// The handler keeps its first place among the listeners when it is replaced.
fn set_handler(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (signal, given) = (receiver(this, context)?, arguments.get_or_undefined(0).clone());
    if with_state(&signal, |state| state.handler.replace(given)).flatten().is_none() {
        let call = |this: &JsValue, event: &[JsValue], context: &mut Context| {
            let handler = handler(this, context)?.as_callable();
            handler.map_or(Ok(JsValue::undefined()), |handler| handler.call(this, event, context))
        };
        let call = bind::function("", 1, call, context);
        target::add(&signal, &ABORT, call, Flags::default(), context)?;
    }
    Ok(JsValue::undefined())
}

fn new_signal(reason: Option<JsValue>, context: &mut Context) -> JsResult<JsObject<Target>> {
    let target = Target::for_signal(SignalState { reason, ..SignalState::default() });
    Ok(classes(context)?.signal.instance(target, context))
}

fn reason_or_default(arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if let Some(reason) = arguments.first().filter(|reason| !reason.is_undefined()) {
        return Ok(reason.clone());
    }
    let words = [js_string!("This operation was aborted"), js_string!("AbortError")];
    dom_exception(words.map(JsValue::from), context).map(Into::into)
}

fn abort(signal: &JsObject<Target>, reason: &JsValue, context: &mut Context) -> JsResult<()> {
    let followers = with_state(signal, |state| state.followers.take()).flatten();
    let followers: Vec<_> = followers.iter().flat_map(|all| all.living()).collect();
    let all = || std::iter::once(signal).chain(&followers);
    // Every follower reads as aborted before the first listener runs.
    for each in all() {
        let settle = |state: &mut SignalState| {
            state.reason = Some(reason.clone());
            state.following.take()
        };
        with_state(each, settle).flatten().inspect(|following| followers::leave(following));
    }
    for each in all().filter(|each| each.borrow().data().table.count(&ABORT) > 0) {
        let event = Event::trusted(ABORT, context)?.upcast().into();
        bind::call_method(&each.clone().upcast(), key!("dispatchEvent"), &[event], context)?;
    }
    Ok(())
}

fn timeout(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let delay = arguments.get_or_undefined(0);
    errors::expect_integer("delay", delay, 0..=u32::MAX.into(), context)?;
    let signal = new_signal(None, context)?;
    let due = signal.clone();
    let expire = Callback::native(None, context, move |_, context| {
        let message = js_string!("The operation was aborted due to timeout");
        let reason = dom_exception([message.into(), js_string!("TimeoutError").into()], context)?;
        abort(&due, &reason.into(), context)
    });
    timers::Wait::timeout(delay, expire, context)?.unref(context);
    Ok(signal.upcast().into())
}

fn any(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let given = signals_in(arguments.get_or_undefined(0), context)?;
    if let Some(reason) = given.iter().find_map(reason_of) {
        return Ok(new_signal(Some(reason), context)?.upcast().into());
    }
    let mut sources = IndexSet::<_, FxBuildHasher>::default();
    for each in given {
        match with_state(&each, |state| state.following.clone()).flatten() {
            Some(following) => sources.extend(following.sources.iter().cloned()),
            None => sources.extend([each]),
        }
    }
    let signal = new_signal(None, context)?;
    followers::follow(&signal, sources.into_iter().collect(), context)?;
    Ok(signal.upcast().into())
}

fn signals_in(iterable: &JsValue, context: &mut Context) -> JsResult<Vec<JsObject<Target>>> {
    let refuse = |problem: String, context: &mut Context| {
        errors::type_error("ERR_INVALID_ARG_TYPE", format!("signals{problem}."), context)
    };
    let method = iterable.as_object().map(|object| object.get(JsSymbol::iterator(), context));
    if !method.transpose()?.is_some_and(|method| method.is_callable()) {
        return Err(refuse(" cannot be converted to sequence".into(), context));
    }
    let mut signals = Vec::new();
    bind::for_each(iterable, context, |value, context| {
        let stranger = || format!("[{}] is not of type AbortSignal", signals.len());
        let signal = as_signal(&value).ok_or_else(|| refuse(stranger(), context))?;
        signals.push(signal);
        Ok(())
    })?;
    Ok(signals)
}

/// A signal that a script gave to a built-in, which may be a package's imitation.
#[derive(Clone, Trace, Finalize)]
pub(crate) struct Signal(JsObject);

impl Signal {
    pub fn expect(name: &str, value: &JsValue, context: &mut Context) -> JsResult<Self> {
        if let Some(object) = value.as_object()
            && (as_signal(value).is_some() || object.has_property(key!("aborted"), context)?)
        {
            return Ok(Self(object));
        }
        Err(errors::invalid_arg_type(name, "an instance of AbortSignal", value, context))
    }

    /// `options.signal`.
    pub fn of_options(options: &Options, context: &mut Context) -> JsResult<Option<Self>> {
        let given = Some(options.get(key!("signal"), context)?).filter(|it| !it.is_undefined());
        given.map(|given| Self::expect("options.signal", &given, context)).transpose()
    }

    pub fn is_aborted(&self, context: &mut Context) -> JsResult<bool> {
        Ok(self.0.get(key!("aborted"), context)?.to_boolean())
    }

    /// What an operation fails with when this aborts it.
    pub fn error(&self, context: &mut Context) -> JsResult<JsError> {
        Ok(errors::abort_error(Some(self.0.get(key!("reason"), context)?), context))
    }

    /// Throws that error if it has aborted.
    pub fn check(&self, context: &mut Context) -> JsResult<()> {
        if self.is_aborted(context)? { Err(self.error(context)?) } else { Ok(()) }
    }

    /// Has `callback` called when it aborts, whatever its other listeners do.
    pub fn listen(&self, callback: JsObject, context: &mut Context) -> JsResult<AbortListener> {
        if let Ok(target) = self.0.clone().downcast::<Target>() {
            let flags = Flags { once: true, unstoppable: true, ..Flags::default() };
            let serial = target::add(&target, &ABORT, callback, flags, context)?;
            return Ok(AbortListener(Place::Table(target, serial)));
        }
        let arguments = [ABORT.into(), callback.clone().into(), target::once_options(context)];
        bind::call_method(&self.0, key!("addEventListener"), &arguments, context)?;
        Ok(AbortListener(Place::Imitation(self.0.clone(), callback)))
    }
}

/// What [`Signal::listen`] added.
#[derive(Trace, Finalize)]
pub(crate) struct AbortListener(Place);

#[derive(Trace, Finalize)]
enum Place {
    Table(JsObject<Target>, Option<Serial>),
    Imitation(JsObject, JsObject),
}

impl AbortListener {
    /// A function that removes it.
    pub fn into_remover(self, context: &Context) -> JsObject {
        bind::callback(self, |_, listener, context| listener.remove(context), context)
    }

    pub fn remove(&self, context: &mut Context) -> JsResult<()> {
        match &self.0 {
            Place::Table(_, None) => Ok(()),
            Place::Table(signal, Some(serial)) => target::remove(signal, &ABORT, *serial, context),
            Place::Imitation(signal, callback) => {
                let arguments = [ABORT.into(), callback.clone().into()];
                bind::call_method(signal, key!("removeEventListener"), &arguments, context)
                    .map(drop)
            }
        }
    }
}
