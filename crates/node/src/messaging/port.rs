//! An end of a channel as a handle of the loop, and as the source of an event target's messages.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use jsrun_host::{Callback, State, Status, bind};
use jsrun_loop::Id;
use jsrun_world::threads::Contact;

use super::broadcast::Stations;
use super::line::Line;
use super::queue::{End, Envelope, Queue};
use super::read::deserialise;
use crate::event_target::event::{self, Event};
use crate::event_target::interface::{Interface, cast};
use crate::event_target::page::Page;
use crate::event_target::target::Target;
use crate::event_target::{Receiver, Receiving, deliver, message_event};

pub(crate) struct Port {
    /// Only a broadcast channel has one. Its listeners do not start or hold it.
    pub name: Option<JsString>,
    line: Line,
    handle: OnceCell<Id>,
    /// Until it begins to close.
    is_open: Cell<bool>,
    is_started: Cell<bool>,
    is_referenced: Cell<bool>,
    /// In the browser model, each task that is to deliver for it holds one, until it has run or is dropped.
    pub(super) ticket: Rc<()>,
}

/// The objects of a runtime's open ports.
#[derive(Default)]
struct Ports(RefCell<BTreeMap<Id, JsObject<Target>>>);

fn ports(context: &mut Context) -> Rc<Ports> {
    bind::local(context, |_| Ok(Ports::default())).unwrap_or_default()
}

/// Has the loop deliver what waits for one of this runtime's ports.
pub(super) fn ring(handle: Id, context: &Context) {
    if Page::of(context).is_none() {
        return State::of(context).event_loop.ring(handle);
    }
    let target =
        bind::existing::<Ports>(context).and_then(|it| it.0.borrow().get(&handle).cloned());
    if let Some(target) = target
        && let Some(port) = Port::of(&target.clone().upcast().into())
    {
        super::tasks::post(&port, &target, 1, context);
    }
}

/// Closes the ports of a runtime that runs nothing more, and gives the queues of their peers.
pub(crate) fn close_all(context: &mut Context) -> Vec<Arc<Queue>> {
    let mut peers = Vec::new();
    for target in ports(context).0.take().into_values() {
        let Some(port) = Port::of(&target.upcast().into()) else { continue };
        bind::existing::<Stations>(context).inspect(|stations| stations.leave(&port));
        peers.extend(port.line.detach().and_then(|end| end.peer.clone()));
    }
    peers
}

impl Port {
    /// Gives `end` an object of `class`, which stays until it closes.
    pub fn open(
        end: End,
        name: Option<JsString>,
        class: &Interface,
        context: &mut Context,
    ) -> (Rc<Self>, JsObject<Target>) {
        let state = State::of(context);
        let api = if name.is_some() { "BroadcastChannel" } else { "MessagePort" };
        let port = Rc::new(Self {
            name,
            line: Line::new(end),
            handle: OnceCell::new(),
            is_open: Cell::new(true),
            is_started: Cell::new(false),
            is_referenced: Cell::new(false),
            ticket: Rc::default(),
        });
        let target = Target::for_receiver(Receiver::new(port.clone()), context);
        let target = class.instance(target, context);
        let (delivering, counting, showing) = (port.clone(), port.clone(), port.clone());
        let object = target.clone();
        let callback =
            Callback::native(None, context, move |_, context| delivering.deliver(&object, context))
                .with_status(move || showing.status());
        state.probe.queuing(api, &callback, context);
        let handle =
            state.event_loop.open_port("MessagePort", move || counting.backlog(), callback);
        state.event_loop.set_io_ref(*port.handle.get_or_init(|| handle), false);
        ports(context).0.borrow_mut().insert(handle, target.clone());
        if port.line.attach(handle, &state) {
            ring(handle, context);
        }
        (port, target)
    }

    pub fn of(value: &JsValue) -> Option<Rc<Self>> {
        let target = cast::<Target>(value)?;
        let source: Rc<dyn Any> = target.borrow().data().receiver.as_ref()?.source.clone();
        source.downcast().ok()
    }

