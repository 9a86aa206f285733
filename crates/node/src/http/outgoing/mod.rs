//! The requests and responses that we send: their `head`, their `body`, and the `outbox` that
//! frames both and sends or keeps them.
//!
//! What packages read and replace, such as `_header`, `_implicitHeader` and `_hasBody`, is in the
//! message's properties under Node's names. Script may come back in at any call, so the rest is in cells.

mod body;
mod head;
mod outbox;
mod response;

use std::cell::Cell;
use std::ops::Deref;
use std::rc::Rc;

use boa_engine::{Context, Finalize, HotProperty, JsArgs, JsData, JsObject, JsResult, JsSymbol};
use boa_engine::{JsValue, Trace};
use boa_gc::{Gc, GcRefCell};
use jsrun_host::Callback;
use jsrun_host::bind::{self, Members, Name, Options, errors, hot};

use super::fields::Fields;
use super::flag;
use crate::events;
use crate::process::queue_tick;
use outbox::{Part, Piece};

/// A message and its private side, which does not point back, so that no cycle keeps it.
#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Outgoing {
    pub message: JsObject,
    outbox: Gc<Outbox>,
}

#[derive(Default, Trace, Finalize)]
pub(super) struct Outbox {
    /// The program's headers, once it has called `setHeader`.
    fields: GcRefCell<Option<Fields>>,
    /// An array of the names, in lower case, whose values share one line.
    pub unique_names: GcRefCell<Option<JsObject>>,
    /// The bits of the automatic headers that the program has removed.
    removed: Cell<u32>,
    /// The seconds and the most requests for an automatic `Keep-Alive` header.
    pub keep_alive: Cell<Option<(u64, u64)>>,
    /// Known if `end` has the whole body.
    body_length: Cell<Option<usize>>,
    trailers: GcRefCell<Vec<u8>>,
    /// The bytes of the body so far, counted only for `strictContentLength`.
    written: Cell<usize>,
    refuses_needless_body: Cell<bool>,
    /// Whether the connection must close after this message.
    pub is_last: Cell<bool>,
    /// Whether this response uses up `maxRequestsPerSocket`.
    exhausts: Cell<bool>,
    /// Whether the client waits for a `100 Continue` that it has not been sent.
    owes_continue: Cell<bool>,

    /// The wire that hears when all of the message is out.
    pub carrier: GcRefCell<Option<JsObject>>,
    /// What was written while the message had no socket, or while corked, to make one chunk.
    waiting: GcRefCell<Vec<Piece>>,
    waiting_size: Cell<usize>,
    high_water_mark: Cell<Option<f64>>,
    corks: Cell<u32>,
    needs_drain: Cell<bool>,
    end_callbacks: GcRefCell<Vec<JsObject>>,
    is_head_sent: Cell<bool>,
    is_flushed: Cell<bool>,
    is_closed: Cell<bool>,
}

/// The data of `message[OUTBOX]`.
#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
struct Data(Gc<Outbox>);

struct Class {
    key: JsSymbol,
    place: HotProperty,
    prototype: JsObject,
}

impl Deref for Outgoing {
    type Target = Outbox;

    fn deref(&self) -> &Outbox {
        &self.outbox
    }
}

fn outbox_of(value: &JsValue) -> Option<Gc<Outbox>> {
    Some(value.as_object()?.downcast_ref::<Data>()?.0.clone())
}

impl Outgoing {
    fn of(message: &JsValue, context: &mut Context) -> JsResult<Option<Self>> {
        let Some(message) = message.as_object() else { return Ok(None) };
        let outbox = outbox_of(&class(context)?.place.get(&message, context)?);
        Ok(outbox.map(|outbox| Self { message, outbox }))
    }

    pub fn expect(message: &JsValue, context: &mut Context) -> JsResult<Self> {
        Self::of(message, context)?.ok_or_else(|| errors::invalid_this("OutgoingMessage", context))
    }

    /// Whether a property of the message is truthy.
    fn is(&self, name: impl Name, context: &mut Context) -> JsResult<bool> {
        super::is(&self.message, name, context)
    }

    fn socket(&self, context: &mut Context) -> JsResult<Option<JsObject>> {
        Ok(hot!("socket").get(&self.message, context)?.into_object())
    }

    /// Runs `step` in a tick.
    pub fn soon(
        &self,
        context: &Context,
        step: impl Fn(&Self, &mut Context) -> JsResult<()> + 'static,
    ) {
        let it = self.clone();
        queue_tick(Callback::native(None, context, move |_, context| step(&it, context)), context);
    }
}

/// The body of a method, or of a function whose first argument is a message.
type Act<T> = fn(&Outgoing, &[JsValue], &mut Context) -> JsResult<T>;

/// Adds what acts on a message to a prototype, or to the module.
struct Surface<'a>(Members<'a>);

