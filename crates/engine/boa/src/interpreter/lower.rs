//! Turns bytecode into steps.

use std::cell::OnceCell;
use std::fmt;
use std::ptr::NonNull;

use boa_ast::scope::{BindingLocator, BindingLocatorScope};

use super::fuse::Fuser;
use super::liveness::{self, Line};
use super::properties::PrivateSite;
use super::step::{Action, Operand, Part, Place, Register, Resume, Returned, Step, Target};
use crate::prologue::Prologue;
use crate::property_cache::Access;
use crate::vm::opcode::{Address, IndexOperand, RegisterOperand};
use crate::vm::{CallFrame, CodeBlock, Instruction};
use crate::{JsValue, heap};

/// A function's code, ready to run.
pub(crate) struct Program {
    steps: Box<[Step]>,
    /// Steps point into it, which moving a `Box` would not allow.
    _private_sites: Vec<PrivateSite>,
    pub(crate) prologue: Prologue,
}

/// Where a code block keeps its program, once it has run.
#[derive(Default)]
pub(crate) struct Lowered(OnceCell<Program>);

impl Clone for Lowered {
    /// Steps point into their own code block, so a copy has to be lowered anew.
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Lowered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.get().map(|program| &program.steps).fmt(f)
    }
}

impl CodeBlock {
    #[inline(always)]
    pub(crate) fn program(&self) -> &Program {
        self.lowered().unwrap_or_else(|| self.lower())
    }

    /// The program, if the code has run before.
    #[inline(always)]
    pub(crate) fn lowered(&self) -> Option<&Program> {
        self.lowered.0.get()
    }

    #[cold]
    extern "C" fn lower(&self) -> &Program {
        self.lowered.0.get_or_init(|| Program::new(self))
    }
}

impl Program {
    fn new(code: &CodeBlock) -> Self {
        let lines = liveness::analyse(code);
        let private_name = |line: &Line| match line.instruction {
            Instruction::GetPrivateField { name_index, .. }
            | Instruction::SetPrivateField { name_index, .. } => Some(name_index.into()),
            _ => None,
        };
        let private_sites: Vec<_> = (lines.iter().filter_map(private_name))
            .map(|name| PrivateSite::new(code.constant_string(name)))
            .collect();
        let mut lowering = Lowering { code, private_sites: private_sites.iter() };
        let mut fuser = Fuser::new(lines.len());
        for line in &lines {
            fuser.add(lowering.step(line), line);
        }
        let mut steps = fuser.finish(code.bytecode.bytes.len() as u32);
        aim_jumps(&mut steps);
        if cfg!(debug_assertions) {
            super::verify::verify(&steps, &lines, code);
        }
        // As in `count_iteration`, a step gives up now and then.
        for (index, step) in steps.iter().enumerate() {
            if index % 1024 != 1023 {
                step.routine.set(super::routines::for_step(step));
            }
        }
        heap::charge(size_of_val(&*steps));
        Self { steps, _private_sites: private_sites, prologue: Prologue::new(code) }
    }

    #[inline(always)]
    pub(crate) fn start(&self) -> Resume {
        Resume(Some(NonNull::from(&*self.steps).cast()))
    }

    /// The step that starts at `pc`, which must be where something jumps or goes on after a call.
    pub(super) fn step_at(&self, pc: u32) -> NonNull<Step> {
        let index = index_at(&self.steps, pc).expect("no step starts here");
        // SAFETY: it is in range. A pointer into the whole list may also go back from there.
        unsafe { NonNull::from(&*self.steps).cast::<Step>().add(index) }
    }

    pub(super) fn has_step(&self, step: NonNull<Step>) -> bool {
        self.steps.as_ptr_range().contains(&step.as_ptr().cast_const())
    }
}

fn index_at(steps: &[Step], pc: u32) -> Option<usize> {
    steps.binary_search_by_key(&pc, |step| step.pc).ok()
}

fn aim_jumps(steps: &mut [Step]) {
    for from in 0..steps.len() {
        let Step { action, to, .. } = steps[from];
        if !steps[from].jumps() {
            continue;
        }
        // Code that cannot be reached may be left with its jumps unaimed.
        let Some(to) = index_at(steps, to as u32) else {
            steps[from].action = Action::Other;
            continue;
        };
        if matches!((action, steps[to].action), (Action::Jump, Action::Loop)) {
            steps[from].action = Action::Repeat;
        }
        let distance = (to as isize - from as isize) * size_of::<Step>() as isize;
        match i32::try_from(distance) {
            Ok(distance) => steps[from].to = distance,
            Err(_) => steps[from].action = Action::Other,
        }
    }
}

struct Lowering<'a> {
    code: &'a CodeBlock,
    private_sites: std::slice::Iter<'a, PrivateSite>,
}