    fn handle(&self) -> Id {
        *self.handle.get().expect("a port gets its handle as it opens")
    }

    pub fn is_open(&self) -> bool {
        self.is_open.get()
    }

    pub fn is_referenced(&self) -> bool {
        self.is_referenced.get()
    }

    pub fn queue(&self) -> Option<Arc<Queue>> {
        self.line.queue()
    }

    /// Where its messages go, until it begins to close.
    pub fn peer(&self) -> Option<Arc<Queue>> {
        self.line.peer().filter(|_| self.is_open())
    }

    pub fn set_ref(&self, referenced: bool, context: &Context) {
        self.is_referenced.set(referenced);
        // A page has no other thread that could send, so a port with no task has nothing to wait for.
        let waits = referenced && Page::of(context).is_none();
        State::of(context).event_loop.set_io_ref(self.handle(), waits);
    }

    pub fn start(&self, context: &Context) {
        self.is_started.set(true);
        if self.backlog() > 0 {
            ring(self.handle(), context);
        }
    }

    fn status(&self) -> Option<Status> {
        let name = self.name.as_ref()?.to_std_string_lossy();
        Some(Status::new(format!("'{name}'"), "listening"))
    }

    /// How many envelopes it could deliver. A close needs no listener, but waits its turn.
    pub(super) fn backlog(&self) -> usize {
        if self.is_started.get() { self.line.backlog() } else { self.line.is_closing().into() }
    }

    /// The next message, whether or not the port has started.
    pub fn take(&self, context: &mut Context) -> Option<JsResult<(JsValue, Vec<JsObject>)>> {
        match self.line.take(self.handle(), context)? {
            Envelope::Value(form) => return Some(deserialise(form, context)),
            Envelope::Close => self.close(context),
            Envelope::Report(_) => {}
        }
        None
    }

    pub(super) fn deliver(&self, target: &JsObject<Target>, context: &mut Context) -> JsResult<()> {
        let (name, value, ports) = match self.take(context) {
            None => return Ok(()),
            // Unlike a port, a broadcast channel is deaf as soon as it is closed.
            Some(_) if self.name.is_some() && !self.is_open() => return Ok(()),
            Some(Ok((value, ports))) => (js_string!("message"), value, ports),
            Some(Err(error)) => (js_string!("messageerror"), error.into_opaque(context)?, vec![]),
        };
        let event = |context: &mut _| message_event::of(name.clone(), &value, &ports, context);
        deliver(target, &name, &value, event, context)
    }

    /// Begins to close. The peer hears of it in the close phase.
    pub fn close(&self, context: &mut Context) {
        let Some(target) = ports(context).0.borrow_mut().remove(&self.handle()) else { return };
        self.is_open.set(false);
        let callback = Callback::native(None, context, move |_, context| {
            let object = JsValue::from(target.clone().upcast());
            Self::of(&object).inspect(|port| port.hang_up(context));
            let event = Event::new(js_string!("close"), context);
            let event = event::classes(context)?.event.instance(event, context);
            let value = event.clone().upcast().into();
            deliver(&target, &js_string!("close"), &value, |_| Ok(event.clone()), context)
        });
        let state = State::of(context);
        state.probe.queuing("close", &callback, context);
        state.event_loop.close_port(self.handle(), callback);
    }

    fn hang_up(&self, context: &Context) {
        self.is_referenced.set(false);
        if let Some(peer) = self.line.detach().and_then(|mut end| end.peer.take()) {
            peer.send(Envelope::Close, Contact::Send, context);
        }
    }

    /// Closes, and gives up its end with the messages that wait there.
    pub fn detach(&self, context: &mut Context) -> Option<End> {
        self.close(context);
        self.line.detach()
    }
}

impl Receiving for Port {
    fn gain_handler(&self, context: &Context) {
        self.start(context);
    }

    fn set_heard(&self, is_heard: bool, context: &Context) {
        if self.name.is_none() && Page::of(context).is_none() {
            self.set_ref(is_heard, context);
            if is_heard { self.start(context) } else { self.is_started.set(false) }
        }
    }
}