impl Surface<'_> {
    fn method(self, name: &str, length: usize, act: Act<JsValue>) -> Self {
        Self(self.0.closure(name, length, move |this, arguments, context| {
            act(&Outgoing::expect(this, context)?, arguments, context)
        }))
    }

    /// A method that gives nothing.
    fn action(self, name: &str, length: usize, act: Act<()>) -> Self {
        Self(self.0.closure(name, length, move |this, arguments, context| {
            act(&Outgoing::expect(this, context)?, arguments, context)?;
            Ok(JsValue::undefined())
        }))
    }

    /// A method that gives its message.
    fn chained(self, name: &str, length: usize, act: Act<()>) -> Self {
        Self(self.0.closure(name, length, move |this, arguments, context| {
            act(&Outgoing::expect(this, context)?, arguments, context).map(|()| this.clone())
        }))
    }

    /// It is undefined on the prototype itself.
    fn getter(self, name: &str, get: fn(&Outgoing, &mut Context) -> JsResult<JsValue>) -> Self {
        Self(self.0.getter(name, move |this, context| {
            Outgoing::of(this, context)?.map_or(Ok(JsValue::undefined()), |it| get(&it, context))
        }))
    }

    fn function(self, name: &str, act: Act<JsValue>) -> Self {
        Self(self.0.closure(name, 1, move |_, arguments, context| {
            let it = Outgoing::expect(arguments.get_or_undefined(0), context)?;
            act(&it, &arguments[1..], context)
        }))
    }
}

pub(super) fn add(exports: Members<'_>) -> Members<'_> {
    let exports = exports
        .lazy("OUTBOX", |context| Ok(class(context)?.key.clone().into()))
        .lazy("outgoingMembers", |context| {
            body::add(head::add(Surface(Members::new(context)))).0.into_result()
        })
        .lazy("responseMembers", |context| {
            response::add(Surface(Members::new(context))).0.into_result()
        })
        .method("initOutgoing", 2, init);
    let exports = Surface(exports)
        .function("seal", |it, arguments, context| {
            let start = arguments.get_or_undefined(0).to_string(context)?;
            let fields = arguments.get(1).map(|given| Fields::of(given, context)).transpose()?;
            it.seal(crate::buffer::Encoding::Latin1.encode(&start), fields, context).map(Into::into)
        })
        .function("sendInterim", |it, arguments, context| {
            let [head, done] = [0, 1].map(|at| arguments.get_or_undefined(at));
            let piece = Piece::new(head, &outbox::LATIN1.into(), Part::Interim, done.as_callable());
            it.send(piece, context).map(Into::into)
        })
        .function("open", |it, _, context| it.open(context).map(Into::into))
        .function("drain", |it, _, context| it.drain(context).map(Into::into))
        .function("close", |it, _, context| it.close(context).map(Into::into));
    exports.0
}

/// What the constructor does. The arguments are the message and its options.
fn init(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let message = arguments.get_or_undefined(0).to_object(context)?;
    let (options, outbox) = (Options::new(arguments.get_or_undefined(1)), Outbox::default());
    events::init(&message, &JsValue::undefined(), context)?;
    hot!("_header").set(&message, JsValue::null(), context)?;
    hot!("socket").set(&message, JsValue::null(), context)?;
    hot!("destroyed").set(&message, false, context)?;
    hot!("finished").set(&message, false, context)?;
    hot!("shouldKeepAlive").set(&message, true, context)?;
    outbox.high_water_mark.set(options.get(hot!("highWaterMark"), context)?.as_number());
    let refuses = options.is_true(hot!("rejectNonStandardBodyWrites"), context)?;
    outbox.refuses_needless_body.set(refuses);
    let class = class(context)?;
    let data = JsObject::new(context.root_shape(), class.prototype.clone(), Data(Gc::new(outbox)));
    class.place.set(&message, data.upcast(), context).map(|()| JsValue::undefined())
}

fn class(context: &mut Context) -> JsResult<Rc<Class>> {
    bind::local(context, |context| {
        let mut members = Members::new(context).hidden();
        members = flag(members, "isLast", outbox_of, |it| &it.is_last);
        members = flag(members, "exhausts", outbox_of, |it| &it.exhausts);
        members = flag(members, "owesContinue", outbox_of, |it| &it.owes_continue);
        members = flag(members, "isHeadSent", outbox_of, |it| &it.is_head_sent);
        members = slot(members, "carrier", |it| &it.carrier);
        members = slot(members, "uniqueHeaders", |it| &it.unique_names);
        let key = bind::symbol("outbox")?;
        Ok(Class { place: HotProperty::new(key.clone()), key, prototype: members.finish() })
    })
}

/// An accessor for an object that the outbox may have.
fn slot<'a>(
    members: Members<'a>,
    name: &str,
    cell: fn(&Outbox) -> &GcRefCell<Option<JsObject>>,
) -> Members<'a> {
    members.closure_accessor(
        name,
        move |this, _, _| {
            let object = outbox_of(this).and_then(|it| cell(&it).borrow().clone());
            Ok(object.map(Into::into).unwrap_or_default())
        },
        move |this, arguments, _| {
            if let Some(it) = outbox_of(this) {
                *cell(&it).borrow_mut() = arguments.get_or_undefined(0).as_object();
            }
            Ok(JsValue::undefined())
        },
    )
}
