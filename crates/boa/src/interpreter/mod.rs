//! The dispatch loop.
//!
//! Boa's instruction handlers each find the frame, its bytecode and its registers anew. This loop
//! keeps those in machine registers, and has a *shortcut* for the usual case of each frequent
//! instruction. A shortcut runs no script and throws nothing. When it meets anything else it returns
//! `None`, having changed nothing, and the instruction's handler runs instead. So the handlers alone
//! define what instructions mean.

mod arithmetic;
mod machine;
mod properties;
mod variables;

use std::ops::ControlFlow;

pub(crate) use machine::Encoded;
use machine::{Machine, Next};

use crate::vm::CompletionRecord;
use crate::vm::opcode::{self as op, OPCODE_HANDLERS, Opcode};
use crate::{Context, JsValue, calls};

/// Runs the top frame until it, or the frame that it returns to, hands back to native code.
pub(crate) fn run(context: &mut Context) -> CompletionRecord {
    let mut machine = Machine::new(context);
    loop {
        let opcode = machine.opcode();
        if shortcut(opcode, &mut machine).is_some() {
            continue;
        }
        let flow = match opcode {
            Opcode::Call => {
                let count = machine.operands::<op::Call>().into();
                machine.skip::<op::Call>();
                machine.outside(|context, _| call(count, context))
            }
            Opcode::Return => machine.outside(|context, _| context.handle_return()),
            _ => machine.outside(OPCODE_HANDLERS[opcode as usize]),
        };
        if let ControlFlow::Break(completion) = flow {
            return completion;
        }
    }
}

#[inline(never)]
fn call(argument_count: usize, context: &mut Context) -> ControlFlow<CompletionRecord> {
    match calls::call_from_bytecode(argument_count, context) {
        Ok(()) => ControlFlow::Continue(()),
        Err(error) => context.handle_error(error),
    }
}

