//! `MessageChannel` and `MessagePort`.

use std::rc::Rc;
use std::sync::Arc;

use boa_engine::{Context, JsArgs, JsNativeError, JsObject, JsResult, JsValue, js_string};
use jsrun_host::bind::{self, Members, Name, errors, hot};
use jsrun_world::threads::Contact;

use super::form::Serialised;
use super::port::Port;
use super::queue::{End, Envelope};
use super::transfer::{list_of_post, refusal};
use super::write::serialise;
use crate::event_target::interface::Interface;
use crate::event_target::{add_handlers, emitter_class};

pub(super) struct Classes {
    pub port: Interface,
    pub channel: Interface,
}

pub(super) fn classes(context: &mut Context) -> JsResult<Rc<Classes>> {
    bind::local(context, |context| {
        let refuse: bind::Native = |_, _, context| {
            let message = "Constructor cannot be called".into();
            Err(errors::type_error("ERR_CONSTRUCT_CALL_INVALID", message, context))
        };
        let port = Interface::new("MessagePort", 0, refuse, context);
        let port = port.extending(&emitter_class(context)?);
        let inspect = crate::inspect::custom_key(context)?;
        let members = Members::of(&port.prototype, context)
            .method("postMessage", 0, post)
            .method("start", 0, |this, _, context| act(this, |port| port.start(context)))
            .method("ref", 0, |this, _, context| act(this, |port| port.set_ref(true, context)))
            .method("unref", 0, |this, _, context| act(this, |port| port.set_ref(false, context)))
            .method("hasRef", 0, |this, _, _| Ok(receiver(this)?.is_referenced().into()));
        let show = bind::function("[nodejs.util.inspect.custom]", 0, show, context);
        add_handlers(members).method("close", 1, close).hidden().keyed(inspect, show);
        let channel = Interface::new("MessageChannel", 0, construct, context);
        channel
            .prototype
            .delete_property_or_throw(boa_engine::JsSymbol::to_string_tag(), context)?;
        Ok(Classes { port, channel })
    })
}

/// A `MessagePort` for this end.
pub(crate) fn open(end: End, context: &mut Context) -> JsResult<JsObject> {
    Ok(Port::open(end, None, &classes(context)?.port, context).1.upcast())
}

fn construct(class: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(class) = class.as_object() else {
        let message = "Cannot call constructor without `new`".into();
        return Err(errors::type_error("ERR_CONSTRUCT_CALL_REQUIRED", message, context));
    };
    let prototype = hot!("prototype").get(&class, context)?.to_object(context)?;
    let [one, other] = End::pair().map(|end| open(end, context));
    let channel = Members::of(&bind::instance(&prototype, context), context);
    channel.value("port1", one?).value("port2", other?).into_result()
}

fn receiver(this: &JsValue) -> JsResult<Rc<Port>> {
    let port = Port::of(this).filter(|port| port.name.is_none());
    port.ok_or_else(|| JsNativeError::typ().with_message("Illegal invocation").into())
}

fn act(this: &JsValue, action: impl FnOnce(&Port)) -> JsResult<JsValue> {
    action(&*receiver(this)?);
    Ok(JsValue::undefined())
}

fn show(this: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    let Some(port) = Port::of(this) else { return Ok(this.clone()) };
    let (active, refed) = (port.queue().is_some(), port.is_referenced());
    Ok(js_string!(format!("MessagePort [EventTarget] {{ active: {active}, refed: {refed} }}"))
        .into())
}

/// What the arguments of `postMessage` send from this port, or from a `Worker`.
pub(crate) fn read_post(
    arguments: &[JsValue],
    port: Option<&Rc<Port>>,
    context: &mut Context,
) -> JsResult<Serialised> {
    let Some(value) = arguments.first() else {
        let message = "Not enough arguments to MessagePort.postMessage".into();
        return Err(errors::type_error("ERR_MISSING_ARGS", message, context));
    };
    let list = list_of_post(arguments.get_or_undefined(1), context)?;
    if list.ports.values().any(|listed| port.is_some_and(|port| Rc::ptr_eq(listed, port))) {
        return Err(refusal("Transfer list contains source port", context));
    }
    serialise(value, &list, context)
}

fn post(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let port = receiver(this)?;
    let form = read_post(arguments, Some(&port), context)?;
    let Some(peer) = port.peer() else { return Ok(JsValue::undefined()) };
    if form.ports.iter().any(|end| Arc::ptr_eq(&end.own, &peer)) {
        let lost = "The target port was posted to itself, and the communication channel was lost";
        crate::process::warn("Warning", lost, None, context)?;
    } else {
        peer.send(Envelope::Value(form), Contact::Send, context);
    }
    Ok(true.into())
}

fn close(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let port = receiver(this)?;
    if let Some(callback) = arguments.get_or_undefined(0).as_callable() {
        let listener = [js_string!("close").into(), callback.into()];
        bind::invoke(&this.to_object(context)?, js_string!("once"), &listener, context)?;
    }
    port.close(context);
    Ok(JsValue::undefined())
}

/// `receiveMessageOnPort`.
pub(super) fn receive_now(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let Some(port) = Port::of(arguments.get_or_undefined(0)) else {
        let message = "The \"port\" argument must be a MessagePort instance".into();
        return Err(errors::type_error("ERR_INVALID_ARG_TYPE", message, context));
    };
    let Some((value, _)) = port.take(context).transpose()? else { return Ok(JsValue::undefined()) };
    Members::new(context).value("message", value).into_result()
}
