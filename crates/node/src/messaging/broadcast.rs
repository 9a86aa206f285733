//! `BroadcastChannel`.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use boa_engine::{Context, JsArgs, JsNativeError, JsResult, JsValue, js_string};
use jsrun_host::State;
use jsrun_host::bind::{self, Members, errors, key};
use jsrun_world::threads::Contact;

use super::port::Port;
use super::queue::{End, Envelope, Queue};
use super::transfer::{List, exception};
use super::write::serialise;
use crate::event_target::interface::Interface;
use crate::event_target::{add_handlers, target};

/// The channels of each name, oldest first. A runtime shares them with its workers.
#[derive(Clone, Default)]
pub(crate) struct Stations(Arc<Mutex<Lists>>);

type Lists = HashMap<Vec<u16>, Vec<Arc<Queue>>>;

impl Stations {
    pub fn of(context: &mut Context) -> JsResult<Rc<Self>> {
        bind::local(context, |_| Ok(Self::default()))
    }

    fn lock(&self) -> MutexGuard<'_, Lists> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes a channel off its name's list.
    pub(super) fn leave(&self, port: &Port) {
        let (Some(name), Some(own)) = (port.name.as_ref().map(|it| it.to_vec()), port.queue())
        else {
            return;
        };
        let mut all = self.lock();
        if let Some(queues) = all.get_mut(&name) {
            queues.retain(|queue| !Arc::ptr_eq(queue, &own));
            if queues.is_empty() {
                all.remove(&name);
            }
        }
    }
}

pub(super) struct Class(pub Interface);

pub(super) fn class(context: &mut Context) -> JsResult<Rc<Class>> {
    bind::local(context, |context| {
        let class = Interface::new("BroadcastChannel", 1, construct, context)
            .extending(&*target::class(context)?);
        let inspect = crate::inspect::custom_key(context)?;
        let members = Members::of(&class.prototype, context)
            .getter("name", |this, context| {
                Ok(receiver(this, context)?.name.clone().unwrap_or_default().into())
            })
            .method("close", 0, |this, _, context| {
                let port = receiver(this, context)?;
                Stations::of(context)?.leave(&port);
                port.close(context);
                Ok(JsValue::undefined())
            })
            .method("postMessage", 1, post)
            .method("ref", 0, set_ref::<true>)
            .method("unref", 0, set_ref::<false>);
        let show = bind::function("[nodejs.util.inspect.custom]", 2, show, context);
        add_handlers(members).hidden().keyed(inspect, show);
        Ok(Class(class))
    })
}

fn construct(target: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(target) = target.as_object() else {
        let message = "Class constructor BroadcastChannel cannot be invoked without 'new'";
        return Err(JsNativeError::typ().with_message(message).into());
    };
    errors::require(&["name"], arguments, context)?;
    let (name, end) = (arguments[0].to_string(context)?, End::default());
    let prototype = target.get(key!("prototype"), context)?.to_object(context)?;
    State::of(context).meet(Contact::Broadcast);
    Stations::of(context)?.lock().entry(name.to_vec()).or_default().push(Arc::clone(&end.own));
    let (port, object) = Port::open(end, Some(name), &class(context)?.0, context);
    port.set_ref(true, context);
    port.start(context);
    let object = object.upcast();
    object.set_prototype(Some(prototype));
    Ok(object.into())
}

fn receiver(this: &JsValue, context: &mut Context) -> JsResult<Rc<Port>> {
    let port = Port::of(this).filter(|port| port.name.is_some());
    port.ok_or_else(|| errors::invalid_this("BroadcastChannel", context))
}

fn set_ref<const ON: bool>(
    this: &JsValue,
    _: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    receiver(this, context)?.set_ref(ON, context);
    Ok(this.clone())
}

fn post(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let port = receiver(this, context)?;
    errors::require(&["message"], arguments, context)?;
    let (Some(name), Some(own)) = (&port.name, port.queue().filter(|_| port.is_open())) else {
        return Err(exception("BroadcastChannel is closed.", "InvalidStateError", context));
    };
    let form = serialise(&arguments[0], &List::default(), context)?;
    State::of(context).meet(Contact::Broadcast);
    let queues = Stations::of(context)?.lock().get(&name.to_vec()).cloned().unwrap_or_default();
    for queue in queues.iter().filter(|queue| !Arc::ptr_eq(queue, &own)) {
        queue.send(Envelope::Value(form.duplicate()), Contact::Broadcast, context);
    }
    Ok(JsValue::undefined())
}

fn show(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let port = receiver(this, context)?;
    if arguments.get_or_undefined(0).as_number().is_some_and(|depth| depth < 0.0) {
        return Ok(js_string!("BroadcastChannel").into());
    }
    let fields = Members::new(context).value("name", port.name.clone().unwrap_or_default());
    let fields = fields.value("active", port.is_open()).finish().into();
    Ok(js_string!(format!("BroadcastChannel {}", bind::inspect(&fields, context)?)).into())
}
