//! What makes a message look like a writable stream.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use jsrun_host::Callback;
use jsrun_host::bind::{self, Name, call_method, errors, hot, key};

use super::outbox::{Part, Piece, size_of, tell_all};
use super::{Outgoing, Surface};
use crate::buffer::{ByteView, Encoding};
use crate::process::queue_tick;
use crate::stream::Fault;

pub(super) fn add(surface: Surface<'_>) -> Surface<'_> {
    surface
        .method("write", 3, |it, arguments, context| it.write(arguments, context).map(Into::into))
        .chained("end", 3, Outgoing::end)
        .action("flushHeaders", 0, |it, _, context| {
            it.fix_head(context)?;
            if it.is(hot!("finished"), context)? { Ok(()) } else { it.send_head(context) }
        })
        .action("cork", 0, |it, _, context| it.cork(context))
        .action("uncork", 0, |it, _, context| it.uncork(context))
        .getter("closed", |it, _| Ok(it.is_closed.get().into()))
        .getter("outputSize", |it, _| Ok(it.waiting_size.get().into()))
        .getter("writableCorked", |it, _| Ok(it.corks.get().into()))
        .getter("writableFinished", |it, _| Ok(it.is_flushed.get().into()))
        .getter("writableHighWaterMark", |it, context| it.limit(context).map(Into::into))
        .getter("writableLength", |it, context| it.length(context).map(Into::into))
        .getter("writableNeedDrain", |it, context| {
            Ok((it.needs_drain.get() && !it.is_over(context)?).into())
        })
}

/// What follows the chunk.
fn encoding_and_callback(arguments: &[JsValue]) -> (JsValue, Option<JsObject>) {
    match arguments.get_or_undefined(1).as_callable() {
        Some(callback) => (JsValue::undefined(), Some(callback)),
        None => {
            (arguments.get_or_undefined(1).clone(), arguments.get_or_undefined(2).as_callable())
        }
    }
}

fn check_chunk(chunk: &JsValue, encoding: &JsValue, context: &mut Context) -> JsResult<()> {
    if chunk.is_string() {
        let is_known = !encoding.to_boolean() || Encoding::named(encoding).is_some();
        if is_known { Ok(()) } else { Err(Fault::UnknownEncoding(encoding).error(context)) }
    } else if chunk.is_null() {
        Err(Fault::NullValue.error(context))
    } else {
        let expected = "of type string or an instance of Buffer or Uint8Array";
        let bytes = ByteView::of_uint8(chunk, context);
        bytes.map(drop).ok_or_else(|| errors::invalid_arg_type("chunk", expected, chunk, context))
    }
}

impl Outgoing {
    fn is_over(&self, context: &mut Context) -> JsResult<bool> {
        Ok(self.is(hot!("finished"), context)? || self.is(hot!("destroyed"), context)?)
    }

    fn fix_head(&self, context: &mut Context) -> JsResult<()> {
        if !self.is(hot!("_header"), context)? {
            call_method(&self.message, hot!("_implicitHeader"), &[], context)?;
        }
        Ok(())
    }

    fn write(&self, arguments: &[JsValue], context: &mut Context) -> JsResult<bool> {
        let (chunk, (encoding, callback)) =
            (arguments.get_or_undefined(0), encoding_and_callback(arguments));
        check_chunk(chunk, &encoding, context)?;
        if self.is_over(context)? {
            return self.refuse_write(callback, context).map(|()| false);
        }
        if !self.admit(chunk, &encoding, Part::Body, context)? {
            if let Some(callback) = callback {
                queue_tick(Callback::call(callback, &[], context), context);
            }
            return Ok(true);
        }
        self.gather(context)?;
        let has_room = self.send(Piece::new(chunk, &encoding, Part::Body, callback), context)?;
        self.needs_drain.update(|needs| needs || !has_room);
        Ok(has_room)
    }

    fn end(&self, arguments: &[JsValue], context: &mut Context) -> JsResult<()> {
        let (first, empty) = (arguments.get_or_undefined(0), JsValue::from(js_string!()));
        let (chunk, (encoding, callback)) = match first.as_callable() {
            Some(callback) => (None, (JsValue::undefined(), Some(callback))),
            None => (Some(first).filter(|it| it.to_boolean()), encoding_and_callback(arguments)),
        };
        if self.is(hot!("finished"), context)? {
            return match chunk {
                Some(_) => self.refuse_write(callback, context),
                None => self.end_again(callback, context),
            };
        }
        chunk.map_or(Ok(()), |chunk| check_chunk(chunk, &encoding, context))?;
        let given = chunk.unwrap_or(&empty);
        if !self.is(hot!("_header"), context)? {
            self.body_length.set(Some(size_of(given, &encoding, context)?));
        }
        let is_admitted = !self.is(hot!("destroyed"), context)?
            && self.admit(given, &encoding, Part::Last, context)?;
        self.end_callbacks.borrow_mut().extend(callback);
        hot!("finished").set(&self.message, true, context)?;
        match chunk.filter(|_| is_admitted) {
            Some(chunk) => self.send_last(chunk, &encoding, context),
            None => self.send_last(&empty, &JsValue::undefined(), context),
        }
    }

    fn end_again(&self, callback: Option<JsObject>, context: &mut Context) -> JsResult<()> {
        if !self.is_flushed.get() {
            self.end_callbacks.borrow_mut().extend(callback);
            return Ok(());
        }
        let Some(callback) = callback else { return Ok(()) };
        tell_all(&[callback], &Fault::AlreadyFinished.value(context)?, context)
    }

    /// Fails a write to a message that is over.
    fn refuse_write(&self, callback: Option<JsObject>, context: &mut Context) -> JsResult<()> {
        let was_destroyed = self.is(hot!("destroyed"), context)?;
        let error = match self.is(hot!("finished"), context)? {
            true => Fault::WriteAfterEnd.value(context)?,
            false => Fault::Destroyed("write").value(context)?,
        };
        self.soon(context, move |it, context| {
            tell_all(callback.as_slice(), &error, context)?;
            if !was_destroyed && !it.is_closed.get() {
                let event = [js_string!("error").into(), error.clone()];
                call_method(&it.message, key!("emit"), &event, context)?;
            }
            Ok(())
        });
        Ok(())
    }

    /// Fixes the head if need be, and says whether this chunk may follow it.
    fn admit(
        &self,
        chunk: &JsValue,
        encoding: &JsValue,
        part: Part,
        context: &mut Context,
    ) -> JsResult<bool> {
        if self.is(hot!("strictContentLength"), context)? {
            self.enforce_length(size_of(chunk, encoding, context)?, part, context)?;
        }
        self.fix_head(context)?;
        let has_body = self.is(hot!("_hasBody"), context)?;
        if has_body || !self.refuses_needless_body.get() || size_of(chunk, encoding, context)? == 0
        {
            return Ok(has_body);
        }
        let text = "Adding content for this request method or response status is not allowed.";
        Err(errors::error("ERR_HTTP_BODY_NOT_ALLOWED", text.into(), context))
    }

    /// Holds a body to its `Content-Length`.
    fn enforce_length(&self, size: usize, part: Part, context: &mut Context) -> JsResult<()> {
        let head = bind::utf8(&key!("_header").get(&self.message, context)?.to_string(context)?);
        let head = head.to_ascii_lowercase();
        let name = JsValue::from(js_string!("content-length"));
        let declared = match head.lines().find_map(|line| line.strip_prefix("content-length: ")) {
            Some(value) => js_string!(value).into(),
            None => call_method(&self.message, key!("getHeader"), &[name], context)?,
        };
        let (declared, total) = (declared.to_number(context)?, self.written.get() + size);
        let is_wrong = total as f64 > declared || (part == Part::Last && (total as f64) < declared);
        if is_wrong
            && self.is(hot!("_hasBody"), context)?
            && !self.is(hot!("chunkedEncoding"), context)?
        {
            let text = format!(
                "Response body's content-length of {total} byte(s) does not match the \
                 content-length of {declared} byte(s) set in header"
            );
            return Err(errors::error("ERR_HTTP_CONTENT_LENGTH_MISMATCH", text, context));
        }
        self.written.set(total);
        Ok(())
    }
}
