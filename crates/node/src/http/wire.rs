//! The reading side of a connection, which server and client share. It turns bytes into incoming
//! messages, and pauses the socket while their reader lags. `wire.js` extends it.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use boa_engine::{Context, Finalize, HotProperty, JsArgs, JsData, JsObject, JsResult, JsSymbol};
use boa_engine::{JsString, JsValue, Trace, js_string};
use boa_gc::{Gc, GcRefCell};
use jsrun_host::Callback;
use jsrun_host::bind::{self, Members, Name, call_method, errors, hot, key};

use super::framing::{Decoder, Event, Fault, Field, Head, METHODS, Role, Rules, Start};
use super::session::{self, Session};
use super::{flag, is, latin1};
use crate::buffer::{self, ByteView};
use crate::process::queue_tick;

#[derive(Clone)]
pub(super) struct Wire {
    pub object: JsObject,
    parts: Gc<Parts>,
}

#[derive(Trace, Finalize)]
pub(super) struct Parts {
    pub socket: JsObject,
    /// The server or request that has the options.
    pub owner: JsObject,
    /// The class of its messages.
    kind: JsObject,
    /// A client has none, and hears of each event through a method of the object.
    pub session: Option<Session>,
    #[unsafe_ignore_trace]
    decoder: RefCell<Decoder>,
    /// The message whose body is coming in.
    message: GcRefCell<Option<JsObject>>,
    /// The last bytes read, while some are not yet decoded.
    packet: GcRefCell<JsValue>,
    is_decoding: Cell<bool>,
    pub is_stopped: Cell<bool>,
    /// The two reasons to pause the socket: a message's buffer, and the session's own.
    is_full: Cell<bool>,
    pub is_held: Cell<bool>,
}

#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
struct Data(Gc<Parts>);

/// The key under which a message has the wire that still has some of it to deliver.
struct Source(JsSymbol, HotProperty);

fn source(context: &mut Context) -> JsResult<Rc<Source>> {
    bind::local(context, |_| {
        let key = bind::symbol("source")?;
        Ok(Source(key.clone(), HotProperty::new(key)))
    })
}

impl Deref for Wire {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.parts
    }
}

fn parts_of(this: &JsValue) -> Option<Gc<Parts>> {
    Some(this.as_object()?.downcast_ref::<Data>()?.0.clone())
}

/// Lets the rest of a body go by unseen.
pub(super) fn discard(message: &JsObject, context: &mut Context) -> JsResult<()> {
    call_method(message, hot!("removeAllListeners"), &[js_string!("data").into()], context)?;
    call_method(message, hot!("resume"), &[], context)?;
    call_method(message, hot!("read"), &[0.into()], context).map(drop)
}

pub(super) fn raw(fields: &[Field], context: &mut Context) -> JsValue {
    let mut texts = Vec::with_capacity(2 * fields.len());
    texts.extend(fields.iter().flat_map(|field| [latin1(&field.name), latin1(&field.value)]));
    bind::array(texts, context)
}

fn describe(message: &JsObject, head: &Head, context: &mut Context) -> JsResult<()> {
    let version = if head.minor_version == 0 { js_string!("1.0") } else { js_string!("1.1") };
    hot!("httpVersionMajor").set(message, 1, context)?;
    hot!("httpVersionMinor").set(message, head.minor_version, context)?;
    hot!("httpVersion").set(message, version, context)?;
    hot!("rawHeaders").set(message, raw(&head.fields, context), context)?;
    hot!("upgrade").set(message, head.upgrades, context)?;
    match &head.start {
        Start::Request { method, target } => {
            hot!("method").set(message, latin1(method.as_bytes()), context)?;
            hot!("url").set(message, latin1(target), context)
        }
        Start::Response { status, reason } => {
            hot!("statusCode").set(message, *status, context)?;
            hot!("statusMessage").set(message, latin1(reason), context)
        }
    }
}

impl Wire {
    pub fn expect(this: &JsValue, context: &mut Context) -> JsResult<Self> {
        let wire =
            this.as_object().zip(parts_of(this)).map(|(object, parts)| Self { object, parts });
        wire.ok_or_else(|| errors::invalid_this("Wire", context))
    }

    fn has_unread(&self) -> bool {
        !self.decoder.borrow().unread().is_empty()
    }

    pub fn is_mid_message(&self) -> bool {
        self.message.borrow().is_some() || self.has_unread()
    }