impl Lowering<'_> {
    /// The step for one instruction.
    fn step(&mut self, line: &Line) -> Step {
        let mut step = Step::other(line.pc);
        if let Some((dst, constant)) = self.constant(&line.instruction) {
            (step.action, step.target) = (Action::Load(Operand::Constant), into(dst));
            step.constant = constant;
        } else if let Some((action, target)) = self.value(line) {
            (step.action, step.target) = (action, target);
        } else if let Some((action, when, to)) = jump(line) {
            (step.action, step.target) = (action, when.map_or(Target::Nowhere, Target::JumpIf));
            step.to = to.as_u32() as i32;
        } else if let Some(action) = self.effect(line) {
            step.action = action;
        }
        step
    }

    fn constant(&self, instruction: &Instruction) -> Option<(RegisterOperand, JsValue)> {
        use Instruction as I;
        Some(match *instruction {
            I::StoreZero { dst } => (dst, 0.into()),
            I::StoreOne { dst } => (dst, 1.into()),
            I::StoreInt8 { dst, value } => (dst, value.into()),
            I::StoreInt16 { dst, value } => (dst, value.into()),
            I::StoreInt32 { dst, value } => (dst, value.into()),
            I::StoreFloat { dst, value } => (dst, value.into()),
            I::StoreDouble { dst, value } => (dst, value.into()),
            I::StoreNan { dst } => (dst, JsValue::nan()),
            I::StorePositiveInfinity { dst } => (dst, JsValue::positive_infinity()),
            I::StoreNegativeInfinity { dst } => (dst, JsValue::negative_infinity()),
            I::StoreNull { dst } => (dst, JsValue::null()),
            I::StoreTrue { dst } => (dst, true.into()),
            I::StoreFalse { dst } => (dst, false.into()),
            I::StoreUndefined { dst } => (dst, JsValue::undefined()),
            I::StoreLiteral { dst, index } => match &self.code.constants[usize::from(index)] {
                crate::vm::Constant::String(string) => (dst, string.clone().into()),
                _ => return None,
            },
            _ => return None,
        })
    }

    /// Instructions that give a value.
    fn value(&mut self, line: &Line) -> Option<(Action, Target)> {
        use {Action as A, Instruction as I};
        let operand = |register| operand(register, line);
        let binary = |action: fn(Register, Operand) -> Action, dst, lhs: RegisterOperand, rhs| {
            (action(lhs.into(), operand(rhs)), into(dst))
        };
        let equality = |action: fn(Register, Operand, bool) -> Action, dst, lhs, rhs, wanted| {
            (action(Register::from(lhs), operand(rhs), wanted), into(dst))
        };
        Some(match line.instruction {
            I::Move { dst, src } => (A::Load(operand(src)), into(dst)),
            I::PushFromRegister { src } => (A::Load(operand(src)), Target::Stack),
            I::MoveToStack { src } => (A::Load(Operand::Last(src.into())), Target::Stack),
            I::SetAccumulator { src } => (A::Load(operand(src)), Target::Accumulator),
            I::PopIntoRegister { dst } => (A::Pop, into(dst)),
            I::Pop => (A::Pop, Target::Nowhere),
            I::This { dst } => (A::This, into(dst)),
            I::GetArgument { index, dst } => (A::Argument(index.into()), into(dst)),
            I::GetName { dst, binding_index } => {
                (A::Variable(self.place(binding_index)?), into(dst))
            }
            I::GetNameOrUndefined { dst, binding_index } => {
                let global = A::GlobalOrUndefined(self.binding(binding_index));
                (self.place(binding_index).map_or(global, A::Variable), into(dst))
            }
            I::RestParameterInit { dst } => (A::Rest, into(dst)),
            I::GetNameGlobal { dst, ic_index, .. } => (A::Global(self.site(ic_index)), into(dst)),

            // Only a getter sees the receiver.
            I::GetPropertyByName { dst, value, ic_index }
            | I::GetPropertyByNameWithThis { dst, value, ic_index, .. } => {
                (A::Property(value.into(), self.site(ic_index)), into(dst))
            }
            I::GetLengthProperty { dst, value, ic_index } => {
                (A::Length(value.into(), self.site(ic_index)), into(dst))
            }
            // The second also converts its key, which for a primitive can as well be done again.
            I::GetPropertyByValue { dst, key, receiver, object }
            | I::GetPropertyByValuePush { dst, key, receiver, object }
                if same(receiver, object) =>
            {
                binary(A::Element, dst, object, key)
            }
            I::GetPrivateField { dst, object, .. } => {
                (A::Private(object.into(), Part::new(self.private_sites.next()?)), into(dst))
            }
            I::StoreEmptyObject { dst } => (A::Object, into(dst)),
            I::StoreNewArray { dst } => (A::Array, into(dst)),
            I::GetFunction { dst, index } => (A::Closure(index.into()), into(dst)),
            I::CreatePromiseCapability => {
                let register = CallFrame::PROMISE_CAPABILITY_PROMISE_REGISTER_INDEX;
                (A::Promise, Target::Register(Register(register as u32)))
            }
            I::CreateIteratorResult { value, done } if u32::from(done) == 0 => {
                (A::Yielded(value.into()), into(value))
            }
            I::GetFunctionObject { function_object } => (A::Function, into(function_object)),
            I::GetHomeObject { function } => (A::HomeObject(function.into()), into(function)),
            I::GetPrototype { object } => (A::Prototype(object.into()), into(object)),
            I::IteratorReturn { called, .. } => (A::IteratorClose, into(called)),
            I::IteratorDone { dst } => (A::IteratorDone, into(dst)),
            I::IteratorResult { dst } => (A::IteratorResult, into(dst)),
            I::IteratorValue { dst } => (A::IteratorValue, into(dst)),

            I::Add { dst, lhs, rhs } => binary(A::Add, dst, lhs, rhs),
            I::Sub { dst, lhs, rhs } => binary(A::Subtract, dst, lhs, rhs),
            I::Mul { dst, lhs, rhs } => binary(A::Multiply, dst, lhs, rhs),
            I::Div { dst, lhs, rhs } => binary(A::Divide, dst, lhs, rhs),
            I::Mod { dst, lhs, rhs } => binary(A::Remainder, dst, lhs, rhs),
            I::BitAnd { dst, lhs, rhs } => binary(A::And, dst, lhs, rhs),
            I::BitOr { dst, lhs, rhs } => binary(A::Or, dst, lhs, rhs),
            I::BitXor { dst, lhs, rhs } => binary(A::Xor, dst, lhs, rhs),
            I::ShiftLeft { dst, lhs, rhs } => binary(A::ShiftLeft, dst, lhs, rhs),
            I::ShiftRight { dst, lhs, rhs } => binary(A::ShiftRight, dst, lhs, rhs),
            I::UnsignedShiftRight { dst, lhs, rhs } => binary(A::ShiftUnsigned, dst, lhs, rhs),
            I::LessThan { dst, lhs, rhs } => binary(A::Less, dst, lhs, rhs),
            I::LessThanOrEq { dst, lhs, rhs } => binary(A::AtMost, dst, lhs, rhs),
            I::GreaterThan { dst, lhs, rhs } => binary(A::Greater, dst, lhs, rhs),
            I::GreaterThanOrEq { dst, lhs, rhs } => binary(A::AtLeast, dst, lhs, rhs),
            I::StrictEq { dst, lhs, rhs } => equality(A::Identical, dst, lhs, rhs, true),
            I::StrictNotEq { dst, lhs, rhs } => equality(A::Identical, dst, lhs, rhs, false),
            I::Eq { dst, lhs, rhs } => equality(A::Equal, dst, lhs, rhs, true),
            I::NotEq { dst, lhs, rhs } => equality(A::Equal, dst, lhs, rhs, false),
            I::Inc { dst, src } => (A::Count(src.into(), 1), into(dst)),
            I::Dec { dst, src } => (A::Count(src.into(), -1), into(dst)),
            I::InstanceOf { dst, lhs, rhs } => binary(A::InstanceOf, dst, lhs, rhs),
            I::In { dst, lhs, rhs } => binary(A::In, dst, lhs, rhs),
            I::Neg { value } => (A::Negate(value.into()), into(value)),
            I::BitNot { value } => (A::Complement(value.into()), into(value)),
            I::Pos { value } => (A::Number(value.into()), into(value)),
            I::TypeOf { value } => (A::TypeOf(value.into()), into(value)),
            I::LogicalNot { value } => (A::Truthy(value.into(), false), into(value)),
            _ => return None,
        })
    }

    /// Instructions that give none.
    fn effect(&mut self, line: &Line) -> Option<Action> {
        use {Action as A, Instruction as I};
        let operand = |register| operand(register, line);
        Some(match line.instruction {
            I::DefInitVar { src, binding_index } | I::PutLexicalValue { src, binding_index } => {
                A::Initialize(self.place(binding_index)?, operand(src))
            }
            I::SetName { src, binding_index } => match self.place(binding_index) {
                Some(place) => A::Assign(place, operand(src)),
                None => A::AssignGlobal(self.binding(binding_index), src.into()),
            },
            I::PushScope { scope_index } => {
                A::PushScope(self.code.constant_scope(scope_index.into()).num_bindings_non_local())
            }
            // It does nothing to a variable that can be read.
            I::DefVar { binding_index } => A::Variable(self.place(binding_index)?),
            I::PopEnvironment => A::PopScope,
            I::SetPropertyByName { value, object, ic_index } => {
                A::Store(Access::Set, object.into(), operand(value), self.site(ic_index))
            }
            I::DefineOwnPropertyByName { value, object, ic_index } => {
                A::Store(Access::Define, object.into(), operand(value), self.site(ic_index))
            }
            I::SetPropertyByValue { value, key, receiver, object } if same(receiver, object) => {
                A::SetElement(object.into(), operand(key), operand(value))
            }
            I::SetPrivateField { value, object, .. } => {
                A::SetPrivate(object.into(), operand(value), Part::new(self.private_sites.next()?))
            }
            I::PushValueToArray { value, array } => A::Append(array.into(), operand(value)),
            I::ValueNotNullOrUndefined { src } => A::NotNullish(src.into()),
            I::IteratorFinishAsyncNext { resume_kind, value } => {
                A::IteratorAnswered { kind: resume_kind.into(), result: value.into() }
            }
            I::GetIterator { src } => A::Iterate(src.into()),
            I::IteratorNext => A::IteratorNext,
            I::IncrementLoopIteration => A::Loop,
            I::Call { argument_count } => A::Call(argument_count.into()),
            I::New { argument_count } => A::New(argument_count.into()),
            I::Return => A::Return(Returned::Accumulator),
            _ => return None,
        })
    }

    fn site(&self, index: IndexOperand) -> Part<crate::property_cache::Site> {
        Part::new(&self.code.ic[usize::from(index)].site)
    }

    fn binding(&self, index: IndexOperand) -> Part<BindingLocator> {
        Part::new(&self.code.bindings[usize::from(index)])
    }

    fn place(&self, binding: IndexOperand) -> Option<Place> {
        let locator = &self.code.bindings[usize::from(binding)];
        let depth = match locator.scope() {
            BindingLocatorScope::Stack(index) => index + 1,
            BindingLocatorScope::GlobalDeclarative => 0,
            BindingLocatorScope::GlobalObject => return None,
        };
        Some(Place { depth, index: locator.binding_index() })
    }
}

