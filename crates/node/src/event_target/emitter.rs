//! Targets that messages come to: their `on…` properties, and the methods of an emitter that Node
//! gives a port.

use std::any::Any;
use std::rc::Rc;

use boa_engine::{Context, Finalize, JsArgs, JsObject, JsResult, JsString, JsValue, Trace};
use jsrun_host::bind::{self, Members, errors};

use super::event::{self, Event};
use super::interface::Interface;
use super::message_event;
use super::table::{Flags, Serial};
use super::target::{self, Target, receiver};

/// Where a target's messages come from.
pub(crate) trait Receiving: Any {
    /// The first listener of `message` has come, or the last has gone.
    fn set_heard(&self, is_heard: bool, context: &Context);

    /// `onmessage` has been given a function, which in a page is what starts a port.
    fn gain_handler(&self, context: &Context);
}

#[derive(Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Receiver {
    #[unsafe_ignore_trace]
    pub source: Rc<dyn Receiving>,
    /// The function of each `on…` property that has one, and the listener that calls it.
    handlers: Vec<(JsString, JsObject, Serial)>,
}

impl Receiver {
    pub fn new(source: Rc<dyn Receiving>) -> Self {
        Self { source, handlers: Vec::new() }
    }
}

/// Called when an event gains its first listener or loses its last.
#[inline]
pub(super) fn review(target: &JsObject<Target>, name: &JsString, context: &Context) {
    let target = target.borrow();
    if let Some(receiver) = target.data().receiver.as_ref().filter(|_| name == "message") {
        receiver.source.set_heard(target.data().table.count(name) > 0, context);
    }
}

/// Gives `value` to the listeners of `name`, in an event to those that want one.
pub(crate) fn deliver(
    target: &JsObject<Target>,
    name: &JsString,
    value: &JsValue,
    make_event: impl Fn(&mut Context) -> JsResult<JsObject<Event>>,
    context: &mut Context,
) -> JsResult<()> {
    target::dispatch(target, &target.clone().upcast().into(), name, value, make_event, context)
}

