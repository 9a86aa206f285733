//! The work of each action.

use super::machine::Machine;
use super::routine::{self, Outcome, Routine, Work};
use super::routine::{ACCUMULATOR, ANY, CALLEE, CONSTANT, JUMP_IF_FALSE, JUMP_IF_TRUE};
use super::routine::{KEPT, LAST, NOWHERE, REGISTER, STACK};
use super::step::{Action, Step};
use super::{elements, objects};
use crate::JsValue;

// The targets that are usual for a kind of action.
const VALUE: u8 = REGISTER | STACK | ACCUMULATOR;
const TEST: u8 = JUMP_IF_TRUE | JUMP_IF_FALSE;
const READ: u8 = VALUE | TEST;
const EFFECT: u8 = NOWHERE;
// Whether an action has an operand, and whether it only looks at it.
const NONE: u8 = ANY;
const LOOKS: u8 = KEPT | CONSTANT;
const TAKES: u8 = LOOKS | LAST;

pub(super) fn for_step(step: &Step) -> Routine {
    use Action::*;
    use Outcome::{Copy, Replaced, Truth, Value};

    macro_rules! routines {
        ($m:ident; $([$targets:expr, $operands:expr] $action:pat => $work:expr,)*) => {
            #[allow(unused_variables)]
            match step.action {
                $($action => {
                    struct This;
                    impl Work for This {
                        const TARGETS: u8 = $targets;
                        const OPERANDS: u8 = $operands;

                        #[inline(always)]
                        unsafe fn attempt<const T: u8, const O: u8>($m: &mut Machine<'_, T, O>) -> Option<Outcome> {
                            // SAFETY: the routine was picked for this action.
                            let $action = $m.step().action else { unsafe { std::hint::unreachable_unchecked() } };
                            Some($work)
                        }
                    }
                    routine::pick::<This>(step)
                })*
                Other => routine::give_up,
            }
        };
    }
    routines! { m;
        [VALUE | CALLEE, TAKES] Load(source) =>
            m.take_last(source).map_or(Copy(m.read(source)), Value),
        [READ | NOWHERE, NONE] Pop => Value(m.pop()),
        [VALUE, NONE] Action::This => m.this()?,
        [VALUE, NONE] Argument(index) => Value(m.take_argument(index)),
        [EFFECT, NONE] Arguments { first, count, with_this } =>
            done(m.take_arguments(first, count, with_this)?),
        [EFFECT, NONE] Capture(index, place) => Replaced(m.capture(index, place)?),
        [REGISTER, NONE] Rest => Value(m.context.take_rest_arguments().into()),
        [READ | CALLEE | NOWHERE, NONE] Variable(place) => m.variable(place)?,
        [VALUE | CALLEE, NONE] Global(site) => Copy(m.global(site)?),
        [ANY, NONE] GlobalOrUndefined(name) => Value(m.global_or_undefined(name)?),
        [EFFECT, TAKES] Initialize(place, source) => Replaced(m.initialize(place, source)?),
        [EFFECT, TAKES] Assign(place, source) => Replaced(m.assign(place, source)?),
        [ANY, NONE] AssignGlobal(binding, source) => done(m.assign_global(binding, source)?),
        [EFFECT, NONE] PushScope(size) => {
            m.frame_mut().push_scope(size);
            done(())
        },
        [EFFECT, NONE] PopScope => {
            m.frame_mut().environments.pop();
            done(())
        },

        [READ, NONE] Property(object, site) => Copy(m.property(m.get(object), site)?),
        [READ, NONE] VariableProperty(place, site) => m.variable_property(place, site)?,
        [READ, NONE] Length(object, site) => m.length(object, site)?,
        [EFFECT, TAKES] Method(object, site) => done(m.push_method(object, site)?),
        [READ, LOOKS] Element(object, key) => Value(m.element(object, key)?),
        [READ, NONE] Private(object, site) => m.private(object, site)?,
        [EFFECT, TAKES] Store(access, object, source, site) =>
            Replaced(m.store(access, object, source, site)?),
        [ANY, NONE] SetElement(object, key, source) => done(m.set_element(object, key, source)?),
        [EFFECT, TAKES] SetPrivate(object, source, site) =>
            Replaced(m.set_private(object, source, site)?),
        [VALUE, NONE] Object => Value(objects::new_object(m.context)),
        [REGISTER, NONE] Action::Array => Value(objects::new_array(m.context)),
        [ANY, NONE] Append(array, source) => done(m.append(array, source)?),
        [VALUE, NONE] Closure(index) => Value(objects::new_closure(index, m.context)),
        [REGISTER, NONE] Promise => Value(objects::new_promise(m.context)),
        [REGISTER, NONE] Yielded(value) => Value(objects::yielded(m.get(value), m.context)),
        [REGISTER, NONE] Function => Value(objects::running_function(m.context)?),
        [REGISTER, NONE] HomeObject(function) => Value(objects::home_object(m.get(function))?),
        [REGISTER, NONE] Prototype(object) => Value(objects::prototype(m.get(object))?),

        [VALUE, LOOKS] Add(a, b) => Value(m.add(a, b)?),
        [VALUE, LOOKS] Subtract(a, b) => Value(m.get(a).sub_fast(m.read(b))?),
        [VALUE, LOOKS] Multiply(a, b) => Value(m.get(a).mul_fast(m.read(b))?),
        [REGISTER, LOOKS] Divide(a, b) => Value(m.get(a).div_fast(m.read(b))?),
        [REGISTER, LOOKS] Remainder(a, b) => Value(m.remainder(a, b)?),
        [REGISTER | TEST, LOOKS] And(a, b) => Value(m.bitwise(a, b, |a, b| a & b)?),
        [REGISTER, LOOKS] Or(a, b) => Value(m.bitwise(a, b, |a, b| a | b)?),
        [REGISTER, LOOKS] Xor(a, b) => Value(m.bitwise(a, b, |a, b| a ^ b)?),
        [REGISTER, LOOKS] ShiftLeft(a, b) => Value(m.bitwise(a, b, |a, b| a.wrapping_shl(b as u32))?),
        [REGISTER, LOOKS] ShiftRight(a, b) => Value(m.bitwise(a, b, |a, b| a.wrapping_shr(b as u32))?),
        [REGISTER, LOOKS] ShiftUnsigned(a, b) =>
            Value(m.bitwise(a, b, |a, b| (a as u32).wrapping_shr(b as u32))?),
        [REGISTER, NONE] Count(a, by) => Value(m.get(a).add_fast(&by.into())?),
        [REGISTER, NONE] Negate(a) => Value(m.get(a).mul_fast(&(-1).into())?),
        [REGISTER, NONE] Complement(a) => Value((!m.get(a).as_integer32()?).into()),
        [REGISTER, NONE] Number(a) => Copy(Some(m.get(a)).filter(|a| a.is_number())?),
        [ANY, NONE] TypeOf(a) => Value(m.get(a).js_type_of().into()),

        [TEST | REGISTER, LOOKS] Less(a, b) => Truth(m.get(a).lt_fast(m.read(b))?),
        [TEST | REGISTER, LOOKS] AtMost(a, b) => Truth(m.get(a).le_fast(m.read(b))?),
        [TEST | REGISTER, LOOKS] Greater(a, b) => Truth(m.get(a).gt_fast(m.read(b))?),
        [TEST | REGISTER, LOOKS] AtLeast(a, b) => Truth(m.get(a).ge_fast(m.read(b))?),
        [READ, LOOKS] Identical(a, b, wanted) => Truth(m.identical(a, b)? == wanted),
        [TEST, LOOKS] Equal(a, b, wanted) => Truth(m.equal(a, b)? == wanted),
        [TEST | REGISTER, NONE] HasType(a, name, wanted) => Truth(name.is_type_of(m.get(a)) == wanted),
        [TEST, LOOKS] InstanceOf(a, b) => Truth(objects::instance_of(m.get(a), m.read(b), m.context)?),
        [ANY, NONE] In(a, b) => Truth(elements::has(m.get(a), m.read(b))?),
        [TEST | REGISTER, NONE] Truthy(a, wanted) => Truth(m.truthy(a)? == wanted),
        [TEST, NONE] Nullish(a) => Truth(m.get(a).is_null_or_undefined()),
        [TEST, NONE] Undefined(a) => Truth(m.get(a).is_undefined()),
        [EFFECT, NONE] NotNullish(a) => done((!m.get(a).is_null_or_undefined()).then_some(())?),

        [ANY, NONE] Iterate(iterable) => done(objects::iterate(m.get(iterable), m.context)?),
        [ANY, NONE] IteratorClose => objects::close_iterator(m.context).map(|()| Truth(false))?,
        [EFFECT, NONE] IteratorNext => done(m.advance_iterator()?),
        [TEST | REGISTER, NONE] IteratorDone => Truth(m.frame().iterators.last()?.done()),
        [REGISTER, NONE] IteratorValue => Value(m.frame().iterators.last()?.plain_value(m.context)?),
        [REGISTER, NONE] IteratorResult =>
            Value(m.frame().iterators.last()?.result_object()?.clone().into()),
        [EFFECT, NONE] IteratorAnswered { kind, result } => done(m.take_answer(kind, result)?),

        [EFFECT, NONE] Loop => done(m.count_iteration()?),
        [EFFECT, NONE] Jump => jump(()),
        [EFFECT, NONE] Repeat => done(m.count_iteration().map(|()| m.jump())?),
        [EFFECT, NONE] FirstCase(index) => jump((m.get(index).as_integer32()? == 0).then_some(())?),
        [EFFECT, NONE] Resumed { kind, value } => Outcome::Jump(m.resume_normally(kind, value)?),
        [EFFECT, NONE] Call(count) => m.call_bytecode(count)?,
        [ANY, NONE] New(count) => m.construct(count)?,
        [EFFECT, TAKES] Return(returned) => m.return_to_bytecode(returned)?,
    }
}

#[inline(always)]
fn done((): ()) -> Outcome {
    Outcome::Replaced(JsValue::undefined())
}

#[inline(always)]
fn jump((): ()) -> Outcome {
    Outcome::Jump(JsValue::undefined())
}
