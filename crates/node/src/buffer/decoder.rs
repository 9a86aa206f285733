//! `StringDecoder`, which turns bytes into text without splitting a character between two chunks.
//!
//! Its constructor is in `string_decoder/index.js`, since packages extend it with `call`.

use std::rc::Rc;

use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsString, JsSymbol, JsValue, Trace,
    js_string,
};
use jsrun_host::bind::{self, Members, errors, key};

use super::{ByteView, Encoding, arguments, decoded, from_bytes, join_text};

#[derive(Trace, Finalize, JsData)]
struct Decoder {
    #[unsafe_ignore_trace]
    encoding: Encoding,
    /// The start of a character.
    pending: Vec<u8>,
}

/// The end of some bytes that is not yet a whole character.
#[derive(Default)]
struct Tail {
    held: usize,
    total: usize,
}

impl Tail {
    fn of(bytes: &[u8], encoding: Encoding) -> Self {
        let (held, total) = match encoding {
            Encoding::Utf8 => {
                let mut last =
                    (1..=3).zip(bytes.iter().rev().map(|byte| byte.leading_ones() as usize));
                match last.find(|&(_, ones)| ones != 1) {
                    Some((held, total @ 2..=4)) if held < total => (held, total),
                    _ => (0, 0),
                }
            }
            Encoding::Utf16Le => match (bytes.len() % 2, bytes.as_chunks().0.last()) {
                (odd, Some([_, 0xD8..=0xDB])) => (2 + odd, 4),
                (odd, _) => (odd, 2),
            },
            Encoding::Base64 | Encoding::Base64Url => (bytes.len() % 3, 3),
            Encoding::Latin1 | Encoding::Ascii | Encoding::Hex => (0, 0),
        };
        if held == 0 { Self::default() } else { Self { held, total } }
    }
}

impl Decoder {
    fn write(&mut self, bytes: &[u8]) -> Option<JsString> {
        let mut joined = std::mem::take(&mut self.pending);
        let bytes = if joined.is_empty() {
            bytes
        } else {
            joined.extend_from_slice(bytes);
            &joined
        };
        let (whole, rest) = bytes.split_at(bytes.len() - Tail::of(bytes, self.encoding).held);
        self.pending = rest.to_vec();
        self.encoding.decode(whole)
    }

    fn end(&mut self) -> Option<JsString> {
        self.encoding.decode(&std::mem::take(&mut self.pending))
    }
}

struct Class {
    /// The key under which a `StringDecoder` holds its [`Decoder`].
    key: JsSymbol,
    prototype: JsObject,
}

fn class(context: &mut Context) -> JsResult<Rc<Class>> {
    bind::local(context, |context| {
        Ok(Class { key: bind::symbol("kNativeDecoder")?, prototype: prototype(context) })
    })
}

fn receiver(this: &JsValue, context: &mut Context) -> JsResult<JsObject<Decoder>> {
    let held = this.to_object(context)?.get(class(context)?.key.clone(), context)?;
    let decoder = held.into_object().and_then(|object| object.downcast().ok());
    decoder.ok_or_else(|| errors::invalid_this("StringDecoder", context))
}

fn tail(this: &JsValue, context: &mut Context) -> JsResult<Tail> {
    let decoder = receiver(this, context)?;
    let object = decoder.borrow();
    Ok(Tail::of(&object.data().pending, object.data().encoding))
}

/// `internal/buffer/decoder`.
pub(crate) fn module(context: &mut Context) -> JsResult<JsValue> {
    let prototype = class(context)?.prototype.clone();
    Members::new(context).value("prototype", prototype).method("init", 2, init).into_result()
}

/// `new StringDecoder(encoding)`.
pub(crate) fn create(encoding: &JsValue, context: &mut Context) -> JsResult<JsObject> {
    let decoder = bind::instance(&class(context)?.prototype, context);
    init(encoding, &[decoder.clone().into(), encoding.clone()], context).map(|_| decoder)
}

fn prototype(context: &Context) -> JsObject {
    Members::new(context)
        .method("write", 1, write)
        .method("end", 1, end)
        .method("text", 2, |this, arguments, context| {
            receiver(this, context)?.borrow_mut().data_mut().pending.clear();
            let (bytes, offset) = (arguments.get_or_undefined(0), arguments.get_or_undefined(1));
            let bytes = bytes.to_object(context)?;
            let rest =
                bind::call_method(&bytes, key!("subarray"), std::slice::from_ref(offset), context)?;
            write(this, &[rest], context)
        })
        .hidden()
        .getter("lastChar", |this, context| {
            let mut bytes = receiver(this, context)?.borrow().data().pending.clone();
            bytes.resize(4, 0);
            from_bytes(&bytes, context)
        })
        .getter("lastNeed", |this, context| {
            tail(this, context).map(|it| (it.total - it.held).into())
        })
        .getter("lastTotal", |this, context| Ok(tail(this, context)?.total.into()))
        .finish()
}

fn init(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (object, name) =
        (arguments.get_or_undefined(0).to_object(context)?, arguments.get_or_undefined(1));
    let encoding = match name.is_null() || *name == js_string!().into() {
        true => Encoding::Utf8,
        false => arguments::encoding(name, context)?,
    };
    object.set(key!("encoding"), js_string!(encoding.name()), true, context)?;
    let decoder =
        JsObject::new(context.root_shape(), None, Decoder { encoding, pending: Vec::new() });
    object.set(class(context)?.key.clone(), decoder.upcast(), true, context)?;
    Ok(JsValue::undefined())
}

fn write(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let chunk = arguments.get_or_undefined(0);
    if chunk.is_string() {
        return Ok(chunk.clone());
    }
    let view = ByteView::expect("buf", chunk, context)?;
    let decoder = receiver(this, context)?;
    decoded(view.read(|bytes| decoder.borrow_mut().data_mut().write(bytes)), context)
}

fn end(this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = match arguments.get_or_undefined(0).is_undefined() {
        true => js_string!(),
        false => {
            let object = this.to_object(context)?;
            bind::call_method(&object, key!("write"), &arguments[..1], context)?
                .to_string(context)?
        }
    };
    let rest = receiver(this, context)?.borrow_mut().data_mut().end().unwrap_or_default();
    join_text(&[text, rest], context).map(Into::into)
}
