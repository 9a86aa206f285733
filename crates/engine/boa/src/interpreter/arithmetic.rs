//! Steps on numbers, and comparisons.

use super::machine::Machine;
use super::step::{Operand, Register};
use crate::JsValue;

/// A number without its fraction, and whether it had none, unless that would lose digits.
#[inline(always)]
fn truncated(value: &JsValue) -> Option<(i64, bool)> {
    if let Some(integer) = value.as_integer32() {
        return Some((integer.into(), true));
    }
    let number = value.as_number_cheap().filter(|n| n.abs() < 9e15)?;
    // SAFETY: it is in range, and so not NaN.
    let whole: i64 = unsafe { number.to_int_unchecked() };
    Some((whole, whole as f64 == number))
}

impl<const T: u8, const O: u8> Machine<'_, T, O> {
    #[inline(always)]
    pub(super) unsafe fn add(&self, a: Register, b: Operand) -> Option<JsValue> {
        let (a, b) = (self.get(a), self.read(b));
        a.add_fast(b).or_else(|| self.slowly().and_then(|()| concatenate(a, b)))
    }

    #[inline(always)]
    pub(super) unsafe fn truthy(&self, a: Register) -> Option<bool> {
        let value = self.get(a);
        value.quick_truthiness().or_else(|| self.slowly().map(|()| value.is_truthy()))
    }

    /// An operator that takes `ToInt32` of two numbers.
    #[inline(always)]
    pub(super) unsafe fn bitwise<R: Into<JsValue>>(
        &self,
        a: Register,
        b: Operand,
        operator: impl FnOnce(i32, i32) -> R,
    ) -> Option<JsValue> {
        Some(operator(truncated(self.get(a))?.0 as i32, truncated(self.read(b))?.0 as i32).into())
    }

    /// `%` on positive whole numbers, which unlike `fmod` takes one division.
    #[inline(always)]
    pub(super) unsafe fn remainder(&self, a: Register, b: Operand) -> Option<JsValue> {
        match (truncated(self.get(a))?, self.read(b).as_integer32()?) {
            ((a @ 1.., true), b @ 1..) => Some(JsValue::new((a as u64 % b as u64) as i32)),
            _ => None,
        }
    }

    /// `===`.
    #[inline(always)]
    pub(super) unsafe fn identical(&self, a: Register, b: Operand) -> Option<bool> {
        let (a, b) = (self.get(a), self.read(b));
        a.strict_equals_by_bits(b).or_else(|| self.slowly().map(|()| identical_contents(a, b)))
    }

    /// `==`, with `null` or `undefined` on the right or one type on both sides.
    #[inline(always)]
    pub(super) unsafe fn equal(&self, a: Register, b: Operand) -> Option<bool> {
        let (a, b) = (self.get(a), self.read(b));
        if b.is_null_or_undefined() {
            return Some(a.is_null_or_undefined() || is_document_all(a));
        }
        if let (Some(a), Some(b)) = (a.as_integer32(), b.as_integer32()) {
            return Some(a == b);
        }
        self.slowly()?;
        (a.get_type() == b.get_type()).then(|| identical_contents(a, b))
    }
}

/// The only falsy object, which also equals `null` and has the type `undefined`.
#[inline(always)]
fn is_document_all(value: &JsValue) -> bool {
    value.is_object() && value.quick_truthiness() == Some(false)
}

#[inline(never)]
fn concatenate(a: &JsValue, b: &JsValue) -> Option<JsValue> {
    if (a.is_string() || b.is_string())
        && let Some(joined) = crate::text::short::join([a, b])
    {
        return Some(joined.into());
    }
    let (a, b) = (a.borrow_string()?, b.borrow_string()?);
    crate::text::concat(&[a.as_str(), b.as_str()]).ok()
}

#[inline(never)]
extern "C" fn identical_contents(a: &JsValue, b: &JsValue) -> bool {
    match (a.borrow_string(), b.borrow_string()) {
        (Some(a), Some(b)) => *a == *b,
        _ => a.strict_equals(b),
    }
}

/// An answer of `typeof` that scripts often test for.
#[derive(Debug, Clone, Copy)]
pub(super) enum TypeName {
    Boolean,
    Function,
    Number,
    Object,
    String,
    Undefined,
}

impl TypeName {
    pub(super) fn parse(name: &JsValue) -> Option<Self> {
        let name = name.as_string()?;
        let names = [
            ("boolean", Self::Boolean),
            ("function", Self::Function),
            ("number", Self::Number),
            ("object", Self::Object),
            ("string", Self::String),
            ("undefined", Self::Undefined),
        ];
        names.into_iter().find(|(text, _)| name == *text).map(|(_, name)| name)
    }

    #[inline(always)]
    pub(super) fn is_type_of(self, value: &JsValue) -> bool {
        let is_callable = value.borrow_object().map(|object| object.is_callable());
        match self {
            Self::Boolean => value.is_boolean(),
            Self::Function => is_callable == Some(true) && !is_document_all(value),
            Self::Number => value.is_number(),
            Self::Object => {
                value.is_null() || is_callable == Some(false) && !is_document_all(value)
            }
            Self::String => value.is_string(),
            Self::Undefined => value.is_undefined() || is_document_all(value),
        }
    }
}
