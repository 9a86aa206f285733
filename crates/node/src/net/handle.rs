//! A socket's place in the loop, from before it connects or listens until it is closed.

use std::io;
use std::rc::Rc;

use boa_engine::{Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsValue, Trace};
use jsrun_host::bind::{self, Members, errors};
use jsrun_host::{Callback, State};
use jsrun_loop::{Id, Notice};
use jsrun_world::network::{Listener, Wants};
use jsrun_world::posix::{Descriptor, EBADF};

use super::connection::{self, Link};
use super::status::{self, Labels};
use super::{describe, errno, server};

/// What `process.getActiveResourcesInfo` calls each kind.
const LABELS: [&str; 3] = ["TCPSocketWrap", "TCPServerWrap", "PipeWrap"];

#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Handle {
    /// The script's socket or server, which is the `this` of `listener`.
    owner: JsValue,
    listener: JsObject,
    pub labels: Labels,
    #[unsafe_ignore_trace]
    pub id: Id,
    #[unsafe_ignore_trace]
    pub role: Role,
    /// Whether the loop is calling `listener`.
    is_reporting: bool,
}

pub(super) enum Role {
    /// Not yet in use, or closed.
    None,
    Server(Box<dyn Listener>),
    Link(Link),
}

/// The loop's hold on a handle. A runtime that is dropped closes its sockets through this, without
/// waiting for the collector.
struct Held(JsObject<Handle>);

impl Drop for Held {
    fn drop(&mut self) {
        if let Ok(mut object) = self.0.try_borrow_mut() {
            object.data_mut().role = Role::None;
        }
    }
}

struct Prototype(JsObject);

/// Asks for a call of the listener with no news.
struct Encore;

pub(super) fn open(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let is_adopting = arguments.get_or_undefined(3).to_boolean();
    if !is_adopting {
        super::network(context)?;
    }
    let label = arguments.get_or_undefined(0).as_string().unwrap_or_default();
    let label = LABELS.into_iter().find(|&known| label == known).unwrap_or(LABELS[0]);
    let listener = errors::expect_function("listener", arguments.get_or_undefined(2), context)?;
    let owner = arguments.get_or_undefined(1).clone();
    let data = Handle {
        owner,
        listener,
        labels: Labels::default(),
        id: Id(0),
        role: Role::None,
        is_reporting: false,
    };
    let prototype = prototype(context)?.0.clone();
    let handle = JsObject::new(context.root_shape(), prototype, data);
    let notified = Held(handle.clone());
    let callback = Callback::native(None, context, move |notice, context| {
        notice.map_or(Ok(()), |notice| notified.on_notice(notice, context))
    });
    let state = State::of(context);
    let api = match label {
        "TCPServerWrap" => "server",
        "PipeWrap" if is_adopting => "pipe",
        _ => "socket",
    };
    state.probe.queuing(api, &callback, context);
    let id = state.event_loop.open_handle(label, status::shown_for(callback, &handle));
    state.event_loop.set_handle_active(id, false);
    handle.borrow_mut().data_mut().id = id;
    Ok(handle.upcast().into())
}

impl Held {
    fn on_notice(&self, notice: Notice, context: &mut Context) -> JsResult<()> {
        let (handle, state) = (&self.0, State::of(context));
        let is_server = matches!(handle.borrow().data().role, Role::Server(_));
        let news = match notice {
            Notice::Readiness { .. } if is_server => Ok(server::accept(handle, context)),
            Notice::Readiness { readable, writable } => connection::advance(
                handle,
                Wants { read: readable, write: writable },
                &state,
                context,
            ),
            Notice::Message(message) if message.is::<Encore>() => {
                Ok(Ok(Some(JsValue::undefined())))
            }
            Notice::Message(error) => {
                error.downcast().map_or(Ok(Ok(None)), |error| Ok(Err(*error)))
            }
        }?;
        let status = errno(&news);
        let Some(value) = news.unwrap_or(Some(JsValue::undefined())) else { return Ok(()) };
        let (owner, listener) = {
            let object = handle.borrow();
            (object.data().owner.clone(), object.data().listener.clone())
        };
        handle.borrow_mut().data_mut().is_reporting = true;
        let outcome = listener.call(&owner, &[status, value], context);
        handle.borrow_mut().data_mut().is_reporting = false;
        outcome.map(drop)
    }
}

