//! Connecting, reading and writing.

use std::io;
use std::time::Duration;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};
use jsrun_host::bind::{Members, errors};
use jsrun_host::{Callback, State};
use jsrun_loop::{Id, Notice};
use jsrun_world::network::{Address, Connection, READ_SIZE, Received, Wants};

use super::handle::{Handle, News, Role, receiver};
use super::server::Accepted;
use super::status::shown_for;
use super::{address, describe, errno};
use crate::buffer::{self, ByteView, Encoding};

/// So many full reads in one poll phase, and then other sockets get their turn.
const READS_PER_POLL: u8 = 32;

/// A connection and what is under way on it.
pub(super) struct Link {
    pub connection: Box<dyn Connection>,
    /// The bytes that the socket has had no room for, and how many of them have gone out since.
    backlog: Vec<u8>,
    sent: usize,
    reading: bool,
    /// Whether reading was stopped, and whether each side has sent its last.
    paused: bool,
    ended: bool,
    peer_ended: bool,
    /// Full reads so far in this poll phase.
    reads: u8,
    /// The request that waits for the socket to be writable.
    request: Option<Request>,
}

#[derive(Clone, Copy)]
enum Request {
    Connect(Id),
    Write(Id),
}

impl Link {
    fn role(connection: Box<dyn Connection>, request: Option<Request>) -> Role {
        Role::Link(Self {
            connection,
            backlog: Vec::new(),
            sent: 0,
            reading: false,
            paused: false,
            ended: false,
            peer_ended: false,
            reads: 0,
            request,
        })
    }

    pub fn wants(&self) -> Wants {
        Wants { read: self.reading, write: self.request.is_some() }
    }

    /// Its state in words, unless it is simply open.
    pub fn condition(&self) -> Option<&'static str> {
        Some(match (self.request, self.ended, self.peer_ended) {
            (Some(Request::Connect(_)), ..) => "connecting",
            (Some(Request::Write(_)), ..) => "waiting to write",
            (None, true, true) => "closing",
            (None, false, true) => "ended by the peer",
            _ if self.paused => "paused",
            (None, true, false) => "waiting for the peer to end",
            (None, false, false) => return None,
        })
    }

    fn break_off(&mut self) {
        (self.ended, self.peer_ended) = (true, true);
    }

    /// Closes the connection. Its request never calls back.
    pub fn abandon(self, state: &State) {
        if let Some(Request::Connect(id) | Request::Write(id)) = self.request {
            state.event_loop.cancel_io(id);
        }
    }

    fn unsent(&self) -> usize {
        self.backlog.len() - self.sent
    }

    /// Sends what fits, and keeps the rest.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let has_turn = self.unsent() == 0 && !bytes.is_empty();
        let sent = if has_turn { self.connection.send(bytes)? } else { 0 };
        self.backlog.extend_from_slice(&bytes[sent..]);
        Ok(self.unsent())
    }

    /// Sends what now fits of the backlog. An error discards it.
    fn flush(&mut self) -> io::Result<()> {
        let sent = self.connection.send(&self.backlog[self.sent..]);
        self.sent += *sent.as_ref().unwrap_or(&self.unsent());
        if self.unsent() == 0 {
            (self.backlog, self.sent) = (Vec::new(), 0);
        }
        sent.map(drop)
    }

    /// Goes on with the request. If that ends it, its callback follows the handle's.
    fn on_writable(&mut self, state: &State) {
        let (id, outcome) = match self.request {
            Some(Request::Connect(id)) => (id, self.connection.outcome()),
            Some(Request::Write(id)) => (id, self.flush()),
            None => return,
        };
        if outcome.is_err() {
            self.break_off();
        }
        if self.unsent() == 0 {
            self.request = None;
            state.event_loop.notify_again(id, Notice::Message(Box::new(outcome)));
        }
    }

    /// Reads once, and if there may be more comes back for it after the checkpoint.
    fn on_readable(&mut self, handle: Id, state: &State) -> io::Result<Received> {
        let received = self.connection.read();
        let reads = std::mem::take(&mut self.reads) + 1;
        match &received {
            Ok(Received::Bytes(bytes)) if bytes.len() == READ_SIZE && reads < READS_PER_POLL => {
                self.reads = reads;
                state
                    .event_loop
                    .notify_again(handle, Notice::Readiness { readable: true, writable: false });
            }
            Ok(Received::End) => (self.reading, self.peer_ended) = (false, true),
            Err(_) => {
                self.reading = false;
                self.break_off();
            }
            Ok(_) => {}
        }
        received
    }
}

