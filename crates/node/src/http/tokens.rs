//! The decoder by itself, for scripts that parse messages which no socket carries.

use boa_engine::{Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsString, JsValue, Trace};
use jsrun_host::bind::{self, Members, errors};

use super::framing::{Decoder, Event, Role, Rules, Start};
use super::latin1;
use super::wire::raw;
use crate::buffer::{self, ByteView};

#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
struct Tokens(#[unsafe_ignore_trace] Decoder);

pub(super) fn add(exports: Members<'_>) -> Members<'_> {
    exports
        .method("openTokens", 3, |_, arguments, context| {
            let [is_client, size, is_lenient] = [0, 1, 2].map(|at| arguments.get_or_undefined(at));
            let decoder = Decoder::new(Rules {
                role: if is_client.to_boolean() {
                    Role::Client { asked: "GET" }
                } else {
                    Role::Server
                },
                max_head_size: size.to_number(context)? as usize,
                max_fields: usize::MAX,
                is_lenient: is_lenient.to_boolean(),
            });
            Ok(JsObject::from_proto_and_data(None, Tokens(decoder)).into())
        })
        .method("feedTokens", 2, |_, arguments, context| {
            let chunk = arguments.get_or_undefined(1);
            if chunk.is_null() {
                return change(arguments, context, Decoder::finish);
            }
            let bytes = ByteView::expect_uint8("chunk", chunk, context)?;
            change(arguments, context, |decoder| bytes.read(|bytes| decoder.push(bytes)))
        })
        .method("skipBody", 1, |_, arguments, context| {
            change(arguments, context, Decoder::skip_body)
        })
        .method("nextToken", 1, |_, arguments, context| with_decoder(arguments, context, next))
}

/// `work` runs no script.
fn with_decoder(
    arguments: &[JsValue],
    context: &mut Context,
    work: impl FnOnce(&mut Decoder, &mut Context) -> JsResult<JsValue>,
) -> JsResult<JsValue> {
    let object = arguments.get_or_undefined(0).as_object();
    let tokens = object.as_ref().and_then(JsObject::downcast_mut::<Tokens>);
    let mut tokens = tokens.ok_or_else(|| errors::invalid_this("HTTPParser", context))?;
    work(&mut tokens.0, context)
}

fn change(
    arguments: &[JsValue],
    context: &mut Context,
    work: impl FnOnce(&mut Decoder),
) -> JsResult<JsValue> {
    with_decoder(arguments, context, |decoder, _| {
        work(decoder);
        Ok(JsValue::undefined())
    })
}

fn next(decoder: &mut Decoder, context: &mut Context) -> JsResult<JsValue> {
    let text = |text: &str| JsValue::from(JsString::from(text));
    let parts = match decoder.next_event() {
        Ok(None) => return Ok(JsValue::undefined()),
        Ok(Some(Event::Head(head))) => {
            let mut parts =
                vec![text("head"), raw(&head.fields, context), head.minor_version.into()];
            parts.extend([head.upgrades, head.persists].map(JsValue::from));
            parts.extend(match &head.start {
                Start::Request { method, target } => [text(method), latin1(target).into()],
                Start::Response { status, reason } => [(*status).into(), latin1(reason).into()],
            });
            parts
        }
        Ok(Some(Event::Body(bytes))) => vec![text("body"), buffer::from_bytes(bytes, context)?],
        Ok(Some(Event::End(trailers))) => {
            vec![text("end"), raw(&trailers, context), decoder.unread().len().into()]
        }
        Err(fault) => {
            let (code, reason) = fault.describe();
            vec![text("fault"), text(code), text(reason), decoder.unexamined().into()]
        }
    };
    Ok(bind::array(parts, context))
}
