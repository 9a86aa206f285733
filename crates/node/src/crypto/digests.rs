//! Hashes, HMACs and PBKDF2 of a script's values.

use boa_engine::{Context, Finalize, JsArgs, JsData, JsError, JsNativeError, JsObject, JsResult};
use boa_engine::{JsValue, Trace, js_string};
use jsrun_host::bind::{self, Members, errors, utf8};

use super::algorithms::{ALGORITHMS, Algorithm, Digester};
use super::into_buffer;
use super::secret::Secret;
use crate::buffer::{self, ByteView, Encoding};
use crate::pool;

const INT32_MAX: i64 = i32::MAX as i64;
const BYTES: &str = "of type string or an instance of ArrayBuffer, Buffer, TypedArray, or DataView";
const KEY: &str = "of type string or an instance of ArrayBuffer, Buffer, TypedArray, DataView, \
                   KeyObject, or CryptoKey";

/// The state of a `Hash` or an `Hmac`, until it has given its digest.
#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
struct Running(#[unsafe_ignore_trace] Option<Box<dyn Digester>>);

pub(super) fn add(exports: Members<'_>) -> Members<'_> {
    exports
        .method("getHashes", 0, get_hashes)
        .method("startHash", 1, |_, arguments, context| {
            let unknown = |_: &str, _: &mut Context| plain("Digest method not supported".into());
            let algorithm =
                algorithm("algorithm", arguments.get_or_undefined(0), unknown, context)?;
            Ok(running((algorithm.hash)(), context))
        })
        .method("startHmac", 2, |_, arguments, context| {
            let algorithm = algorithm("hmac", arguments.get_or_undefined(0), invalid, context)?;
            let key = material("key", KEY, arguments.get_or_undefined(1), context)?;
            Ok(running((algorithm.hmac)(&key), context))
        })
        .method("fork", 1, |_, arguments, context| {
            let copy = with_state(arguments, |state| state.as_deref().map(Digester::fork));
            Ok(running(copy.ok_or_else(|| finished(context))?, context))
        })
        .method("absorb", 3, absorb)
        .method("finish", 2, finish)
        .method("conclude", 3, conclude)
        .method("hash", 3, hash)
        .method("pbkdf2", 6, pbkdf2)
}

fn get_hashes(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut names: Vec<_> = ALGORITHMS.iter().flat_map(|algorithm| algorithm.names).collect();
    names.sort();
    Ok(bind::array(names.into_iter().map(|&name| js_string!(name)), context))
}

fn plain(message: String) -> JsError {
    JsNativeError::error().with_message(message).into()
}

fn invalid(name: &str, context: &mut Context) -> JsError {
    errors::type_error("ERR_CRYPTO_INVALID_DIGEST", format!("Invalid digest: {name}"), context)
}

/// Each function has its own error for a name that is `unknown`.
fn algorithm(
    argument: &str,
    name: &JsValue,
    unknown: fn(&str, &mut Context) -> JsError,
    context: &mut Context,
) -> JsResult<&'static Algorithm> {
    let name = utf8(&errors::expect_string(argument, name, context)?);
    Algorithm::named(&name).ok_or_else(|| match Algorithm::is_lacking(&name) {
        true => errors::unsupported(&format!("the hash {name}"), context),
        false => unknown(&name, context),
    })
}

/// The bytes of a key, a password or a salt.
fn material(
    name: &str,
    expected: &str,
    value: &JsValue,
    context: &mut Context,
) -> JsResult<Vec<u8>> {
    let text = value.as_string().map(|text| utf8(&text).into_bytes());
    text.or_else(|| Some(ByteView::of_any(value, context)?.to_vec()))
        .or_else(|| Some(value.as_object()?.downcast_ref::<Secret>()?.bytes.clone()))
        .ok_or_else(|| errors::invalid_arg_type(name, expected, value, context))
}

fn running(digester: Box<dyn Digester>, context: &Context) -> JsValue {
    JsObject::new(context.root_shape(), None, Running(Some(digester))).upcast().into()
}

/// Acts on the state in the first argument, which is empty once it is finished.
fn with_state<T>(
    arguments: &[JsValue],
    act: impl FnOnce(&mut Option<Box<dyn Digester>>) -> Option<T>,
) -> Option<T> {
    act(&mut arguments.first()?.as_object()?.downcast_mut::<Running>()?.0)
}

fn finished(context: &mut Context) -> JsError {
    errors::error("ERR_CRYPTO_HASH_FINALIZED", "Digest already called".into(), context)
}

fn absorb(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (data, name) = (arguments.get_or_undefined(1), arguments.get_or_undefined(2));
    let absorb = |bytes: &[u8]| with_state(arguments, |it| it.as_mut().map(|it| it.absorb(bytes)));
    let outcome = match data.as_string().zip(Encoding::named(name)) {
        Some((text, Encoding::Hex)) if text.len() % 2 == 1 => {
            let reason = format!("is invalid for data of length {}", text.len());
            return Err(errors::invalid_arg_value("encoding", name, &reason, context));
        }
        Some((text, encoding)) => absorb(&encoding.encode(&text)),
        None => ByteView::read_data("data", data, absorb, context)?,
    };
    outcome.map(|()| JsValue::undefined()).ok_or_else(|| finished(context))
}

fn finish(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let digest = with_state(arguments, Option::take).ok_or_else(|| finished(context))?.finish();
    spell(&digest, Encoding::named(arguments.get_or_undefined(1)), context)
}

fn spell(digest: &[u8], encoding: Option<Encoding>, context: &mut Context) -> JsResult<JsValue> {
    match encoding {
        Some(encoding) => buffer::decoded(encoding.decode(digest), context),
        None => buffer::from_bytes(digest, context),
    }
}

/// The digest of some data, in one call.
fn hash(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let unknown =
        |name: &str, _: &mut Context| plain(format!("Digest method {name} is not supported"));
    let mut digester =
        (algorithm("algorithm", arguments.get_or_undefined(0), unknown, context)?.hash)();
    let (data, name) = (arguments.get_or_undefined(1), arguments.get_or_undefined(2));
    ByteView::read_data("input", data, |bytes| digester.absorb(bytes), context)?;
    let encoding = Encoding::named(name);
    let is_buffer = || name.as_string().is_some_and(|it| utf8(&it).eq_ignore_ascii_case("buffer"));
    if encoding.is_none() && !is_buffer() {
        return Err(errors::invalid_arg_value("outputEncoding", name, "is invalid", context));
    }
    spell(&digester.finish(), encoding, context)
}

/// Has the pool put the last bytes into a state, and finish it.
fn conclude(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let bytes = ByteView::expect("data", arguments.get_or_undefined(1), context)?.to_vec();
    let mut digester = with_state(arguments, Option::take).ok_or_else(|| finished(context))?;
    let work = move || {
        digester.absorb(&bytes);
        digester.finish()
    };
    pool::run("digest", work, into_buffer, arguments.get_or_undefined(2), context)
}

fn pbkdf2(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let [password, salt, iterations, length, digest, done] =
        std::array::from_fn(|at| arguments.get_or_undefined(at));
    let password = material("password", BYTES, password, context)?;
    let salt = material("salt", BYTES, salt, context)?;
    let iterations = errors::expect_integer("iterations", iterations, 1..=INT32_MAX, context)?;
    let length = errors::expect_integer("keylen", length, 0..=INT32_MAX, context)?;
    let derive = algorithm("digest", digest, invalid, context)?.pbkdf2;
    let work = move || {
        let mut key = vec![0; length as usize];
        derive(&password, &salt, iterations as u32, &mut key);
        key
    };
    pool::run("pbkdf2", work, into_buffer, done, context)
}
