//! What bytecode is lowered to.

use std::cell::Cell;
use std::ptr::NonNull;

use boa_ast::scope::BindingLocator;

use super::arithmetic::TypeName;
use super::properties::PrivateSite;
use super::routine::{self, Routine};
use crate::JsValue;
use crate::property_cache::{Access, Site};
use crate::vm::opcode::RegisterOperand;

/// One or several instructions.
#[derive(Debug)]
pub(super) struct Step {
    /// That of a call changes with the kind of function that it last met.
    pub routine: Cell<Routine>,
    pub action: Action,
    /// Where the action's value goes, if it has one.
    pub target: Target,
    /// Where it jumps: an address in the bytecode at first, and then a distance in bytes of steps.
    pub to: i32,
    /// The address of its first instruction.
    pub pc: u32,
    /// The value of [`Operand::Constant`]. It is a primitive, and so needs no tracing.
    pub constant: JsValue,
}

impl Step {
    /// A step that leaves the instructions from `pc` on to their handlers.
    pub fn other(pc: u32) -> Self {
        let (action, target) = (Action::Other, Target::Nowhere);
        Self {
            routine: Cell::new(routine::give_up),
            action,
            target,
            to: 0,
            pc,
            constant: JsValue::undefined(),
        }
    }

    /// Whether it may go on at `to`.
    pub fn jumps(&self) -> bool {
        use Action::{FirstCase, Jump, Repeat, Resumed};
        matches!(self.action, Jump | Repeat | FirstCase(_) | Resumed { .. })
            || matches!(self.target, Target::JumpIf(_))
    }
}

/// The step that a frame goes on with, if that step's `pc` is still the frame's.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Resume(pub(super) Option<NonNull<Step>>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Register(pub u32);

