//! The framing decoder as an object, whose events JavaScript pulls one by one.

use std::rc::Rc;

use boa_engine::{Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsString, JsValue, Trace};
use boa_engine::{JsNativeError, js_string};
use jsrun_host::bind::{self, Members, errors, hot};

use super::framing::{Decoder, Event, Extent, Fault, Field, Head, METHODS, Role, Rules, Start};
use super::latin1;
use crate::buffer::{self, ByteView};

/// What `next` gives, but for a piece of a body. `wire.js` has the same numbers.
enum Signal {
    Starved,
    Head,
    End,
    Fault,
}

/// The bits that `describe` gives.
const PERSISTS: u8 = 1;
const HAS_HOST: u8 = 2;
const EXPECTS: u8 = 4;
const HAS_BODY: u8 = 8;

#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
struct Data(#[unsafe_ignore_trace] Box<Reading>);

/// A decoder, and what its last signal was about.
struct Reading {
    decoder: Decoder,
    head: Option<Head>,
    trailers: Vec<Field>,
    fault: Option<Fault>,
}

struct Prototype(JsObject);

pub(super) fn create(
    _: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let role = arguments.get_or_undefined(0).as_string().map_or(Role::Server, |method| {
        Role::Client { asked: METHODS.into_iter().find(|&known| method == known).unwrap_or("GET") }
    });
    let decoder = Decoder::new(Rules {
        role,
        max_head_size: arguments.get_or_undefined(1).to_number(context)? as usize,
        max_fields: arguments.get_or_undefined(2).to_number(context)? as usize,
        is_lenient: arguments.get_or_undefined(3).to_boolean(),
    });
    let data = Data(Box::new(Reading { decoder, head: None, trailers: Vec::new(), fault: None }));
    let prototype = prototype(context)?.0.clone();
    Ok(JsObject::new(context.root_shape(), prototype, data).upcast().into())
}

/// `act` must run no script.
fn with<T>(this: &JsValue, act: impl FnOnce(&mut Reading) -> T) -> JsResult<T> {
    let outcome = this.as_object().and_then(|it| Some(act(&mut it.downcast_mut::<Data>()?.0)));
    outcome.ok_or_else(|| JsNativeError::typ().with_message("not an HTTP decoder").into())
}

fn push(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let bytes = ByteView::expect_uint8("chunk", arguments.get_or_undefined(0), context)?;
    with(this, |reading| bytes.read(|bytes| reading.decoder.push(bytes)))?;
    Ok(JsValue::undefined())
}

fn next(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    with(this, |reading| {
        let signal = match reading.decoder.next_event() {
            Ok(Some(Event::Body(bytes))) => return buffer::from_bytes(bytes, context),
            Ok(None) => Signal::Starved,
            Ok(Some(Event::Head(head))) => {
                reading.head = Some(head);
                Signal::Head
            }
            Ok(Some(Event::End(trailers))) => {
                reading.trailers = trailers;
                Signal::End
            }
            Err(fault) => {
                reading.fault = Some(fault);
                Signal::Fault
            }
        };
        Ok((signal as u8).into())
    })?
}

fn raw(fields: &[Field], context: &mut Context) -> JsValue {
    let texts = fields.iter().flat_map(|field| [latin1(&field.name), latin1(&field.value)]);
    bind::array(texts, context)
}

fn describe(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(head) = with(this, |reading| reading.head.take())? else { return Ok(0.into()) };
    let message = arguments.get_or_undefined(0).to_object(context)?;
    let version = if head.minor_version == 0 { js_string!("1.0") } else { js_string!("1.1") };
    hot!("httpVersionMajor").set(&message, 1, context)?;
    hot!("httpVersionMinor").set(&message, head.minor_version, context)?;
    hot!("httpVersion").set(&message, version, context)?;
    hot!("rawHeaders").set(&message, raw(&head.fields, context), context)?;
    hot!("upgrade").set(&message, head.upgrades, context)?;
    match &head.start {
        Start::Request { method, target } => {
            hot!("method").set(&message, JsString::from(*method), context)?;
            hot!("url").set(&message, latin1(target), context)?;
        }
        Start::Response { status, reason } => {
            hot!("statusCode").set(&message, *status, context)?;
            hot!("statusMessage").set(&message, latin1(reason), context)?;
        }
    }
    let has = |name| head.fields.iter().any(|field| field.is(name));
    let facts = [
        (PERSISTS, head.persists),
        (HAS_HOST, has("host")),
        (EXPECTS, has("expect")),
        (HAS_BODY, head.extent != Extent::Length(0)),
    ];
    Ok(facts.iter().map(|&(bit, holds)| if holds { bit } else { 0 }).sum::<u8>().into())
}

fn trailers(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let fields = with(this, |reading| std::mem::take(&mut reading.trailers))?;
    Ok(if fields.is_empty() { JsValue::undefined() } else { raw(&fields, context) })
}

fn fault(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (fault, unexamined) = with(this, |reading| (reading.fault, reading.decoder.unexamined()))?;
    let (code, reason) = fault.ok_or_else(|| errors::invalid_this("decoder", context))?.describe();
    Members::new(context)
        .value("code", JsString::from(code))
        .value("reason", JsString::from(reason))
        .value("unexamined", unexamined)
        .into_result()
}

fn prototype(context: &mut Context) -> JsResult<Rc<Prototype>> {
    bind::local(context, |context| {
        let members = Members::new(context)
            .hidden()
            .method("push", 1, push)
            .method("next", 0, next)
            .method("describe", 1, describe)
            .method("trailers", 0, trailers)
            .method("fault", 0, fault)
            .method("finish", 0, |this, _, _| {
                with(this, |reading| reading.decoder.finish()).map(|()| JsValue::undefined())
            })
            .method("hasUnread", 0, |this, _, _| {
                with(this, |reading| (!reading.decoder.unread().is_empty()).into())
            })
            .method("unread", 0, |this, _, context| {
                with(this, |reading| buffer::from_bytes(reading.decoder.unread(), context))?
            });
        Ok(Prototype(members.finish()))
    })
}
