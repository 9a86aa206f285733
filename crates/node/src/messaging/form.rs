//! The serialised form: bytes, and beside them what is moved or shared rather than copied.
//!
//! A value is a [`Tag`] and then its parts. Objects and layouts are numbered as they begin, so that a
//! later mention is only a number. Numbers are in this machine's byte order, since the form is read
//! only by the program that wrote it.

use boa_engine::builtins::array_buffer::{AlignedVec, SharedArrayBuffer};
use boa_engine::builtins::typed_array::TypedArrayKind;
use boa_engine::context::intrinsics::{StandardConstructor, StandardConstructors as Classes};
use jsrun_host::State;
use jsrun_world::threads::Contact;

use super::queue::End;

/// A value that belongs to no runtime.
#[derive(Default)]
pub(crate) struct Serialised {
    pub bytes: Vec<u8>,
    /// The memory of each transferred buffer, and how far it may grow.
    pub buffers: Vec<(AlignedVec<u8>, Option<u64>)>,
    pub shared: Vec<SharedArrayBuffer>,
    pub ports: Vec<End>,
    /// Other transferred objects, each as for [`Tag::Platform`].
    pub moved: Vec<Self>,
}

impl Serialised {
    /// Comes before it is sent.
    pub fn announce_sharing(&self, state: &State) {
        if !self.shared.is_empty() {
            state.meet(Contact::Share);
        }
    }

    /// Another of one that transfers nothing.
    pub fn duplicate(&self) -> Self {
        Self { bytes: self.bytes.clone(), shared: self.shared.clone(), ..Self::default() }
    }
}

macro_rules! tags {
    ($($(#[$comment:meta])* $name:ident,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(super) enum Tag { $($(#[$comment])* $name,)* }

        impl Tag {
            pub const ALL: &[Self] = &[$(Self::$name,)*];
        }
    };
}

tags! {
    Undefined,
    Null,
    False,
    True,
    Integer,
    Float,
    /// Its hexadecimal digits, as a string.
    BigInt,
    Latin1,
    Utf16,
    /// The number of an earlier object.
    Again,
    /// The number of a layout, its keys if it is new, and a value for each key.
    Record,
    /// Keys and values until `End`.
    Object,
    /// A length, the first elements until `End`, and then as an `Object`.
    Array,
    Map,
    Set,
    End,
    Date,
    RegExp,
    Boxed,
    /// Its class in [`ERRORS`], and then as an `Object`.
    Error,
    /// A list that `platform.js` understands.
    Platform,
    /// How far it may grow, its length and its bytes.
    Buffer,
    /// Its class in [`VIEWS`], its offset, its length, and its buffer.
    View,
    /// These four have an index into what is beside the bytes.
    MovedBuffer,
    SharedBuffer,
    Port,
    Moved,
}

type Class = fn(&Classes) -> &StandardConstructor;

/// An error keeps its class only if that is one of these.
pub(super) const ERRORS: [(&str, Class); 7] = [
    ("Error", Classes::error),
    ("EvalError", Classes::eval_error),
    ("RangeError", Classes::range_error),
    ("ReferenceError", Classes::reference_error),
    ("SyntaxError", Classes::syntax_error),
    ("TypeError", Classes::type_error),
    ("URIError", Classes::uri_error),
];

pub(super) const VIEWS: [(Option<TypedArrayKind>, Class); 13] = [
    (None, Classes::data_view),
    (Some(TypedArrayKind::Int8), Classes::typed_int8_array),
    (Some(TypedArrayKind::Uint8), Classes::typed_uint8_array),
    (Some(TypedArrayKind::Uint8Clamped), Classes::typed_uint8clamped_array),
    (Some(TypedArrayKind::Int16), Classes::typed_int16_array),
    (Some(TypedArrayKind::Uint16), Classes::typed_uint16_array),
    (Some(TypedArrayKind::Int32), Classes::typed_int32_array),
    (Some(TypedArrayKind::Uint32), Classes::typed_uint32_array),
    (Some(TypedArrayKind::BigInt64), Classes::typed_bigint64_array),
    (Some(TypedArrayKind::BigUint64), Classes::typed_biguint64_array),
    (Some(TypedArrayKind::Float16), Classes::typed_float16_array),
    (Some(TypedArrayKind::Float32), Classes::typed_float32_array),
    (Some(TypedArrayKind::Float64), Classes::typed_float64_array),
];
