//! `Uint8Array`'s conversions to and from base64 and hexadecimal text.

use std::sync::atomic::Ordering;

use base64::Engine;
use base64::alphabet::{Alphabet, STANDARD, URL_SAFE};
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::builtins::options::get_options_object;
use crate::builtins::typed_array::{TypedArray, TypedArrayKind};
use crate::builtins::{BuiltInBuilder, OrdinaryObject};
use crate::native_function::NativeFunctionPointer;
use crate::object::builtins::JsUint8Array;
use crate::property::PropertyDescriptor;
use crate::realm::Realm;
use crate::{Context, JsArgs, JsNativeError, JsObject, JsResult, JsString, JsValue, js_string};

/// Adds the methods to the realm's `Uint8Array`.
pub(crate) fn install(realm: &Realm) {
    let class = realm.intrinsics().constructors().typed_uint8_array();
    let methods: [(JsObject, &str, usize, NativeFunctionPointer); 6] = [
        (class.constructor(), "fromBase64", 1, |_, args, context| {
            from(base64(args, context)?, context)
        }),
        (class.constructor(), "fromHex", 1, |_, args, context| from(hex(args)?, context)),
        (class.prototype(), "toBase64", 0, to_base64),
        (class.prototype(), "setFromBase64", 1, |this, args, context| {
            set_from(&receiver(this)?, base64(args, context)?, context)
        }),
        (class.prototype(), "toHex", 0, |this, _, context| {
            Ok(JsString::from(hex::encode(receiver(this)?.to_vec(context)?)).into())
        }),
        (class.prototype(), "setFromHex", 1, |this, args, context| {
            set_from(&receiver(this)?, hex(args)?, context)
        }),
    ];
    for (object, name, length, body) in methods {
        let method = BuiltInBuilder::callable(realm, body).name(name.into()).length(length).build();
        let property = PropertyDescriptor::builder().value(method).writable(true);
        object.insert(JsString::from(name), property.enumerable(false).configurable(true));
    }
}

fn type_error<T>(message: impl Into<String>) -> JsResult<T> {
    Err(JsNativeError::typ().with_message(message.into()).into())
}

fn receiver(this: &JsValue) -> JsResult<JsUint8Array> {
    let kind = |object: &JsObject| object.downcast_ref::<TypedArray>().map(|array| array.kind());
    match this.as_object() {
        Some(array) if kind(&array) == Some(TypedArrayKind::Uint8) => {
            JsUint8Array::from_object(array)
        }
        _ => type_error("the receiver is not a Uint8Array"),
    }
}

/// Reads an option that must be one of `allowed`, the first of which is the default.
fn choice(
    options: &JsObject,
    name: &str,
    allowed: &[&'static str],
    context: &mut Context,
) -> JsResult<&'static str> {
    let value = options.get(JsString::from(name), context)?;
    let is_chosen =
        |text: &&&str| value.is_undefined() || value.as_string() == Some((**text).into());
    allowed
        .iter()
        .find(is_chosen)
        .copied()
        .map_or_else(|| type_error(format!("invalid option {name}")), Ok)
}

fn alphabet(options: &JsObject, context: &mut Context) -> JsResult<&'static Alphabet> {
    let name = choice(options, "alphabet", &["base64", "base64url"], context)?;
    Ok(if name == "base64" { &STANDARD } else { &URL_SAFE })
}

fn to_base64(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let array = receiver(this)?;
    let options = get_options_object(args.get_or_undefined(0))?;
    let alphabet = alphabet(&options, context)?;
    let pads = !options.get(js_string!("omitPadding"), context)?.to_boolean();
    let engine =
        GeneralPurpose::new(alphabet, GeneralPurposeConfig::new().with_encode_padding(pads));
    Ok(JsString::from(engine.encode(array.to_vec(context)?)).into())
}

/// Bytes from the start of a text.
#[derive(Default)]
struct Decoded {
    bytes: Vec<u8>,
    /// The code units that they came from.
    read: usize,
    /// Whether decoding stopped at a fault.
    failed: bool,
}

impl Decoded {
    fn check(&self) -> JsResult<()> {
        let message = || format!("The input cannot be decoded from position {}", self.read);
        if self.failed {
            Err(JsNativeError::syntax().with_message(message()).into())
        } else {
            Ok(())
        }
    }
}