/// What a handle has for its listener, if anything.
pub(super) type News = io::Result<Option<JsValue>>;

impl Handle {
    /// Tells the poll and the loop what the handle now waits for.
    pub fn update(&self, state: &State) {
        let wants = match &self.role {
            Role::None => return,
            Role::Server(listener) => {
                let wants = Wants { read: true, write: false };
                listener.watch(self.id, wants);
                wants
            }
            Role::Link(link) => {
                link.connection.watch(self.id, link.wants());
                link.wants()
            }
        };
        state.event_loop.set_handle_active(self.id, wants.read);
        self.report(state);
    }

    /// Closes the socket that it has, if any, for another. A request under way never calls back.
    pub fn assume(&mut self, role: Role, state: &State) {
        if let Role::Link(former) = std::mem::replace(&mut self.role, role) {
            former.abandon(state);
        }
        self.update(state);
    }
}

pub(super) fn receiver(this: &JsValue, context: &mut Context) -> JsResult<JsObject<Handle>> {
    let handle = this.as_object().and_then(|object| object.downcast().ok());
    handle.ok_or_else(|| errors::invalid_this("socket handle", context))
}

/// A descriptor of a handle's socket, for a child process, unless the socket is simulated.
pub(crate) fn copy_descriptor(handle: &JsValue) -> Option<io::Result<Descriptor>> {
    let object = handle.as_object();
    let handle = object.as_ref().and_then(JsObject::downcast_ref::<Handle>);
    match handle.as_ref().map(|handle| &handle.role) {
        Some(Role::Server(listener)) => Some(listener.descriptor()?.try_clone_to_owned()),
        Some(Role::Link(link)) => Some(link.connection.descriptor()?.try_clone_to_owned()),
        _ => Some(Err(io::Error::from_raw_os_error(EBADF))),
    }
}

fn set_ref(this: &JsValue, referenced: bool, context: &mut Context) -> JsResult<JsValue> {
    let handle = receiver(this, context)?;
    let object = handle.borrow();
    if let Role::Link(link) = &object.data().role {
        link.connection.set_referenced(referenced);
    }
    State::of(context).event_loop.set_io_ref(object.data().id, referenced);
    Ok(JsValue::undefined())
}

fn encore(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let handle = receiver(this, context)?;
    let Handle { id, is_reporting, .. } = *handle.borrow().data();
    if is_reporting {
        State::of(context).event_loop.notify_again(id, Notice::Message(Box::new(Encore)));
    }
    Ok(is_reporting.into())
}

fn local_address(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let address = match &receiver(this, context)?.borrow().data().role {
        Role::None => None,
        Role::Server(listener) => listener.local_address(),
        Role::Link(link) => link.connection.local_address(),
    };
    Ok(describe(address, context))
}

fn close(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (handle, state) = (receiver(this, context)?, State::of(context));
    let id = handle.borrow().data().id;
    state.flush()?;
    handle.borrow_mut().data_mut().assume(Role::None, &state);
    let callback = match arguments.get_or_undefined(0).as_callable() {
        Some(function) => Callback::call(function, &[], context),
        // Closing takes an iteration of the loop all the same, which `beforeExit` shows.
        None => Callback::native(None, context, |_, _| Ok(())),
    };
    state.probe.queuing("close", &callback, context);
    state.event_loop.close_handle(id, callback);
    Ok(JsValue::undefined())
}

fn prototype(context: &mut Context) -> JsResult<Rc<Prototype>> {
    bind::local(context, |context| {
        let members = Members::new(context)
            .hidden()
            .method("ref", 0, |this, _, context| set_ref(this, true, context))
            .method("unref", 0, |this, _, context| set_ref(this, false, context))
            .method("localAddress", 0, local_address)
            .method("encore", 0, encore)
            .method("listen", 5, server::listen)
            .method("close", 1, close);
        Ok(Prototype(status::add(connection::add(members)).finish()))
    })
}
