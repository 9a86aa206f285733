//! The bytes behind a typed array, a `DataView` or an array buffer.

use std::ops::Range;

use boa_engine::builtins::array_buffer::{ArrayBuffer, SharedArrayBuffer};
use boa_engine::builtins::typed_array::{TypedArray, TypedArrayKind};
use boa_engine::object::builtins::{JsArrayBuffer, JsSharedArrayBuffer, JsTypedArray};
use boa_engine::{Context, JsObject, JsResult, JsValue};
use jsrun_host::bind::{errors, reflect, utf8};

/// In megabytes a second, into memory that may be new.
const COPY_SPEED: u64 = 2000;

/// A range of an array buffer. If a script shrinks or detaches that later, the range is cut short,
/// so never index the bytes by an earlier [`len`](Self::len).
#[derive(Clone)]
pub(crate) struct ByteView {
    pub(super) buffer: JsObject,
    pub(super) range: Range<usize>,
}

impl ByteView {
    /// What an error calls the values that [`of`](Self::of) takes.
    pub const EXPECTED: &str = "an instance of Buffer, TypedArray, or DataView";

    /// The bytes of a typed array or a `DataView`.
    pub fn of(value: &JsValue, context: &mut Context) -> Option<Self> {
        let object = value.as_object()?;
        let (buffer, range) = reflect::viewed(&object, context).ok()?;
        Some(Self { buffer, range })
    }

    /// The bytes of a `Buffer` or another `Uint8Array`.
    pub fn of_uint8(value: &JsValue, context: &mut Context) -> Option<Self> {
        let kind = value.as_object()?.downcast_ref::<TypedArray>()?.kind();
        Self::of(value, context).filter(|_| matches!(kind, TypedArrayKind::Uint8))
    }

    /// The bytes of an `ArrayBuffer` or a `SharedArrayBuffer`.
    pub fn of_array_buffer(value: &JsValue) -> Option<Self> {
        let buffer = value.as_object()?;
        let len = match buffer.downcast_ref::<ArrayBuffer>() {
            Some(plain) => plain.data().map_or(0, <[u8]>::len),
            None => JsSharedArrayBuffer::from_object(buffer.clone()).ok()?.byte_length(),
        };
        Some(Self { buffer, range: 0..len })
    }

    /// The bytes of a view, or of a whole array buffer.
    pub fn of_any(value: &JsValue, context: &mut Context) -> Option<Self> {
        Self::of(value, context).or_else(|| Self::of_array_buffer(value))
    }

    /// [`read`](Self::read) for an argument that may also be a string, which stands for its UTF-8.
    pub fn read_data<T>(
        name: &str,
        value: &JsValue,
        look: impl FnOnce(&[u8]) -> T,
        context: &mut Context,
    ) -> JsResult<T> {
        if let Some(text) = value.as_string() {
            return Ok(look(utf8(&text).as_bytes()));
        }
        let expected = format_args!("of type string or {}", Self::EXPECTED);
        let view = Self::of(value, context).map(|view| view.read(look));
        view.ok_or_else(|| errors::invalid_arg_type(name, &expected.to_string(), value, context))
    }

    pub fn expect(name: &str, value: &JsValue, context: &mut Context) -> JsResult<Self> {
        Self::of(value, context)
            .ok_or_else(|| errors::invalid_arg_type(name, Self::EXPECTED, value, context))
    }

    pub fn expect_uint8(name: &str, value: &JsValue, context: &mut Context) -> JsResult<Self> {
        let expected = "an instance of Buffer or Uint8Array";
        Self::of_uint8(value, context)
            .ok_or_else(|| errors::invalid_arg_type(name, expected, value, context))
    }

    pub fn len(&self) -> usize {
        self.range.len()
    }

    /// The part of these bytes that lies in `start..end`.
    pub fn part(&self, start: usize, end: usize) -> Self {
        let start = start.min(self.len());
        let range = self.range.start + start..self.range.start + end.clamp(start, self.len());
        Self { buffer: self.buffer.clone(), range }
    }

    fn within(&self, len: usize) -> Range<usize> {
        self.range.start.min(len)..self.range.end.min(len)
    }

    /// `look` must not run JavaScript.
    pub fn read<T>(&self, look: impl FnOnce(&[u8]) -> T) -> T {
        if let Some(plain) = self.buffer.downcast_ref::<ArrayBuffer>() {
            let bytes = plain.data().unwrap_or_default();
            return look(&bytes[self.within(bytes.len())]);
        }
        // The engine lends no shared memory, so this takes a copy.
        let shared = JsSharedArrayBuffer::from_object(self.buffer.clone());
        let bytes = shared.map(|shared| shared.to_vec()).unwrap_or_default();
        look(&bytes[self.within(bytes.len())])
    }

    pub fn to_vec(&self) -> Vec<u8> {
        self.read(<[u8]>::to_vec)
    }

    /// `change` must not touch any JavaScript value.
    pub fn edit(&self, change: impl FnOnce(&mut [u8]), context: &mut Context) -> JsResult<()> {
        crate::pool::count_bytes(self.len(), COPY_SPEED);
        if self.buffer.is::<SharedArrayBuffer>() {
            let mut bytes = self.to_vec();
            change(&mut bytes);
            let target = JsTypedArray::from_object(super::create::over(self, context)?)?;
            let source = super::create::from_bytes(&bytes, context)?;
            return target.set_values(source, None, context).map(drop);
        }
        let plain = JsArrayBuffer::from_object(self.buffer.clone())?;
        if let Some(mut bytes) = plain.data_mut() {
            let range = self.within(bytes.len());
            change(&mut bytes[range]);
        }
        Ok(())
    }

    /// Copies in as much of `source` as fits, and gives the count.
    pub fn write(&self, source: &[u8], context: &mut Context) -> JsResult<usize> {
        let target = self.part(0, source.len());
        target.edit(|bytes| bytes.copy_from_slice(&source[..bytes.len()]), context)?;
        Ok(target.len())
    }
}