impl From<RegisterOperand> for Register {
    fn from(operand: RegisterOperand) -> Self {
        Self(operand.into())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operand {
    Register(Register),
    /// A register that is not read again before it is written, so its value can be moved.
    Last(Register),
    Constant,
}

impl Operand {
    pub fn register(self) -> Option<Register> {
        match self {
            Self::Register(register) | Self::Last(register) => Some(register),
            Self::Constant => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub(super) enum Target {
    Register(Register),
    Stack,
    /// The stack, above an undefined `this`.
    Callee,
    Accumulator,
    /// The step jumps if its value has this truthiness.
    JumpIf(bool),
    Nowhere,
}

/// Where a function's result is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Returned {
    Operand(Operand),
    Accumulator,
    Popped,
}

/// A variable in an environment.
#[derive(Debug, Clone, Copy)]
pub(super) struct Place {
    /// How many environments there are up to its own. The global one counts as 0.
    pub depth: u32,
    pub index: u32,
}

/// Something that belongs to the code that a step is part of, and so outlives the step.
pub(super) struct Part<T>(NonNull<T>);

impl<T> Part<T> {
    pub fn new(part: &T) -> Self {
        Self(part.into())
    }

    /// # Safety
    ///
    /// The code must be alive while the result is in use.
    #[inline(always)]
    pub unsafe fn get<'a>(self) -> &'a T {
        // SAFETY: the caller vouches for it.
        unsafe { self.0.as_ref() }
    }
}

impl<T> Clone for Part<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Part<T> {}

impl<T> std::fmt::Debug for Part<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// A `bool` in a test is the answer that makes the test true.
#[derive(Debug, Clone, Copy)]
#[repr(u8)]
pub(super) enum Action {
    /// Always gives up.
    Other,

    Load(Operand),
    Pop,
    This,
    Argument(u32),
    /// Moves the first arguments to consecutive registers, and may copy `this` to the one before.
    Arguments {
        first: Register,
        count: u32,
        with_this: bool,
    },
    /// Moves an argument to a variable.
    Capture(u32, Place),
    Rest,
    Variable(Place),
    Global(Part<Site>),
    GlobalOrUndefined(Part<BindingLocator>),
    Initialize(Place, Operand),
    Assign(Place, Operand),
    AssignGlobal(Part<BindingLocator>, Register),
    PushScope(u32),
    PopScope,

    Property(Register, Part<Site>),
    VariableProperty(Place, Part<Site>),
    Length(Register, Part<Site>),
    /// Pushes an object and then one of its properties.
    Method(Operand, Part<Site>),
    Element(Register, Operand),
    Private(Register, Part<PrivateSite>),
    Store(Access, Register, Operand, Part<Site>),
    SetElement(Register, Operand, Operand),
    SetPrivate(Register, Operand, Part<PrivateSite>),
    Object,
    Array,
    Append(Register, Operand),
    Closure(u32),
    Promise,
    /// The result object of a `yield`.
    Yielded(Register),
    /// The function that `super` is relative to.
    Function,
    HomeObject(Register),
    Prototype(Register),

    Add(Register, Operand),
    Subtract(Register, Operand),
    Multiply(Register, Operand),
    Divide(Register, Operand),
    Remainder(Register, Operand),
    And(Register, Operand),
    Or(Register, Operand),
    Xor(Register, Operand),
    ShiftLeft(Register, Operand),
    ShiftRight(Register, Operand),
    ShiftUnsigned(Register, Operand),
    /// `++` or `--`.
    Count(Register, i32),
    Negate(Register),
    Complement(Register),
    /// Gives up on anything but a number.
    Number(Register),
    TypeOf(Register),

    Less(Register, Operand),
    AtMost(Register, Operand),
    Greater(Register, Operand),
    AtLeast(Register, Operand),
    Identical(Register, Operand, bool),
    Equal(Register, Operand, bool),
    HasType(Register, TypeName, bool),
    InstanceOf(Register, Operand),
    In(Register, Operand),
    Truthy(Register, bool),
    Nullish(Register),
    Undefined(Register),
    /// Gives up on `null` and `undefined`.
    NotNullish(Register),

    Iterate(Register),
    /// Drops an iterator that has no `return` to call, and gives `false`.
    IteratorClose,
    IteratorNext,
    IteratorDone,
    IteratorValue,
    IteratorResult,
    /// Takes in the result that an async iterator gave, after a resumption of this kind.
    IteratorAnswered {
        kind: Register,
        result: Register,
    },

    /// Checks the limits of a loop.
    Loop,
    Jump,
    /// Jumps to a `Loop` and does that too.
    Repeat,
    /// A jump table, whose first entry is taken unless something unusual is going on.
    FirstCase(Register),
    /// Takes the value that an `await` or a `yield` was resumed with, and jumps.
    Resumed {
        kind: Register,
        value: Register,
    },
    Call(u32),
    New(u32),
    Return(Returned),
}

/// An input of an action.
pub(super) enum Input<'a> {
    Register(&'a mut Register),
    Operand(&'a mut Operand),
}

impl Action {
    /// Shows the inputs, so that a copy can be replaced by its original.
    pub fn each_input(&mut self, mut visit: impl FnMut(Input<'_>)) {
        use Action::*;
        match self {
            Load(a)
            | Initialize(_, a)
            | Assign(_, a)
            | Method(a, _)
            | Return(Returned::Operand(a)) => {
                visit(Input::Operand(a));
            }
            AssignGlobal(_, a)
            | Property(a, _)
            | Length(a, _)
            | Private(a, _)
            | Count(a, _)
            | Negate(a)
            | Complement(a)
            | Number(a)
            | Yielded(a)
            | HomeObject(a)
            | Prototype(a)
            | Iterate(a)
            | TypeOf(a)
            | HasType(a, ..)
            | Truthy(a, _)
            | Nullish(a)
            | Undefined(a)
            | NotNullish(a)
            | FirstCase(a) => visit(Input::Register(a)),
            Element(a, b)
            | Append(a, b)
            | Store(_, a, b, _)
            | SetPrivate(a, b, _)
            | Add(a, b)
            | Subtract(a, b)
            | Multiply(a, b)
            | Divide(a, b)
            | Remainder(a, b)
            | And(a, b)
            | Or(a, b)
            | Xor(a, b)
            | ShiftLeft(a, b)
            | ShiftRight(a, b)
            | ShiftUnsigned(a, b)
            | Less(a, b)
            | AtMost(a, b)
            | Greater(a, b)
            | AtLeast(a, b)
            | InstanceOf(a, b)
            | In(a, b)
            | Identical(a, b, _)
            | Equal(a, b, _) => {
                visit(Input::Register(a));
                visit(Input::Operand(b));
            }
            SetElement(a, b, c) => {
                visit(Input::Register(a));
                visit(Input::Operand(b));
                visit(Input::Operand(c));
            }
            Other
            | Pop
            | This
            | Argument(_)
            | Arguments { .. }
            | Capture(..)
            | Rest
            | Variable(_)
            | VariableProperty(..)
            | GlobalOrUndefined(_)
            | Global(_)
            | PushScope(_)
            | PopScope
            | Object
            | Array
            | Closure(_)
            | Promise
            | Function
            | IteratorClose
            | IteratorNext
            | IteratorDone
            | IteratorValue
            | IteratorResult
            | IteratorAnswered { .. }
            | Loop
            | Jump
            | Repeat
            | Resumed { .. }
            | Call(_)
            | New(_)
            | Return(Returned::Accumulator | Returned::Popped) => {}
        }
    }
}
