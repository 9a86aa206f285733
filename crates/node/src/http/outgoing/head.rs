//! The head of an outgoing message: the program's headers, and those that framing adds.

use std::io::Write;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue};
use jsrun_host::bind::{self, Name, call_method, errors, hot, key};

use super::{Outgoing, Surface};
use crate::http::fields::{self, Fields, Section};
use crate::http::fields::{CHUNKED, CLOSE, CODING, CONNECTION, DATE, EXPECT, KEEP_ALIVE};
use crate::http::fields::{LENGTH, TRAILER};
use crate::http::{date, latin1};

pub(super) fn add(surface: Surface<'_>) -> Surface<'_> {
    surface
        .chained("setHeader", 2, |it, arguments, context| {
            let (name, value) = it.check_header("set", arguments, context)?;
            it.fields.borrow_mut().get_or_insert_default().set(name, value.clone());
            Ok(())
        })
        .chained("appendHeader", 2, Outgoing::append_header)
        .method("getHeader", 1, |it, arguments, context| {
            Ok(it.header(&name_in(arguments, context)?).unwrap_or_default())
        })
        .method("hasHeader", 1, |it, arguments, context| {
            Ok(it.header(&name_in(arguments, context)?).is_some().into())
        })
        .action("removeHeader", 1, Outgoing::remove_header)
        .method("getHeaders", 0, |it, _, context| {
            let headers = JsObject::with_null_proto();
            for (name, value) in it.headers().0 {
                let name = fields::lower_case(&name.to_string(context)?);
                headers.create_data_property_or_throw(latin1(&name), value, context)?;
            }
            Ok(headers.into())
        })
        .method("getRawHeaderNames", 0, |it, _, context| {
            Ok(bind::array(it.headers().0.into_iter().map(|(name, _)| name), context))
        })
        .action("addTrailers", 1, |it, arguments, context| {
            let (given, mut text) =
                (Fields::of(arguments.get_or_undefined(0), context)?, Vec::new());
            let unique = it.unique_names.borrow().clone();
            given.write(Section::Trailers, unique, &mut text, context)?;
            *it.trailers.borrow_mut() = text;
            Ok(())
        })
}

fn name_in(arguments: &[JsValue], context: &mut Context) -> JsResult<JsString> {
    errors::expect_string("name", arguments.get_or_undefined(0), context)
}

impl Outgoing {
    /// A copy, since reading a value may run script.
    fn headers(&self) -> Fields {
        self.fields.borrow().clone().unwrap_or_default()
    }

    fn header(&self, name: &JsString) -> Option<JsValue> {
        self.fields.borrow().as_ref()?.get(name).cloned()
    }

    pub(super) fn check_unsealed(&self, verb: &str, context: &mut Context) -> JsResult<()> {
        if !self.is(hot!("_header"), context)? {
            return Ok(());
        }
        let text = format!("Cannot {verb} headers after they are sent to the client");
        Err(errors::error("ERR_HTTP_HEADERS_SENT", text, context))
    }

    fn check_header<'a>(
        &self,
        verb: &str,
        arguments: &'a [JsValue],
        context: &mut Context,
    ) -> JsResult<(JsString, &'a JsValue)> {
        self.check_unsealed(verb, context)?;
        let [given, value] = [0, 1].map(|at| arguments.get_or_undefined(at));
        let name = fields::check_name(given, "Header name", context)?;
        fields::check_value(given, value, Section::Head, context).map(|_| (name, value))
    }

    fn append_header(&self, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
        let (name, value) = self.check_header("append", arguments, context)?;
        let Some(earlier) = self.header(&name) else {
            return call_method(&self.message, hot!("setHeader"), arguments, context).map(drop);
        };
        let both = bind::array([earlier, value.clone()], context).to_object(context)?;
        let values = call_method(&both, key!("flat"), &[], context)?;
        self.fields.borrow_mut().get_or_insert_default().replace(&name, values);
        Ok(())
    }

    fn remove_header(&self, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
        let name = name_in(arguments, context)?;
        self.check_unsealed("remove", context)?;
        if let Some(fields) = &mut *self.fields.borrow_mut() {
            fields.remove(&name);
        }
        match fields::note(&fields::lower_case(&name), b"") {
            DATE => hot!("sendDate").set(&self.message, false, context)?,
            automatic => self.removed.update(|removed| removed | automatic),
        }
        Ok(())
    }

    /// Fixes the head, which goes out with the first write. `head` holds its first line so far.
    pub(super) fn seal(
        &self,
        mut head: Vec<u8>,
        fields: Option<Fields>,
        context: &mut Context,
    ) -> JsResult<()> {
        let (message, unique) = (&self.message, self.unique_names.borrow().clone());
        head.extend_from_slice(b"\r\n");
        let fields = fields.unwrap_or_else(|| self.headers());
        let noted = fields.write(Section::Head, unique, &mut head, context)?;
        if noted & (CONNECTION | CLOSE) == CONNECTION {
            hot!("shouldKeepAlive").set(message, true, context)?;
        }
        if noted & CHUNKED != 0 {
            match hot!("statusCode").get(message, context)?.as_number() {
                // A client might wait for the last chunk of a body that this status does not have.
                Some(204.0 | 304.0) => hot!("shouldKeepAlive").set(message, false, context)?,
                _ => hot!("chunkedEncoding").set(message, true, context)?,
            }
        }
        if noted & DATE == 0 && self.is(hot!("sendDate"), context)? {
            date::write_line(&mut head, context)?;
        }
        self.settle_persistence(noted, &mut head, context)?;
        self.settle_delimitation(noted, &mut head, context)?;
        head.extend_from_slice(b"\r\n");
        if noted & TRAILER != 0 && !self.is(hot!("chunkedEncoding"), context)? {
            let text = "Trailers are invalid with this transfer encoding".into();
            return Err(errors::error("ERR_HTTP_TRAILER_INVALID", text, context));
        }
        hot!("_header").set(message, latin1(&head), context)?;
        if noted & EXPECT == 0 { Ok(()) } else { self.send_head(context) }
    }

    /// Settles whether the connection outlasts the message, and writes the lines that say so.
    fn settle_persistence(
        &self,
        noted: u32,
        head: &mut Vec<u8>,
        context: &mut Context,
    ) -> JsResult<()> {
        let is_automatic = (noted | self.removed.get()) & CONNECTION == 0;
        let persists = match noted & CONNECTION {
            0 if !self.is(hot!("shouldKeepAlive"), context)? => false,
            0 if is_automatic => {
                noted & LENGTH != 0
                    || self.is(hot!("useChunkedEncodingByDefault"), context)?
                    || self.is(hot!("agent"), context)?
            }
            _ => noted & CLOSE == 0,
        };
        self.is_last.update(|is_last| is_last || !persists);
        if !is_automatic {
            return Ok(());
        } else if self.is_last.get() || self.exhausts.get() {
            head.extend_from_slice(b"Connection: close\r\n");
            return Ok(());
        }
        head.extend_from_slice(b"Connection: keep-alive\r\n");
        let written = match self.keep_alive.get().filter(|_| noted & KEEP_ALIVE == 0) {
            Some((seconds, 0)) => write!(head, "Keep-Alive: timeout={seconds}\r\n"),
            Some((seconds, most)) => write!(head, "Keep-Alive: timeout={seconds}, max={most}\r\n"),
            None => Ok(()),
        };
        written.expect("a vector takes any write");
        Ok(())
    }

    /// Settles how the peer finds the end of a body that the program has not measured.
    fn settle_delimitation(
        &self,
        noted: u32,
        head: &mut Vec<u8>,
        context: &mut Context,
    ) -> JsResult<()> {
        if noted & (LENGTH | CODING) != 0 || !self.is(hot!("_hasBody"), context)? {
            return Ok(());
        }
        let (may_say, removed) =
            (self.is(hot!("useChunkedEncodingByDefault"), context)?, self.removed.get());
        match self.body_length.get() {
            Some(length) if may_say && noted & TRAILER == 0 && removed & LENGTH == 0 => {
                write!(head, "Content-Length: {length}\r\n").expect("a vector takes any write");
            }
            _ if may_say && removed & CODING == 0 => {
                hot!("chunkedEncoding").set(&self.message, true, context)?;
                head.extend_from_slice(b"Transfer-Encoding: chunked\r\n");
            }
            _ => self.is_last.set(true),
        }
        Ok(())
    }
}
