//! Shortcuts on numbers, and comparisons.

use super::Machine;
use crate::JsValue;
use crate::vm::opcode::RegisterOperand;

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn integer(&self, register: RegisterOperand) -> Option<i32> {
        self.get(register).as_integer32()
    }

    /// A number without its fraction, if that loses no digits.
    #[inline(always)]
    fn truncated(&self, register: RegisterOperand) -> Option<(i64, bool)> {
        if let Some(integer) = self.integer(register) {
            return Some((integer.into(), true));
        }
        let number = self.get(register).as_number_cheap().filter(|n| n.abs() < 9e15)?;
        Some((number as i64, number as i64 as f64 == number))
    }

    /// `ToInt32` of a number.
    #[inline(always)]
    pub(super) fn bits(&self, register: RegisterOperand) -> Option<i32> {
        Some(self.truncated(register)?.0 as i32)
    }

    /// `%` on positive whole numbers, which unlike `fmod` takes one division.
    #[inline(always)]
    pub(super) fn remainder(&self, a: RegisterOperand, b: RegisterOperand) -> Option<JsValue> {
        match (self.truncated(a)?, self.integer(b)?) {
            ((a @ 1.., true), b @ 1..) => Some(JsValue::new((a as u64 % b as u64) as i32)),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn truthy(&self, register: RegisterOperand) -> bool {
        let value = self.get(register);
        value.has_bits_of(&true.into()) || !value.has_bits_of(&false.into()) && value.to_boolean()
    }

    /// `===`.
    #[inline(always)]
    pub(super) fn identical(&self, a: RegisterOperand, b: RegisterOperand) -> bool {
        let (a, b) = (self.get(a), self.get(b));
        a.strict_equals_by_bits(b).unwrap_or_else(|| identical_contents(a, b))
    }

    /// `==` with `null` or `undefined` on the right.
    #[inline(always)]
    pub(super) fn equal_if_nullish(&self, a: RegisterOperand, b: RegisterOperand) -> Option<bool> {
        // The only object that equals them, `document.all`, is also the only falsy one.
        let nullish =
            self.get(a).is_null_or_undefined() || self.get(a).is_object() && !self.truthy(a);
        self.get(b).is_null_or_undefined().then_some(nullish)
    }
}

#[inline(never)]
fn identical_contents(a: &JsValue, b: &JsValue) -> bool {
    match (a.borrow_string(), b.borrow_string()) {
        (Some(a), Some(b)) => a.len() == b.len() && *a == *b,
        _ => a.strict_equals(b),
    }
}
