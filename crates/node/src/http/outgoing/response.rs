//! The members of `ServerResponse` that every response goes through.

use std::io::Write;
use std::rc::Rc;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use jsrun_host::bind::{self, Name, call_method, errors, hot, key};
use jsrun_host::modules::builtin;

use super::{Outgoing, Surface};
use crate::events::emit_on;
use crate::http::fields::{self, Fields};
use crate::http::is;

struct Responses {
    /// `http.STATUS_CODES`, which programs may add to.
    reasons: JsObject,
    /// Listens to the socket of a response that no server made.
    on_close: JsObject,
}

fn responses(context: &mut Context) -> JsResult<Rc<Responses>> {
    bind::local(context, |context| {
        let on_close: bind::Native = |socket, _, context| {
            let message = key!("_httpMessage").get(&socket.to_object(context)?, context)?;
            Outgoing::of(&message, context)?.map_or(Ok(()), |it| it.close(context)).map(Into::into)
        };
        let reasons = builtin::require("internal/http/status", context)?.to_object(context)?;
        Ok(Responses { reasons, on_close: bind::function("closeResponse", 0, on_close, context) })
    })
}

pub(super) fn add(surface: Surface<'_>) -> Surface<'_> {
    surface
        .action("_implicitHeader", 0, |it, _, context| {
            let status = hot!("statusCode").get(&it.message, context)?;
            call_method(&it.message, hot!("writeHead"), &[status], context).map(drop)
        })
        .chained("writeHead", 3, Outgoing::write_head)
        .action("assignSocket", 1, Outgoing::assign_socket)
        .action("detachSocket", 1, |it, arguments, context| {
            let socket = arguments.get_or_undefined(0).to_object(context)?;
            it.follow_close(&socket, key!("removeListener"), context)?;
            hot!("socket").set(&it.message, JsValue::null(), context)?;
            hot!("_httpMessage").set(&socket, JsValue::null(), context)
        })
}

impl Outgoing {
    fn write_head(&self, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
        let ([given, second, third], message) =
            ([0, 1, 2].map(|at| arguments.get_or_undefined(at)), &self.message);
        self.check_unsealed("write", context)?;
        let status = given.to_i32(context)?;
        if !(100..=999).contains(&status) {
            let util = builtin::require("util", context)?.to_object(context)?;
            let words = [js_string!("Invalid status code: %s").into(), given.clone()];
            let text = call_method(&util, key!("format"), &words, context)?.to_string(context)?;
            let code = "ERR_HTTP_INVALID_STATUS_CODE";
            return Err(errors::range_error(code, bind::utf8(&text), context));
        }
        let (reason, headers) = match second.is_string() {
            true => (second.clone(), third),
            false if third.is_null_or_undefined() => (self.reason_for(status, context)?, second),
            false => (self.reason_for(status, context)?, third),
        };
        hot!("statusCode").set(message, status, context)?;
        hot!("statusMessage").set(message, reason.clone(), context)?;
        let mut fields = headers.to_boolean().then(|| Fields::of(headers, context)).transpose()?;
        // As in Node, `getHeader` finds these only if `setHeader` has been called, which packages rely on.
        let has_own = self.fields.borrow().is_some();
        if let Some(fields) = fields.take_if(|_| has_own) {
            self.overlay(fields, headers.as_object().is_some_and(|it| it.is_array()), context)?;
        }
        let reason = reason.to_string(context)?;
        let Some(reason) = fields::value_bytes(&reason) else {
            let text = "Invalid character in statusMessage".into();
            return Err(errors::type_error("ERR_INVALID_CHAR", text, context));
        };
        if matches!(status, ..200 | 204 | 304) {
            hot!("_hasBody").set(message, false, context)?;
        }
        // Whether the client's body will follow is now anyone's guess.
        if self.owes_continue.get() {
            hot!("shouldKeepAlive").set(message, false, context)?;
        }
        let mut head = Vec::with_capacity(256);
        write!(head, "HTTP/1.1 {status} ").expect("a vector takes any write");
        head.extend_from_slice(&reason);
        self.seal(head, fields, context)
    }

    fn reason_for(&self, status: i32, context: &mut Context) -> JsResult<JsValue> {
        let mut reason = hot!("statusMessage").get(&self.message, context)?;
        if !reason.to_boolean() {
            reason = responses(context)?.reasons.get(status as u32, context)?;
        }
        Ok(if reason.to_boolean() { reason } else { js_string!("unknown").into() })
    }

    /// Has the headers given to `writeHead` replace those set before. An array may repeat a name.
    fn overlay(&self, fields: Fields, repeats: bool, context: &mut Context) -> JsResult<()> {
        for (name, _) in fields.0.iter().filter(|_| repeats) {
            call_method(&self.message, key!("removeHeader"), std::slice::from_ref(name), context)?;
        }
        for (name, value) in fields.0.into_iter().filter(|(name, _)| name.to_boolean()) {
            let method = if repeats { hot!("appendHeader") } else { hot!("setHeader") };
            call_method(&self.message, method, &[name, value], context)?;
        }
        Ok(())
    }

    fn assign_socket(&self, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
        let socket = arguments.get_or_undefined(0).to_object(context)?;
        if is(&socket, hot!("_httpMessage"), context)? {
            let text = "ServerResponse has an already assigned socket".into();
            return Err(errors::error("ERR_HTTP_SOCKET_ASSIGNED", text, context));
        }
        hot!("_httpMessage").set(&socket, self.message.clone(), context)?;
        self.follow_close(&socket, key!("on"), context)?;
        hot!("socket").set(&self.message, socket.clone(), context)?;
        emit_on(&self.message, hot!("socket"), &[socket.into()], context)?;
        self.open(context)
    }

    /// Adds or removes the listener that closes the response. A session closes its own.
    fn follow_close(
        &self,
        socket: &JsObject,
        method: impl Name,
        context: &mut Context,
    ) -> JsResult<()> {
        if self.carrier.borrow().is_some() {
            return Ok(());
        }
        let listener = responses(context)?.on_close.clone();
        call_method(socket, method, &[js_string!("close").into(), listener.into()], context)
            .map(drop)
    }
}