#[inline(always)]
fn shortcut(opcode: Opcode, m: &mut Machine<'_>) -> Option<()> {
    macro_rules! shortcuts {
        ($($name:ident $operands:pat => $body:expr,)*) => {
            match opcode {
                $(Opcode::$name => {
                    let $operands = m.operands::<op::$name>();
                    let next: Next = Option::from($body)?;
                    m.go::<op::$name>(next);
                })*
                Opcode::JumpTable => m.jump_table()?,
                _ => return None,
            }
        };
    }
    shortcuts! {
        Move (dst, src) => m.set(dst, m.get(src).clone()),
        StoreZero dst => m.set(dst, 0),
        StoreOne dst => m.set(dst, 1),
        StoreInt8 (dst, value) => m.set(dst, value),
        StoreInt16 (dst, value) => m.set(dst, value),
        StoreInt32 (dst, value) => m.set(dst, value),
        StoreFloat (dst, value) => m.set(dst, value),
        StoreDouble (dst, value) => m.set(dst, value),
        StoreNull dst => m.set(dst, JsValue::null()),
        StoreTrue dst => m.set(dst, true),
        StoreFalse dst => m.set(dst, false),
        StoreUndefined dst => m.set(dst, JsValue::undefined()),
        StoreLiteral (dst, index) => Next::Set(dst, m.string(index)?.clone().into()),

        PushFromRegister src => m.push(|m| m.get(src).clone()),
        MoveToStack src => m.push(|m| m.take(src)),
        PopIntoRegister dst => m.pop(Some(dst)),
        Pop () => m.pop(None),
        SetAccumulator src => m.set_accumulator(src),
        CheckReturn () => m.check_return(),
        IncrementLoopIteration () => m.count_iteration(),

        Jump to => m.jump_if(true, to),
        JumpIfTrue (to, value) => m.jump_if(m.truthy(value), to),
        JumpIfFalse (to, value) => m.jump_if(!m.truthy(value), to),
        LogicalOr (to, value) => m.jump_if(m.truthy(value), to),
        LogicalAnd (to, value) => m.jump_if(!m.truthy(value), to),
        Coalesce (to, value) => m.jump_if(!m.get(value).is_null_or_undefined(), to),
        JumpIfNullOrUndefined (to, value) => m.jump_if(m.get(value).is_null_or_undefined(), to),
        JumpIfNotUndefined (to, value) => m.jump_if(!m.get(value).is_undefined(), to),
        JumpIfNotEqual (to, a, b) => m.jump_if(m.integer(a)? != m.integer(b)?, to),
        JumpIfNotLessThan (to, a, b) => m.jump_if(!m.get(a).lt_fast(m.get(b))?, to),
        JumpIfNotLessThanOrEqual (to, a, b) => m.jump_if(!m.get(a).le_fast(m.get(b))?, to),
        JumpIfNotGreaterThan (to, a, b) => m.jump_if(!m.get(a).gt_fast(m.get(b))?, to),
        JumpIfNotGreaterThanOrEqual (to, a, b) => m.jump_if(!m.get(a).ge_fast(m.get(b))?, to),
        JumpIfNotStrictEqual (to, a, b) => m.jump_if(!m.identical(a, b), to),
        Case (to, a, b) => m.jump_if(m.identical(a, b), to),

        Add (dst, a, b) => m.set(dst, m.get(a).add_fast(m.get(b))?),
        Sub (dst, a, b) => m.set(dst, m.get(a).sub_fast(m.get(b))?),
        Mul (dst, a, b) => m.set(dst, m.get(a).mul_fast(m.get(b))?),
        Mod (dst, a, b) => m.set(dst, m.remainder(a, b)?),
        BitAnd (dst, a, b) => m.set(dst, m.bits(a)? & m.bits(b)?),
        BitOr (dst, a, b) => m.set(dst, m.bits(a)? | m.bits(b)?),
        BitXor (dst, a, b) => m.set(dst, m.bits(a)? ^ m.bits(b)?),
        ShiftLeft (dst, a, b) => m.set(dst, m.bits(a)?.wrapping_shl(m.bits(b)? as u32)),
        ShiftRight (dst, a, b) => m.set(dst, m.bits(a)?.wrapping_shr(m.bits(b)? as u32)),
        UnsignedShiftRight (dst, a, b) =>
            m.set(dst, (m.bits(a)? as u32).wrapping_shr(m.bits(b)? as u32)),
        Inc (dst, src) => m.set(dst, m.integer(src)?.checked_add(1)?),
        Dec (dst, src) => m.set(dst, m.integer(src)?.checked_sub(1)?),
        TypeOf value => m.set(value, m.get(value).js_type_of()),
        LogicalNot value => m.set(value, !m.truthy(value)),
        StrictEq (dst, a, b) => m.set(dst, m.identical(a, b)),
        StrictNotEq (dst, a, b) => m.set(dst, !m.identical(a, b)),
        Eq (dst, a, b) => m.set(dst, m.equal_if_nullish(a, b)?),
        NotEq (dst, a, b) => m.set(dst, !m.equal_if_nullish(a, b)?),
        ValueNotNullOrUndefined src => (!m.get(src).is_null_or_undefined()).then_some(Next::Following),
        LessThan (dst, a, b) => m.set(dst, m.get(a).lt_fast(m.get(b))?),
        GreaterThan (dst, a, b) => m.set(dst, m.get(a).gt_fast(m.get(b))?),

        This dst => m.set(dst, m.this()?),
        GetArgument (index, dst) => m.set(dst, m.argument(index)),
        GetName (dst, binding) => Next::Set(dst, m.variable(binding)?),
        GetNameGlobal (dst, _, site) => Next::Set(dst, m.global(site)?),
        SetName (src, binding) => m.assign(binding, src),
        PopEnvironment () => m.pop_scope(),
        DefInitVar (src, binding) => m.initialize(binding, src),
        PutLexicalValue (src, binding) => m.initialize(binding, src),

        GetPropertyByName (dst, object, site) => Next::Set(dst, m.property(object, site)?),
        GetLengthProperty (dst, object, site) => m.set(dst, m.length(object, site)?),
        GetPropertyByValue (dst, key, _, object) => m.set(dst, m.element(object, key)?),
        GetPrivateField (dst, object, name) => m.set(dst, m.private(object, name)?),
        SetPropertyByName (value, object, site) => m.set_property(object, site, value),
        DefineOwnPropertyByName (object, value, site) => m.define_property(object, site, value),
        SetPropertyByValue (value, key, receiver, object) =>
            m.set_element(object, receiver, key, value),
        SetPrivateField (value, object, name) => m.set_private(object, name, value),
        IteratorDone dst => m.set(dst, m.frame().iterators.last()?.done()),
        IteratorValue dst => m.set(dst, m.frame().iterators.last()?.bare_value()?),
        IteratorNext () => m.step_array(),
    }
    Some(())
}
