//! What all threads of one program share, and the requests by which any reaches any other.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use boa_engine::{Context, JsArgs, JsResult, JsValue};
use jsrun_host::{Callback, State, bind};
use jsrun_world::threads::Contact;

use crate::atomics::Waiters;
use crate::fs::Descriptors;
use crate::messaging::{self, End, Envelope, Line, Queue, Stations};

#[derive(Clone)]
pub(super) struct Family {
    register: Arc<Mutex<Register>>,
    stations: Stations,
    waiters: Waiters,
    pub descriptors: Descriptors,
}

#[derive(Default)]
struct Register {
    last_thread: u32,
    /// Where each running thread takes requests.
    queues: HashMap<u32, Arc<Queue>>,
}

impl Family {
    /// A main thread founds it as it starts its first worker.
    pub fn of(context: &mut Context) -> JsResult<Rc<Self>> {
        bind::local(context, |context| {
            let stations = Stations::clone(&*Stations::of(context)?);
            let waiters = Waiters::clone(&*Waiters::of(context)?);
            let descriptors = Descriptors::clone(&*Descriptors::of(context)?);
            let family = Self { register: Arc::default(), stations, waiters, descriptors };
            let end = End::default();
            family.lock().queues.insert(0, Arc::clone(&end.own));
            serve(end, context);
            Ok(family)
        })
    }

    /// Makes a new runtime a member.
    pub fn install(self, requests: End, context: &mut Context) {
        context.insert_data(Rc::new(self.stations.clone()));
        context.insert_data(Rc::new(self.waiters.clone()));
        context.insert_data(Rc::new(self.descriptors.clone()));
        context.insert_data(Rc::new(self));
        serve(requests, context);
    }

    fn lock(&self) -> MutexGuard<'_, Register> {
        self.register.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The number of a new thread, and the end at which it takes requests.
    pub fn enrol(&self) -> (u32, End) {
        let (mut register, end) = (self.lock(), End::default());
        register.last_thread += 1;
        let thread = register.last_thread;
        register.queues.insert(thread, Arc::clone(&end.own));
        (thread, end)
    }

    pub fn strike(&self, thread: u32) {
        self.lock().queues.remove(&thread);
    }

    /// Sends a request to a thread. If that is not running, what it transfers is closed.
    pub fn ask(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let thread = arguments.get_or_undefined(0).as_i32().and_then(|it| u32::try_from(it).ok());
        let list = messaging::list_of_post(arguments.get_or_undefined(2), context)?;
        let form = messaging::serialise(arguments.get_or_undefined(1), &list, context)?;
        let queue = bind::existing::<Self>(context)
            .and_then(|family| family.lock().queues.get(&thread?).cloned());
        if let Some(queue) = queue {
            queue.send(Envelope::Value(form), Contact::Broadcast, context);
        }
        Ok(JsValue::undefined())
    }
}

/// Has the loop take requests while anything else keeps it alive.
fn serve(end: End, context: &mut Context) {
    let (state, line) = (State::of(context), Rc::new(Line::new(end)));
    let (taking, counting) = (Rc::clone(&line), Rc::clone(&line));
    let callback = Callback::native(None, context, move |_, context| {
        let envelope = State::of(context).running.get().and_then(|id| taking.take(id, context));
        let Some(Envelope::Value(form)) = envelope else { return Ok(()) };
        let (request, _) = messaging::deserialise(form, context)?;
        crate::call_export("internal/worker_threads/requests", "serve", &[request], context)
            .map(drop)
    });
    state.probe.queuing("inbox for other threads", &callback, context);
    let handle = state.event_loop.open_port("MessagePort", move || counting.backlog(), callback);
    state.event_loop.set_io_ref(handle, false);
    if line.attach(handle, &state) {
        state.event_loop.ring(handle);
    }
}