/// The first argument, with a byte for each code unit. No encoding has a use for any past ASCII.
fn input(args: &[JsValue]) -> JsResult<Vec<u8>> {
    let Some(text) = args.get_or_undefined(0).as_string() else {
        return type_error("input argument must be a string");
    };
    Ok(text.iter().map(|unit| unit.min(0xff) as u8).collect())
}

/// Returns a function that decodes at most so many bytes.
fn hex(args: &[JsValue]) -> JsResult<impl FnOnce(usize) -> Decoded + use<>> {
    let text = input(args)?;
    Ok(move |most: usize| {
        if text.len() % 2 == 1 {
            return Decoded { failed: true, ..Decoded::default() };
        }
        let digit = |byte: u8| char::from(byte).to_digit(16);
        let byte = |pair: &[u8]| Some((digit(pair[0])? << 4 | digit(pair[1])?) as u8);
        let bytes: Vec<u8> = text.chunks(2).take(most).map_while(byte).collect();
        Decoded { read: bytes.len() * 2, failed: bytes.len() < most.min(text.len() / 2), bytes }
    })
}

/// Returns a function that decodes at most so many bytes, in whole chunks.
fn base64(
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<impl FnOnce(usize) -> Decoded + use<>> {
    let text = input(args)?;
    let options = get_options_object(args.get_or_undefined(1))?;
    let alphabet = alphabet(&options, context)?;
    let last_chunk = choice(
        &options,
        "lastChunkHandling",
        &["loose", "strict", "stop-before-partial"],
        context,
    )?;
    let config = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(last_chunk != "strict")
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let engine = GeneralPurpose::new(alphabet, config);
    Ok(move |most: usize| {
        let mut decoded = Decoded::default();
        let mut symbols =
            (1..).zip(&text).filter(|(_, byte)| !byte.is_ascii_whitespace()).peekable();
        while decoded.bytes.len() < most {
            let (mut chunk, mut end) = (arrayvec::ArrayVec::<u8, 4>::new(), 0);
            for (after, &symbol) in symbols.by_ref().take(4) {
                chunk.push(symbol);
                end = after;
            }
            let is_padded = chunk.contains(&b'=');
            let is_partial = !chunk.is_full();
            let is_symbol = |byte: &u8| alphabet.as_str().as_bytes().contains(byte);
            if chunk.is_empty() {
                decoded.read = text.len();
                break;
            } else if is_partial
                && last_chunk == "stop-before-partial"
                && chunk
                    .iter()
                    .enumerate()
                    .all(|(index, byte)| is_symbol(byte) || (index, *byte) == (2, b'='))
            {
                break;
            }
            let is_misplaced = if is_partial {
                is_padded || last_chunk == "strict"
            } else {
                is_padded && symbols.peek().is_some()
            };
            let mut bytes = [0; 3];
            let count = engine.decode_slice(&chunk, &mut bytes).ok().filter(|_| !is_misplaced);
            decoded.failed = count.is_none();
            let Some(count) = count.filter(|count| decoded.bytes.len() + count <= most) else {
                break;
            };
            decoded.bytes.extend(&bytes[..count]);
            decoded.read = if is_padded || is_partial { text.len() } else { end };
        }
        decoded
    })
}

fn from(decode: impl FnOnce(usize) -> Decoded, context: &mut Context) -> JsResult<JsValue> {
    let decoded = decode(usize::MAX);
    decoded.check()?;
    Ok(JsUint8Array::from_iter(decoded.bytes, context)?.into())
}

fn set_from(
    array: &JsUint8Array,
    decode: impl FnOnce(usize) -> Decoded,
    context: &mut Context,
) -> JsResult<JsValue> {
    let (typed, buffer_length) = TypedArray::validate(&array.clone().into(), Ordering::SeqCst)?;
    let decoded = decode(typed.borrow().data().array_length(buffer_length) as usize);
    let written = JsUint8Array::from_iter(decoded.bytes.iter().copied(), context)?;
    array.set_values(written.into(), None, context)?;
    decoded.check()?;
    let counts = context.intrinsics().templates().ordinary_object().create(OrdinaryObject, []);
    counts.create_data_property(js_string!("read"), decoded.read, context)?;
    counts.create_data_property(js_string!("written"), decoded.bytes.len(), context)?;
    Ok(counts.into())
}
