//! The values that Rust gets from a runtime.

use boa_engine::JsValue;
use serde::de::DeserializeOwned;

use super::reader;
use crate::{Error, Runtime};

/// A JavaScript value kept as it is, such as a promise or a module's exports.
#[derive(Clone, Debug)]
pub struct Value(pub JsValue);

/// What a JavaScript value can be read as: any type that serde deserializes, or [`Value`].
///
/// Values read as they would from JSON, `toJSON` included. Beyond that, a `Map` is a map, a `Set` or
/// a typed array a sequence, a `BigInt` an integer, and `NaN` and the infinities stay themselves.
/// `()` takes any value.
///
/// ```
/// let mut runtime = jsrun::Runtime::builder().build()?;
/// let (bytes, big): (Vec<u8>, u64) = runtime.eval("[Buffer.from('hi'), 2n ** 63n]")?;
/// assert_eq!((&bytes[..], big), (&b"hi"[..], 1 << 63));
/// # Ok::<(), jsrun::Error>(())
/// ```
pub trait FromValue: Sized {
    /// Converts a value of `runtime`.
    fn from_value(value: Value, runtime: &mut Runtime) -> Result<Self, Error>;
}

impl FromValue for Value {
    fn from_value(value: Value, _: &mut Runtime) -> Result<Self, Error> {
        Ok(value)
    }
}

impl<T: DeserializeOwned> FromValue for T {
    fn from_value(value: Value, runtime: &mut Runtime) -> Result<Self, Error> {
        runtime.enter(|context| reader::read(value.0, context))?.map_err(Error::Conversion)
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Conversion(error.to_string())
    }
}