    fn receive(&self, chunk: &JsValue, context: &mut Context) -> JsResult<()> {
        let packet = match chunk.as_string() {
            Some(text) => {
                let encoding = key!("readableEncoding").get(&self.socket, context)?;
                buffer::from_text(&text, &encoding, context)?.0
            }
            None => chunk.clone(),
        };
        let bytes = ByteView::expect_uint8("chunk", &packet, context)?;
        bytes.read(|bytes| self.decoder.borrow_mut().push(bytes));
        *self.packet.borrow_mut() = packet;
        self.decode(context)
    }

    /// Reports all that the bytes so far hold. A listener may bring more, which wait their turn.
    fn decode(&self, context: &mut Context) -> JsResult<()> {
        if self.is_decoding.replace(true) {
            return Ok(());
        }
        let mut outcome = Ok(true);
        while matches!(outcome, Ok(true)) && !self.is_stopped.get() {
            outcome = self.step(context);
        }
        self.is_decoding.set(false);
        if outcome.is_err() {
            // The program may survive a listener's exception.
            let wire = self.clone();
            queue_tick(
                Callback::native(None, context, move |_, context| wire.decode(context)),
                context,
            );
        } else if let Some(session) = &self.session {
            session.after_read(self, context);
        }
        outcome.map(drop)
    }

    /// Reports one event, and says whether to go on.
    fn step(&self, context: &mut Context) -> JsResult<bool> {
        let mut decoder = self.decoder.borrow_mut();
        match decoder.next_event() {
            Ok(Some(Event::Head(head))) => {
                drop(decoder);
                self.on_head(&head, context).map(|()| true)
            }
            Ok(Some(Event::Body(bytes))) => {
                let chunk = buffer::from_bytes(bytes, context)?;
                drop(decoder);
                self.on_body(chunk, context)
            }
            Ok(Some(Event::End(trailers))) => {
                drop(decoder);
                self.on_end(&trailers, context).map(|()| true)
            }
            Ok(None) => {
                *self.packet.borrow_mut() = JsValue::undefined();
                Ok(false)
            }
            Err(fault) => {
                drop(decoder);
                self.on_fault(fault, context).map(|()| false)
            }
        }
    }

    fn on_head(&self, head: &Head, context: &mut Context) -> JsResult<()> {
        let message = self.kind.construct(&[self.socket.clone().into()], None, context)?;
        *self.message.borrow_mut() = Some(message.clone());
        source(context)?.1.set(&message, self.object.clone(), context)?;
        let joins = hot!("joinDuplicateHeaders").get(&self.owner, context)?;
        hot!("joinDuplicateHeaders").set(&message, joins, context)?;
        describe(&message, head, context)?;
        match &self.session {
            Some(session) => session.on_head(self, &message, head, context),
            None => {
                let arguments = [message.into(), head.persists.into()];
                call_method(&self.object, hot!("onHead"), &arguments, context).map(drop)
            }
        }
    }

    fn on_body(&self, chunk: JsValue, context: &mut Context) -> JsResult<bool> {
        let Some(message) = self.message.borrow().clone() else { return Ok(true) };
        if !is(&message, hot!("destroyed"), context)?
            && !call_method(&message, hot!("push"), &[chunk], context)?.to_boolean()
        {
            self.set_full(true, context)?;
        }
        Ok(self.session.is_none()
            || call_method(&self.object, hot!("afterBody"), &[], context)?.to_boolean())
    }

    fn on_end(&self, trailers: &[Field], context: &mut Context) -> JsResult<()> {
        let Some(message) = self.message.borrow_mut().take() else { return Ok(()) };
        if !trailers.is_empty() {
            hot!("rawTrailers").set(&message, raw(trailers, context), context)?;
        }
        source(context)?.1.set(&message, JsValue::null(), context)?;
        hot!("complete").set(&message, true, context)?;
        call_method(&message, hot!("push"), &[JsValue::null()], context)?;
        self.set_full(false, context)?;
        if let Some(session) = &self.session {
            session.lift_deadline();
        }
        if is(&message, hot!("upgrade"), context)? {
            call_method(&self.object, key!("onUpgrade"), &[message.into()], context)?;
        }
        Ok(())
    }

    fn on_fault(&self, fault: Fault, context: &mut Context) -> JsResult<()> {
        let ((code, reason), unexamined) = (fault.describe(), self.decoder.borrow().unexamined());
        let packet = std::mem::take(&mut *self.packet.borrow_mut());
        let [code, reason] = [code, reason].map(|text| JsString::from(text).into());
        self.is_stopped.set(true);
        let arguments = [code, reason, packet, unexamined.into()];
        call_method(&self.object, key!("reportFault"), &arguments, context).map(drop)
    }