/// Does what the socket is ready for. The news is a Buffer, or null at the end.
pub(super) fn advance(
    handle: &JsObject<Handle>,
    ready: Wants,
    state: &State,
    context: &mut Context,
) -> JsResult<News> {
    let received = {
        let mut object = handle.borrow_mut();
        let handle = object.data_mut();
        let Role::Link(link) = &mut handle.role else { return Ok(Ok(None)) };
        let wanted = link.wants();
        // The system tells of a reset once, so the read must ask first or it would find a clean end.
        let received = match ready.read && link.reading {
            true => link.on_readable(handle.id, state),
            false => Ok(Received::Nothing),
        };
        if ready.write && received.is_ok() {
            link.on_writable(state);
        }
        let rearmed = link.connection.rearm();
        if link.wants() != wanted {
            handle.update(state);
        }
        rearmed.and(received)
    };
    Ok(match received {
        Ok(Received::Bytes(bytes)) => Ok(Some(buffer::from_bytes(&bytes, context)?)),
        Ok(Received::End) => Ok(Some(JsValue::null())),
        Ok(Received::Nothing) => Ok(None),
        Err(error) => Err(error),
    })
}

pub(super) fn add(members: Members<'_>) -> Members<'_> {
    members
        .method("connect", 5, connect)
        .method("adopt", 1, adopt)
        .method("setReading", 1, set_reading)
        .method("write", 1, write)
        .method("awaitFlush", 1, await_flush)
        .method("shutDown", 1, shut_down)
        .method("unsent", 0, |this, _, context| {
            Ok(on_link(this, context, |link| Ok(link.unsent()))?.unwrap_or(0).into())
        })
        .method("peerAddress", 0, |this, _, context| {
            let address = on_link(this, context, |link| Ok(link.connection.peer_address()))?;
            Ok(describe(address.ok().flatten(), context))
        })
        .method("isPrivate", 0, |this, _, context| {
            let is_private = on_link(this, context, |link| Ok(link.connection.is_private()))?;
            Ok(is_private.unwrap_or(false).into())
        })
        .method("resetOnClose", 0, |this, _, context| {
            Ok(errno(&on_link(this, context, |link| link.connection.reset_on_close())?))
        })
        .method("setNoDelay", 1, |this, arguments, context| {
            let no_delay = arguments.get_or_undefined(0).to_boolean();
            Ok(errno(&on_link(this, context, |link| link.connection.set_no_delay(no_delay))?))
        })
        .method("setTypeOfService", 1, |this, arguments, context| {
            let kind = arguments.get_or_undefined(0).to_uint8(context)?;
            Ok(errno(&on_link(this, context, |link| link.connection.set_type_of_service(kind))?))
        })
        .method("setKeepAlive", 2, |this, arguments, context| {
            let idle = Duration::from_secs(arguments.get_or_undefined(1).to_u32(context)?.into());
            let idle = arguments.get_or_undefined(0).to_boolean().then_some(idle);
            Ok(errno(&on_link(this, context, |link| link.connection.set_keep_alive(idle))?))
        })
}

/// Whatever `act` does, the peer may be another program, which must see the output that came first.
fn on_link<T>(
    this: &JsValue,
    context: &mut Context,
    act: impl FnOnce(&mut Link) -> io::Result<T>,
) -> JsResult<io::Result<T>> {
    State::of(context).flush()?;
    Ok(match &mut receiver(this, context)?.borrow_mut().data_mut().role {
        Role::Link(link) => act(link),
        _ => Err(io::Error::from_raw_os_error(jsrun_world::posix::EBADF)),
    })
}

fn change(
    this: &JsValue,
    context: &mut Context,
    change: impl FnOnce(&mut Link, &State),
) -> JsResult<JsValue> {
    let (handle, state) = (receiver(this, context)?, State::of(context));
    let mut object = handle.borrow_mut();
    if let Role::Link(link) = &mut object.data_mut().role {
        change(link, &state);
        object.data().update(&state);
    }
    Ok(JsValue::undefined())
}

/// Gives `function` the errno of a request's outcome.
fn on_outcome(function: JsObject, context: &Context) -> Callback {
    Callback::native(Some(function.clone()), context, move |notice, context| {
        let Some(Notice::Message(outcome)) = notice else { return Ok(()) };
        let status = outcome.downcast_ref::<io::Result<()>>().map(errno).unwrap_or_default();
        function.call(&JsValue::undefined(), &[status], context).map(drop)
    })
}

fn callback_argument(arguments: &[JsValue], context: &mut Context) -> JsResult<JsObject> {
    errors::expect_function("callback", arguments.get_or_undefined(0), context)
}

fn connect(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (handle, state) = (receiver(this, context)?, State::of(context));
    let function = callback_argument(arguments, context)?;
    let to = address(arguments.get_or_undefined(1), arguments.get_or_undefined(2), context)?;
    let from = match address(arguments.get_or_undefined(3), arguments.get_or_undefined(4), context)?
    {
        Ok(Address::Ip(from)) => Some(from),
        _ => None,
    };
    // The peer may be another program, which must see the output that came first.
    state.flush()?;
    let network = super::network(context)?;
    let port = arguments.get_or_undefined(2).as_number().map(|port| port as u16);
    handle.borrow_mut().data_mut().labels.port = port;
    let role = match to.and_then(|to| network.connect(&to, from)) {
        Ok(connection) => {
            let callback = on_outcome(function, context).listed_as(Some("ConnectWrap"));
            state.probe.queuing("connect", &callback, context);
            let request =
                state.event_loop.open_request("ConnectWrap", shown_for(callback, &handle));
            Link::role(connection, Some(Request::Connect(request)))
        }
        failure => {
            let callback = Callback::call(function, &[errno(&failure)], context);
            state.probe.queuing("connect", &callback, context);
            state.event_loop.defer(callback);
            Role::None
        }
    };
    handle.borrow_mut().data_mut().assume(role, &state);
    Ok(JsValue::undefined())
}

fn adopt(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let handle = receiver(this, context)?;
    let accepted = arguments.get_or_undefined(0).as_object();
    if let Some(connection) =
        accepted.and_then(|object| object.downcast_ref::<Accepted>()?.0.take())
    {
        handle.borrow_mut().data_mut().assume(Link::role(connection, None), &State::of(context));
    }
    Ok(JsValue::undefined())
}

fn set_reading(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let reading = arguments.get_or_undefined(0).to_boolean();
    change(this, context, |link, _| (link.reading, link.paused) = (reading, !reading))
}

/// Gives the number of bytes left unsent, or an errno.
fn write(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let given = arguments.get_or_undefined(0);
    let unsent = match given.as_string() {
        Some(text) => on_link(this, context, |link| link.write(&Encoding::Latin1.encode(&text)))?,
        None => {
            let bytes = ByteView::expect_uint8("bytes", given, context)?;
            on_link(this, context, |link| bytes.read(|bytes| link.write(bytes)))?
        }
    };
    Ok(unsent.as_ref().map_or_else(|_| errno(&unsent), |&unsent| unsent.into()))
}

fn await_flush(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let callback = on_outcome(callback_argument(arguments, context)?, context)
        .listed_as(Some("SimpleWriteWrap"));
    let callback = shown_for(callback, &receiver(this, context)?);
    State::of(context).probe.queuing("socket write", &callback, context);
    change(this, context, |link, state| {
        link.request.get_or_insert_with(|| {
            Request::Write(state.event_loop.open_request("SimpleWriteWrap", callback))
        });
    })
}

/// As in libuv, the peer is told in the pending phase.
fn shut_down(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (function, this) = (callback_argument(arguments, context)?, this.clone());
    let callback = Callback::native(Some(function.clone()), context, move |_, context| {
        let status = errno(&on_link(&this, context, |link| link.connection.shut_down())?);
        change(&this, context, |link, _| link.ended = true)?;
        function.call(&JsValue::undefined(), &[status], context).map(drop)
    });
    let state = State::of(context);
    state.probe.queuing("socket end", &callback, context);
    state.event_loop.defer(callback.listed_as(Some("SimpleShutdownWrap")));
    Ok(JsValue::undefined())
}