/// Instructions that jump, either always or when a test gives this answer.
fn jump(line: &Line) -> Option<(Action, Option<bool>, Address)> {
    use {Action as A, Instruction as I};
    let compare = |action: fn(Register, Operand) -> Action, lhs: RegisterOperand, rhs| {
        action(lhs.into(), operand(rhs, line))
    };
    let identical = |a, b| A::Identical(a, b, true);
    let (action, when, to) = match line.instruction {
        I::Jump { address } => return Some((A::Jump, None, address)),
        I::JumpTable { index, ref addresses } => {
            return Some((A::FirstCase(Register(index)), None, *addresses.first()?));
        }
        I::JumpIfTrue { address, value } | I::LogicalOr { address, value } => {
            (A::Truthy(value.into(), true), true, address)
        }
        I::JumpIfFalse { address, value } | I::LogicalAnd { address, value } => {
            (A::Truthy(value.into(), true), false, address)
        }
        I::Coalesce { address, value } => (A::Nullish(value.into()), false, address),
        I::JumpIfNullOrUndefined { address, value } => (A::Nullish(value.into()), true, address),
        I::JumpIfNotUndefined { address, value } => (A::Undefined(value.into()), false, address),
        I::JumpIfNotLessThan { address, lhs, rhs } => (compare(A::Less, lhs, rhs), false, address),
        I::JumpIfNotLessThanOrEqual { address, lhs, rhs } => {
            (compare(A::AtMost, lhs, rhs), false, address)
        }
        I::JumpIfNotGreaterThan { address, lhs, rhs } => {
            (compare(A::Greater, lhs, rhs), false, address)
        }
        I::JumpIfNotGreaterThanOrEqual { address, lhs, rhs } => {
            (compare(A::AtLeast, lhs, rhs), false, address)
        }
        // The compiler has this one compare the kind of a resumption, or an object with `null`.
        I::JumpIfNotEqual { address, lhs, rhs } => (compare(identical, rhs, lhs), false, address),
        I::JumpIfNotStrictEqual { address, lhs, rhs } => {
            (compare(identical, lhs, rhs), false, address)
        }
        I::Case { address, value, condition } => {
            (compare(identical, value, condition), true, address)
        }
        _ => return None,
    };
    Some((action, Some(when), to))
}

fn operand(register: RegisterOperand, line: &Line) -> Operand {
    let register = register.into();
    if line.kept.may_contain(register) {
        Operand::Register(register)
    } else {
        Operand::Last(register)
    }
}

fn into(register: RegisterOperand) -> Target {
    Target::Register(register.into())
}

fn same(a: RegisterOperand, b: RegisterOperand) -> bool {
    u32::from(a) == u32::from(b)
}