/// Adds `onmessage` and `onmessageerror`.
pub(crate) fn add_handlers(members: Members<'_>) -> Members<'_> {
    ["message", "messageerror"].into_iter().fold(members, |members, name| {
        members.closure_accessor(
            &format!("on{name}"),
            move |this, _, context| {
                let handler = handler(&receiver(this, context)?, &name.into());
                Ok(handler.map_or(JsValue::null(), Into::into))
            },
            move |this, arguments, context| {
                let function = arguments.get_or_undefined(0).as_callable();
                set_handler(&receiver(this, context)?, name.into(), function, context)?;
                Ok(JsValue::undefined())
            },
        )
    })
}

/// The function that views name a message by.
pub(crate) fn first_listener(target: &JsObject<Target>) -> Option<JsObject> {
    let name = JsString::from("message");
    handler(target, &name)
        .or_else(|| target.borrow().data().table.callbacks(&name).first()?.as_object())
}

fn handler(target: &JsObject<Target>, name: &JsString) -> Option<JsObject> {
    let target = target.borrow();
    let handlers = &target.data().receiver.as_ref()?.handlers;
    handlers.iter().find(|handler| handler.0 == *name).map(|handler| handler.1.clone())
}

/// A handler keeps its place among the listeners when another replaces it.
fn set_handler(
    target: &JsObject<Target>,
    name: JsString,
    function: Option<JsObject>,
    context: &mut Context,
) -> JsResult<()> {
    let call = |this: &JsValue, event: &[JsValue], name: &JsString, context: &mut Context| {
        let handler = handler(&receiver(this, context)?, name);
        handler.map_or(Ok(JsValue::undefined()), |handler| handler.call(this, event, context))
    };
    let old = {
        let mut target = target.borrow_mut();
        let Target { table, receiver: Some(receiver), .. } = target.data_mut() else {
            return Ok(());
        };
        let old = receiver.handlers.extract_if(.., |it| it.0 == name).next().map(|it| it.2);
        old.filter(|&serial| table.get_mut(&name, serial).is_some())
    };
    let Some(function) = function else {
        return old.map_or(Ok(()), |serial| target::remove(target, &name, serial, context));
    };
    let mut serial = old;
    if serial.is_none() {
        let call = bind::closure("", name.clone(), call, context);
        serial = target::add(target, &name, call, Flags::default(), context)?;
    }
    let source = target.borrow().data().receiver.as_ref().map(|it| Rc::clone(&it.source));
    let source = source.filter(|_| name == "message");
    if let Some((receiver, serial)) = target.borrow_mut().data_mut().receiver.as_mut().zip(serial) {
        receiver.handlers.push((name, function, serial));
    }
    source.inspect(|source| source.gain_handler(context));
    Ok(())
}

/// The class between `EventTarget` and `MessagePort`.
pub(crate) fn emitter_class(context: &mut Context) -> JsResult<Interface> {
    let class = Interface::new("NodeEventTarget", 0, errors::illegal_constructor, context)
        .extending(&*target::class(context)?);
    let remove: bind::Native = |this, arguments, context| {
        target::remove_event_listener(this, arguments, context).map(|_| this.clone())
    };
    Members::of(&class.prototype, context)
        .method("setMaxListeners", 1, |this, arguments, context| {
            let given = arguments.get_or_undefined(0);
            let limit = errors::expect_non_negative("setMaxListeners", given, context)?;
            receiver(this, context)?.borrow_mut().data_mut().set_limit(limit);
            Ok(JsValue::undefined())
        })
        .method("getMaxListeners", 0, |this, _, context| {
            Ok(receiver(this, context)?.borrow().data().limit.into())
        })
        .method("eventNames", 0, |this, _, context| {
            let names = receiver(this, context)?.borrow().data().table.names();
            Ok(bind::array(names, context))
        })
        .method("listenerCount", 1, |this, arguments, context| {
            let name = arguments.get_or_undefined(0).to_string(context)?;
            Ok(receiver(this, context)?.borrow().data().table.count(&name).into())
        })
        .method("off", 3, remove)
        .method("removeListener", 3, remove)
        .method("on", 2, listen::<false>)
        .method("addListener", 2, listen::<false>)
        .method("emit", 2, emit)
        .method("once", 2, listen::<true>)
        .method("removeAllListeners", 1, remove_all);
    Ok(class)
}

fn listen<const ONCE: bool>(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let target = receiver(this, context)?;
    let name = arguments.get_or_undefined(0).to_string(context)?;
    if let Some(callback) = target::callback(arguments.get_or_undefined(1), context)? {
        let flags = Flags { once: ONCE, wants_value: true, ..Flags::default() };
        target::add(&target, &name, callback, flags, context)?;
    }
    Ok(this.clone())
}

fn emit(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (target, value) = (receiver(this, context)?, arguments.get_or_undefined(1));
    let name = errors::expect_string("type", arguments.get_or_undefined(0), context)?;
    let is_heard = target.borrow().data().table.count(&name) > 0;
    let make_event = |context: &mut Context| {
        if name == "message" || name == "messageerror" {
            return message_event::of(name.clone(), value, &[], context);
        }
        let mut event = Event::new(name.clone(), context);
        event.detail = Some(value.clone());
        Ok(event::classes(context)?.custom.instance(event, context))
    };
    deliver(&target, &name, value, make_event, context)?;
    Ok(is_heard.into())
}

fn remove_all(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let target = receiver(this, context)?;
    let names = match arguments.first().filter(|name| !name.is_undefined()) {
        Some(name) => vec![name.to_string(context)?],
        None => target.borrow().data().table.names(),
    };
    for name in names {
        let first = || target.borrow().data().table.turn(&name, Serial::default());
        while let Some(turn) = first() {
            target::remove(&target, &name, turn.serial, context)?;
        }
    }
    Ok(this.clone())
}