    fn set_full(&self, is_full: bool, context: &mut Context) -> JsResult<()> {
        if self.is_full.replace(is_full) == is_full { Ok(()) } else { self.regulate(context) }
    }

    pub fn regulate(&self, context: &mut Context) -> JsResult<()> {
        let method =
            if self.is_full.get() || self.is_held.get() { key!("pause") } else { key!("resume") };
        call_method(&self.socket, method, &[], context).map(drop)
    }

    /// Tells views what the socket is busy with: a method, a path and a state, or nothing.
    pub fn show(&self, what: &[JsValue], context: &mut Context) -> JsResult<()> {
        let handle = hot!("_handle").get(&self.socket, context)?;
        let Some(object) = handle.as_object() else { return Ok(()) };
        let show = hot!("showRequest").get(&object, context)?.as_callable();
        show.map_or(Ok(()), |show| show.call_for_effect(&handle, what, context))
    }
}

pub(super) fn add(exports: Members<'_>) -> Members<'_> {
    exports
        .lazy("SOURCE", |context| Ok(source(context)?.0.clone().into()))
        .lazy("Reader", class)
        .method("discard", 1, |_, arguments, context| {
            discard(&arguments.get_or_undefined(0).to_object(context)?, context).map(Into::into)
        })
}

fn construct(class: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let [socket, owner, kind, side, size, count, is_lenient] =
        std::array::from_fn(|at| arguments.get_or_undefined(at));
    let (role, session) = match side.as_string() {
        Some(method) => {
            let asked = METHODS.into_iter().find(|&known| method == known).unwrap_or("GET");
            (Role::Client { asked }, None)
        }
        None => (Role::Server, Some(Session::new(&side.to_object(context)?, context)?)),
    };
    let decoder = Decoder::new(Rules {
        role,
        max_head_size: size.to_number(context)? as usize,
        max_fields: count.to_number(context)? as usize,
        is_lenient: is_lenient.to_boolean(),
    });
    let parts = Parts {
        socket: socket.to_object(context)?,
        owner: owner.to_object(context)?,
        kind: kind.to_object(context)?,
        session,
        decoder: RefCell::new(decoder),
        message: GcRefCell::default(),
        packet: GcRefCell::default(),
        is_decoding: Cell::default(),
        is_stopped: Cell::default(),
        is_full: Cell::default(),
        is_held: Cell::default(),
    };
    let prototype = hot!("prototype").get(&class.to_object(context)?, context)?.as_object();
    Ok(JsObject::new(context.root_shape(), prototype, Data(Gc::new(parts))).upcast().into())
}

fn class(context: &mut Context) -> JsResult<JsValue> {
    let (class, prototype) = bind::class("Reader", 7, construct, context);
    let mut members = Members::of(&prototype, context)
        .hidden()
        .frameless()
        .method("receive", 1, |this, arguments, context| {
            Wire::expect(this, context)?
                .receive(arguments.get_or_undefined(0), context)
                .map(Into::into)
        })
        .method("receiveEnd", 0, |this, _, context| {
            let wire = Wire::expect(this, context)?;
            wire.decoder.borrow_mut().finish();
            wire.decode(context).map(Into::into)
        })
        .method("decode", 0, |this, _, context| {
            Wire::expect(this, context)?.decode(context).map(Into::into)
        })
        .method("setFull", 1, |this, arguments, context| {
            let is_full = arguments.get_or_undefined(0).to_boolean();
            Wire::expect(this, context)?.set_full(is_full, context).map(Into::into)
        })
        .method("show", 3, |this, arguments, context| {
            Wire::expect(this, context)?.show(arguments, context).map(Into::into)
        })
        .method("unread", 0, |this, _, context| {
            let bytes = Wire::expect(this, context)?.decoder.borrow().unread().to_vec();
            buffer::from_bytes(&bytes, context)
        })
        .getter("hasUnread", |this, context| Ok(Wire::expect(this, context)?.has_unread().into()))
        .getter("message", |this, context| {
            let message = Wire::expect(this, context)?.message.borrow().clone();
            Ok(message.map_or(JsValue::null(), Into::into))
        });
    members = flag(members, "isStopped", parts_of, |it| &it.is_stopped);
    members = flag(members, "isFull", parts_of, |it| &it.is_full);
    session::add(members);
    Ok(class.into())
}
